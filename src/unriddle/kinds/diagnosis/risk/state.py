"""Where a search for the least risk starts: a table, and the replies so far."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property

import numpy as np

from unriddle.games.arrays import Array
from unriddle.games.tables.model import Table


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
    def chances(self) -> Array:
        """[row]: given the replies. If only rows that weigh nothing fit them, their priors count as equal."""
        fit = np.ones(len(self.table.names))
        for at, values in self.replies.items():
            column = self.table.columns[at]
            fit *= column.likelihoods[:, list(values)].sum(axis=1)[column.cell_kinds]
            fit /= fit.max()  # a long history must not underflow
        if weights := self.table.weights:
            most = max(weights) or 1
            weighed = fit * np.array([weight / most for weight in weights])
            fit = weighed if weighed.any() else fit
        chances: Array = fit / fit.sum()
        return chances

    @cached_property
    def asked(self) -> frozenset[int]:
        return self.spent | self.replies.keys()

    @cached_property
    def paid_steps(self) -> frozenset[int]:
        return frozenset(step for at in self.asked for step in self.table.columns[at].steps)

    def may_ask(self, at: int) -> bool:
        return at not in self.asked and all(
            condition.column in self.replies and condition.values.issuperset(self.replies[condition.column])
            for condition in self.table.columns[at].conditions
        )

    def price(self, at: int) -> Fraction:
        column = self.table.columns[at]
        return column.cost + sum(self.table.steps[step].cost for step in column.steps if step not in self.paid_steps)
