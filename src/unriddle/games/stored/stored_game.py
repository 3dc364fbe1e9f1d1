"""A game that holds every reply, and its form as JSON. docs/reference/formats.md describes it."""

import re
import string
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from unriddle import limits
from unriddle.errors import TooLargeError
from unriddle.games.arrays import WIN, Array
from unriddle.games.families import GAME_FORMAT
from unriddle.games.game import SHOWN_NAMES, Game, Goal, spelled
from unriddle.games.reply_matrix import ReplyMatrix
from unriddle.names import listing

VERSION = 1
DIGITS = np.frombuffer((string.digits + string.ascii_lowercase + string.ascii_uppercase).encode(), np.uint8)
"""The digits of a reply's number in a file."""
_UNPRINTABLE = re.compile(r"[\0-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def as_name(text: str) -> str:
    """The text itself, or a Python literal where it could not be seen or typed on one line."""
    return text if text and text == text.strip() and not _UNPRINTABLE.search(text) else repr(text)


def digit_count(replies: int) -> int:
    """The digits that the number of one reply takes in a file."""
    return 1 + sum(replies > len(DIGITS) ** power for power in range(1, 5))


def check_size(name: str, secrets: int, guesses: int) -> None:
    if max(secrets, guesses) > limits.MAX_LISTED or secrets * guesses > limits.MAX_STORED_PAIRS:
        raise TooLargeError(
            f"{name} is too large to store. The limits are {limits.MAX_LISTED:,} secrets or guesses, and "
            f"{limits.MAX_STORED_PAIRS:,} pairs of both. Use fewer of either."
        )


def own_secrets(guesses: Collection[str], secrets: Collection[str]) -> Array:
    """[guess, secret]: the guess is that secret."""
    places = {secret: number for number, secret in enumerate(secrets)}
    hits: Array = np.array([places.get(guess, -1) for guess in guesses])[:, None] == np.arange(len(secrets))
    return hits


class StoredGame(Game):
    """`numbers[guess, secret]` is an index into `replies`.

    Whoever builds one makes sure that a guess gets the winning reply exactly when it is the secret.
    """

    def __init__(
        self,
        spec: str,
        *,
        goal: Goal,
        secrets: Sequence[str],
        guesses: Sequence[str],
        replies: Sequence[str],
        numbers: Array,
        winning_reply: str | None,
        weights: Sequence[int] | None = None,
    ) -> None:
        self.spec, self.goal, self.winning_reply = spec, goal, winning_reply
        self._secrets, self._guesses, self._replies = tuple(secrets), tuple(guesses), tuple(replies)
        self._numbers = numbers.astype(np.min_scalar_type(len(replies)))
        self._weights = weights if weights is None or isinstance(weights, tuple) else tuple(weights)

    @property
    def secrets(self) -> Sequence[str]:
        return self._secrets

    @property
    def guesses(self) -> Sequence[str]:
        return self._guesses

    @property
    def weights(self) -> Sequence[int] | None:
        return self._weights

    def _apply_rules(self, guess: str, secret: str) -> str:
        matrix = self.reply_matrix
        return self._replies[int(self._numbers[matrix.guess_numbers[guess], matrix.secret_numbers[secret]])]

    def parse_guess(self, text: str) -> str:
        return _find("guess", text, self.reply_matrix.guess_numbers)

    def parse_secret(self, text: str) -> str:
        return _find("secret", text, self.reply_matrix.secret_numbers)

    def parse_reply(self, text: str) -> str:
        return _find("reply", text, self._reply_numbers)

    def replies_to(self, guess: str) -> Sequence[str]:
        """Guesses that can win share all replies, as in a peg game. A question has its own, as in a table."""
        return super().replies_to(guess) if self.winning_reply is None else self._replies

    def rules_in_words(self) -> list[str]:
        lines = [*super().rules_in_words(), f"The replies are {listing(self._replies, SHOWN_NAMES)}."]
        if self.winning_reply is not None:
            lines.append(f"Guessing the secret gets the reply {self.winning_reply}.")
        return lines

    @cached_property
    def reply_matrix(self) -> "_StoredMatrix":
        return _StoredMatrix(self)

    @cached_property
    def _reply_numbers(self) -> dict[str, int]:
        return {reply: number for number, reply in enumerate(self._replies)}

    @cached_property
    def _contents(self) -> Mapping[str, Any]:
        powers = len(DIGITS) ** np.arange(digit_count(len(self._replies)))[::-1]
        return {
            "format": GAME_FORMAT,
            "version": VERSION,
            "goal": self.goal,
            "secrets": list(self._secrets),
            "guesses": None if self._guesses == self._secrets else list(self._guesses),
            "weights": None if self._weights is None else list(self._weights),
            "replies": list(self._replies),
            "winning_reply": self.winning_reply,
            "table": [DIGITS[row[:, None] // powers % len(DIGITS)].tobytes().decode() for row in self._numbers],
        }

    def __repr__(self) -> str:
        return f"<Game {self.spec!r}: {self.secret_count} secrets, {self.guess_count} guesses>"


class _StoredMatrix(ReplyMatrix[StoredGame]):
    @cached_property
    def _stored(self) -> tuple[Array, int]:
        game = self.game
        winning = -1 if game.winning_reply is None else game._reply_numbers[game.winning_reply]
        matrix = np.full((game.secret_count, game.guess_count), WIN, np.min_scalar_type(game.secret_count))
        for column, row in zip(matrix.T, game._numbers, strict=True):
            goes_on = row != winning
            column[goes_on] = WIN + 1 + np.unique(row[goes_on], return_inverse=True)[1]
        return matrix, max(int(matrix.max()) + 1, 2)

    def _likeness(self, guess: str, secrets: Array) -> Array:
        numbers: Array = self.game._numbers[self.guess_numbers[guess], secrets]
        return numbers


def _find(what: str, text: str, names: Collection[str]) -> str:
    """Also takes the text behind a name in quotes, and `(1,2)` for the tuple `(1, 2)`."""
    for spelling in (text, as_name(text), re.sub(r", *", ", ", text)):
        if spelling in names:
            return spelling
    return spelled(what, text, names)
