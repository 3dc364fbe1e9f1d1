"""The legal guesses of a position, in classes that share one value.

A symmetry of the candidates turns each strategy into one with the same lengths. So does swapping two openings that
make the same cells and win on the same candidate, except in hard mode, where they allow different guesses later.
"""

from dataclasses import dataclass

import numpy as np

from unriddle.engine.solver import Solver
from unriddle.games.arrays import WIN, Array, distinct

_COMPARED_UP_TO = 300  # candidates: on more, two guesses seldom make the same cells
_SYMMETRY_FROM = 64  # candidates: fewer are ranked before the symmetries of a matrix are found
_BLOCK = 1 << 22  # entries of the matrix at a time


@dataclass(frozen=True)
class GuessClasses:
    legal: Array
    leader: Array
    """[guess]: the guess that stands for it, which is the least of its symmetric class."""
    is_useful: Array
    """[leader]: whether it can win or tells some candidates apart."""


def guess_classes(solver: Solver) -> GuessClasses:
    problem = solver.problem
    matrix, count, legal = problem.game.reply_matrix, len(problem.candidates), problem.legal_guesses()
    least = solver.least_equivalents(looks=count >= _SYMMETRY_FROM)
    same, is_useful = np.arange(problem.game.guess_count), np.zeros(problem.game.guess_count, bool)
    least = same.copy() if least is None else least
    leaders, step = distinct(least[legal]), max(_BLOCK // max(count, matrix.label_count), 1)
    seen: dict[bytes, int] = {}
    for start in range(0, len(leaders), step):
        block = leaders[start : start + step]
        labels = matrix.labels(problem.candidates, block)
        is_useful[block] = (labels != labels[0]).any(axis=0) | (labels[0] == WIN)
        if problem.revealed is None and count <= _COMPARED_UP_TO:
            for guess, cells in zip(block.tolist(), _cells(labels, matrix.label_count), strict=True):
                same[guess] = seen.setdefault(cells.tobytes(), guess)
    return GuessClasses(legal, same[least], is_useful)


def _cells(labels: Array, label_count: int) -> Array:
    """[guess, candidate]: the first candidate with the same reply, or -1 for a win."""
    columns = np.arange(labels.shape[1])
    first = np.zeros((label_count, len(columns)), np.int16)
    for row in reversed(range(len(labels))):
        first[labels[row], columns] = row
    first[WIN] = -1
    return np.ascontiguousarray(first[labels, columns].T)
