"""The two-phase search's choice of guesses: Huang's TPOA+ with hash collision groups.

Near the root a node tries a few guesses, and further down only the heuristic's own. Guesses whose cells have the same
sizes form a group, and are mostly equivalent, so one guess stands for each group. This rule discards guesses without
proof, so such a search gives an upper bound only, and its cache entries have fingerprints of their own.

The choice depends on the position and the depth alone, and always includes the heuristic's. By induction the result
is never worse than the heuristic's tree.
"""

from unriddle.engine.kernels.bounds import is_attained
from unriddle.engine.kernels.context import Context
from unriddle.engine.kernels.scan import locate
from unriddle.engine.kernels.scores import ENTROPY, EXPECTED, score_column, score_tallied, score_weighted
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel

_SCORE, _GROUP, _COLUMN = 0, 1, 2


@kernel
def keep_best_groups(c: Context, level: int, members: Array, left: int, tallied: bool) -> None:
    """Cut `c.order`, which holds every useful guess in rising order, down to the beam."""
    frame, kind, best, scores = c.frames[level], c.rules.heuristic, c.shortlist, c.bounds[level]
    starts, columns = locate(c, frame.submatrix, members), c.order[level, : frame.live]
    if c.rules.weighted and kind in (EXPECTED, ENTROPY):
        weights = c.floors[level + 1]  # free until the next level is entered
        for i, member in enumerate(members):
            weights[i] = c.weights[member]
        for column in columns:
            scores[column] = score_weighted(kind, weights, c.matrix, starts, column, c.shares)
    elif tallied:
        score_tallied(kind, c.terms[0], c.tallies, c.rules.labels, scores[: c.submatrices[frame.submatrix].width])
    else:
        for column in columns:
            scores[column] = score_column(kind, c.terms[0], c.matrix, starts, column, c.by_label)

    own = widest = columns[0]
    for column in columns:
        own = column if scores[column] < scores[own] else own
        widest = column if c.splits[column] > c.splits[widest] else widest
    wanted, count = c.rules.branching - 1 if frame.explore else 0, 0
    own_group = _group(c, starts, own, tallied)
    for column in columns if wanted else columns[:0]:
        if count < wanted or scores[column] <= best[count - 1, _SCORE]:
            group = _group(c, starts, column, tallied)
            if group != own_group or scores[column] != scores[own]:
                count = _insert(best, count, wanted, scores[column], group, column)

    columns = c.order[level]
    for i in range(count):
        columns[i] = best[i, _COLUMN]
    columns[count], frame.live = own, count + 1
    # The parent takes the value of a node with such a split as known, so the beam must keep that guess.
    if is_attained(c, frame.costing, len(members), left, c.splits[widest]) and not _holds(columns[: count + 1], widest):
        columns[count + 1], frame.live = widest, count + 2


@inline
def _group(c: Context, starts: Array, column: int, tallied: bool) -> int:
    """A hash of the cell sizes that also orders the groups of one score, by entropy."""
    if not tallied:
        return score_column(ENTROPY, c.terms[1], c.matrix, starts, column, c.by_label) >> 1
    group = 0
    for label in range(c.rules.labels):
        group += c.terms[1, c.tallies[label, column]]
    return group


@inline
def _insert(best: Array, count: int, wanted: int, score: int, group: int, column: int) -> int:
    """Keep `best` sorted, with one row for each group. Return its new length."""
    at = count
    while at and (best[at - 1, _SCORE], best[at - 1, _GROUP]) > (score, group):
        at -= 1
    if at == wanted or (at and best[at - 1, _SCORE] == score and best[at - 1, _GROUP] == group):
        return count
    for i in range(min(count, wanted - 1), at, -1):
        for field in range(3):
            best[i, field] = best[i - 1, field]
    best[at, _SCORE], best[at, _GROUP], best[at, _COLUMN] = score, group, column
    return min(count + 1, wanted)


@inline
def _holds(columns: Array, column: int) -> bool:
    found = False
    for other in columns:
        found |= other == column
    return found
