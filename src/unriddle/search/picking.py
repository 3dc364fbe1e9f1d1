"""The kernels of the greedy strategies."""

from unriddle.games.game import Array
from unriddle.jit import entry
from unriddle.search.context import Shapes
from unriddle.search.scan import tally
from unriddle.search.scores import FIRST, USELESS, score_column, score_tallied, score_weighted
from unriddle.search.symmetry import find_symmetries, is_least


@entry
def pick(
    kind: int, terms: Array, weights: Array, table: Array, starts: Array, scores: Array, tallies: Array, zeros: Array
) -> int:
    """The first column with the least score. `scores` has an entry for each column, and `zeros` for each label.

    Empty `weights` stand for equal ones. Empty `tallies` ask for one column to be counted at a time.
    """
    if len(weights):
        for column in range(len(scores)):
            scores[column] = score_weighted(kind, weights, table, starts, column, zeros)
    elif len(tallies) and kind != FIRST:
        tally(table, starts, len(scores), len(zeros), tallies)
        score_tallied(kind, terms, tallies, len(zeros), scores)
    else:
        for column in range(len(scores)):
            scores[column] = score_column(kind, terms, table, starts, column, zeros)
    least = USELESS
    for column in range(len(scores)):
        least = min(least, scores[column])
    column = 0
    while scores[column] != least:
        column += 1
    return column


@entry
def list_least(shapes: Shapes, members: Array, out: Array) -> int:
    """Write the least guess of each symmetric class to `out`. Return how many, or 0 if there is no symmetry."""
    maps, count = find_symmetries(shapes, members), 0
    for guess in range(len(out) if maps else 0):
        out[count] = guess
        count += is_least(shapes, maps, guess)
    return count
