"""The strategy that finds the most weight within a number of guesses, and finishes the other secrets sensibly.

Only the weight that is missed is proved least. Two-phase searches keep the total low.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import cast

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.choices import Heuristic, Scoring
from unriddle.engine.anytime.anytime_search import AnytimeSearch
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.errors import NotFoundError
from unriddle.search.objective import AVERAGE, Objective, turns_first
from unriddle.search.options import USUAL_BRANCHING
from unriddle.search.paths import cells_of
from unriddle.search.scheduler import Steps
from unriddle.search.timing import haste_budget

_NARROW = 4
_SHORTENING_SHARE = 0.15  # of the proof's budget
_WIDE_UP_TO = 300  # candidates: a larger position takes long to search widely for its total


@dataclass(frozen=True)
class _Spent:
    nodes: int
    seconds: float


class ChanceSearch(AnytimeSearch):
    def improve(self) -> None:
        options, count = self.options, len(self.problem.candidates)
        if not options.is_greedy:
            super().improve()
            return
        self.best.offer(
            self.greedy_paths(cast(Heuristic | Scoring, options.method), haste_budget(self.resources, count))
        )
        if self.best.paths is None:
            raise NotFoundError("This heuristic breaks the limit on guesses. Try the method two-phase or exact.")

    def _steps(self, budget: Budget) -> Steps:
        """One round, since a step frees its workspace. The total matters even once the chance is proved."""
        self.bounds.narrow("misses")
        steps = Steps(is_finished=lambda: False, first_tree=self._first_tree)
        if not self._has_matrix(budget):
            return steps
        return replace(steps, improve=self._offer_balanced, prove=self._prove, proof_share=0.6)

    def _first_tree(self, budget: Budget) -> None:
        with suppress(NotFoundError):  # a dead end of the heuristic proves nothing
            self._offer_greedy(haste_budget(self.resources, len(self.problem.candidates)).share(0.5))

    def _prove(self, budget: Budget) -> bool:
        before = self.best.paths
        self._miss_least(budget.keeping(_SHORTENING_SHARE * budget.left) if budget.is_limited else budget)
        if self.best.paths is not before:
            self._shorten_subtrees(budget)
        return True

    @contextmanager
    def _stage(self, objective: Objective) -> Iterator[MatrixSearch]:
        """A search with its own workspace, since cached values hold only for one list of prices."""
        resources = replace(self.resources, progress=lambda _: self.tick())
        stage = self.enlist(MatrixSearch(self.problem, replace(self.options, objective=objective), resources))
        try:
            with suppress(OutOfBudgetError):
                yield stage
        finally:
            self._engines[-1] = _Spent(stage.nodes, stage.seconds)

    def _offer_balanced(self, budget: Budget) -> bool:
        """Good trees by the chance first and the total second."""
        widest = self.options.branching or USUAL_BRANCHING
        is_wide = len(self.problem.candidates) <= _WIDE_UP_TO or self.options.method != "exact"
        with self._stage(turns_first(self._within, self.problem.weight)) as stage:
            for branching in sorted({min(_NARROW, widest), widest if is_wide else _NARROW}):
                budget.check()
                with suppress(NotFoundError):
                    self.best.offer(stage.runs(budget).two_phase(branching).paths)
        return True

    def _miss_least(self, budget: Budget) -> None:
        if self._is_proved:
            return
        with self._stage(self.objective) as stage:
            budget.check()
            stage.bounds = self.bounds
            runs = stage.runs(budget)
            runs.bound_root()
            if self._is_proved:
                return
            with suppress(NotFoundError, OutOfBudgetError):
                self.best.offer(stage.runs(budget.share(0.5)).two_phase().paths)
            if self.options.method != "exact" or self._is_proved:
                return
            if self.best.paths is None or not runs.refute(self.best.cost - 1):
                self.best.offer(runs.exact(self.best.value).paths)
            self.bounds.narrow("misses", self.best.cost)

    def _shorten_subtrees(self, budget: Budget) -> None:
        """The proof ignores the total, so a subtree gives way to a shorter one wherever that misses no more."""
        from unriddle.engine.anytime.improve import regrown

        best, limit = self.best, self.options.max_guesses
        with self._stage(AVERAGE) as stage:
            for depth in range(min(self._within, best.worst - 1), -1, -1):
                assert best.paths is not None
                for rows in cells_of(self.problem, best.paths, depth):
                    budget.check()
                    if (best.paths[rows, depth + 1 :] >= 0).any() and len(set(self.problem.answers[rows])) > 1:
                        paths = regrown(stage, best.paths, rows, depth, stage.solver.costing, limit, _NARROW, budget)
                        if paths is not None:
                            best.offer(paths)

    @property
    def _within(self) -> int:
        return cast(int, self.objective.within)

    @property
    def _is_proved(self) -> bool:
        return self.best.value == self.lower

    def _wrap_up(self) -> None:
        """The first step has left a tree, or has shown that a hasty one does not do."""
