"""The key of least risk, and the best single move. Risk is the expected cost, with the miss cost of a wrong name."""

import math
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from unriddle import limits
from unriddle.budget import OutOfBudgetError
from unriddle.kinds.diagnosis.risk.key import TOLERANCE, Move, Result, Terms, meets
from unriddle.kinds.diagnosis.risk.layout import Arrangement
from unriddle.kinds.diagnosis.risk.planner import EXACT_LEVEL, Planner
from unriddle.kinds.diagnosis.risk.state import State
from unriddle.kinds.diagnosis.risk.workspace import Workspace

__all__ = ["USUAL_WORK", "Terms", "arrange", "least_risk", "next_move", "search_key"]

USUAL_WORK = 7 * 10**9
"""A proof is often out of reach. So under a budget without a limit, every search here ends after this much work, and
returns its best with a lower bound."""
_BRANCHES_PER_NAME = 3
_COARSER = 1.25  # the next grain to try, if a key is too large
_GREEDY_SHARE, _MOVE_GREEDY_SHARE = 0.8, 0.4
_GREEDY_WORK = 10**8  # the cache has room for at least this
_MOVE_NODES = 10**6
_LOOK_AHEAD_WIDTH, _LEAST_HORIZON = 4, 1e-5


def least_risk(state: State, miss_cost: Fraction, terms: Terms) -> Result:
    """It returns a key even if the budget is spent."""
    laid, terms = arrange(state, terms)
    return search_key(laid, miss_cost, terms)


def arrange(state: State, terms: Terms) -> tuple[Arrangement, Terms]:
    """What searches at any miss cost share, and the terms with a limited budget."""
    budget = terms.budget if terms.budget.is_limited else terms.budget.within(USUAL_WORK)
    laid = Arrangement(state)
    budget.charge(laid.work)
    return laid, replace(terms, budget=budget)


def search_key(laid: Arrangement, miss_cost: Fraction, terms: Terms, work: float = math.inf) -> Result:
    """After the greedy key it does at most that work."""
    return _KeySearch(laid, miss_cost, terms, work).run()


class _KeySearch:
    def __init__(self, laid: Arrangement, miss_cost: Fraction, terms: Terms, work: float) -> None:
        self._miss_cost, self._terms, self._work = miss_cost, terms, work
        self._most_branches = max(limits.MAX_RISK_BRANCHES, _BRANCHES_PER_NAME * len(laid.names))
        self._space = Workspace(laid, float(miss_cost), terms, self._most_branches, work + _GREEDY_WORK)
        self._best: Result | None = None
        self._written_upper = math.inf
        self._least_grain = 0.0

    def run(self) -> Result:
        budget = self._terms.budget
        planner = Planner(self._space, self._most_branches, self._report, self._terms.is_prompt)
        planner.grow(budget.extra(0))
        self._keep()  # a stop during the greedy key must find a key too
        planner.grow(budget if self._terms.greedy else budget.share(_GREEDY_SHARE))
        if self._terms.is_prompt:  # writing a key after each turn would take as long as the search
            planner.search(budget)
        elif not self._terms.greedy:
            self._keep()
            planner.search(budget.within(self._work), self._keep)
        self._keep()
        if self._space.is_solved:
            self._keep_proved()
        return replace(self._result(), is_cut_short=not (planner.is_grown or self._space.is_solved))

    def _keep(self) -> None:
        """Take the workspace's key, without its slightest branches, if that is better than the one at hand."""
        space, budget = self._space, self._terms.budget
        if space.upper < self._written_upper:
            self._written_upper, grain = space.upper, max(space.grain, self._least_grain / _COARSER)
            while not (written := space.write(grain, budget)):
                self._least_grain = grain = _COARSER * grain or TOLERANCE * float(self._miss_cost)
            cost, miss = written
            if not self._best or cost + float(self._miss_cost) * miss < self._best.risk:
                self._best = Result(space.key(budget), self._miss_cost, cost, miss, 0, False, 0)
        self._report()

    def _keep_proved(self) -> None:
        """All the branches that may be left out together save far less than the tolerance."""
        space, budget = self._space, self._terms.budget
        grain = TOLERANCE * space.upper / (100 * self._most_branches)
        if not self._result().optimal and (written := space.write(grain, budget, EXACT_LEVEL)):
            self._best = Result(space.key(budget), self._miss_cost, *written, 0, False, 0)
            self._report()

    def _result(self) -> Result:
        assert self._best
        risk, lower = self._best.risk, self._space.lower
        return replace(self._best, lower_bound=min(lower, risk), optimal=meets(lower, risk), nodes=self._space.nodes)

    def _report(self) -> None:
        if self._terms.report and self._best:
            self._terms.report(self._result())


def next_move(state: State, miss_cost: Fraction, terms: Terms) -> Move:
    """For a table of any size. It looks ahead as far as the budget allows, and makes no reports."""
    laid, terms = arrange(state, terms)
    space, budget = Workspace(laid, float(miss_cost), terms, 1), terms.budget
    planner = Planner(space, _MOVE_NODES, lambda: None, terms.is_prompt)
    planner.grow(budget.share(_MOVE_GREEDY_SHARE))
    if planner.is_grown and not terms.greedy:
        planner.search(budget)
    column, risk = space.question, space.upper
    if not planner.is_grown and terms.first is None:
        openings = space.openings(budget)
        prices = [price / gain for price, gain, _ in openings.values() if price > 0 and gain > 0]
        if prices and (guessed := _look_ahead(laid, float(miss_cost), terms, min(prices))) is not None:
            column, risk = guessed, openings[guessed][2]
    return Move(column, space.likeliest, risk, min(space.lower, risk), meets(space.lower, risk), space.nodes)


def _look_ahead(laid: Arrangement, miss_cost: float, terms: Terms, nat_price: float) -> int | None:
    """The best question where not even a greedy key can be finished, and a key that is cut short would mislead.

    Each pass looks further, and values the positions at its horizon by their entropy.
    """
    column, horizon = None, 2.0
    with suppress(OutOfBudgetError):
        while horizon > _LEAST_HORIZON:
            space = Workspace(laid, miss_cost, terms, 1, _GREEDY_WORK)
            space.estimate_from(horizon, nat_price)
            budget = terms.budget if horizon < 1 else terms.budget.extra()
            space.improve(space.add_stage(0, _LOOK_AHEAD_WIDTH, space.add_stage(0)), budget, lambda: None)
            column, horizon = space.question, min(horizon, 1) / 3
            if terms.greedy:
                break
            terms.budget.check()
    return column
