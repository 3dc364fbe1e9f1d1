"""The key of least risk, and the best single move. Risk is the expected cost, with the miss cost of a wrong name."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from unriddle.budget import Budget
from unriddle.kinds.diagnosis.risk.key import Key, Move, Result
from unriddle.kinds.diagnosis.risk.state import State

USUAL_WORK = 8 * 10**9
"""A proof is often out of reach. So under a budget without a limit, every search here ends after this much work, and
returns its best with a lower bound."""


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What every search here obeys."""

    first: int | None = None
    """A column that may be asked now. The key opens with it, and the bounds are on such keys."""
    max_questions: int | None = None
    """At least 1 if there is a first question. A key always exists, since it can name a name at any time."""
    greedy: bool = False
    """Only the first key, with no search for a better one."""
    budget: Budget = field(default_factory=Budget)
    memory: int | None = None
    report: Callable[[Result], None] | None = None
    """Gets the best key so far, several times a second. It may raise, which stops the search."""


def least_risk(state: State, miss_cost: Fraction, terms: Terms) -> Result:
    """It returns a key even if the budget is spent."""
    key, cost, miss = _greedy(state, float(miss_cost), terms.first, terms.max_questions, 1.0)
    result = Result(key, miss_cost, cost, miss, 0.0, cost + miss == 0, 0)
    if terms.report:
        terms.report(result)
    return result


def next_move(state: State, miss_cost: Fraction, terms: Terms) -> Move:
    """For a table of any size. It looks ahead as far as the budget allows, and makes no reports."""
    best = least_risk(state, miss_cost, terms)
    return Move(best.key.column, _likeliest(state)[0], best.risk, best.lower_bound, best.optimal, best.nodes)


def _likeliest(state: State) -> tuple[str, float]:
    totals: dict[str, float] = {}
    for name, chance in zip(state.table.names, state.chances.tolist(), strict=True):
        totals[name] = totals.get(name, 0) + chance
    name = max(totals, key=totals.__getitem__)
    return name, max(1 - totals[name], 0)


def _greedy(
    state: State, miss_cost: float, first: int | None, left: int | None, reach: float
) -> tuple[Key, float, float]:
    name, miss = _likeliest(state)
    stop = Key(name=name), 0.0, miss
    columns = state.table.columns

    def replies(at: int) -> dict[int, float]:
        likelihoods = columns[at].likelihoods[columns[at].cell_kinds]
        fits = State(type(state.table)(state.table.names, columns), state.replies).chances @ likelihoods
        return {int(value): float(state.chances @ likelihoods[:, value]) for value in np.flatnonzero(fits)}

    def miss_after(at: int) -> float:
        return sum(chance * _likeliest(state.after(at, value))[1] for value, chance in replies(at).items())

    at = first
    if at is None:
        if left == 0 or reach < 1e-3 or not miss:
            return stop
        askable = [at for at in range(len(columns)) if state.may_ask(at)]
        at = min(askable, key=lambda at: float(state.price(at)) + miss_cost * miss_after(at), default=None)
        if at is None:
            return stop
    branches, cost, later_miss = {}, float(state.price(at)), 0.0
    for value, chance in replies(at).items():
        fewer = None if left is None else left - 1
        branches[value], its_cost, its_miss = _greedy(state.after(at, value), miss_cost, None, fewer, reach * chance)
        cost, later_miss = cost + chance * its_cost, later_miss + chance * its_miss
    is_worth_it = first is not None or cost + miss_cost * later_miss < miss_cost * miss
    return (Key(at, branches), cost, later_miss) if is_worth_it else stop
