"""A position of a real game as clauses over its own colours, so that no secret need be listed."""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice, permutations, product

Row = tuple[int, ...]
Reply = tuple[int, int]
"""Black and white."""
ANY = -1
"""A star."""


@dataclass(frozen=True)
class Position:
    """A set of clauses. Those whose stars cannot be filled stay while any can be, so the set is a known pattern."""

    pegs: int
    colours: int
    repeats: bool
    clauses: tuple[Row, ...]
    unseen: int
    """The colours in a star, as bits. None once no star is left."""

    @classmethod
    def whole(cls, pegs: int, colours: int, repeats: bool) -> "Position":
        return cls(pegs, colours, repeats, ((ANY,) * pegs,), (1 << colours) - 1)

    @property
    def m(self) -> int:
        return self.unseen.bit_count()

    @cached_property
    def size(self) -> int:
        return sum(map(self._fillings, self.clauses))

    @property
    def explicit(self) -> list[int]:
        return sorted({colour for clause in self.clauses for colour in clause} - {ANY})

    def fresh(self) -> Iterator[int]:
        return _members(self.unseen)

    def dead(self) -> Iterator[int]:
        return _members((1 << self.colours) - 1 - self.unseen - sum(1 << colour for colour in self.explicit))

    def candidates(self) -> Iterator[Row]:
        """The candidates, in the game's order."""
        fresh = list(self.fresh())

        def fill(clause: Row) -> Iterator[Row]:
            stars = clause.count(ANY)
            for colours in product(fresh, repeat=stars) if self.repeats else permutations(fresh, stars):
                rest = iter(colours)
                yield tuple(next(rest) if colour == ANY else colour for colour in clause)

        return heapq.merge(*map(fill, self.clauses))

    def first(self, count: int) -> list[Row]:
        return list(islice(self.candidates(), count))

    def cells(self, guess: Row) -> Mapping[Reply, "Position"]:
        """The cells of the guess that hold a candidate, the win among them."""
        return _cells(self, guess)

    def _fillings(self, clause: Row) -> int:
        return int(self.m ** clause.count(ANY)) if self.repeats else math.perm(self.m, clause.count(ANY))


@lru_cache(1 << 14)  # a game replays its history at every move
def _cells(position: Position, guess: Row) -> dict[Reply, Position]:
    named = set(guess)
    fresh = [colour for colour in named if position.unseen >> colour & 1]
    groups = defaultdict(list)
    for clause in position.clauses:
        for row in product(*([ANY, *fresh] if colour == ANY else [colour] for colour in clause)):
            if position.repeats or all(row.count(colour) < 2 for colour in fresh):
                black = sum(one == other for one, other in zip(row, guess, strict=True))
                shared = sum(min(row.count(colour), guess.count(colour)) for colour in named)
                groups[black, shared - black].append(row)
    cells, unseen = {}, position.unseen - sum(1 << colour for colour in fresh)
    for reply, rows in groups.items():
        cell = replace(position, clauses=tuple(rows), unseen=unseen)
        finite = tuple(row for row in rows if ANY not in row)
        if cell.size:
            cells[reply] = cell if cell.size > len(finite) else replace(cell, clauses=finite, unseen=0)
    return cells


def _members(bits: int) -> Iterator[int]:
    while bits:
        yield (bits & -bits).bit_length() - 1
        bits &= bits - 1
