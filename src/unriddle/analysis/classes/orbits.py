"""Guesses that a permutation of pegs and colours takes to each other.

Each condition on the permutation becomes a matrix by peg and colour that it must keep. A guess is fixed iff its matrix
is. A set of codes is kept only if its matrix of counts is; the converse holds in peg games, and is tested.
"""

from collections.abc import Sequence

import numpy as np

from unriddle.analysis.classes.permutations import Images, generators, join, match, stack_marks
from unriddle.errors import InputError
from unriddle.games.arrays import Array
from unriddle.games.offers import Symmetry


class Orbits:
    """`guessed` and `candidates` are numbers. With `move_pegs` the notion is `constraint`, and otherwise `colour`."""

    def __init__(self, symmetry: Symmetry, guessed: Sequence[int], candidates: Array, move_pegs: bool) -> None:
        self.symmetry = symmetry
        self._candidates = symmetry.secrets[candidates]
        pegs, colours = np.arange(len(symmetry.peg_kinds)), np.arange(len(symmetry.colour_kinds))
        counts = self._count(self._candidates)
        self._tables = [np.array(symmetry.peg_kinds)[:, None], np.array(symmetry.colour_kinds), counts]
        if move_pegs:
            self._tables += [self._count(symmetry.secrets), *map(self._matrix, guessed)]
        else:
            held = np.isin(colours, symmetry.guesses[list(guessed)]) & counts.any(axis=0)
            self._tables += [pegs[:, None], np.where(held, colours, -1)]

    def least(self) -> Array:
        """[guess]: the least guess of its class."""
        guesses = self.symmetry.guesses
        keys, candidate_keys = self._keys(guesses), np.sort(self._keys(self._candidates))
        least = np.arange(len(guesses))
        for images in generators(stack_marks(self._tables)):
            if (np.sort(self._keys(images.apply(self._candidates))) != candidate_keys).any():
                raise InputError("These candidates are too irregular to class guesses by symmetry. Use partition.")
            least = join(least, np.searchsorted(keys, self._keys(images.apply(guesses))))
        return least

    def between(self, source: int, target: int) -> Images | None:
        before, after = (stack_marks([*self._tables, self._matrix(guess)]) for guess in (source, target))
        return match(before, after)

    def _matrix(self, guess: int) -> Array:
        return self._count(self.symmetry.guesses[[guess]])

    def _count(self, codes: Array) -> Array:
        """[peg, colour]: how many of the codes have that colour there."""
        return np.array([np.bincount(peg, minlength=len(self.symmetry.colour_kinds)) for peg in codes.T])

    def _keys(self, codes: Array) -> Array:
        """Numbers that sort as the codes do. They fit in 64 bits for any game that can be listed."""
        keys = np.zeros(len(codes), np.int64)
        for peg in codes.T:
            keys = keys * len(self.symmetry.colour_kinds) + peg
        return keys
