"""Closing the bounds on the worst case of a position with lies, from both sides in turn.

The upper bound tries one guess from each of the best few groups, and their number doubles while the bounds differ. The
lower bound tries every guess, up to symmetry, and every reply, so it closes any gap in the end. Each lie adds at least
two guesses to the worst case without lies, which the main engine proves.
"""

from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine.anytime.anytime_search import AnytimeSearch
from unriddle.errors import InputError, Option, Remedy
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game, generates
from unriddle.games.lies import without_lies
from unriddle.kinds.lies.lying_verifier import replay
from unriddle.search.counting import volume_bound
from unriddle.search.driver import Result, Search, deepen
from unriddle.search.memory import plan
from unriddle.search.objective import WORST
from unriddle.search.options import USUAL_BRANCHING, Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.scheduler import Steps, schedule
from unriddle.search.timing import last_moment, no_time_for_tree
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Leaf, Strategy

if TYPE_CHECKING:
    from unriddle.kinds.lies.lying_solver import LyingSolver

_FIRST_ROUND = 5 * 10**8  # work
_TRUTHFUL_FROM = 1_000  # candidates: from here the engine for true replies is the quicker proof
_TRUTHFUL_WORK = 30 * 10**9
_MAX_WIDTH = 1 << 14


class LyingSearch(Search):
    def __init__(self, game: Game, history: History, spare: Array, options: Options, resources: Resources) -> None:
        """`spare` has the lies that each secret has left after `history`. Below 0 it is no candidate."""
        if options.is_greedy or options.heuristic or options.depth is not None:
            raise InputError(
                "With lies the methods are exact and two-phase, and two-phase takes only the branching.",
                remedy=Remedy("For a quick tree use {} {}.", Option("method", "two-phase"), Option("branching", 1)),
            )
        super().__init__(game, "determine", history, options, resources)
        candidates = np.flatnonzero(spare >= 0)
        self._spare = spare[candidates]
        self._truthful = Problem(without_lies(game), "determine", False, candidates, None)
        self._first = None if options.first is None else game.parse_guess(options.first)
        self.upper: int | None = 0 if self._truthful.is_settled else None
        """Some strategy finishes within this many guesses."""
        self._width = 2
        self.may_be_late = False
        """Advice sets this: a guess that comes late is better than none, and it needs no tree."""
        self.guess: str | None = None
        """That strategy's next guess. Until there is one, the guess that ranks first."""

    @cached_property
    def _solver(self) -> "LyingSolver":
        problem = self._truthful
        layout = plan(self.game, len(problem.candidates), 1, self.resources.memory)

        from unriddle.kinds.lies.lying_solver import LyingSolver

        opening = -1 if self._first is None else problem.game.reply_matrix.guess_numbers[self._first]
        ready = last_moment(self.resources).share(0.5)  # ranking the guesses takes as long again, and cannot stop
        if self.may_be_late:
            ready = self.resources.budget.extra()
        try:
            return self.enlist(LyingSolver(self.game, problem, self._spare, opening, layout, self.tick, ready))
        except OutOfBudgetError:
            raise no_time_for_tree(self.game, len(problem.candidates), self.resources) from None

    def improve(self) -> None:
        if self.upper == 0:
            return
        solver, is_exact = self._solver, self.options.method == "exact"
        self._truthful.require_distinct()
        most = np.full(self._truthful.answers.max() + 1, 0)
        np.maximum.at(most, self._truthful.answers, self._spare)
        self.raise_worst(volume_bound(np.bincount(most).tolist(), int(solver.state["widest"])))
        self.guess = self._first or self.game.guesses[solver.best_guess(self.lower + 2)]
        steps = Steps(
            is_finished=lambda: self.upper == self.lower,
            first_tree=self._first_tree,
            improve=self._widen if is_exact else self._shorten,
            prove=self._prove if is_exact else None,
            first_round=_FIRST_ROUND,
        )
        schedule(steps, self.resources.budget)

    def _result(self) -> Result | None:
        limit = self.options.max_guesses
        if self.upper is None or (limit is not None and self.upper > limit):
            return None
        tree = self._solver.tree(self.upper) if self.upper else Leaf(self.game.answer(self._truthful.names[0]))
        return Result(tree, self.lower, self.upper)

    def _replay(self, strategy: Strategy) -> Score:
        return replay(strategy, None, self._truthful.names, self.history)

    def _first_tree(self, budget: Budget) -> None:
        if self.options.method == "exact":
            self._bound_by_truth(budget)
        deepen(lambda left: self._try(left, 1, budget), lambda left: None, self.lower)

    def _widen(self, budget: Budget) -> bool:
        """Ever wider searches for a tree with one guess fewer. The cache keeps what each has done."""
        while self._is_open and self._width <= _MAX_WIDTH:
            if not self._try_shorter(self._width, budget):
                self._width *= 2
                if budget.left < 0.75 * budget.size:  # the next width would not end in this turn
                    return False
        return True

    def _shorten(self, budget: Budget) -> bool:
        while self._is_open and self._try_shorter(self.options.branching or USUAL_BRANCHING, budget):
            pass
        return True

    def _prove(self, budget: Budget) -> bool:
        while self._is_open and not self._try(self.lower, 0, budget):
            self.raise_worst(self.lower + 1)
        return True

    @property
    def _is_open(self) -> bool:
        return self.upper is not None and self.upper > self.lower

    def _try_shorter(self, width: int, budget: Budget) -> bool:
        assert self.upper is not None
        return self._try(self.upper - 1, width, budget)

    def _try(self, left: int, width: int, budget: Budget) -> bool:
        found = self._solver.fits(left, width, budget)
        if found:
            self.upper, self.guess = left, self.game.guesses[self._solver.state["guess"]]
            self.bounds.narrow("worst", upper=left)
        return found

    def _bound_by_truth(self, budget: Budget) -> None:
        """Raise the bound to the top layer's worst case without lies, plus two for each lie: see `lying_kernel.py`."""
        game, lies = self._truthful.game, int(self._spare.max())
        top = Problem(game, "determine", False, self._truthful.candidates[self._spare == lies], None)
        is_unfit = top.is_settled or game.reply_matrix.is_charged or generates(game)
        if len(top.candidates) < _TRUTHFUL_FROM or is_unfit or budget.is_spent:
            return
        resources = replace(self.resources, budget=budget.share(0.5).within(_TRUTHFUL_WORK), progress=self.tick)
        truth = self.enlist(AnytimeSearch(top, Options(WORST), resources))
        truth.improve()
        self.raise_worst(truth.lower + 2 * lies)
