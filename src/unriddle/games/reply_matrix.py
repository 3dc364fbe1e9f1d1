"""A game by number: secrets and guesses are indices into its lists, and replies are small labels, scored in bulk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, Generic, NoReturn, Protocol, TypeVar

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import WIN, Array
from unriddle.games.offers import Anagrams, Batch, GuessGenerator, PegCodes
from unriddle.machine import require_memory


class Scored(Protocol):
    """The members of `Game` that a matrix reads."""

    spec: str
    winning_reply: str | None

    @property
    def secrets(self) -> Sequence[str]: ...
    @property
    def guesses(self) -> Sequence[str]: ...
    @property
    def guess_count(self) -> int: ...
    @property
    def unchecked_reply(self) -> Callable[[str, str], str]: ...
    @property
    def guess_generator(self) -> GuessGenerator | None: ...
    def surcharge(self, guess: str, reply: str) -> int: ...


_STRIP = 256
"""Guesses whose labels are turned into columns together, within the processor's cache."""
_COUNTED_PER_SECRET = 8
"""Larger numbers of replies are quicker sorted than counted."""
G = TypeVar("G", bound=Scored, covariant=True)
_KEPT_COLUMNS, _KEPT_BYTES, _KEPT_KINDS = 5_040, 1 << 24, 256
_SCORED_SINGLY = 24  # secrets: fewer are scored sooner than they are grouped by likeness


class ReplyMatrix(Generic[G]):
    """This class scores every pair once by name, and stores the labels.

    A family with a faster rule overrides `label_count` and `fill`. That rule shares no code with `Game.reply`, which
    the verifier uses.
    """

    def __init__(self, game: G, restricts: bool = False) -> None:
        """`restricts`: the game objects to some guesses, by a rule that `features` cannot express."""
        self.game, self._restricts = game, restricts

    @property
    def label_count(self) -> int:
        """Every label is below this."""
        return self._stored[1]

    def fill(self, out: Array, secrets: Array, guesses: Array | None) -> None:
        """Write the labels of `secrets[i]` to the start of `out[i]`. None stands for every guess."""
        stored = self._stored[0]
        labels = stored[secrets] if guesses is None else stored[np.ix_(secrets, guesses)]
        out[: len(secrets), : labels.shape[1]] = labels

    @cached_property
    def _stored(self) -> tuple[Array, int]:
        game, reply_to = self.game, self.game.unchecked_reply
        secrets, guesses = game.secrets, game.guesses
        check_pairs(game.spec, len(secrets), len(guesses))
        matrix = np.empty((len(secrets), len(guesses)), np.min_scalar_type(len(secrets)))
        for column, guess in zip(matrix.T, guesses, strict=True):
            replies = [reply_to(guess, secret) for secret in secrets]
            if not all(isinstance(reply, str) for reply in replies):
                raise InputError(f"In {game.spec} a reply to {guess[:80]!r} is no string. `game_from` takes any value.")
            others = dict.fromkeys(reply for reply in replies if reply != game.winning_reply)
            labels = {reply: label for label, reply in enumerate(others, WIN + 1)}
            column[:] = [labels.get(reply, WIN) for reply in replies]
            winners = [secrets[secret] for secret in np.flatnonzero(column == WIN).tolist()]
            if game.winning_reply is not None and winners != ([guess] if guess in self.secret_numbers else []):
                raise InputError(
                    f"In {game.spec} a guess must get the winning reply {game.winning_reply!r} exactly when it is "
                    f"the secret. That fails for the guess {guess[:80]!r}."
                )
        return matrix, max(int(matrix.max()) + 1, 2)

    @property
    def label_type(self) -> np.dtype[Any]:
        return np.min_scalar_type(self.label_count - 1)

    def labels(self, secrets: Array, guesses: Array | None = None) -> Array:
        """[secret, guess]: the reply as a small number. Two secrets share a guess's label iff they share its reply."""
        out = np.empty((len(secrets), self.game.guess_count if guesses is None else len(guesses)), self.label_type)
        self.fill(out, secrets, guesses)
        return out

    def cells(self, guess: str, secrets: Array) -> dict[str, Array]:
        """The partition of `secrets` by their reply to one guess, in their order. It needs no compilation."""
        names, reply_to = self.game.secrets, self.game.unchecked_reply
        if len(secrets) <= _SCORED_SINGLY:
            few: dict[str, list[int]] = {}
            for secret in secrets.tolist():
                few.setdefault(reply_to(guess, names[secret]), []).append(secret)
            return {reply: np.array(cell, secrets.dtype) for reply, cell in few.items()}
        if (column := self._columns.get(guess)) is None:
            _, examples, kinds = np.unique(self._likeness(guess, secrets), return_index=True, return_inverse=True)
            replies = [reply_to(guess, names[secret]) for secret in secrets[examples].tolist()]
            if len(secrets) == len(names) and len(replies) <= _KEPT_KINDS:
                self._keep_column(guess, secrets, kinds, replies)
            present: Iterable[int] = range(len(replies))
        else:
            kinds, replies = column[0][secrets], column[1]
            present = np.flatnonzero(np.bincount(kinds)).tolist()
        numbers: dict[str, int] = {}
        by_kind = np.zeros(len(replies), np.int32)
        for kind in present:
            by_kind[kind] = numbers.setdefault(replies[kind], len(numbers))
        cells = by_kind[kinds]
        return {reply: secrets[cells == number] for reply, number in numbers.items()}

    @cached_property
    def _columns(self) -> dict[str, tuple[Array, list[str]]]:
        """For guesses that were scored against all secrets: the rank of each secret's likeness, and each rank's reply.

        Many games of a batch open alike, and play the same guesses later.
        """
        return {}

    def _keep_column(self, guess: str, secrets: Array, kinds: Array, replies: list[str]) -> None:
        if len(self._columns) < min(_KEPT_COLUMNS, _KEPT_BYTES // len(secrets)):
            column = np.zeros(len(secrets), np.uint8)
            column[secrets] = kinds
            self._columns[guess] = column, replies

    def _likeness(self, guess: str, secrets: Array) -> Array:
        """[secret]: a number shared only by secrets with the same reply to `guess`, so that one is scored for all."""
        return secrets

    def secret_at(self, number: int) -> str:
        """`secrets[number]`, without the list where the game can do that."""
        return self.game.secrets[number]

    @cached_property
    def secret_numbers(self) -> dict[str, int]:
        return {secret: number for number, secret in enumerate(self.game.secrets)}

    @cached_property
    def guess_numbers(self) -> dict[str, int]:
        return {guess: number for number, guess in enumerate(self.game.guesses)}

    @cached_property
    def own_guess(self) -> Array:
        """[secret]: the guess that wins on it, or -1."""
        numbers = self.guess_numbers if self.game.winning_reply is not None else {}
        return np.array([numbers.get(secret, -1) for secret in self.game.secrets], np.int32)

    @property
    def families(self) -> Array | None:
        """[secret, way]: a number that it shares with the secrets that differ from it in only that way, as _IGHT do.

        Only a hint at where a limit on guesses will be hard to meet.
        """
        return None

    @property
    def has_anagrams(self) -> bool:
        """Whether `anagrams` is there. This needs no list."""
        return False

    @property
    def anagrams(self) -> Anagrams | None:
        return None

    @property
    def peg_codes(self) -> PegCodes | None:
        return None

    @property
    def features(self) -> Array | None:
        """[guess, word]: bit sets that say by number what `objection` says by name; None where all is always legal.

        Playing a guess reveals the features that it shares with the secret, and later guesses must have them all.
        """
        if self._restricts:
            raise InputError(
                f"{self.game.spec} defines `objection`, and a search cannot obey that rule. "
                "`verify` does check a strategy against it."
            )
        return None

    def played_features(self, guesses: Sequence[str]) -> Array:
        """[guess, word]: the `features` of guesses that were played."""
        assert self.features is not None
        return self.features[[self.guess_numbers[guess] for guess in guesses]]

    @property
    def recommended(self) -> Array | None:
        """[guess]: whether advice may name it even where it is not the likely secret. None where all are fit."""
        return None

    @property
    def is_charged(self) -> bool:
        """Whether any reply has a surcharge."""
        return isinstance(self.game.guess_generator, ChargedGuesses)

    @property
    def ends_by_guessing(self) -> bool:
        """Whether the surcharges amount to the goal `reveal`, with `own_guess` and the label `WIN` to match."""
        return False

    @property
    def is_ordered(self) -> bool:
        """Whether the guesses are the secrets, and a reply says only which of the two comes first."""
        return False

    @property
    def tells_all_apart(self) -> bool:
        """Whether it is known already that any two secrets differ in some reply."""
        return False

    def check_method(self, method: object) -> None:
        """Refuse a method of `solve` that is known not to cope with a game of this size."""


class RowwiseMatrix(ReplyMatrix[G]):
    """For a game that scores one guess against all secrets at once. A guess wins only on the secret that it names."""

    def reply_numbers(self, guess: int) -> Array:
        """[secret]: a number of 0 or more, which two secrets share iff they share the reply. A win may have any."""
        raise NotImplementedError

    @cached_property
    def _stored(self) -> tuple[Array, int]:
        shape = len(self.game.secrets), self.game.guess_count
        own_secrets = {guess: secret for secret, guess in enumerate(self.own_guess.tolist())}
        matrix: Array = np.empty((0, 0), np.bool_)
        most = 1
        for start in range(0, shape[1], _STRIP):
            guesses = range(start, min(start + _STRIP, shape[1]))
            strip = np.array([_dense_labels(self.reply_numbers(guess), own_secrets.get(guess)) for guess in guesses])
            most = max(most, int(strip.max()))
            if (kind := np.min_scalar_type(most)) != matrix.dtype:
                require_memory(f"The replies of {self.game.spec}", shape[0] * shape[1] * kind.itemsize)
                matrix = matrix.astype(kind) if start else np.zeros(shape, kind)
            matrix[:, start : guesses.stop] = strip.T
        return matrix, most + 1

    def _likeness(self, guess: str, secrets: Array) -> Array:
        number = self.guess_numbers[guess]
        return np.where(self.own_guess[secrets] == number, -1, self.reply_numbers(number)[secrets].astype(np.int64))


def _dense_labels(numbers: Array, winner: int | None) -> Array:
    """`WIN` for the winner, and for the other secrets the next labels, in the order of their numbers."""
    if int(numbers.max()) > _COUNTED_PER_SECRET * len(numbers):
        numbers = np.unique(numbers, return_inverse=True)[1]
    numbers = numbers.astype(np.intp, copy=False)
    counts = np.bincount(numbers)
    if winner is not None:
        counts[numbers[winner]] -= 1
    by_number = WIN + np.cumsum(counts > 0, dtype=np.int32)
    labels: Array = by_number.astype(np.min_scalar_type(by_number[-1])).take(numbers)
    if winner is not None:
        labels[winner] = WIN
    return labels


def check_pairs(name: str, secrets: int, guesses: int) -> None:
    if secrets * guesses > limits.MAX_SCORED_PAIRS:
        raise TooLargeError(
            f"{name} has {secrets:,} secrets and {guesses:,} guesses, and at most {limits.MAX_SCORED_PAIRS:,} pairs "
            "are scored one at a time. Use fewer of either."
        )


class NoMatrix(ReplyMatrix[Any]):
    """For a game without a matrix of true replies. Code that needs one gets the game's refusal."""

    def __init__(self, game: Scored, refuse: Callable[[], NoReturn]) -> None:
        super().__init__(game)
        self._refuse = refuse

    @property
    def label_count(self) -> int:
        self._refuse()

    def fill(self, out: Array, secrets: Array, guesses: Array | None) -> None:
        self._refuse()

    def cells(self, guess: str, secrets: Array) -> dict[str, Array]:
        self._refuse()


class ChargedGuesses(GuessGenerator):
    """Every guess of a user's class that has surcharges, which the main engine cannot count."""

    is_needed, variables = True, None

    def __init__(self, matrix: ReplyMatrix[Scored]) -> None:
        self._matrix = matrix

    def generate(self, candidates: Array, weights: Array) -> Iterator[Batch]:
        game = self._matrix.game
        if self._matrix.features is not None:
            raise InputError(f"{game.spec} both restricts guesses and has surcharges. No search takes both.")
        for guess in game.guesses:
            cells, row = self._matrix.cells(guess, candidates), np.zeros((1, len(candidates)), np.int16)
            for label, cell in enumerate(cells.values()):
                row[0, np.searchsorted(candidates, cell)] = label
            charges = [game.surcharge(guess, reply) for reply in cells]
            if any(charge not in (0, 1) for charge in charges):
                raise InputError(f"In {game.spec} a surcharge after {guess[:80]!r} is neither 0 nor 1.")
            yield Batch(row, np.array(charges, np.int64), [guess].__getitem__)
