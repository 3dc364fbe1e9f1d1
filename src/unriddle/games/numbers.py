"""Number guessing: the secret is one of 1..n, and the reply compares the guess with it."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.codes.code_game import describe_range
from unriddle.games.game import Game, Neighbour
from unriddle.games.reply_matrix import ReplyMatrix
from unriddle.games.spec import Spec

_NUMBER = re.compile(r"0*(\d{1,100})")
# Words spare the user a shell's quotes. "Higher" is not among them, since it may speak of either number.
_REPLIES = {"<": "<", "low": "<", ">": ">", "high": ">", "=": "=", "==": "=", "equal": "=", "correct": "="}


class NumberGame(Game):
    def __init__(self, size: int) -> None:
        self.spec, self.goal, self.winning_reply = f"number:{size}", "reveal", "="
        self._size = size

    @cached_property
    def secrets(self) -> Sequence[str]:
        if self._size > limits.MAX_LISTED:
            raise TooLargeError(
                f"{self.spec} has more than {limits.MAX_LISTED} secrets, the most that can be listed. "
                "`info` takes any size."
            )
        return tuple(map(str, range(1, self._size + 1)))

    @property
    def guesses(self) -> Sequence[str]:
        return self.secrets

    @property
    def secret_count(self) -> int:
        return self._size

    @property
    def guess_count(self) -> int:
        return self._size

    def _apply_rules(self, guess: str, secret: str) -> str:
        return "=" if guess == secret else "<" if int(guess) < int(secret) else ">"

    def parse_guess(self, text: str) -> str:
        number = _parse_number(text)
        if not 1 <= number <= self._size:
            raise InputError(f"{text[:40]!r} is not a whole number from 1 to {self._size}.")
        return str(number)

    def parse_secret(self, text: str) -> str:
        return self.parse_guess(text)

    def parse_reply(self, text: str) -> str:
        if reply := _REPLIES.get(text.strip().lower().removeprefix("too").lstrip(" -")):
            return reply
        raise InputError(f"{text[:40]!r} is not a reply. Write < or low if the guess is too low, > or high, or =.")

    def replies_to(self, guess: str) -> Sequence[str]:
        return "<", "=", ">"

    @property
    def _neighbours(self) -> Sequence[Neighbour]:
        mirrored = {"<": ">", ">": "<", "=": "="}
        return [Neighbour("too low and too high are swapped throughout", self, typed=mirrored.__getitem__)]

    def rules_in_words(self) -> list[str]:
        legend = "A reply is < if the guess is too low, > if it is too high, and = if it is right."
        return [describe_range(self), legend]

    @cached_property
    def reply_matrix(self) -> "_NumberMatrix":
        return _NumberMatrix(self)


class _NumberMatrix(ReplyMatrix[NumberGame]):
    def secret_at(self, number: int) -> str:
        return str(number + 1)

    def check_method(self, method: object) -> None:
        size, spec = self.game.secret_count, self.game.spec
        if size > limits.MAX_SEARCHED:  # every node scores every guess, so even a heuristic takes n² steps
            raise TooLargeError(
                f"`solve` takes at most number:{limits.MAX_SEARCHED}. For {spec}, `info` gives the least total "
                "and worst case. Under the goal reveal, guessing the middle number attains both."
            )
        if size > limits.MAX_DEPTH and method in ("first", "parts"):
            raise TooLargeError(
                f"The method {method} counts upwards, so it takes at most number:{limits.MAX_DEPTH}. "
                "Use entropy or exact, or `info` for the least total and worst case."
            )

    @property
    def is_ordered(self) -> bool:
        return True

    @property
    def label_count(self) -> int:
        return 3

    def _likeness(self, guess: str, secrets: Array) -> Array:
        signs: Array = np.sign(secrets + 1 - int(guess))
        return signs

    def fill(self, out: Array, secrets: Array, guesses: Array | None) -> None:
        row = np.arange(self.game.secret_count, dtype=np.int32) if guesses is None else guesses.astype(np.int32)
        column, labels = secrets.astype(np.int32)[:, None], out[: len(secrets), : len(row)]
        np.not_equal(row, column, out=labels)
        labels += row > column


def _parse_number(text: str) -> int:
    """0 where the text is no number."""
    found = _NUMBER.fullmatch(text.strip())
    return int(found[1]) if found else 0


def load(spec: Spec) -> NumberGame:
    spec.allow(())
    argument = spec.argument or "100"
    if not (size := _parse_number(argument)):
        raise InputError(f"The size {argument[:40]!r} should be a whole number of 1 to 100 digits, as in number:100.")
    return NumberGame(size)
