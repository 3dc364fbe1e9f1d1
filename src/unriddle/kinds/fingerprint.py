"""What the cache knows a position by. Isomorphic peg positions share it: the mmstrat book's adaptive strategy tree."""

import hashlib
import json
from collections.abc import Iterable

import numpy as np

from unriddle.engine.symmetry_arrays import peg_orders
from unriddle.games.arrays import Array
from unriddle.games.offers import Symmetry
from unriddle.search.problem import Problem


class Fingerprint:
    """All that decides the best play in a position, given the rules and the options."""

    def __init__(self, numbers: Array, first: str | None, described: object = None) -> None:
        """`first` is the guess that is forced, and `described` any further JSON value."""
        self._described = described, self.to_shared([] if first is None else [first])
        self._numbers = hashlib.sha256(numbers.astype("<i8").tobytes()).hexdigest()

    def digest(self, conditions: object) -> str:
        text = json.dumps([conditions, self._described, self._numbers], default=int)
        return hashlib.sha256(text.encode()).hexdigest()

    def to_shared(self, guesses: Iterable[str]) -> tuple[str, ...]:
        """The guesses as they read in the form that all positions with this fingerprint share."""
        return tuple(guesses)

    def from_shared(self, guesses: Iterable[str]) -> tuple[str, ...]:
        return tuple(guesses)


def fingerprint_of(problem: Problem, first: str | None) -> Fingerprint:
    """Of the candidates, their weights, and what hard mode demands. The history matters no further."""
    revealed = None if problem.revealed is None else problem.revealed.tolist()
    if (symmetry := problem.game.symmetries) is None or problem.is_partial:
        return Fingerprint(np.column_stack([problem.candidates, problem.weight_array]), first, revealed)
    return _Permuted(problem, symmetry, first, revealed)


class _Permuted(Fingerprint):
    """Pegs and colours are permuted so that the history's guesses read as small as they can.

    The digest is of the permuted candidates, so it is right whichever permutation was taken.
    """

    def __init__(self, problem: Problem, symmetry: Symmetry, first: str | None, described: object) -> None:
        self._game, self._symmetry = problem.game, symmetry
        played = self._codes([guess for guess, _ in problem.history] + ([] if first is None else [first]))
        codes, weights = symmetry.secrets[problem.candidates], problem.weight_array
        # Where replies name the pegs, a permutation that keeps the guesses may still move the candidates.
        readings = _least_readings(symmetry, played)
        images = [(_sorted(names[codes[:, order]], weights), order, names) for order, names in readings]
        rows, self._order, self._names = min(images, key=lambda image: image[0].tobytes())
        super().__init__(rows, first, described)

    def to_shared(self, guesses: Iterable[str]) -> tuple[str, ...]:
        return self._spelled(self._names[self._codes(guesses)[:, self._order]])

    def from_shared(self, guesses: Iterable[str]) -> tuple[str, ...]:
        return self._spelled(np.argsort(self._names)[self._codes(guesses)[:, np.argsort(self._order)]])

    def _codes(self, guesses: Iterable[str]) -> Array:
        codes: Array = self._symmetry.guesses[[self._game.reply_matrix.guess_numbers[guess] for guess in guesses]]
        return codes

    def _spelled(self, codes: Array) -> tuple[str, ...]:
        """In the game's order."""
        return tuple(self._game.guesses[number] for number in sorted(find_guesses(self._symmetry, codes).tolist()))


def find_guesses(symmetry: Symmetry, codes: Array) -> Array:
    """The number of each code as a guess, or -1. The guesses are sorted."""
    guesses = symmetry.guesses

    def as_bytes(rows: Array) -> Array:
        big_endian = np.ascontiguousarray(rows, guesses.dtype.newbyteorder(">"))
        return big_endian.view(f"S{guesses.itemsize * guesses.shape[1]}").ravel()

    places = np.searchsorted(as_bytes(guesses), as_bytes(codes)).clip(max=len(guesses) - 1)
    return np.where((guesses[places] == codes).all(axis=1), places, -1)


def _least_readings(symmetry: Symmetry, played: Array) -> list[tuple[Array, Array]]:
    """Orders of pegs, each with new names for the colours, under which the guesses read least."""
    kinds, readings = symmetry.colour_kinds, []
    of_kind = {kind: [c for c, k in enumerate(kinds) if k == kind] for kind in set(kinds)}
    for order in peg_orders(symmetry.peg_kinds):
        unused = {kind: iter(colours) for kind, colours in of_kind.items()}
        colours = played[:, order].ravel().tolist()
        names = {colour: next(unused[kinds[colour]]) for colour in dict.fromkeys([*colours, *range(len(kinds))])}
        readings.append(([names[colour] for colour in colours], order, names))
    least = min(reading for reading, _, _ in readings)
    tied = [(order, np.array([names[c] for c in range(len(kinds))])) for r, order, names in readings if r == least]
    return tied if symmetry.replies_by_peg else tied[:1]


def _sorted(codes: Array, weights: Array) -> Array:
    rows: Array = np.column_stack([codes, weights])[np.lexsort(codes.T)]
    return rows
