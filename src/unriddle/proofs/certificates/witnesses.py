"""The symmetries that the search finds, as permutations that the checker can test."""

import itertools

import numpy as np

from unriddle.engine.kernels.shapes import Shapes
from unriddle.engine.kernels.symmetry import find_symmetries
from unriddle.games.arrays import Array
from unriddle.jit import entry
from unriddle.proofs.checker.check import MAX_SYMMETRIES
from unriddle.proofs.checker.replies import Rules

Permutation = tuple[tuple[int, ...], tuple[int, ...]]
_MOST_BYTES = 1 << 28


class Witnesses:
    def __init__(self, rules: Rules, shapes: Shapes) -> None:
        self._rules, self._shapes = rules, shapes
        room = min(MAX_SYMMETRIES, _MOST_BYTES // (4 * sum(rules.matrix.shape))) * (len(shapes.secrets) > 0)
        secrets, guesses = (np.zeros((room, size), np.int32) for size in rules.matrix.shape)
        self.images = secrets, guesses
        self.numbers: dict[Permutation, int] = {}

    def of(self, members: Array) -> Array:
        """The numbers of some symmetries of these candidates. Once the list is full, new ones are left out."""
        shapes, found = self._shapes, []
        maps = _find(shapes, members) if len(shapes.secrets) else 0
        heads, pegs = shapes.classes[0], tuple(range(shapes.secrets.shape[1]))
        classes = {head: np.flatnonzero(heads == head) for head in set(heads.tolist() if maps else ())}
        for alike in classes.values():
            for one, other in itertools.pairwise(alike):
                colours = np.arange(len(heads))
                colours[[one, other]] = other, one
                found.append((pegs, tuple(colours.tolist())))
        for order, *targets in shapes.maps[1:maps].tolist():  # the first is the identity
            colours = np.arange(len(heads))
            for head, alike in classes.items():
                colours[alike] = classes[targets[head]]
            found.append((tuple(shapes.orders[order].tolist()), tuple(colours.tolist())))
        for permutation in found:
            if permutation not in self.numbers and (number := len(self.numbers)) < len(self.images[0]):
                self.numbers[permutation] = number
                self.images[0][number], self.images[1][number] = self._rules.images(*map(list, permutation))
        return np.array([self.numbers[permutation] for permutation in found if permutation in self.numbers], np.int64)


@entry
def _find(shapes: Shapes, members: Array) -> int:
    return find_symmetries(shapes, members)
