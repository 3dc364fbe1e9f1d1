"""The heuristics' scores. The least is best. Each is a whole number: twice the measure, plus one unless it can win.

So a tie goes to a candidate. `minimax` and `parts` count candidates; `expected` and `entropy` use weights, if any.
"""

import functools
import math
from typing import get_args

import numpy as np

from unriddle.choices import Heuristic
from unriddle.games.arrays import WIN, Array
from unriddle.jit import inline, kernel

FIRST, MINIMAX, EXPECTED, ENTROPY, PARTS = range(5)
KINDS = {name: kind for kind, name in enumerate(get_args(Heuristic))}
USELESS = np.iinfo(np.int64).max
"""The score of a guess that splits nothing."""


@functools.lru_cache(maxsize=4)
def entropy_terms(count: int) -> Array:
    """[k]: k log k in fixed point, up to `count`.

    Only the logarithms of primes are rounded. So partitions of equal entropy, such as 4+1+1+1+1 and 2+2+2+2, tie.
    """
    logs = np.zeros(count + 1, np.int64)
    for prime in range(2, count + 1):
        if not logs[prime]:
            power, log = prime, round(math.log2(prime) * 2**32)
            while power <= count:
                logs[power::power] += log
                power *= prime
    return logs * np.arange(count + 1)


@inline
def _fold(kind: int, terms: Array, measure: int, size: int) -> int:
    if kind == MINIMAX:
        return max(measure, size)
    if kind == ENTROPY:
        return int(measure + terms[size])
    return measure + (size * size if kind == EXPECTED else -(size > 0) * (kind == PARTS))


@kernel
def even_score(kind: int, terms: Array, count: int, cells: int) -> int:
    """The score of a guess that can win and splits `count` members evenly. None with that many cells scores less.

    Each measure is convex in the sizes. The rounded `terms` are so only up to some thousands of members.
    """
    measure = 0
    for cell in range(cells):
        measure = _fold(kind, terms, measure, (count + cell) // cells)
    return 2 * measure


@kernel
def score_tallied(kind: int, terms: Array, tallies: Array, labels: int, out: Array) -> None:
    """Score every column from its cell sizes. A useless guess merely scores worst, and under `first` not even that."""
    for start in range(0, len(out), 1024):
        scores = out[start : start + 1024]
        for column in range(len(scores)):
            scores[column] = 0
        for label in range(labels):
            sizes = tallies[label, start:]
            for column in range(len(scores)):
                scores[column] = _fold(kind, terms, scores[column], sizes[column])
        wins = tallies[WIN, start:]
        for column in range(len(scores)):
            scores[column] = 2 * scores[column] + (wins[column] == 0)


@kernel
def score_column(kind: int, terms: Array, matrix: Array, starts: Array, column: int, sizes: Array) -> int:
    """`sizes` is scratch, zero before and after."""
    for start in starts:
        sizes[matrix[np.uint64(start + column)]] += 1
    measure, wins, useless = 0, sizes[WIN] > 0, sizes[matrix[starts[0] + column]] == len(starts)
    for start in starts:
        label = matrix[np.uint64(start + column)]
        measure, sizes[label] = _fold(kind, terms, measure, sizes[label]), 0
    return USELESS if useless else 2 * measure + (not wins)


@kernel
def score_weighted(kind: int, weights: Array, matrix: Array, starts: Array, column: int, shares: Array) -> int:
    """`expected` or `entropy`, given a weight for each row. `shares` is scratch, zero before and after."""
    measure, total, wins, splits = 0, 0, False, False
    for i in range(len(starts)):
        label = matrix[starts[i] + column]
        shares[label] += weights[i]
        total, wins, splits = total + weights[i], wins or label == WIN, splits or label != matrix[starts[0] + column]
    for start in starts if kind == EXPECTED else starts[:0]:
        measure += shares[matrix[start + column]]
    for start in starts:
        share, shares[matrix[start + column]] = shares[matrix[start + column]], 0
        if kind == ENTROPY and share:
            measure += int(share / total * np.log2(share) * 2.0**40)
    return 2 * measure + (not wins) if splits else USELESS
