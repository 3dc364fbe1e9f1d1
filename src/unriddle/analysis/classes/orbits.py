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
        self._matrices = [np.array(symmetry.peg_kinds)[:, None], np.array(symmetry.colour_kinds), counts]
        if move_pegs:
            self._matrices += [self._count(symmetry.secrets), *map(self._matrix, guessed)]
        else:
            held = np.isin(colours, symmetry.guesses[list(guessed)]) & counts.any(axis=0)
            self._matrices += [pegs[:, None], np.where(held, colours, -1)]

    def least(self) -> Array:
        """[guess]: the least guess of its class."""
        guesses = self.symmetry.guesses
        numbers, candidate_numbers = self._numbers(guesses), np.sort(self._numbers(self._candidates))
        least = np.arange(len(guesses))
        for images in generators(stack_marks(self._matrices)):
            if (np.sort(self._numbers(images.apply(self._candidates))) != candidate_numbers).any():
                raise InputError("These candidates are too irregular to class guesses by symmetry. Use partition.")
            least = join(least, np.searchsorted(numbers, self._numbers(images.apply(guesses))))
        return least

    def between(self, source: int, target: int) -> Images | None:
        before, after = (stack_marks([*self._matrices, self._matrix(guess)]) for guess in (source, target))
        return match(before, after)

    def _matrix(self, guess: int) -> Array:
        return self._count(self.symmetry.guesses[[guess]])

    def _count(self, codes: Array) -> Array:
        """[peg, colour]: how many of the codes have that colour there."""
        return np.array([np.bincount(peg, minlength=len(self.symmetry.colour_kinds)) for peg in codes.T])

    def _numbers(self, codes: Array) -> Array:
        """Numbers that sort as the codes do. They fit in 64 bits for any game that can be listed."""
        numbers = np.zeros(len(codes), np.int64)
        for peg in codes.T:
            numbers = numbers * len(self.symmetry.colour_kinds) + peg
        return numbers
