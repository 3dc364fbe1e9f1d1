"""Where a search for the least risk starts: a table, and the replies so far."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.tables.model import Column, Condition, Table


class Cells(NamedTuple):
    """`Column.likelihoods` without a figure for each pair of a kind of cell and a value, which may be too many.

    The chance of a reply is `base`, plus a lift if the kind has an entry for that value. No lift is negative.
    """

    base: float
    sizes: Array
    """[kind]: the number of its entries."""
    values: Array
    lifts: Array
    """[entry]"""

    @property
    def owners(self) -> Array:
        """[entry]: its kind."""
        return np.repeat(np.arange(len(self.sizes)), self.sizes)


def cells_of(column: Column) -> Cells:
    base = column.error / max(len(column.values) - 1, 1)
    scale = 1 - column.error - base
    if column.chances or scale < 0:
        kinds, values = np.nonzero(column.likelihoods)
        return Cells(0.0, np.bincount(kinds), values, column.likelihoods[kinds, values])
    packed = column.packed
    return Cells(float(base), packed.sizes, packed.values, float(scale) / np.repeat(packed.sizes, packed.sizes))


@dataclass(frozen=True, eq=False)
class State:
    """Some row must fit the replies. The table's weights are the priors."""

    table: Table
    replies: Mapping[int, Sequence[int]] = field(default_factory=dict)
    """From a column that was asked to the values that its reply stands for: one, unless a reading meets several."""
    spent: frozenset[int] = frozenset()
    """The columns that the player could not tell. Their steps are paid, and they are not asked again."""

    def after(self, column: int, value: int) -> "State":
        return replace(self, replies={**self.replies, column: (value,)})

    @cached_property
    def _log_likelihoods(self) -> Array:
        """[row]: of the replies. A product would underflow in a long history."""
        logs = np.zeros(len(self.table.names))
        for at, values in self.replies.items():
            column = self.table.columns[at]
            cells = cells_of(column)
            lifts = np.bincount(cells.owners, cells.lifts * np.isin(cells.values, list(values)))
            with np.errstate(divide="ignore"):
                logs += np.log(cells.base * len(values) + lifts)[column.cell_kinds]
        return logs

    @property
    def fits(self) -> Array:
        """[row]: whether it can give the replies."""
        fits: Array = np.isfinite(self._log_likelihoods)
        return fits

    @cached_property
    def chances(self) -> Array:
        """[row]: given the replies. If only rows that weigh nothing fit them, their priors count as equal."""
        logs = self._log_likelihoods
        if weights := self.table.weights:
            weighed = logs + np.array([math.log(weight) if weight else -math.inf for weight in weights])
            logs = weighed if np.isfinite(weighed).any() else logs
        shares = np.exp(logs - logs.max())
        chances: Array = shares / shares.sum()
        return chances

    @cached_property
    def asked(self) -> frozenset[int]:
        return self.spent | self.replies.keys()

    @cached_property
    def paid_steps(self) -> frozenset[int]:
        return frozenset(step for at in self.asked for step in self.table.columns[at].steps)

    def _holds(self, condition: Condition) -> bool:
        return condition.column in self.replies and condition.values.issuperset(self.replies[condition.column])

    def may_ask(self, at: int) -> bool:
        return at not in self.asked and all(map(self._holds, self.table.columns[at].conditions))

    @cached_property
    def reachable(self) -> list[int]:
        """The columns that were not asked, and whose conditions hold or may yet hold."""
        columns = self.table.columns

        @cache
        def is_reachable(at: int) -> bool:
            return at not in self.asked and all(
                self._holds(condition) or is_reachable(condition.column) for condition in columns[at].conditions
            )

        return [*filter(is_reachable, range(len(columns)))]

    def price(self, at: int) -> Fraction:
        column = self.table.columns[at]
        return column.cost + sum(self.table.steps[step].cost for step in column.steps if step not in self.paid_steps)
