"""A search that can stop at any time: better trees, higher lower bounds and the proof take turns.

None loses much by being cut short, since what it has found stays in the cache.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine.bisection import bisection_paths
from unriddle.engine.matrix_search import WRAP_UP, MatrixSearch
from unriddle.errors import NotFoundError, TooLargeError
from unriddle.search.memory import plan
from unriddle.search.options import USUAL_BRANCHING
from unriddle.search.timing import haste_budget, search_budget

if TYPE_CHECKING:
    from unriddle.engine.runs import Found, Leader, Runs

_HOPELESS_FROM = 3 * 10**8  # entries in the matrix: a quick proof is then unlikely
_WORK_PER_ENTRY = 1
_SLOW_FROM, _PROOF_WORK_PER_ENTRY = 10**8, 2_000
_FIRST_PROOF = 120 * 10**9
_UNSEEN = 10**9  # work that a watched proof may run without an upper bound to show
_UNREAD = 4.0  # seconds that a proof runs at least before it pauses to read out a better tree
_FIRST_ROUND = 20 * 10**9
_SETTLED_SHARE = 0.9  # for the proof, once the tree has stopped improving and only a proof ends the search

Step = Callable[[], "Found | None"]


class AnytimeSearch(MatrixSearch):
    _branching, _stride = 2, 0
    _proof: "Runs | None" = None
    """While the proof has its turn."""

    def improve(self) -> None:
        objective, budget = self.objective, search_budget(self.resources, len(self.problem.candidates))
        # Without a limit the proof reads out the tree, so that it does not depend on timing. For the worst case that
        # could take far longer than all the rest.
        takes_any_tree = self.resources.budget.is_limited or not objective.minimises_cost
        for step in self._steps(budget):
            with suppress(OutOfBudgetError, NotFoundError):
                if found := step():
                    if found.proved:
                        return self._finish(found)
                    self.best.offer(found.paths)
            if takes_any_tree and not objective.has_two_stages and self.best.value == self.lower:
                break
        return None

    def _wrap_up(self) -> None:
        with suppress(OutOfBudgetError):
            self._take_leader(Budget.of(WRAP_UP))
        super()._wrap_up()

    @property
    def _entries(self) -> int:
        return len(self.problem.candidates) * self.game.guess_count

    def _has_matrix(self, budget: Budget) -> bool:
        """Whether there is memory and time for the reply matrix."""
        if not self.resources.budget.is_limited:
            return True
        try:
            if not self._workspace:
                plan(self.game, len(self.problem.candidates), 1, self.resources.memory)
        except TooLargeError:
            return False
        return self._entries * _WORK_PER_ENTRY < max(budget.left / 3, 5 * 10**7)

    def _may_prove_soon(self, budget: Budget) -> bool:
        """Otherwise good trees come first. Under a limit on guesses, even the first tree may need much of the time."""
        is_limited = self.options.max_guesses is not None and not self.objective.minimises_worst
        if is_limited and self._entries >= _SLOW_FROM and budget.left < self._entries * _PROOF_WORK_PER_ENTRY:
            return False
        return self._entries < _HOPELESS_FROM

    def _steps(self, budget: Budget) -> Iterator[Step]:
        options, has_matrix = self.options, self._has_matrix(budget)
        if has_matrix and options.method == "exact" and self._may_prove_soon(budget):
            self.runs(budget)  # builds the matrix before the proof's share of the time is measured out
            yield from self._show_upper(budget)
            yield from self._prove(budget, min(budget.left / 3, _FIRST_PROOF))
        needs_greedy = self.best.paths is None
        if needs_greedy and options.method == "exact" and self.game.reply_matrix.is_ordered:
            yield self._bisect
            needs_greedy = self.problem.is_weighted
        if needs_greedy:
            haste = haste_budget(self.resources, len(self.problem.candidates))
            yield partial(self._offer_greedy, haste.within(0.7 * budget.left))
        if not has_matrix or budget.is_spent:
            return
        yield lambda: self.runs(budget).bound_root()
        if options.method == "exact":
            yield from self._rounds(budget)
            return
        widest = options.branching or USUAL_BRANCHING
        for branching in sorted({min(2**power, widest) for power in range(1, 11, 2)}):
            yield partial(self.runs(budget).two_phase, branching)

    def _rounds(self, budget: Budget) -> Iterator[Step]:
        """Ever longer turns, shared between the tree and the proof."""
        from unriddle.engine.anytime.improve import SubtreeImprover

        objective, improver = self.objective, SubtreeImprover(self)
        if self._may_prove_soon(budget):
            proof_share = 0.7
        else:
            proof_share = 0.1 if self.resources.budget.is_limited and not objective.minimises_worst else 0.5
        seconds = min(budget.left / 4, _FIRST_ROUND)
        while budget.left > 0:
            share, before = seconds * (1 - proof_share), self.best.value
            if self.best.paths is None and not objective.minimises_worst:
                yield partial(self._fit, budget, seconds)
            if self.best.paths is None or objective.has_two_stages:
                yield partial(self._widen, budget.within(share))
            elif objective.minimises_worst:
                yield partial(self._shorten, budget.within(share))
            else:
                yield partial(improver.run, budget.within(0.6 * share))
                yield partial(self._raise_lower, budget.within(0.4 * share))
            if not self.resources.budget.is_limited and before is not None and before == self.best.value:
                proof_share = _SETTLED_SHARE
            yield from self._prove(budget, seconds * proof_share)
            seconds = min(1.5 * seconds, max(budget.left / 2, 5 * 10**8))

    def _show_upper(self, budget: Budget) -> Iterator[Step]:
        """A proof knows no strategy until it has solved an opening, so whoever watches gets a rough one meanwhile."""
        from unriddle.engine.runs import HEAD_START_FROM

        is_late = not self.objective.minimises_worst and self._entries < HEAD_START_FROM
        if is_late and self.resources.progress and budget.left > 10 * _UNSEEN:
            yield from self._prove(budget, _UNSEEN)
            if self.best.paths is None:
                yield partial(self._offer_greedy, budget.within(_UNSEEN))

    def _bisect(self) -> None:
        self.best.offer(bisection_paths(self.problem, None if self.openings is None else int(self.openings[0])))

    def _fit(self, budget: Budget, seconds: float) -> None:
        """The heuristic's tree was too deep. A beam seldom meets a tight limit, so the exact search has most time."""
        with suppress(OutOfBudgetError, NotFoundError):
            self.best.offer(self.runs(budget.within(seconds / 8)).two_phase(2).paths)
        if self.best.paths is None:
            self.best.offer(self.runs(budget.within(3 * seconds)).any_tree())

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

    def _widen(self, budget: Budget) -> "Found | None":
        """Whole trees by ever wider two-phase searches."""
        while self._branching <= limits.MAX_BRANCHING:
            with suppress(NotFoundError):
                found = self.runs(budget).two_phase(self._branching)
                self.best.offer(found.paths)
                if found.proved and self.resources.budget.is_limited:
                    return found
            self._branching *= 2
        return None

    def _raise_lower(self, budget: Budget) -> None:
        """Refuting a cost a little above the bound takes little, and is work that the proof needs anyway."""
        upper, turn = self.best.cost, budget.left
        self._stride = self._stride or (upper - self.lower) // 16 + 1
        while self.lower < upper:
            began = budget.spent
            try:
                if not self.runs(budget).refute(min(self.lower + self._stride, upper) - 1):
                    return
            except OutOfBudgetError:
                if budget.spent - began > turn / 2:
                    self._stride -= self._stride // 2
                raise
            if budget.spent - began < turn / 8:
                self._stride *= 2

    def _prove(self, budget: Budget, seconds: float) -> Iterator[Step]:
        turn = budget.within(seconds)
        while True:
            self._proof = self.runs(turn, partial(self._pause_for_leader, Budget.of(_UNREAD)))
            yield partial(self._proof.exact, None if self.objective.minimises_worst else self.best.value)
            goes_on = self._better_leader is not None
            yield partial(self._take_leader, budget)
            self._proof = None
            if not goes_on or turn.is_spent:
                return

    def _pause_for_leader(self, earliest: Budget) -> None:
        """Only a tree that is read out can be shown or saved. A proof whose bounds meet is reading out its own."""
        self.tick()
        is_wanted = self.resources.progress is not None or self.resources.checkpoint is not None
        if is_wanted and earliest.is_spent and (leader := self._better_leader) and leader.cost > self.lower:
            raise OutOfBudgetError

    @property
    def _better_leader(self) -> "Leader | None":
        """An opening that the proof has solved, if it beats every tree so far."""
        leader, best = self._proof.leader if self._proof else None, self.best
        is_too_deep = self.objective.has_two_stages and best.worst > self.bounds.lower["worst"]
        return leader if leader and (best.paths is None or is_too_deep or leader.cost < best.cost) else None

    def _take_leader(self, budget: Budget) -> None:
        if leader := self._better_leader:
            self.best.offer(self.runs_among(np.array([leader.guess]), budget).exact(leader.cost).paths)
