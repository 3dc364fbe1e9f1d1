"""The best strategy of a search so far."""

from typing import Generic, TypeVar

from unriddle.games.arrays import Array
from unriddle.search.bounds import Bounds
from unriddle.search.options import Options
from unriddle.search.problem import Problem

T = TypeVar("T")


class Incumbent(Generic[T]):
    """A search keeps its tree in any form `T`. The upper bound that progress shows is set here, with its tree."""

    def __init__(self, options: Options, bounds: Bounds) -> None:
        self._objective, self._limit, self._bounds = options.objective, options.max_guesses, bounds
        self.tree: T | None = None
        self.cost = self.worst = 0
        self._rank: tuple[int, ...] = ()

    @property
    def value(self) -> int | None:
        return None if self.tree is None else self._objective.value(self.cost, self.worst)

    def consider(self, tree: T, cost: int, worst: int, total: int = 0) -> None:
        """Keep it if it obeys the limit on guesses and is better. Under `chance`, the total breaks ties."""
        objective = self._objective
        if self._limit is not None and worst > self._limit:
            return
        rank = objective.rank(cost, worst) if objective.within is None else (cost, total, worst)
        if self.tree is None or rank < self._rank:
            self.tree, self.cost, self.worst, self._rank = tree, cost, worst, rank
            # With two stages, a tree's cost bounds the optimum only if no tree is shallower.
            if not objective.has_two_stages or worst <= self._bounds.lower["worst"]:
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
        lengths = (paths >= 0).sum(axis=1)
        cost = self._objective.cost(lengths, self.weights)
        self.consider(paths, cost, int(lengths.max()), int(lengths @ self.weights))
