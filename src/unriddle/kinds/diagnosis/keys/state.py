"""A position of a table as the search sees it. The verifier has its own account, `Knowledge`."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from graphlib import TopologicalSorter
from typing import NamedTuple

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.tables.model import Condition, Table
from unriddle.games.tables.packed import Packed


class Question(NamedTuple):
    column: int
    threshold: int | None = None
    """A place in the column's values. Reply 0 says "at most this one", and reply 1 "more".

    Without a threshold the reply is the place of the value.
    """


@dataclass(frozen=True, eq=False)
class State:
    table: Table = field(repr=False)
    rows: tuple[int, ...]
    """Those that fit every reply, rising."""
    spans: Mapping[int, range] = field(default_factory=dict)
    """For each column that was asked about: the values that are still possible."""
    spent: frozenset[int] = frozenset()
    """Columns that can no longer be asked."""

    @classmethod
    def start(cls, table: Table) -> "State":
        return cls(table, tuple(range(len(table.names))))

    def span(self, column: int) -> range:
        return self.spans.get(column, range(len(self.table.columns[column].values)))

    def cell(self, row: int, column: int) -> tuple[int, ...]:
        """The values that a row of the position still allows."""
        cell = self.table.columns[column].allowed[row]
        return cell if len(cell) == 1 else _within(cell, self.span(column))

    def values(self, column: int) -> list[int]:
        """Those that some row still allows, rising."""
        allowed = self.table.columns[column].allowed
        row_for_each_cell = {id(allowed[row]): row for row in self.rows}
        return sorted({value for row in row_for_each_cell.values() for value in self.cell(row, column)})

    def _narrowed(self, column: int, values: range) -> "State":
        """Once the column is known to have one of these values."""
        before, allowed = self.span(column), self.table.columns[column].allowed
        span = range(max(before.start, values.start), min(before.stop, values.stop))
        rows = tuple(row for row in self.rows if _within(allowed[row], span))
        return State(self.table, rows, {**self.spans, column: span}, self.spent)

    def spend(self, column: int) -> "State":
        return replace(self, spent=self.spent | {column})

    def split(self, question: Question) -> dict[int, "State"]:
        """The state after each reply that some row allows."""
        column, threshold = question
        if threshold is not None:
            halves = range(threshold + 1), range(threshold + 1, self.span(column).stop)
            return {reply: state for reply, half in enumerate(halves) if (state := self._narrowed(column, half)).rows}
        cells = defaultdict(list)
        for row in self.rows:
            for value in self.cell(row, column):
                cells[value].append(row)
        return {
            value: State(self.table, tuple(cells[value]), {**self.spans, column: range(value, value + 1)}, self.spent)
            for value in sorted(cells)
        }

    @property
    def identity(self) -> Hashable:
        """Equal for states with the same keys at the same costs.

        A reply that left a single value matters only by the rows that it kept, and by the weight that it took from
        their vague cells. That weight is the same whichever value it was.
        """
        columns, cuts = self.table.columns, []
        for column, span in self.spans.items():
            allowed = columns[column].allowed
            if any(len(allowed[row]) > 1 for row in self.rows):
                cuts.append((column, span) if len(span) > 1 else column)
        if not self.table.has_needs:
            return self.rows, frozenset(cuts)
        conditions = (each for column in columns for each in column.conditions if each.column in self.spans)
        return self.rows, frozenset(cuts), self.paid, frozenset((each, self.holds(each)) for each in conditions)

    @property
    def has_one_name(self) -> bool:
        names = self.table.names
        return all(names[row] == names[self.rows[0]] for row in self.rows)

    # Needs

    @cached_property
    def paid(self) -> frozenset[int]:
        """The steps that have been done. They were done too for a question that the player could not answer."""
        return frozenset(step for column in (*self.spans, *self.spent) for step in self.table.columns[column].steps)

    def price(self, column: int) -> Fraction:
        """The cost of a question about the column, with the steps that it still needs."""
        own = self.table.columns[column]
        return sum((self.table.steps[step].cost for step in own.steps if step not in self.paid), own.cost)

    def holds(self, condition: Condition) -> bool:
        return condition.column in self.spans and self.spans[condition.column].start in condition.values

    def may_ask(self, column: int) -> bool:
        return column not in self.spent and all(map(self.holds, self.table.columns[column].conditions))

    @cached_property
    def dependents(self) -> list[int]:
        """The columns that have conditions, each after those that it depends on."""
        columns = self.table.columns
        needs = {at: [each.column for each in own.conditions] for at, own in enumerate(columns) if own.conditions}
        return [column for column in TopologicalSorter(needs).static_order() if column in needs]

    @cached_property
    def open_columns(self) -> list[int]:
        """Those that can be asked now, and those whose conditions may yet hold."""
        closed = set(self.spent)
        for column in self.dependents:
            for each in self.table.columns[column].conditions:
                is_shut = each.column in closed or each.values.isdisjoint(self.values(each.column))
                if is_shut and not self.holds(each):
                    closed.add(column)
        return [column for column in range(len(self.table.columns)) if column not in closed]

    # All rows at once

    @cached_property
    def row_array(self) -> Array:
        return np.array(self.rows, np.int64)

    @cached_property
    def name_numbers(self) -> Array:
        """[place in `rows`]: counted from 0, in the order in which the names first appear."""
        names = self.table.names
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(names[row], len(numbers)) for row in self.rows], np.int64)

    def packed(self, column: int) -> Packed:
        """What the rows still allow."""
        whole = self.table.columns[column].packed
        is_whole = len(self.rows) == len(self.table.names) and column not in self.spans
        return whole if is_whole else whole.cut(self.row_array, self.span(column))

    def weights(self) -> tuple[Array, Array]:
        """Numerators and denominators, as Python's integers: each row's weight times its chance of the replies so far.

        If all the rows weigh nothing, they count as equally heavy.
        """
        numerators, denominators = np.ones((2, len(self.rows)), object)
        if (given := self.table.weights) and any(own := [given[row] for row in self.rows]):
            numerators = np.array(own, object)
        for column in self.spans:
            whole, left = self.table.columns[column].packed, self.packed(column)
            numerators *= left.sizes[left.kinds].astype(object)
            denominators *= whole.sizes[whole.kinds[self.row_array]].astype(object)
        return numerators, denominators


def _within(cell: tuple[int, ...], span: range) -> tuple[int, ...]:
    return cell[bisect_left(cell, span.start) : bisect_left(cell, span.stop)]
