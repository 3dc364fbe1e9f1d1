"""A game that holds every reply, and its form as JSON. docs/reference/formats.md describes it.

Past 33,554,432 pairs the file has `version` 2. The indices are then little-endian integers of the fewest of 1, 2 or 4
bytes that hold the number of replies, guess by guess, cut into pieces. Each string is one piece, in zlib and base 64.
The `contents` of such a game's strategies hold only `format`, `version` and a `digest`.
"""

import base64
import hashlib
import json
import re
import string
import zlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from unriddle import limits
from unriddle.errors import TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.families import GAME_FORMAT
from unriddle.games.game import SHOWN_NAMES, Game, Goal, spelled
from unriddle.games.reply_matrix import RowwiseMatrix
from unriddle.machine import require_memory
from unriddle.names import listing

PLAIN_VERSION, PACKED_VERSION = 1, 2
"""The second compresses the table. It is written only for games that strategies do not carry."""
_STRIP = 1 << 22
"""Numbers in one string of a compressed table."""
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


def empty_numbers(name: str, guesses: int, secrets: int, replies: int) -> Array:
    """Room for the number of each reply. The game's labels will take at least a byte for each pair besides."""
    kind = np.min_scalar_type(replies)
    require_memory(f"The replies of {name}", guesses * secrets * (kind.itemsize + 1))
    return np.zeros((guesses, secrets), kind)


def own_secrets(guesses: Collection[str], secrets: Collection[str]) -> dict[int, int]:
    """From each guess that is a secret to that secret, by number."""
    places = {secret: number for number, secret in enumerate(secrets)}
    return {number: places[guess] for number, guess in enumerate(guesses) if guess in places}


def wrong_win(numbers: Array, own: Mapping[int, int], winning: int) -> int | None:
    """The first guess that does not get the winning reply from exactly its own secret, if it has one."""
    for guess, row in enumerate(numbers):
        if np.count_nonzero(row == winning) != (guess in own) or (guess in own and row[own[guess]] != winning):
            return guess
    return None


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
        self._numbers = numbers.astype(np.min_scalar_type(len(replies)), copy=False)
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

    @property
    def is_carried(self) -> bool:
        """Whether its strategies hold every reply. Those of a larger game hold only a digest."""
        return self._numbers.size <= limits.MAX_CARRIED_PAIRS

    def header(self) -> dict[str, Any]:
        """The members of its JSON object, but for the table."""
        return {
            "format": GAME_FORMAT,
            "version": PLAIN_VERSION if self.is_carried else PACKED_VERSION,
            "goal": self.goal,
            "secrets": list(self._secrets),
            "guesses": None if self._guesses == self._secrets else list(self._guesses),
            "weights": None if self._weights is None else list(self._weights),
            "replies": list(self._replies),
            "winning_reply": self.winning_reply,
        }

    def table(self) -> Iterator[str]:
        """The strings of its table, in the version that `header` names."""
        if not self.is_carried:
            return (base64.b64encode(zlib.compress(strip, 1)).decode() for strip in self._strips())
        powers = len(DIGITS) ** np.arange(digit_count(len(self._replies)), dtype=np.int32)[::-1]
        digits = DIGITS[np.arange(len(self._replies), dtype=np.int32)[:, None] // powers % len(DIGITS)]
        return (digits.take(row, axis=0).tobytes().decode() for row in self._numbers)

    def _strips(self) -> Iterator[bytes]:
        flat, kind = self._numbers.reshape(-1), self._numbers.dtype.newbyteorder("<")
        return (flat[at : at + _STRIP].astype(kind, copy=False).tobytes() for at in range(0, len(flat), _STRIP))

    @cached_property
    def _contents(self) -> Mapping[str, Any]:
        if self.is_carried:
            return self.header() | {"table": [*self.table()]}
        digest = hashlib.sha256(json.dumps(self.header()).encode())
        for strip in self._strips():
            digest.update(strip)
        return {"format": GAME_FORMAT, "version": PACKED_VERSION, "digest": digest.hexdigest()}

    def __repr__(self) -> str:
        return f"<Game {self.spec!r}: {self.secret_count} secrets, {self.guess_count} guesses>"


def require_carried(game: Game, what: str) -> None:
    """For what must hold every reply of a game from Python. Every other game passes."""
    if isinstance(game, StoredGame) and not game.is_carried:
        raise TooLargeError(
            f"{what} takes a game from Python of at most {limits.MAX_CARRIED_PAIRS:,} pairs of a guess and a secret."
        )


class _StoredMatrix(RowwiseMatrix[StoredGame]):
    def reply_numbers(self, guess: int) -> Array:
        numbers: Array = self.game._numbers[guess]
        return numbers


def _find(what: str, text: str, names: Collection[str]) -> str:
    """Also takes the text behind a name in quotes, and `(1,2)` for the tuple `(1, 2)`."""
    for spelling in (text, as_name(text), re.sub(r", *", ", ", text)):
        if spelling in names:
            return spelling
    return spelled(what, text, names)
