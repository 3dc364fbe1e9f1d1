"""A table once it has been read: what the reader makes, and all that the game and its search know.

A row allows some of the values of each column. Unless the column gives their chances, those are equally likely. Replies
are independent between columns.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.tables.packed import Packed
from unriddle.readers.intervals import UNMEASURED, Interval


@dataclass(frozen=True)
class Step:
    """Something to do before a question, such as opening a case. It has no reply, and is paid once on a path."""

    name: str
    cost: Fraction


@dataclass(frozen=True)
class Condition:
    """It holds once the column has been asked, and its reply was one of the values."""

    column: int
    values: frozenset[int]


@dataclass(frozen=True)
class Column:
    name: str
    values: tuple[str, ...]
    """The different replies, or in a measurement its bands in words."""
    allowed: tuple[tuple[int, ...], ...]
    """[row]: the places in `values` that it allows, in rising order. There is at least one."""
    cost: Fraction = Fraction(1)
    """The cost of each question about this column. It is not negative."""
    bands: tuple[Interval, ...] | None = None
    """For a measurement: the readings that each value stands for. They rise, and may touch but not overlap."""
    unit: str = ""
    pays_each_threshold: bool = False
    """True only in tables that were stored as version 2. Otherwise a measurement with a cost is paid once."""
    chances: tuple[tuple[Fraction, ...], ...] | None = None
    """[row]: the chance of each value that it allows. They are positive, and sum to 1."""
    error: Fraction = Fraction(0)
    """The chance that a reply is replaced by one of the column's others. It is 0 if there are no others."""
    steps: tuple[int, ...] = ()
    """The places of all the table's steps that must come first, in the order in which they are done."""
    conditions: tuple[Condition, ...] = ()
    """It can be asked only while all hold. They form no cycle, and none is about a measurement."""

    @cached_property
    def packed(self) -> Packed:
        return Packed.of(self.allowed)

    def worded(self, cell: Sequence[int]) -> str:
        """Some rising places in `values`, in words. Neighbouring bands are joined."""
        if len(cell) == len(self.values) > 2:
            return "any"
        if self.bands is None:
            return " or ".join(self.values[value] for value in cell)
        runs: list[list[int]] = []
        for value in cell:
            if runs and runs[-1][-1] == value - 1 and self.bands[value] != UNMEASURED:
                runs[-1].append(value)
            else:
                runs.append([value])
        return " or ".join(
            Interval(self.bands[first].start, self.bands[rest[-1]].end).shown(self.unit) if rest else self.values[first]
            for first, *rest in runs
        )

    def likelihood(self, row: int, value: int) -> Fraction:
        """The chance that the row gives this reply."""
        cell, chance = self.allowed[row], Fraction(0)
        if value in cell:
            chance = self.chances[row][cell.index(value)] if self.chances else Fraction(1, len(cell))
        if not self.error:
            return chance
        return chance * (1 - self.error) + (1 - chance) * self.error / (len(self.values) - 1)

    def within(self, values: Collection[int]) -> tuple["Column", list[Fraction]]:
        """The column given that its reply is one of the values, and each row's chance of that.

        A row that has no such chance keeps the values that it allows.
        """
        cells, chances, totals = [], [], []
        for row in np.unique(self.cell_kinds, return_index=True)[1].tolist():
            own = {value: chance for value in sorted(values) if (chance := self.likelihood(row, value))}
            totals.append(total := sum(own.values(), Fraction(0)))
            cells.append(cell := tuple(own) or self.allowed[row])
            chances.append(tuple(own[value] / total if own else Fraction(1, len(cell)) for value in cell))
        kinds = self.cell_kinds.tolist()
        column = replace(self, allowed=tuple(cells[kind] for kind in kinds), error=Fraction(0))
        if self.error or self.chances:
            column = replace(column, chances=tuple(chances[kind] for kind in kinds))
        return column, [totals[kind] for kind in kinds]

    @cached_property
    def cell_kinds(self) -> Array:
        """[row]: a number from 0 up. Rows have the same one exactly if they have the same cell."""
        if self.chances is None:
            return self.packed.kinds
        kinds: dict[object, int] = {}
        cells = zip(self.allowed, self.chances, strict=True)
        return np.array([kinds.setdefault(cell, len(kinds)) for cell in cells], np.int32)

    @cached_property
    def likelihoods(self) -> Array:
        """[kind of cell, value]: `likelihood`, as floats."""
        rows = np.unique(self.cell_kinds, return_index=True)[1].tolist()
        chances = np.zeros((len(rows), len(self.values)), np.float64)
        for kind, row in enumerate(rows):
            cell = self.allowed[row]
            chances[kind, cell] = [*map(float, self.chances[row])] if self.chances else 1 / len(cell)
        error = float(self.error)
        return chances * (1 - error) + (1 - chances) * (error / (len(self.values) - 1)) if error else chances


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...]
    """[row]: what it describes. A name may stand on several rows."""
    columns: tuple[Column, ...]
    weights: tuple[int, ...] | None = None
    """[row]: how likely it is, or None if all are alike."""
    notes: tuple[str, ...] | None = None
    """[row]: shown with the answer."""
    has_costs: bool = False
    subject: str = ""
    """The heading of the names, such as Fault. It may be empty."""
    reading: tuple[str, ...] = ()
    """Sentences that say how each row and column was read."""
    steps: tuple[Step, ...] = ()
    """Only a table with costs has any."""

    @cached_property
    def is_noisy(self) -> bool:
        """Whether it has errors or chances. Then a key names the likeliest name, and may be wrong."""
        return any(column.error or column.chances for column in self.columns)

    @cached_property
    def has_needs(self) -> bool:
        return any(column.steps or column.conditions for column in self.columns)

    def with_controlling(self, columns: Iterable[int]) -> list[int]:
        """The columns and all that they depend on, each after those on which it depends."""
        ordered: dict[int, None] = {}
        pending = sorted(columns, reverse=True)
        while pending:
            if missing := [c.column for c in self.columns[pending[-1]].conditions if c.column not in ordered]:
                pending += missing
            else:
                ordered[pending.pop()] = None
        return [*ordered]

    def steps_of(self, columns: Iterable[int]) -> list[int]:
        """The places of the steps that the columns need, each once, in an order in which they can be done."""
        return [*dict.fromkeys(step for at in columns for step in self.columns[at].steps)]

    def cost_of(self, columns: Collection[int]) -> Fraction:
        """Of asking each of the columns once, with their steps."""
        steps = (self.steps[step].cost for step in self.steps_of(columns))
        return sum((self.columns[at].cost for at in columns), sum(steps, Fraction(0)))
