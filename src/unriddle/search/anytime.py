"""Solving under a time limit: ever better trees, with turns of the proof between them.

The proof loses nothing by being interrupted, since what it has found stays in the cache.
"""

import dataclasses
from collections.abc import Callable, Iterator
from contextlib import suppress

import numpy as np

from unriddle import clock
from unriddle.clock import Deadline, OutOfTimeError
from unriddle.errors import NotFoundError, TooLargeError
from unriddle.search.memory import plan
from unriddle.search.options import MAX_BRANCHING, USUAL_BRANCHING
from unriddle.search.request import Request
from unriddle.search.solution import Solution

_HOPELESS_FROM = 3 * 10**8  # entries in the table: a proof is then unlikely, so better trees get most of the time
_SECONDS_PER_ENTRY = 1e-9
_SECONDS_PER_REPLAY = 4e-5


def solve_in_time(request: Request, deadline: Deadline) -> Solution:
    """The best strategy found by the deadline, and a true lower bound. There is always time for one rough tree."""
    problem, options = request.problem, request.options
    deadline = deadline.within(deadline.left - _SECONDS_PER_REPLAY * len(problem.candidates))
    found: list[Solution] = []
    for step in _steps(request, deadline, found):
        with suppress(OutOfTimeError, NotFoundError):
            solution = step()
            if solution.optimal:
                return solution
            found.append(solution)
            if options.objective != "worst-then-average":
                request.reporter.narrow("total" if options.objective == "average" else "worst", upper=solution.value)
    if not found:
        raise NotFoundError("No strategy that obeys the options was found in time. One may exist: allow more time.")
    # Under `worst-then-average` the bound is for the least worst case, and a deeper tree may total less.
    best = min(found, key=_rank)
    lower = min(request.lower_bound, best.value)
    optimal = lower == best.value and options.objective != "worst-then-average"
    return request.with_effort(dataclasses.replace(best, lower_bound=lower, optimal=optimal))


def _steps(request: Request, deadline: Deadline, found: list[Solution]) -> Iterator[Callable[[], Solution]]:
    problem, options = request.problem, request.options
    entries = len(problem.candidates) * problem.game.guess_count
    has_table = _fits(request) and entries * _SECONDS_PER_ENTRY < max(deadline.left / 3, 0.05)
    exact, hopeful = options.method == "exact", entries < _HOPELESS_FROM

    def prove(seconds: float) -> Iterator[Callable[[], Solution]]:
        upper = min(solution.total for solution in found) if found and options.objective == "average" else None
        request.solver.leader = None
        yield lambda: request.confirm(request.campaign(deadline.within(seconds)).exact(upper))
        # The proof was cut short, but it may have solved an opening that beats every tree so far.
        if (leader := request.solver.leader) is not None and options.objective == "average" and request.first is None:
            campaign = request.campaign_among(deadline, np.array([leader]))
            yield lambda: dataclasses.replace(request.confirm(campaign.exact()), optimal=False)

    def widen(branching: int) -> Callable[[], Solution]:
        return lambda: request.confirm(request.campaign(deadline).two_phase(branching))

    if has_table and exact and hopeful:
        request.campaign(deadline)  # builds the table before the proof's share of the time is measured out
        yield from prove(deadline.left / 3)
    yield lambda: request.greedy(options.heuristic or "entropy", deadline.within(0.7 * deadline.left))
    if not has_table or deadline.left <= 0:
        return
    with suppress(OutOfTimeError):
        request.campaign(deadline).glance()
    widest = (options.branching or USUAL_BRANCHING) if hopeful or not exact else MAX_BRANCHING
    for branching in sorted({min(2**power, widest) for power in range(1, 11, 2 if hopeful else 1)}):
        began = clock.now()
        yield widen(branching)
        if exact:
            yield from prove((clock.now() - began) * (2 if hopeful else 0.1))
    if exact:
        yield from prove(0.9 * deadline.left)


def _fits(request: Request) -> bool:
    try:
        plan(request.problem.game, len(request.problem.candidates), 1, request.options.memory)
    except TooLargeError:
        return False
    return True


def _rank(solution: Solution) -> tuple[int, int]:
    return (solution.total, solution.worst) if solution.objective == "average" else (solution.worst, solution.total)
