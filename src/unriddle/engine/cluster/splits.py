"""Splitting the work on one guess into its cells."""

import numpy as np

from unriddle.engine.cluster.tasks import Assignment, Cell
from unriddle.engine.kernels.context import BOUND_ONLY, FEASIBILITY, INF, WEIGHTED
from unriddle.engine.solver import Solver, Watcher
from unriddle.games.arrays import Array
from unriddle.search.paths import split_rows
from unriddle.search.problem import Problem

NO_GUESSES = np.zeros(0, np.int64)


def split(solver: Solver, task: Assignment, guess: int, watch: Watcher) -> list[Cell]:
    """Small cells come first, since what they fail to deliver falls to the others. Against a limit, the largest."""
    problem, costing, limit = solver.problem, task.costing, None if task.limit is None else task.limit - 1

    def cell(rows: Array) -> Cell:
        if (due := naming(problem, guess, rows)) is not None:
            cost = 0 if not len(due) else INF if limit == 0 else weight_of(problem, costing, rows)
            return Cell(rows, cost, cost, NO_GUESSES, NO_GUESSES)
        part = solver.part(rows, [*task.line, guess])
        if len(rows) >= task.tasks_from:
            glance = solver.search(costing, limit, None, task=BOUND_ONLY, part=part, watch=watch)
            if glance.guesses is not None and glance.bounds is not None and len(glance.guesses):
                return Cell(rows, glance.value, INF, glance.guesses, glance.bounds)
        cost = solver.search(costing, limit, None, part=part, watch=watch).value
        return Cell(rows, cost, cost, NO_GUESSES, NO_GUESSES)

    return [
        cell(rows) for rows in sorted(split_rows(problem, task.rows, guess), key=len, reverse=costing == FEASIBILITY)
    ]


def weight_of(problem: Problem, costing: int, rows: Array) -> int:
    """What one guess against these candidates costs."""
    if costing == WEIGHTED and problem.weights:
        return sum(problem.weights[row] for row in rows.tolist())
    return 0 if costing == FEASIBILITY else len(rows)


def naming(problem: Problem, guess: int, rows: Array) -> Array | None:
    """For a settled cell of `guess`, the guess that names its secret, if that is still due. None for any other cell."""
    if len(set(problem.answers[rows].tolist())) > 1:
        return None
    own: Array = problem.game.reply_matrix.own_guess[problem.candidates[rows[:1]]]
    return own if problem.reveals and own[0] != guess else NO_GUESSES
