"""The search on a reply matrix, by one method from start to end."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeAlias, cast

import numpy as np

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.choices import Heuristic, Scoring
from unriddle.engine.settled import Settled
from unriddle.errors import NotFoundError
from unriddle.games.arrays import Array
from unriddle.search.bounds import Bounds
from unriddle.search.driver import Result
from unriddle.search.incumbent import BestPaths
from unriddle.search.listed_search import ListedSearch
from unriddle.search.memory import plan
from unriddle.search.options import Options, Resources
from unriddle.search.paths import tree_from_paths
from unriddle.search.problem import Problem
from unriddle.search.solution import Solution
from unriddle.search.timing import first_tree_budget, haste_budget, no_time_for_tree

if TYPE_CHECKING:
    from unriddle.engine.runs import Found, Runs
    from unriddle.engine.solver import Solver
    from unriddle.engine.workspace import Workspace

WorkspaceSupplier: TypeAlias = "Callable[[], Workspace] | None"
# After an interruption the clock stops these, since a signal must be obeyed within seconds on any machine.
_HASTY_SECONDS = 1.0
WRAP_UP = 3.0  # seconds to read out the best opening
MATRIX_WORK_PER_ENTRY = 1


class MatrixSearch(ListedSearch):
    def __init__(
        self, problem: Problem, options: Options, resources: Resources, workspace: WorkspaceSupplier = None
    ) -> None:
        """`workspace` supplies one that is kept between searches."""
        super().__init__(problem, options, resources)
        self._workspace, self.best = workspace, BestPaths(problem, options, self.bounds)
        self.settled = Settled()
        """Shared by the turns of its proof."""
        self._final: Result | None = None
        self._was_late = False
        self._running: Runs | None = None

    def improve(self) -> None:
        options, budget = self.options, self.resources.budget
        if options.is_greedy:
            haste = haste_budget(self.resources, len(self.problem.candidates))
            paths = self.greedy_paths(cast(Heuristic | Scoring, options.method), haste)
            self._final = Result(tree_from_paths(self.problem, paths), self.lower, proved=False)
        else:
            runs = self._running = self.runs(budget)
            self._finish(runs.exact() if options.method == "exact" else runs.two_phase())

    def _finish(self, found: "Found") -> None:
        self.best.offer(found.paths)
        self._final = self._claim(found)

    def _result(self) -> Result | None:
        if self._final or self.best.paths is None:
            return self._final
        return Result(tree_from_paths(self.problem, self.best.paths), self.lower, self.best.value)

    def _wrap_up(self) -> None:
        if self.options.method == "two-phase" and self._running and (leader := self._running.leader):
            with suppress(OutOfBudgetError, NotFoundError):
                runs = self.runs_among(np.array([leader.guess]), Budget.of(WRAP_UP))
                self.best.offer(runs.two_phase().paths)
        if self.has_solver and self.best.paths is None:
            with suppress(NotFoundError):
                self._offer_greedy(Budget.of(_HASTY_SECONDS))

    def _offer_greedy(self, budget: Budget) -> None:
        self.best.offer(self.greedy_paths(self.options.heuristic or "entropy", budget))

    def _claim(self, found: "Found") -> Result:
        upper = found.lower if found.proved else None
        return Result(tree_from_paths(self.problem, found.paths), found.lower, upper, found.max_guesses, found.proved)

    def verified(self, found: "Found") -> Solution:
        return self.confirm(self._claim(found))

    @property
    def entries(self) -> int:
        """Of the reply matrix."""
        return len(self.problem.candidates) * self.game.guess_count

    @property
    def openings(self) -> Array | None:
        return None if self.first is None else np.array([self.game.reply_matrix.guess_numbers[self.first]])

    @cached_property
    def solver(self) -> "Solver":
        return self.enlist(self._build_solver())

    @property
    def has_solver(self) -> bool:
        return "solver" in vars(self)

    def _build_solver(self) -> "Solver":
        space = self._workspace() if self._workspace else self._own_workspace()

        from unriddle.engine.solver import Solver

        self.resources.budget.charge(MATRIX_WORK_PER_ENTRY * self.entries)
        return Solver(self.problem, space, self.options)

    def _own_workspace(self) -> "Workspace":
        resources = self.resources
        takes_snapshots = resources.checkpoint is not None or resources.cluster is not None
        layout = plan(
            self.game, len(self.problem.candidates), resources.thread_count, resources.memory, takes_snapshots
        )

        from unriddle.engine.workspace import Workspace

        return Workspace(self.problem, layout)

    def runs(self, budget: Budget, settled: Settled | None = None) -> "Runs":
        solver = self.solver  # refuses a matrix that is too large before any kernel is loaded

        from unriddle.engine.runs import Runs

        return Runs(solver, self.options, self.openings, self.bounds, self.tick, budget, self.best, settled)

    def runs_among(self, openings: Array | None, budget: Budget) -> "Runs":
        """With other openings than this search's, so their bounds are kept apart."""
        from unriddle.engine.runs import Runs

        return Runs(self.solver, self.options, openings, Bounds(), self.tick, budget)

    def greedy_paths(self, heuristic: Heuristic | Scoring, budget: Budget, opening: int | None = None) -> Array:
        """Hurried after `budget`. Raises `NotFoundError` if even so the tree would be too late."""
        from unriddle.engine import greedy_levels
        from unriddle.engine.greedy import Greedy

        last = first_tree_budget(self.game, self.resources, len(self.problem.candidates))
        first = opening if self.openings is None else int(self.openings[0])
        if not callable(heuristic) and greedy_levels.suits(self.problem):
            levels = self.enlist(greedy_levels.GreedyLevels(self.problem, heuristic, last.extra()))
            return levels.paths(first, self.tick)
        greedy = self.enlist(Greedy(self.problem, heuristic, budget, last))
        try:
            return greedy.paths(first, self.resources.thread_count, self.tick)
        except OutOfBudgetError:
            self._was_late = True
            raise self.not_found() from None

    def not_found(self) -> NotFoundError:
        count = len(self.problem.candidates)
        return no_time_for_tree(self.game, count, self.resources) if self._was_late else super().not_found()
