"""Whole numbers for the costs of a table, and for the weights of every position that follows a root."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np

from unriddle.games.tables.packed import Packed
from unriddle.kinds.diagnosis.keys.state import State


class Scale:
    def __init__(self, root: State, check: Callable[[], None]) -> None:
        """`check` is called often, and may raise."""
        self.root, self.columns = root, root.open_columns
        self._open = frozenset(self.columns)
        costs = [column.cost for column in root.table.columns]
        step_costs = [step.cost for step in root.table.steps]
        self.cost_unit = Fraction(1, math.lcm(*(cost.denominator for cost in (*costs, *step_costs))))
        self.step_costs = [int(cost / self.cost_unit) for cost in step_costs]
        self.costs = [int(cost / self.cost_unit) for cost in costs]
        self.cells: list[Packed] = []
        """For each of `columns`."""
        readings = np.ones(len(root.rows), object)
        for column in self.columns:
            check()
            self.cells.append(cells := root.packed(column))
            sizes = cells.sizes[cells.kinds]
            readings[sizes > 1] *= sizes[sizes > 1].astype(object)
        numerators, denominators = root.weights()
        denominators *= readings
        each = numerators * (math.lcm(*set(denominators)) // denominators)
        self.priors = each // math.gcd(*set(each)) * readings
        """[place in the root's rows]: a multiple of the number of its readings."""
        self.root_weight: int = self.priors.sum()
        self._priors: dict[int, int] = dict(zip(root.rows, self.priors, strict=True))

    def price(self, state: State, column: int) -> int:
        return int(state.price(column) / self.cost_unit) if self.step_costs else self.costs[column]

    def weight(self, state: State) -> int:
        columns, root, total = state.table.columns, self.root, 0
        for row in state.rows:
            kept = had = 1
            for column, span in state.spans.items():
                if len(cell := columns[column].allowed[row]) > 1 and column in self._open:
                    kept *= len(state.cell(row, column)) if len(span) > 1 else 1
                    had *= len(root.cell(row, column) if column in root.spans else cell)
            total += self._priors[row] // had * kept
        return total
