"""All the best guesses of a position, where a strategy shows only one."""

from dataclasses import dataclass

import numpy as np

from unriddle.budget import Budget
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.games.arrays import Array
from unriddle.search.solution import Solution


@dataclass(frozen=True)
class Ties:
    tied: Array
    """The guesses that attain the objective's value."""
    best: Array
    """Those of them that do so with the least worst case."""
    solution: Solution
    """It opens with one of `best`."""


def find_ties(search: MatrixSearch, budget: Budget, solution: Solution, openings: Array | None) -> Ties:
    """Given an optimal `solution` among those that start with one of `openings`."""
    runs, is_by_cost = search.runs_among(openings, budget), not search.objective.minimises_worst
    total = solution.score.whole_total
    limit = search.options.max_guesses if is_by_cost else solution.worst
    best = tied = runs.all_within(total, limit, openings)
    worst = solution.worst
    if is_by_cost:
        while len(shallower := runs.all_within(total, worst - 1, best)):
            best, worst = shallower, worst - 1
        if worst < solution.worst:
            solution = search.verified(runs.within(total, worst, best))
        elif len(tied) > 1:
            best = runs.all_within(total, worst, tied)
    least = search.solver.least_equivalents()
    if least is None or search.first is not None:
        return Ties(tied, best, solution)
    return Ties(np.flatnonzero(np.isin(least, tied)), np.flatnonzero(np.isin(least, best)), solution)
