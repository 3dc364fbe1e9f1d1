"""The fingerprint of a position, which isomorphic histories share: the mmstrat book's adaptive strategy tree.

Pegs and colours are permuted so that the history's guesses read as small as they can. The fingerprint is then a digest
of the permuted candidates with their weights, so it is right whichever permutation was taken.
"""

import hashlib
import json
from collections.abc import Iterable, Sequence

import numpy as np

from unriddle.engine.symmetry_arrays import peg_orders
from unriddle.games.arrays import Array
from unriddle.games.offers import Symmetry
from unriddle.kinds.numbering import find_guesses
from unriddle.search.problem import Problem


class Fingerprint:
    """A position, with a guess that is forced or None, in the form that all isomorphic positions share."""

    def __init__(self, problem: Problem, first: str | None, conditions: object) -> None:
        game = self._game = problem.game
        self._symmetry = symmetry = game.symmetries if not problem.is_partial else None
        weights = problem.weight_array
        forced = [] if first is None else [first]
        if symmetry is None:
            rows = np.column_stack([problem.candidates, weights])
        else:
            played = symmetry.guesses[
                [game.reply_matrix.guess_numbers[g] for g in [g for g, _ in problem.history] + forced]
            ]
            codes = symmetry.secrets[problem.candidates]
            tied = _least_readings(symmetry, played)
            # Where replies name the pegs, a permutation that keeps the guesses may still move the candidates.
            images = [(_sorted(names[codes[:, order]], weights), order, names) for order, names in tied]
            rows, self._order, self._names = min(images, key=lambda image: image[0].tobytes())
        revealed = None if problem.revealed is None else problem.revealed.tolist()
        described = [
            game.provenance.identity,
            problem.goal,
            problem.consistent,
            conditions,
            revealed,
            self.encode(forced),
        ]
        self.digest = hashlib.sha256(json.dumps(described).encode() + rows.astype("<i8").tobytes()).hexdigest()

    def encode(self, guesses: Iterable[str]) -> list[int]:
        numbers = np.array([self._game.reply_matrix.guess_numbers[guess] for guess in guesses], np.int64)
        if self._symmetry:
            numbers = find_guesses(self._symmetry, self._names[self._symmetry.guesses[numbers][:, self._order]])
        return sorted(numbers.tolist())

    def decode(self, encoded: Sequence[int]) -> tuple[str, ...]:
        """In the game's order."""
        numbers = np.array(encoded, np.int64)
        if self._symmetry:
            codes = self._symmetry.guesses[numbers][:, np.argsort(self._order)]
            numbers = find_guesses(self._symmetry, np.argsort(self._names)[codes])
        return tuple(self._game.guesses[number] for number in sorted(numbers.tolist()))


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
