"""From the values of a reply function or a matrix to names, and a number for each pair."""

import logging
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence, Set, Sized
from itertools import compress, repeat
from operator import length_hint
from typing import Any, TypeAlias

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.stored.stored_game import as_name, empty_numbers, wrong_win
from unriddle.readers.grid import Frame

Matrix: TypeAlias = Array | Frame | Sequence[Sequence[Hashable]]

_log = logging.getLogger("unriddle")
_LOOKED_UP = 1 << 22
"""An array of whole numbers that span no more than this is numbered through a table."""
_BYTE = 256


class _BadReplyError(Exception):
    """It says what is wrong with the value, and its handler adds the pair."""


class _TooManyRepliesError(TooLargeError):
    """It passes through the handler of what a user's function raises."""


class _Seen(dict[Hashable, int]):
    """The numbers of one row's replies. Values that are equal, as 1 and True are, get one number."""

    def __init__(self, number: Callable[[Hashable], int]) -> None:
        self._number = number

    def __missing__(self, value: Hashable) -> int:
        self[value] = number = self._number(value)
        return number


class ReplyNumbers:
    """Replies are numbered as they first appear. Unequal values never share a name."""

    def __init__(self, name: str, guesses: list[Any], secrets: list[Any]) -> None:
        self._name, self._guesses, self._secrets = name, guesses, secrets
        self.names: list[str] = []
        self.numbers = empty_numbers(name, len(guesses), len(secrets), 1)
        """[guess, secret]: an index into `names`. Its type grows with them."""
        self._by_value: dict[tuple[str, Hashable], int] = {}
        self._copies: dict[str, int] = {}
        """For each name in use, how many replies have asked for it."""

    def ask(self, reply: Callable[[Any, Any], Hashable]) -> None:
        for at, guess in enumerate(self._guesses):
            secrets = iter(self._secrets)
            self._put_values(at, map(reply, repeat(guess), secrets), secrets, "the reply function returned")

    def read(self, matrix: Any) -> None:
        if hasattr(type(matrix), "columns"):
            self._check_labels(matrix)
        if hasattr(matrix, "__array__"):
            if np.ma.is_masked(matrix):
                raise InputError("The matrix has masked entries. Give every pair a reply.")
            matrix = np.asarray(matrix)
        self._check_shape(matrix)
        is_array = isinstance(matrix, np.ndarray)
        if is_array and matrix.ndim == 2 and matrix.dtype.kind in "biu" and self._look_up(matrix):
            return
        for at, row in enumerate(matrix):
            values = row.tolist() if isinstance(row, np.ndarray) else [*row]
            remaining = iter([*map(tuple, values)] if is_array and matrix.ndim == 3 else values)
            self._put_values(at, remaining, remaining, "the matrix has")

    def settle_win(self, own: Mapping[int, int], is_needed: bool) -> str | None:
        """The reply that each guess gets from exactly its own secret. If there is none, it adds `win` where needed."""
        first = next((int(self.numbers[pair]) for pair in own.items()), None)
        if first is not None and wrong_win(self.numbers, own, first) is None:
            return self.names[first]
        if not is_needed:
            return None
        winning = self._add("win")
        self._widen()
        replaced = np.unique(self.numbers[[*own], [*own.values()]])
        self.numbers[[*own], [*own.values()]] = winning
        self._drop_unused(replaced)
        return self.names[-1]

    def _drop_unused(self, doubtful: Array) -> None:
        is_used = np.ones(len(self.names), np.bool_)
        is_used[doubtful] = False
        for row in self.numbers:
            is_used[row] = True
            if is_used[doubtful].all():
                return
        renumbered = (np.cumsum(is_used, dtype=np.int32) - 1).astype(self.numbers.dtype)
        for row in self.numbers:
            row[:] = renumbered.take(row)
        self.names = [*compress(self.names, is_used)]

    def _check_labels(self, frame: Any) -> None:
        """A data frame is read by position, which its labels must not contradict."""
        for what, labels, values in (
            ("columns", frame.columns, self._secrets),
            ("rows", getattr(frame, "index", ()), self._guesses),
        ):
            given, wanted = [*map(str, labels)], [*map(str, values)]
            if given != wanted and sorted(given) == sorted(wanted):
                side = "secrets" if what == "columns" else "guesses"
                raise InputError(
                    f"The {what} of the data frame are the {side} in another order. Put both in one order."
                )

    def _check_shape(self, matrix: Any) -> None:
        if not _is_row(matrix) or not all(map(_is_row, matrix)):
            raise InputError(
                "The reply should be a function of a guess and a secret, or a matrix with a row for each guess, "
                f"not {matrix!r:.60}."
            )
        guesses, secrets, widths = len(self._guesses), len(self._secrets), sorted({*map(len, matrix)})
        if len(matrix) != guesses or widths != [secrets]:
            hint = " Transpose it." if (len(matrix), widths) == (secrets, [guesses]) else ""
            raise InputError(
                f"The matrix needs a row for each of the {guesses:,} guesses, with a reply for each of the {secrets:,} "
                f"secrets. It has {len(matrix):,} rows of {' or '.join(map(str, widths[:3])) or 0}.{hint}"
            )

    def _look_up(self, matrix: Array) -> bool:
        """Number whole numbers without making an object of each. False if they span too much for that."""
        least, most = min(int(matrix.min()), 0), int(matrix.max())
        if most - least >= _LOOKED_UP:
            return False
        by_value = np.full(max(most, 0) - least + 1, -1, np.int32)  # a negative value counts from its end
        for at, row in enumerate(matrix):
            values = row.astype(np.intp)
            if (numbers := by_value.take(values)).min() < 0:
                for value in dict.fromkeys(row[numbers < 0].tolist()):
                    by_value[int(value)] = self._number(value)
                self._widen()
                numbers = by_value.take(values)
            self.numbers[at] = numbers
        return True

    def _put_values(self, at: int, values: Iterator[Any], remaining: Iterator[Any], source: str) -> None:
        """The loop runs in C, and only a value that is new in this row reaches `_number`.

        `remaining` goes over a list in step with the values, and so tells at which secret an error arose.
        """
        try:
            numbers = [*map(_Seen(self._number).__getitem__, values)]
        except _TooManyRepliesError:
            raise
        except Exception as error:
            secret = len(self._secrets) - length_hint(remaining) - 1
            if isinstance(error, _BadReplyError):
                raise self._fault(at, secret, f"{source} {error}") from None
            is_ours = error.__traceback__ is not None and error.__traceback__.tb_next is None
            if is_ours and "unhashable" in str(error):
                raise self._fault(at, secret, f"{source} a value that is not hashable. Use a tuple") from None
            raise self._fault(at, secret, f"the reply function raised {type(error).__name__}: {error}") from error
        if len(numbers) < len(self._secrets):  # `map` takes that for its end
            raise self._fault(at, len(numbers), "the reply function raised StopIteration")
        self._widen()
        self.numbers[at] = np.frombuffer(bytes(numbers), np.uint8) if len(self.names) <= _BYTE else numbers

    def _widen(self) -> None:
        if np.min_scalar_type(len(self.names)) != self.numbers.dtype:
            wider = empty_numbers(self._name, len(self._guesses), len(self._secrets), len(self.names))
            wider[:] = self.numbers
            self.numbers = wider

    def _number(self, value: Hashable) -> int:
        text = str(value)
        if (number := self._by_value.get((text, value))) is None:
            if value != value:
                raise _BadReplyError(f"{value!r:.60}, which does not equal itself")
            number = self._by_value[text, value] = self._add(name := as_name(text))
            if self._copies[name] == 2:
                _log.warning("Unequal replies are written %.60s. So %.60r is named %s.", name, value, self.names[-1])
        return number

    def _add(self, text: str) -> int:
        """The number of a new reply. It is named `text`, or if that is taken `text #2` and so on."""
        if len(self.names) >= limits.MAX_STORED_REPLIES:
            raise _TooManyRepliesError(
                f"A game from Python has at most {limits.MAX_STORED_REPLIES:,} different replies."
            )
        name = text
        while name in self._copies:
            self._copies[text] += 1
            name = f"{text} #{self._copies[text]}"
        self._copies[name] = 1
        self.names.append(name)
        return len(self.names) - 1

    def _fault(self, guess: int, secret: int, what: str) -> InputError:
        pair = f"For the guess {self._guesses[guess]!r:.80} and the secret {self._secrets[secret]!r:.80}"
        return InputError(f"{pair}, {what.rstrip('.')}.")


def _is_row(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sized) and isinstance(value, Iterable) and not isinstance(value, str | Mapping | Set)
