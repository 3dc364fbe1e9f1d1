"""The steps of a search on a reply matrix that can stop at any time.

None loses much by being cut short, since what it has found stays in the cache.

The two-phase search improves one subtree at a time, and totals just above the lower bound are refuted. Except on very
large games, the proof has a head start of a third of the budget, up to about two minutes. Past 10⁸ replies it first
solves the opening of the best tree so far, so that the other openings meet a tight cutoff. With up to 32 openings it
takes their cells one at a time, and a two-phase search estimates what each cell can be asked for (engine/cellwise.py).
"""

from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine.bisection import bisection_paths
from unriddle.engine.matrix_search import MATRIX_WORK_PER_ENTRY, WRAP_UP, MatrixSearch
from unriddle.errors import NotFoundError, TooLargeError
from unriddle.search.memory import plan
from unriddle.search.options import USUAL_BRANCHING
from unriddle.search.scheduler import Steps, schedule
from unriddle.search.timing import haste_budget, search_budget

if TYPE_CHECKING:
    from unriddle.engine.anytime.improve import SubtreeImprover
    from unriddle.engine.runs import Found, Leader, Runs

# Entries in the matrix
_HOPELESS_FROM = 3 * 10**8  # a quick proof is then unlikely
_SLOW_FROM = 10**8  # even a first tree within a limit on guesses is then slow

# Work
_SMALL_MATRIX = 5 * 10**7  # is built under any budget
_LIMITED_PROOF_PER_ENTRY = 2_000
_HEAD_START = 120 * 10**9
_FIRST_ROUND = 20 * 10**9
_UNSEEN = 10**9  # that a proof may do with no tree in hand
_UNREAD = 4 * 10**9  # that a proof does at least before it pauses to read out a better tree


class AnytimeSearch(MatrixSearch):
    _branching, _stride, _is_matrix_affordable = 2, 0, True
    _proof: "Runs | None" = None
    """While the proof has its turn."""

    def improve(self) -> None:
        budget = search_budget(self.resources, len(self.problem.candidates))
        schedule(self._steps(budget), budget)

    def _steps(self, budget: Budget) -> Steps:
        self._is_matrix_affordable = self._has_matrix(budget)
        if not self._is_matrix_affordable:
            return Steps(is_finished=self._is_finished, first_tree=self._first_tree)
        if self.options.method != "exact":
            return Steps(is_finished=self._is_finished, first_tree=self._first_tree, improve=self._widen_to_branching)
        head_start, by_cost = 0.0, not self.objective.minimises_worst
        proof_share = 0.1 if budget.is_limited and by_cost else 0.5
        if self._may_prove_soon(budget):
            _ = self.solver  # builds the matrix before the proof's share is measured out
            head_start, proof_share = min(budget.left / 3, _HEAD_START), 0.7
        return Steps(
            is_finished=self._is_finished,
            first_tree=self._first_tree,
            improve=self._improve_tree,
            raise_bound=self._raise_lower if by_cost else None,
            prove=self._prove,
            head_start=head_start,
            first_round=min((budget.left - head_start) / 4, _FIRST_ROUND) if budget.is_limited else _FIRST_ROUND,
            proof_share=proof_share,
            upper=lambda: self.best.value,
        )

    def _is_finished(self) -> bool:
        """Without a limit the proof reads out the tree, so that the steps before it do not matter.

        For the worst case that could take far longer than all the rest.
        """
        takes_any_tree = self.resources.budget.is_limited or not self.objective.minimises_cost
        is_met = not self.objective.has_two_stages and self.best.value == self.lower
        return self._final is not None or (takes_any_tree and is_met)

    def _wrap_up(self) -> None:
        with suppress(OutOfBudgetError):
            self._take_leader(Budget.of(WRAP_UP))
        super()._wrap_up()

    def _has_matrix(self, budget: Budget) -> bool:
        """Whether there is memory and budget for the reply matrix."""
        if not budget.is_limited:
            return True
        try:
            if not self._workspace:
                plan(self.game, len(self.problem.candidates), 1, self.resources.memory)
        except TooLargeError:
            return False
        return self.entries * MATRIX_WORK_PER_ENTRY < max(budget.left / 3, _SMALL_MATRIX)

    def _may_prove_soon(self, budget: Budget) -> bool:
        """Otherwise good trees come first."""
        is_limited = self.options.max_guesses is not None and not self.objective.minimises_worst
        if is_limited and self.entries >= _SLOW_FROM and budget.left < self.entries * _LIMITED_PROOF_PER_ENTRY:
            return False
        return self.entries < _HOPELESS_FROM

    def _offer(self, found: "Found") -> None:
        if found.proved:
            self._finish(found)
        else:
            self.best.offer(found.paths)

    # Trees

    def _first_tree(self, budget: Budget) -> None:
        needs_greedy = self.best.paths is None
        if needs_greedy and self.options.method == "exact" and self.game.reply_matrix.is_ordered:
            self.best.offer(bisection_paths(self.problem, None if self.openings is None else int(self.openings[0])))
            needs_greedy = self.problem.is_weighted and not self._is_finished()
        if needs_greedy:
            with suppress(NotFoundError):
                self._offer_greedy(haste_budget(self.resources, len(self.problem.candidates)).within(0.7 * budget.left))
        if self._is_matrix_affordable and not budget.is_spent and not self._is_finished():
            self.runs(budget).bound_root()

    def _improve_tree(self, budget: Budget) -> bool:
        objective = self.objective
        if self.best.paths is None and not objective.minimises_worst:
            self._fit(budget)
        if self.best.paths is None or objective.has_two_stages:
            self._widen(budget)
        elif objective.minimises_worst:
            self._shorten(budget)
        else:
            self._improver.run(budget)
        return True

    @cached_property
    def _improver(self) -> "SubtreeImprover":
        from unriddle.engine.anytime.improve import SubtreeImprover

        return SubtreeImprover(self)

    def _fit(self, turn: Budget) -> None:
        """The heuristic's tree was too deep. No other step helps without a tree, so this one overruns its turn.

        A beam seldom meets a tight limit, so the exact search gets the most.
        """
        budget = search_budget(self.resources, len(self.problem.candidates))
        work = min(budget.left / 4, max(_FIRST_ROUND, turn.left))
        with suppress(OutOfBudgetError, NotFoundError):
            self.best.offer(self.runs(budget.within(work / 8)).two_phase(2).paths)
        if self.best.paths is None:
            self.best.offer(self.runs(budget.within(3 * work)).any_tree())

    def _shorten(self, budget: Budget) -> None:
        """One guess fewer than the best tree is the likeliest limit to be met, and a hopeless one is slow to fail."""
        from unriddle.engine.anytime.improve import shortened

        while self._branching <= limits.MAX_BRANCHING and self.best.worst > self.lower:
            assert self.best.paths is not None
            paths = shortened(self, self.best.paths, self.best.worst - 1, self._branching, budget)
            if paths is None:
                self._branching *= 2
            else:
                self.best.offer(paths)

    def _widen(self, budget: Budget) -> None:
        """Whole trees by ever wider two-phase searches."""
        while self._branching <= limits.MAX_BRANCHING and self._final is None:
            with suppress(NotFoundError):
                found = self.runs(budget).two_phase(self._branching)
                self.best.offer(found.paths)
                if found.proved and self.resources.budget.is_limited:
                    self._finish(found)
            self._branching *= 2

    def _widen_to_branching(self, budget: Budget) -> bool:
        """For the method two-phase: narrower searches first, in case the one that was asked for is cut short."""
        widest = self.options.branching or USUAL_BRANCHING
        for branching in sorted({min(2**power, widest) for power in range(1, 11, 2)}):
            with suppress(NotFoundError):
                self._offer(self.runs(budget).two_phase(branching))
            if self._is_finished():
                break
        return True

    # Bounds

    def _raise_lower(self, budget: Budget) -> bool:
        """Refuting a cost a little above the bound takes little, and is work that the proof needs anyway."""
        if self.best.paths is None:
            return False
        upper, turn = self.best.cost, budget.left
        self._stride = self._stride or (upper - self.lower) // 16 + 1
        while self.lower < upper:
            began = budget.spent
            try:
                if not self.runs(budget).refute(min(self.lower + self._stride, upper) - 1):
                    break
            except OutOfBudgetError:
                if budget.spent - began > turn / 2:
                    self._stride -= self._stride // 2
                raise
            if budget.spent - began < turn / 8:
                self._stride *= 2
        return True

    def _prove(self, budget: Budget) -> bool:
        """A proof knows no strategy until it has solved an opening, so a long one gets a rough tree meanwhile."""
        from unriddle.engine.runs import HEAD_START_FROM

        is_bare = self.best.paths is None and not self.objective.minimises_worst and self.entries < HEAD_START_FROM
        if is_bare and self._needs_trees and budget.left > 3 * _UNSEEN:
            with suppress(OutOfBudgetError):
                self._run_proof(budget.within(_UNSEEN))
            if self.best.paths is None:
                with suppress(NotFoundError):
                    self._offer_greedy(budget.within(_UNSEEN))
        while not self._is_finished():
            budget.check()
            self._run_proof(budget)
        return True

    @property
    def _needs_trees(self) -> bool:
        """Whether a tree may be asked for before the proof ends. Only one that is read out can be shown or saved."""
        resources = self.resources
        return resources.budget.is_limited or resources.progress is not None or resources.checkpoint is not None

    def _run_proof(self, budget: Budget) -> None:
        """Until it ends, or has a better tree and has read that out. The next run finds its work in the cache."""
        from unriddle.engine.kernels.context import INF
        from unriddle.engine.solver import Pause

        best, self._proof = self.best, self.runs(budget, self.settled)
        is_any_better = best.paths is None or (self.objective.has_two_stages and best.worst > self._least_worst)
        pause = Pause(INF if is_any_better else best.cost // self.solver.scale, _UNREAD) if self._needs_trees else None
        try:
            self._finish(self._proof.exact(None if self.objective.minimises_worst else best.value, pause))
        except OutOfBudgetError:
            self._take_leader(search_budget(self.resources, len(self.problem.candidates)))
        self._proof = None

    @property
    def _least_worst(self) -> int:
        return self.bounds.lower["worst"]

    @property
    def _better_leader(self) -> "Leader | None":
        """An opening that the proof has solved, if it beats every tree so far."""
        leader, best = self._proof.leader if self._proof else None, self.best
        is_too_deep = self.objective.has_two_stages and best.worst > self._least_worst
        return leader if leader and (best.paths is None or is_too_deep or leader.cost < best.cost) else None

    def _take_leader(self, budget: Budget) -> None:
        if leader := self._better_leader:
            self.best.offer(self.runs_among(np.array([leader.guess]), budget).exact(leader.cost).paths)
