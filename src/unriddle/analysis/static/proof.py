"""Exhaustive search for a static set of a given size.

A guess is *struck* at a node once it is known that no set of that size holds it along with the chosen guesses.
That stays true further down, and of the guess's images under a symmetry of the chosen ones. The search takes a
confused pair, tries each of its separators that is not struck, and strikes it and its images when that fails.

It watches only some pairs, the hardest first. What fails on those fails on all; what serves them is tried on all
secrets, and the pairs that it confuses are watched from then on.
"""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

import numpy as np

from unriddle.analysis.static import covering
from unriddle.analysis.static.pairs import LabelMatrix
from unriddle.analysis.static.stabiliser import Stabiliser
from unriddle.games.arrays import Array

_RANKED = 1 << 15
_FIRST_WATCHED = 1 << 13
_MOST_COMPARED = 1 << 26  # labels, for the pairs that are watched from the start
_ADDED = 16  # pairs at a time


@dataclass
class _Node:
    chosen: tuple[int, ...]
    allowed: Array
    """The bit set of the guesses that are not struck. A chosen one stays in, since with lies it may be asked again."""
    debts: Array
    watched: int
    """How many of the watched pairs `debts` accounts for."""
    is_symmetric: bool


class Exhaustion:
    def __init__(self, matrix: LabelMatrix, stabiliser: Stabiliser | None, known_pairs: Array) -> None:
        self._matrix, self._stabiliser = matrix, stabiliser
        self._all = _pack(np.ones(len(matrix.columns), bool))
        self._scratch = np.empty_like(self._all), np.empty_like(self._all)
        self._width = int(matrix.columns.max()) + 1
        self._examples = np.unique(matrix.answers, return_index=True)[1]
        most = min(_RANKED, _MOST_COMPARED // len(matrix.columns))
        pairs = np.concatenate([matrix.hardest(most), known_pairs])[:most]
        bits = _pack(matrix.separators(pairs))
        distinct = np.sort(np.unique(bits, axis=0, return_index=True)[1])
        kept = distinct[np.argsort(np.bitwise_count(bits[distinct]).sum(axis=1), kind="stable")][:_FIRST_WATCHED]
        self._pairs, self._bits, self._watched = pairs[kept], bits[kept], len(kept)

    def search(self, size: int) -> Generator[None, None, Array | None]:
        """Returns a set of at most `size` guesses, or None if there is none. It yields at every node."""
        root = _Node((), self._all.copy(), np.empty((0, 2), np.int32), 0, self._stabiliser is not None)
        stack = [self._expand(root, size)]
        while stack:
            found = next(stack[-1], None)
            if found is None:
                stack.pop()
            elif isinstance(found, _Node):
                stack.append(self._expand(found, size - len(found.chosen)))
                yield
            else:
                return found
        return None

    def _expand(self, node: _Node, left: int) -> Iterator[_Node | Array]:
        """The children of a node, or a static set. To be resumed means that the last child has failed."""
        self._catch_up(node)
        while not len(node.debts) or left == 2:
            last = covering.last_two(self._bits, node.debts, node.allowed, *self._scratch) if len(node.debts) else ()
            if -1 in last:
                return
            chosen = np.array(node.chosen + last, np.int64)
            if not len(pairs := self._matrix.confused(chosen)):
                yield chosen
                return
            self._watch(pairs)
            self._catch_up(node)
        self._strike_coarse(node, left)
        pair = covering.tightest(self._bits, node.debts, node.allowed, left, self._scratch[0])
        if pair < 0:
            return
        branches = _unpack(self._bits[pair] & node.allowed)
        orbits = self._stabiliser.orbits(node.chosen) if self._stabiliser and node.is_symmetric else None
        if orbits is not None:  # large orbits first, since they strike the most
            _, firsts, sizes = np.unique(orbits[branches], return_index=True, return_counts=True)
            branches = branches[firsts[np.argsort(-sizes, kind="stable")]]
        for guess in branches.tolist():
            self._catch_up(node)
            debts = np.empty_like(node.debts)
            debts = debts[: covering.pay(self._bits, node.debts, guess, debts)]
            yield _Node((*node.chosen, guess), node.allowed.copy(), debts, node.watched, orbits is not None)
            if orbits is None:
                node.allowed[guess >> 6] &= ~np.uint64(1 << (guess & 63))
            else:
                node.allowed &= ~_pack(orbits == orbits[guess])

    def _strike_coarse(self, node: _Node, left: int) -> None:
        """Strike each guess that leaves more answers in one cell than the other guesses have lists of replies.

        Within a cell those must meet the whole need, so they separate it even without any `need - 1` of them.
        """
        matrix = self._matrix
        room = self._width ** min(max(left - matrix.need, 0), 32)
        if room >= len(self._examples):
            return
        cell = self._examples
        for guess in node.chosen:  # any cell will do, and this one is large
            labels = matrix.columns[guess, cell]
            cell = cell[labels == np.bincount(labels).argmax()]
        if len(cell) > room:
            rows = np.sort(matrix.rows[cell], axis=0)
            node.allowed &= ~_pack((rows[room:] == rows[:-room]).any(axis=0))

    def _watch(self, pairs: Array) -> None:
        pairs = pairs[:: len(pairs) // _ADDED + 1]
        start, end = self._watched, self._watched + len(pairs)
        if end > len(self._pairs):
            self._pairs, self._bits = (np.pad(array, ((0, end), (0, 0))) for array in (self._pairs, self._bits))
        self._pairs[start:end], self._bits[start:end], self._watched = pairs, _pack(self._matrix.separators(pairs)), end

    def _catch_up(self, node: _Node) -> None:
        if node.watched < self._watched:
            new = np.arange(node.watched, self._watched)
            owed = self._matrix.need - self._matrix.separations(self._pairs[new], np.array(node.chosen, np.int64))
            node.debts = np.concatenate([node.debts, np.stack([new, owed], axis=1)[owed > 0].astype(np.int32)])
            node.watched = self._watched


def _pack(flags: Array) -> Array:
    """The last axis as a bit set."""
    packed = np.zeros((*flags.shape[:-1], -(-flags.shape[-1] // 64) * 8), np.uint8)
    packed[..., : -(-flags.shape[-1] // 8)] = np.packbits(flags, axis=-1, bitorder="little")
    return packed.view(np.uint64)


def _unpack(bits: Array) -> Array:
    return np.flatnonzero(np.unpackbits(bits.view(np.uint8), bitorder="little"))
