"""The answers of a table once every question that applies has been asked, and how likely each is.

Each is the set of names that allow one whole list of replies, so with vague cells a name can be in several. Errors are
set aside. A set of rows is an integer, with a bit for each.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TypeAlias

import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import Array
from unriddle.games.tables.knowledge import TableRules

_BRANCHES = 500_000  # shared out among the cells of the vague rows
_LEAST_BRANCHES = 4
_CACHED_BYTES = 32 << 20
_Branch: TypeAlias = tuple[int, frozenset[int]]
"""The rows that fit some replies, and the columns that those replies keep from being asked."""


class Endings:
    def __init__(self, rules: TableRules, budget: Budget) -> None:
        self._rules, self._table, self._random = rules, rules.table, random.Random(0)
        columns = self._table.columns
        self._order = self._table.with_controlling(range(len(columns)))
        self._dependents = defaultdict[int, list[tuple[int, frozenset[int]]]](list)
        is_vague = np.full(len(self._table.names), any(column.conditions for column in columns))
        for at, column in enumerate(columns):
            is_vague |= (column.packed.sizes > 1)[column.packed.kinds]
            for condition in column.conditions:
                self._dependents[condition.column].append((at, condition.values))
        self._is_vague, self._vague_count = is_vague, int(is_vague.sum())
        self._rows = np.argsort(~is_vague, kind="stable")
        """[bit]: its row. The vague rows come first, so that a set of them is a short number."""
        self._meeting = lru_cache(_CACHED_BYTES // (len(is_vague) // 8 + 256))(self._rows_meeting)
        self._width = max(_BRANCHES // (len(columns) * self._vague_count or 1), _LEAST_BRANCHES)
        self.chances = defaultdict[tuple[str, ...], float](float)
        """Every key has each of these answers."""
        self.is_exact = True
        """False if some replies were only sampled, or the time ran out. Rare answers may then be missing."""
        self._follow_rows(budget)

    def _follow_rows(self, budget: Budget) -> None:
        """If the time runs out, the rows so far are a random sample."""
        table, twins = self._table, defaultdict[bytes, list[int]](list)
        for row, kinds in enumerate(np.stack([column.cell_kinds for column in table.columns], axis=1)):
            twins[kinds.tobytes()].append(row)
        groups, weights, followed = [*twins.values()], table.weights or [1] * len(table.names), 0
        for rows in self._random.sample(groups, len(groups)):
            if followed and budget.is_spent:
                self.is_exact = False
                break
            followed += (weight := sum(weights[row] for row in rows))
            for fitting, chance in self._ends(rows[0]) if self._is_vague[rows[0]] else [(self._allowing(rows[0]), 1)]:
                self.chances[self._rules.in_order(table.names[r] for r in (*rows, *self._members(fitting)))] += (
                    chance * weight
                )
        for names in self.chances:
            self.chances[names] /= followed

    def _allowing(self, row: int) -> int:
        """The vague rows that allow the replies of a row that is not."""
        fitting = (1 << self._vague_count) - 1
        for at, column in enumerate(self._table.columns if fitting else ()):
            if not (fitting := fitting & self._meeting(at, column.allowed[row], self._vague_count)):
                break
        return fitting

    def _ends(self, row: int) -> Iterator[tuple[int, float]]:
        """For a vague row: the rows of other names that fit its replies, with the chance of those."""
        columns, count = self._table.columns, len(self._rows)
        rivals = _bits(self._name_numbers != self._name_numbers[self._bit_of[row]])
        for at, column in enumerate(columns):
            if rivals and not column.conditions and len(column.allowed[row]) < len(column.values):
                rivals &= self._meeting(at, column.allowed[row], count)
        branches: dict[_Branch, float] = {(rivals, frozenset()): 1.0}
        for at in self._order:
            is_known = len(columns[at].allowed[row]) == 1 and not columns[at].conditions and at not in self._dependents
            if not is_known and any(fitting for fitting, _ in branches):
                branches = self._asked(at, row, branches)
        return ((fitting, chance) for (fitting, _), chance in branches.items())

    def _asked(self, at: int, row: int, branches: dict[_Branch, float]) -> dict[_Branch, float]:
        column, dependents = self._table.columns[at], self._dependents.get(at, ())
        after = defaultdict[_Branch, float](float)
        cell, going_on = column.allowed[row], {}
        for (fitting, closed), chance in branches.items():
            if not fitting:
                after[0, frozenset[int]()] += chance
            elif at in closed:
                after[fitting, closed.union(other for other, _ in dependents) - {at}] += chance
            else:
                going_on[fitting, closed] = chance
        chances = [*map(float, column.chances[row])] if column.chances else None
        for (fitting, closed), value, chance in self._replies(going_on, cell, chances):
            now_closed = closed.union(other for other, values in dependents if value not in values)
            after[fitting & self._meeting(at, (value,), len(self._rows)), now_closed] += chance
        return after

    def _replies(
        self, branches: dict[_Branch, float], cell: Sequence[int], chances: Sequence[float] | None
    ) -> Iterator[tuple[_Branch, int, float]]:
        """Each branch with each value and their chance, or a sample if those are too many."""
        if len(cell) == 1 or len(branches) * len(cell) <= self._width:
            for branch, chance in branches.items():
                for place, value in enumerate(cell):
                    yield branch, value, chance * (chances[place] if chances else 1 / len(cell))
            return
        self.is_exact, share = False, sum(branches.values()) / self._width
        drawn = self._random.choices([*branches], [*branches.values()], k=self._width)
        for branch, value in zip(drawn, self._random.choices(cell, chances, k=self._width), strict=True):
            yield branch, value, share

    def _rows_meeting(self, at: int, values: tuple[int, ...], count: int) -> int:
        """Among the first `count` bits, the rows that allow one of the values."""
        cells, is_given = self._table.columns[at].packed, np.zeros(len(self._table.columns[at].values), bool)
        is_given[[*values]] = True
        return _bits(np.logical_or.reduceat(is_given[cells.values], cells.starts)[cells.kinds[self._rows[:count]]])

    def _members(self, bits: int) -> list[int]:
        if not bits:
            return []
        flags = np.unpackbits(
            np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), np.uint8), bitorder="little"
        )
        rows: list[int] = self._rows[np.flatnonzero(flags)].tolist()
        return rows

    @cached_property
    def _name_numbers(self) -> Array:
        """[bit]"""
        return np.unique(self._table.names, return_inverse=True)[1][self._rows]

    @cached_property
    def _bit_of(self) -> Array:
        """[row]"""
        return np.argsort(self._rows)


def _bits(flags: Array) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")
