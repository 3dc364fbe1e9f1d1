"""The game between the trees found so far and the classes of secrets.

Nothing here is trusted. It only proposes a mix for each side, whose worth the caller works out exactly.
"""

import math
from collections.abc import Sequence
from fractions import Fraction

import highspy
import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import Array

_TOLERANCE = 1e-9
_ALWAYS_SOLVED = 60
"""A system of up to this many equations is always solved. A larger one is given up once the budget is spent."""


class MatrixGame:
    """Minimise v, where no class needs more than v guesses on average. Column 0 is v, and the last row sums the mix."""

    def __init__(self, sizes: Sequence[int], budget: Budget) -> None:
        self._sizes, self._budget = sizes, budget
        self.totals: list[tuple[int, ...]] = []
        """[tree][class]: the guesses, summed over the class."""
        self._rows = np.arange(len(sizes) + 1, dtype=np.int32)
        self._highs = highs = highspy.Highs()  # type: ignore[no-untyped-call, unused-ignore]
        highs.setOptionValue("output_flag", False)
        highs.setOptionValue("solver", "simplex")
        highs.setOptionValue("primal_feasibility_tolerance", _TOLERANCE)
        highs.setOptionValue("dual_feasibility_tolerance", _TOLERANCE)
        for low, high in [(-math.inf, 0.0)] * len(sizes) + [(1.0, 1.0)]:
            highs.addRow(low, high, 0, self._rows[:0], np.zeros(0))
        highs.addCol(1.0, -math.inf, math.inf, len(sizes), self._rows[:-1], -np.ones(len(sizes)))

    def add(self, totals: tuple[int, ...]) -> None:
        self.totals.append(totals)
        self._highs.addCol(0.0, 0.0, math.inf, len(self._rows), self._rows, np.append(self.means(totals), 1.0))
        self._highs.run()

    def means(self, totals: Sequence[int]) -> Array:
        means: Array = np.divide(totals, self._sizes)
        return means

    def estimate(self) -> tuple[float, Array]:
        """The value, and the chance of each class."""
        solution = self._highs.getSolution()
        return solution.col_value[0], np.maximum(-np.array(solution.row_dual[:-1]), 0)

    def breaker(self) -> list[Fraction]:
        """The chance of each tree: the mix of the basic ones that levels the tight classes."""
        trees, classes = self._basis()
        rows = [[self.totals[tree][each] for tree in trees] + [-self._sizes[each], 0] for each in classes]
        chances = _solve([*rows, [1] * len(trees) + [0, 1]], self._budget)
        return _spread(chances, trees, self._highs.getSolution().col_value[1:])

    def maker(self) -> list[Fraction]:
        """The chance of each class: the mix of the tight ones that levels the basic trees."""
        trees, classes = self._basis()
        sizes = [self._sizes[each] for each in classes]
        rows = [[self.totals[tree][each] for each in classes] + [-1, 0] for tree in trees]
        per_secret = _solve([*rows, [*sizes, 0, 1]], self._budget)
        chances = [chance * size for chance, size in zip(per_secret, sizes, strict=False)]
        return _spread(chances, classes, self.estimate()[1].tolist())

    def _basis(self) -> tuple[list[int], list[int]]:
        basis, basic = self._highs.getBasis(), highspy.HighsBasisStatus.kBasic
        trees = [tree for tree, status in enumerate(basis.col_status[1:]) if status == basic]
        return trees, [each for each, status in enumerate(basis.row_status[:-1]) if status != basic]


def _spread(values: Sequence[Fraction], places: Sequence[int], rough: Sequence[float]) -> list[Fraction]:
    """The chances as a valid distribution. `rough` is used where the basis gave no solution."""
    known = dict(zip(places, values, strict=False)) or dict(enumerate(Fraction(round(x * 10**12)) for x in rough))
    chances = [max(known.get(place, Fraction()), Fraction()) for place in range(len(rough))]
    total = sum(chances)
    return [chance / total if total else Fraction(1, len(chances)) for chance in chances]


def _solve(equations: list[list[int]], budget: Budget) -> list[Fraction]:
    """Solve the equations by Bareiss's method. Each ends in its right side. Empty unless the solution is unique."""
    system, previous = np.array(equations, object), 1
    if system.shape[1] != len(system) + 1:
        return []
    for step in range(len(system)):
        usable = step + np.flatnonzero(system[step:, step])
        if not len(usable) or (len(system) > _ALWAYS_SOLVED and budget.is_spent):
            return []
        system[[step, usable[0]]] = system[[usable[0], step]]
        row = system[step, step:].copy()
        system[:, step:] = (system[:, step:] * row[0] - np.outer(system[:, step], row)) // previous
        system[step, step:], previous = row, row[0]
    return [Fraction(value, previous) for value in system[:, -1]]
