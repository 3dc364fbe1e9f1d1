"""The heuristics for generated guesses. Each scores a batch at a time; the least is best."""

from collections.abc import Callable, Iterator

import numpy as np

from unriddle.choices import Scoring
from unriddle.games.arrays import Array
from unriddle.games.offers import Batch
from unriddle.search.one_move import spread
from unriddle.search.problem import Problem

Ranking = Callable[[Batch, Array], Array]
"""For a batch and the members, each guess's score. The least is best."""


def ranking(problem: Problem, method: str | Scoring) -> Ranking:
    all_weights = problem.weight_array.astype(np.float64)

    def score(batch: Batch, members: Array) -> Array:
        weights = all_weights[members]
        sizes = np.stack([np.count_nonzero(cell, axis=1) for cell in _cells(batch)], axis=1)
        if callable(method):
            shapes, which = np.unique(-np.sort(-sizes, axis=1), axis=0, return_inverse=True)
            return np.array([method(tuple(filter(None, shape))) for shape in shapes.tolist()])[which.ravel()]
        if method in ("first", "minimax", "parts"):
            plain = {"first": np.zeros(len(sizes)), "minimax": sizes.max(axis=1), "parts": -(sizes > 0).sum(axis=1)}
            return np.asarray(plain[method])
        shares = np.stack([cell @ weights for cell in _cells(batch)], axis=1) if problem.weights else sizes
        if method == "entropy":
            # Rounded terms in a fixed order, so that equal partitions tie.
            return np.asarray(np.round(np.sort(-spread(shares), axis=1).sum(axis=1), 7))
        if method == "expected":
            return np.asarray((shares * sizes).sum(axis=1))
        variables = problem.game.guess_generator.variables if problem.game.guess_generator else None
        assert variables is not None
        values = variables[problem.candidates[members]].astype(np.float32)
        trues = (cell.astype(np.float32) @ values for cell in _cells(batch))
        fixed = np.stack([((t == 0) | (t == sizes[:, [i]])).sum(axis=1) for i, t in enumerate(trues)], axis=1)
        # An empty cell fixes every variable, so it never is the least, and it has no share.
        return np.asarray(-(fixed.min(axis=1) if method == "min-fixed" else (fixed * shares).sum(axis=1)))

    return score


def _cells(batch: Batch) -> Iterator[Array]:
    return (batch.cells == label for label in range(len(batch.charged)))
