"""The strategy that always guesses the middle candidate. It needs no matrix, and is built a whole level at a time."""

import numpy as np

from unriddle.games.arrays import Array
from unriddle.search.problem import Problem


def bisection_paths(problem: Problem, first: int | None) -> Array:
    """[candidate, depth]: the guesses played against it, then -1. For a reply matrix that `is_ordered`."""
    secrets = problem.candidates
    # The cell of each candidate is secrets[start:stop]. It is empty once the candidate has been guessed.
    start, stop = np.zeros(len(secrets), np.int64), np.full(len(secrets), len(secrets))
    levels: list[Array] = []
    while (is_open := stop - start > (0 if problem.reveals else 1)).any():
        guess = secrets[(start + stop - 1) // 2] if levels or first is None else np.full(len(secrets), first)
        levels.append(np.where(is_open, guess, -1))
        start = np.where(is_open & (secrets >= guess), np.searchsorted(secrets, guess, "right"), start)
        stop = np.where(is_open & (secrets <= guess), np.searchsorted(secrets, guess, "left"), stop)
    return np.column_stack([*levels, np.full(len(secrets), -1)]).astype(np.int32)
