"""The kernels that work on one position outside the engine: the best guess by a heuristic, and equivalent guesses."""

import numpy as np

from unriddle.engine.kernels.scan import tally
from unriddle.engine.kernels.scores import FIRST, USELESS, score_column, score_tallied, score_weighted
from unriddle.engine.kernels.shapes import Pool, Shapes
from unriddle.engine.kernels.symmetry import find_symmetries, lesser_image
from unriddle.games.arrays import Array
from unriddle.jit import entry, inline


@entry
def pick(
    kind: int, terms: Array, weights: Array, matrix: Array, starts: Array, scores: Array, tallies: Array, zeros: Array
) -> int:
    """The first column with the least score. `scores` has an entry for each column, and `zeros` for each label.

    Empty `weights` stand for equal ones. Empty `tallies` ask for one column to be counted at a time.
    """
    if len(weights):
        for column in range(len(scores)):
            scores[column] = score_weighted(kind, weights, matrix, starts, column, zeros)
    elif len(tallies) and kind != FIRST:
        tally(matrix, starts, len(scores), len(zeros), tallies, 0)
        score_tallied(kind, terms, tallies, len(zeros), scores)
    else:
        for column in range(len(scores)):
            scores[column] = score_column(kind, terms, matrix, starts, column, zeros)
    least = USELESS
    for column in range(len(scores)):
        least = min(least, scores[column])
    column = 0
    while scores[column] != least:
        column += 1
    return column


def least_equivalents(shapes: Shapes, members: Array) -> Array | None:
    """[guess]: the least guess that a symmetry of the members makes of it. None where there is no symmetry."""
    if len(shapes.pool.guesses):
        return _least_in_pool(shapes.pool, members)
    least = np.empty(len(shapes.guesses), np.int64)
    return least if len(least) and _link_down(shapes, members.astype(np.int64), least) else None


def _least_in_pool(pool: Pool, members: Array) -> Array | None:
    """Map each guess to lesser images until none is left. The engine keeps the guess at which this ends."""
    images = pool.guesses[np.isin(pool.secrets[members], members).all(axis=0)]
    if not len(images):
        return None
    least: Array = np.minimum(images.min(axis=0), np.arange(images.shape[1]))
    while (least[least] != least).any():
        least = least[least]
    return least


@entry
def _link_down(shapes: Shapes, members: Array, least: Array) -> bool:
    maps = find_symmetries(shapes, members)
    for guess in range(len(least) if maps else 0):
        least[guess] = guess if lesser_image(shapes, maps, guess) < 0 else least[_find_image(shapes, guess)]
    return maps > 0


@inline
def _find_image(shapes: Shapes, below: int) -> int:
    low, high, image = 0, below - 1, shapes.image
    while low < high:
        middle, peg = (low + high) // 2, 0
        while peg < len(image) - 1 and shapes.guesses[middle, peg] == image[peg]:
            peg += 1
        low, high = (middle + 1, high) if shapes.guesses[middle, peg] < image[peg] else (low, middle)
    return low
