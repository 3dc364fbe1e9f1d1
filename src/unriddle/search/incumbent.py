"""The best strategy of a search so far."""

from typing import Generic, TypeVar

from unriddle.games.arrays import Array
from unriddle.search.bounds import Bounds
from unriddle.search.options import Options
from unriddle.search.problem import Problem
from unriddle.search.value import Value

T = TypeVar("T")


class Incumbent(Generic[T]):
    """A search keeps its tree in any form `T`. The upper bound that progress shows is set here, with its tree."""

    def __init__(self, options: Options, bounds: Bounds) -> None:
        self._objective, self._limit, self._bounds = options.objective, options.max_guesses, bounds
        self.tree: T | None = None
        self._figures = Value()

    @property
    def value(self) -> int | None:
        """The figure that the objective minimises."""
        upper = self._objective.upper(self._figures)
        return None if upper is None else int(upper)

    @property
    def cost(self) -> int:
        """As `value`, but the total under `worst`, and 0 without a tree."""
        return int((self.value if self._objective.minimises_cost else self._figures.total) or 0)

    @property
    def worst(self) -> int:
        return self._figures.worst or 0

    def consider(self, tree: T, figures: Value) -> None:
        """Keep it if it obeys the limit on guesses and is better."""
        objective = self._objective
        if self._limit is not None and (figures.worst or 0) > self._limit:
            return
        if objective.order(figures) < objective.order(self._figures):
            self.tree, self._figures = tree, figures
            # With two stages, a tree's cost bounds the optimum only if no tree is shallower.
            if not objective.has_two_stages or self.worst <= self._bounds.lower["worst"]:
                self._bounds.narrow(objective.measure, upper=self.value)


class BestPaths(Incumbent[Array]):
    """A tree is an array [candidate, depth]: the guesses played against it, then -1."""

    def __init__(self, problem: Problem, options: Options, bounds: Bounds) -> None:
        super().__init__(options, bounds)
        self.weights = problem.weight_array

    @property
    def paths(self) -> Array | None:
        return self.tree

    def offer(self, paths: Array) -> None:
        self.consider(paths, self._objective.appraise((paths >= 0).sum(axis=1), self.weights))
