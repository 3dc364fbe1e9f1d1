"""The best strategy of a search so far."""

from unriddle.games.arrays import Array
from unriddle.search.bounds import Bounds
from unriddle.search.options import Options
from unriddle.search.problem import Problem


class Incumbent:
    def __init__(self, problem: Problem, options: Options, bounds: Bounds) -> None:
        self._objective, self._limit, self._bounds = options.objective, options.max_guesses, bounds
        self.weights = problem.weight_array
        self.paths: Array | None = None
        """[candidate, depth]: the guesses played against it, then -1."""
        self.cost = self.worst = 0
        self._rank: tuple[int, ...] = ()

    @property
    def value(self) -> int | None:
        return None if self.paths is None else self._objective.value(self.cost, self.worst)

    def offer(self, paths: Array) -> None:
        """Keep these if they obey the limit on guesses and are better."""
        objective, lengths = self._objective, (paths >= 0).sum(axis=1)
        cost, worst = objective.cost(lengths, self.weights), int(lengths.max())
        if self._limit is not None and worst > self._limit:
            return
        rank = objective.rank(cost, worst) if objective.within is None else (cost, int(lengths @ self.weights), worst)
        if self.paths is None or rank < self._rank:
            self.paths, self.cost, self.worst, self._rank = paths, cost, worst, rank
            # With two stages, a tree's cost bounds the optimum only if no tree is shallower.
            if not objective.has_two_stages or worst <= self._bounds.lower["worst"]:
                self._bounds.narrow(objective.measure, upper=self.value)
