"""The cheapest panel of a table that is not plain: a set cover with costs, which HiGHS solves.

The cover holds only the pairs that some panel has confused, so its optimum is a lower bound. Each of its solutions is
tried on the whole table and completed greedily, and the pairs that it confuses are watched from then on.

If no proof comes, the last of the time goes to rebuilding random parts of the panel. The result is checked, and its
cost added in fractions, without the solver.
"""

import math
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Any

import numpy as np

from unriddle import clock, stopping
from unriddle.budget import Budget
from unriddle.games.arrays import Array
from unriddle.games.tables.separation import Separation
from unriddle.machine import IS_BROWSER

_COMPARED, _ADDED = 8_000, 300  # confused pairs at a time: of the former, the hardest are watched
_MOST_UNITS = 10**7  # in the cost of everything, so that HiGHS's tolerances stay far below one unit
_LEAST_WORK = 5 * 10**8  # for a bound, even if the first panel took all the time
_LOCAL_SHARE, _REBUILT = 0.15, 0.2  # of the time, and of a panel's questions
_TOLERANCE = 0.01  # of a unit, on HiGHS's bound


class PanelSearch:
    def __init__(self, separation: Separation, seed: int) -> None:
        """It starts with a greedy panel, whatever the time."""
        self._separation, self._table, self._seed = separation, separation.table, seed
        self._random, columns = np.random.default_rng(seed), self._table.columns
        self._watched = np.empty((0, len(columns)), bool)
        """[pair, column]: whether the column separates it."""
        self._tried: list[list[int]] = []
        """Panels that serve. None that holds one of them is cheaper than `best`."""
        self._costs = [*(column.cost for column in columns), *(step.cost for step in self._table.steps)]
        """The questions, and then the steps: the *items* of the cover."""
        self._needed = np.zeros((len(columns), len(self._costs)), bool)
        """[column, item]: whether a panel with the column holds the item."""
        for at, needed in enumerate(self._needed):
            needed[self._items(self._table.with_controlling([at]))] = True
        self.best, self.lower, self.found_at = self._completed((), Budget()), Fraction(0), clock.now()

    @property
    def cost(self) -> Fraction:
        return self._table.cost_of(self.best)

    def run(self, budget: Budget, report: Callable[[], None]) -> None:
        """Search until the bounds meet or the time is up, which may raise `OutOfBudgetError`."""
        budget = budget.at_least(_LEAST_WORK) if budget.is_spent else budget
        for_proof, current = budget.keeping(_LOCAL_SHARE * budget.left), list[int]()
        while self.lower < self.cost and not for_proof.is_spent and not IS_BROWSER:  # a browser lacks HiGHS
            with stopping.stoppable():
                report()
            bound, chosen = self._cover(for_proof)
            self.lower = max(self.lower, self.cost if bound is None else min(bound, self.cost))
            if chosen is not None and self.lower < self.cost:
                with stopping.stoppable():
                    self._tried.append(self._offer(chosen, budget))
        # No proof came in time. Rebuild a random part of the panel, and go on from there unless it is dearer.
        while self.lower < self.cost and not budget.is_spent:
            with stopping.stoppable():
                report()
                kept = [at for at in current or self.best if self._random.random() > _REBUILT]
                if self._table.cost_of(panel := self._pruned(self._extended(kept))) <= self.cost:
                    panel = self._offer(panel, budget)
                    current = panel if self._table.cost_of(panel) == self.cost else current

    def _offer(self, columns: Collection[int], budget: Budget) -> list[int]:
        """Complete the columns to a panel, and keep that if it is the cheapest so far."""
        panel = self._completed(columns, budget)
        if self._table.cost_of(panel) < self.cost:
            self.best, self.found_at = panel, clock.now()
        return panel

    def _items(self, columns: Collection[int]) -> list[int]:
        return [*columns, *(len(self._table.columns) + step for step in self._table.steps_of(columns))]

    def _completed(self, columns: Collection[int], budget: Budget) -> list[int]:
        """A panel that separates every pair, made from these columns."""
        while True:
            panel = self._pruned(self._extended(columns))
            batches, count = [], 0
            for pairs in self._separation.confused(panel):
                batches.append(pairs)
                if (count := count + len(pairs)) >= _COMPARED:
                    break
            if not batches:
                return panel
            budget.check()
            pairs = self._random.permutation(np.concatenate(batches))[:_COMPARED]
            separators = self._separation.separators(pairs)
            distinct = separators[np.sort(np.unique(np.packbits(separators, axis=1), axis=0, return_index=True)[1])]
            hardest = distinct[np.argsort(distinct.sum(axis=1), kind="stable")[:_ADDED]]
            self._watched = np.concatenate([self._watched, hardest])

    def _extended(self, columns: Collection[int]) -> list[int]:
        """Add the question with the least price for each watched pair that it separates, until none is left."""
        held: Array = self._needed[[*columns]].sum(axis=0) > 0
        costs = np.array(self._costs, np.float64)
        count, left = len(self._table.columns), self._watched
        while len(left := left[~left[:, held[:count]].any(axis=1)]):
            useful = np.flatnonzero(gains := left.sum(axis=0))
            prices = (self._needed[useful] & ~held) @ costs
            held |= self._needed[useful[np.lexsort((-gains[useful], prices / gains[useful]))[0]]]
        return self._table.with_controlling(np.flatnonzero(held[:count]).tolist())

    def _pruned(self, panel: list[int]) -> list[int]:
        """Drop each question that no watched pair and no other question needs, the dearest first."""
        counts = self._watched[:, panel].sum(axis=1)
        while True:
            is_spare = ~self._watched[counts == 1].any(axis=0)[panel] & (self._needed[panel].sum(axis=0)[panel] == 1)
            if not is_spare.any():
                return panel
            panel.remove(dearest := max(np.array(panel)[is_spare].tolist(), key=self._costs.__getitem__))
            counts -= self._watched[:, dearest]

    def _cover(self, budget: Budget) -> tuple[Fraction | None, list[int] | None]:
        """A lower bound on every panel that holds none of those tried, or None if there is none; and the best cover.

        Costs are whole units, rounded down where they are too fine. The bound may then stay below the cheapest panel,
        until the panels in between have been tried.
        """
        import highspy

        scale = math.lcm(*(cost.denominator for cost in self._costs))
        exact_unit = Fraction(math.gcd(*(int(cost * scale) for cost in self._costs)), scale)
        unit, count = max(exact_unit, sum(self._costs, Fraction(0)) / _MOST_UNITS), len(self._costs)
        highs = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("mip_rel_gap", 0.0)
        highs.setOptionValue("random_seed", self._seed % (1 << 31))
        highs.setOptionValue("time_limit", math.inf if budget.timeout is None else float(budget.timeout))
        items = np.arange(count, dtype=np.int32)
        highs.addVars(count, np.zeros(count), np.ones(count))
        highs.changeColsCost(count, items, np.array([cost // unit for cost in self._costs], np.float64))
        highs.changeColsIntegrality(count, items, np.full(count, highspy.HighsVarType.kInteger.value, np.uint8))

        def require(low: float, high: float, places: Collection[int] | Array, factors: Array) -> None:
            highs.addRow(low, high, len(places), np.array(places, np.int32), factors)

        for separators in map(np.flatnonzero, self._watched):
            require(1, math.inf, separators, np.ones(len(separators)))
        for column, item in np.argwhere(self._needed).tolist():
            if item != column:
                require(0, math.inf, [item, column], np.array([1.0, -1.0]))
        for panel in self._tried:
            require(-math.inf, len(panel) - 1, panel, np.ones(len(panel)))
        highs.cbMipInterrupt.subscribe(_obey_stop)
        highs.run()
        if highs.getModelStatus() == highspy.HighsModelStatus.kInfeasible:
            return None, None
        info = highs.getInfo()
        bound = math.ceil(info.mip_dual_bound - _TOLERANCE) if info.valid and 0 < info.mip_dual_bound < math.inf else 0
        values = np.array(highs.getSolution().col_value[: len(self._table.columns)])
        is_found = info.primal_solution_status == highspy.SolutionStatus.kSolutionStatusFeasible
        return bound * unit, np.flatnonzero(values > 0.5).tolist() if is_found else None


def _obey_stop(event: Any) -> None:
    if stopping.is_asked():
        event.interrupt()
