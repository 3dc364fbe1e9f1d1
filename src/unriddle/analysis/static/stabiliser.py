"""Guesses that are interchangeable once some have been chosen.

A permutation of pegs and colours that keeps the guesses, the secrets and the chosen guesses maps each static set that
holds the chosen ones to another. BLISS suggests the permutations, and each is tested on the secrets before it is used.
"""

from collections.abc import Sequence

import numpy as np

from unriddle.analysis.static.pairs import LabelMatrix
from unriddle.games.arrays import Array
from unriddle.games.offers import Symmetry


class Stabiliser:
    def __init__(self, symmetry: Symmetry, matrix: LabelMatrix) -> None:
        """`matrix` must hold every guess, and every secret must be its own answer."""
        self._symmetry, self._matrix = symmetry, matrix
        self._pegs, self._colours = pegs, colours = len(symmetry.peg_kinds), len(symmetry.colour_kinds)
        self._places = colours ** np.arange(pegs - 1, -1, -1)
        self._guess_numbers = symmetry.guesses @ self._places
        self._secret_numbers = np.sort(symmetry.secrets @ self._places)
        self._codes = symmetry.guesses[matrix.sources].astype(np.int64)
        # The vertices are the pegs, the colours, and a spot for each colour on each peg.
        self._spots = pegs + colours + colours * np.arange(pegs)
        self._marks = [(0, kind) for kind in symmetry.peg_kinds] + [(1, kind) for kind in symmetry.colour_kinds]
        self._edges: list[tuple[int, int]] = []
        for peg in range(pegs):
            for colour, count in enumerate(np.bincount(symmetry.secrets[:, peg], minlength=colours).tolist()):
                self._edges += [(peg, len(self._marks)), (pegs + colour, len(self._marks))]
                self._marks.append((2, count))

    def orbits(self, chosen: Sequence[int]) -> Array | None:
        """[guess]: the least guess that it is interchangeable with. None if there is no symmetry."""
        images = [image for mapping in self._generators(chosen) if (image := self._image(mapping)) is not None]
        least: Array = np.arange(len(self._codes))
        before = least + 1
        while not np.array_equal(least, before):
            before = least
            for image in images:
                least = np.minimum(least, least[image])
            least = least[least]
        return least if images else None

    def _generators(self, chosen: Sequence[int]) -> Array:
        import igraph

        marks, edges = self._marks + [(3, 0)] * len(chosen), list(self._edges)
        for vertex, guess in enumerate(chosen, len(self._marks)):
            edges += [(vertex, spot) for spot in (self._spots + self._codes[guess]).tolist()]
        numbers = {mark: number for number, mark in enumerate(dict.fromkeys(marks))}
        return np.array(igraph.Graph(len(marks), edges).automorphism_group(color=[numbers[mark] for mark in marks]))

    def _image(self, mapping: Array) -> Array | None:
        """[guess]: what it becomes. None if the secrets are not mapped onto themselves."""
        places, colours = self._places[mapping[: self._pegs]], mapping[self._pegs :][: self._colours] - self._pegs
        if not np.array_equal(np.sort(colours[self._symmetry.secrets] @ places), self._secret_numbers):
            return None
        image: Array = self._matrix.places[np.searchsorted(self._guess_numbers, colours[self._codes] @ places)]
        return image
