"""Bounds carried from a subset to its supersets.

A strategy for a set also serves each subset, in the same number of guesses. So a set costs at least what a subset
does, plus a guess for each further member. Under `reveal` it is two guesses each, except for one that is guessed first.

That needs the subset to have every legal guess of the set. It fails in consistent play, where a larger set has more,
and in hard mode unless the set has revealed all that the subset has. It also fails for a two-phase search's values,
and under prices, where a guess may be free.
"""

from typing import Any

import numpy as np

from unriddle.engine.kernels.bounds import weight_of
from unriddle.engine.kernels.context import EVEN, INF, Context
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel


@inline
def note_subset(c: Context, level: int, column: int, cell: Any, members: Array) -> None:
    """Keep a cell's bound for the node's later guesses. The cell is known by its guess and label."""
    frame = c.frames[level]
    if cell.lower > 0:
        subset = c.subset_bounds[level, frame.subset_bounds % c.subset_bounds.shape[1]]
        subset.column, subset.label, subset.size, subset.lower = column, cell.label, cell.size, cell.lower
        subset.weight = weight_of(c, frame.costing, members)
        frame.subset_bounds += 1


@inline
def bound_by_subsets(c: Context, level: int, members: Array, known: int) -> int:
    """The best of `known` and the bounds of noted cells that lie within `members`, a cell of the node at `level`."""
    frame, n = c.frames[level], len(members)
    weight, rows = weight_of(c, frame.costing, members), c.rows[frame.submatrix]
    for subset in c.subset_bounds[level, : frame.subset_bounds]:
        further = n - subset.size
        bound = subset.lower + weight - subset.weight + max(further - 1, 0) * (c.rules.reveal and frame.costing == EVEN)
        if further < 0 or bound <= known:
            continue
        inside = 0
        for member in members:
            if c.matrix[np.uint64(rows[member] + subset.column)] == subset.label:
                inside = member
            else:
                further -= 1
                if further < 0:
                    break
        if further == 0 and (not c.rules.hard or _reveals_no_more(c, level, subset.column, inside)):
            known = min(bound, INF)
    return known


@inline
def _reveals_no_more(c: Context, level: int, column: int, member: int) -> bool:
    played, secret = c.features[c.guess_of[c.frames[level].submatrix, column]], c.features[c.column_of[0, member]]
    extra = np.uint64(0)
    for word in range(len(played)):
        extra |= played[word] & secret[word] & ~c.revealed[level + 1, word]
    return bool(extra == 0)


@kernel
def largest_family(c: Context, level: int, members: Array) -> int:
    """Put the largest family among the members at the start of `c.family[level]`, and return its size.

    Words such as _IGHT can only be ruled out a few at a time, so they are the likeliest subset to break a limit.
    """
    sizes, best_size, best_way, best = c.by_family, 0, 0, 0
    for way in range(c.families.shape[1]):
        for member in members:
            family = c.families[member, way]
            sizes[family] += 1
            if sizes[family] > best_size:
                best_size, best_way, best = sizes[family], way, family
        for member in members:
            sizes[c.families[member, way]] = 0
    count = 0
    for member in members if best_size else members[:0]:
        c.family[level, count] = member
        count += c.families[member, best_way] == best
    return count
