"""The best split of a small set, and whether its cells can all be small, from only the guesses whose colours allow it.

Anagrams have the same overlap with each secret, and an overlap has only a few replies. So no anagram of a guess has
more cells than the sum, over the overlaps, of the lesser of their members and their replies. It can win only if some
member has the overlap of a win. One pass over the multisets of colours bounds all guesses, and most of them never
need to be read. Likewise, if an overlap has more members than its replies have room for, some cell overflows.

The guesses are those of submatrix 0, so this serves only where every guess is legal.
"""

from typing import Any

import numpy as np

from unriddle.engine.kernels.context import ANAGRAMS, Context
from unriddle.engine.kernels.scan import most_within, split_block, tally
from unriddle.engine.kernels.work import ENTRY, SCANNED, TALLIED, vectors
from unriddle.games.arrays import WIN, Array
from unriddle.jit import inline, kernel, view
from unriddle.jit.simd import (
    LANES,
    add,
    count_bits,
    equal,
    equal_lanes,
    larger,
    largest,
    load,
    smaller,
    splat,
    store,
    surplus,
    union,
)

_GUESSES_PER_MULTISET = 4  # a narrower submatrix is scanned faster than the multisets are
_PATIENCE = 16  # times the work of sorting all rows: a shorter search would not gain it back


@inline
def has_anagrams(c: Context, submatrix: int) -> bool:
    """Whether the kernels below are sound here, and faster than a scan of the submatrix."""
    sorted_size, multisets = len(c.anagrams.rows), len(c.anagrams.spans)
    is_wide = c.submatrices[submatrix].width > _GUESSES_PER_MULTISET * multisets
    is_allowed = sorted_size > 0 and c.rules.using & ANAGRAMS > 0 and not c.rules.restricted
    return is_allowed and is_wide and c.rules.work > _PATIENCE * ENTRY * sorted_size


@kernel
def split_by_anagrams(c: Context, members: Array, enough: int) -> int:
    """The greatest split, or any that reaches `enough`. There are fewer than 256 members."""
    a, starts, bounds = c.anagrams, _locate(c, members), c.anagrams.bounds
    target, best, blocks = _bound_multisets(c, starts), 0, 0
    while best < min(target, enough):
        for at in range(0, len(bounds), LANES):
            lanes = equal_lanes(load(bounds, at), splat(bounds, target))
            while lanes and best < min(target, enough):
                lowest = lanes & (~lanes + np.uint64(1))
                begin, end = a.spans[at + count_bits(lowest - np.uint64(1))]
                lanes ^= lowest
                for block in range(begin, end, LANES):
                    best = max(best, largest(split_block(a.rows, starts, block, c.rules.labels, False)))
                    blocks += 1
        target -= 1
    c.rules.work += SCANNED * len(members) * (2 * blocks + 2 * vectors(len(bounds)))
    return best


@kernel
def has_small_cells(c: Context, members: Array, room: int) -> bool:
    """Whether some guess leaves at most `room` members in each cell. There are fewer than 256 members."""
    a, starts = c.anagrams, _locate(c, members)
    c.rules.work += SCANNED * len(members) * 2 * vectors(len(a.bounds))
    for at in range(0, len(a.bounds), LANES):
        overflow = zero = splat(a.rows, 0)
        for overlap in range(len(a.replies)):
            capacity = splat(a.rows, min(room * a.replies[overlap], 255))
            overflow = union(overflow, surplus(_count_overlap(a.rows, starts, at, overlap), capacity))
        lanes = equal_lanes(overflow, zero)
        while lanes:
            lowest = lanes & (~lanes + np.uint64(1))
            begin, end = a.spans[at + count_bits(lowest - np.uint64(1))]
            lanes ^= lowest
            c.rules.work += TALLIED * (len(members) + 16) * ((c.rules.labels + 7) // 8) * vectors(end - begin)
            tally(a.rows[begin:], starts, end - begin, c.rules.labels, c.tallies, 0)
            if most_within(c.tallies, end - begin, c.rules.labels, room) == len(members):
                return True
    return False


@view
def _locate(c: Context, members: Array) -> Array:
    """Where the members' sorted rows start."""
    a, starts = c.anagrams, c.starts[: len(members)]
    for i in range(len(members)):
        starts[i] = np.int64(members[i]) * len(a.guesses)
        if not a.is_sorted[members[i]]:
            _sort_row(c, members[i], starts[i])
    return starts


@inline
def _count_overlap(rows: Array, starts: Array, at: int, overlap: int) -> Any:
    """For one vector of multisets, how many members have that overlap with each."""
    count, wanted = splat(rows, 0), splat(rows, overlap)
    for start in starts:
        count = add(count, equal(load(rows, start + at), wanted))
    return count


@inline
def _bound_multisets(c: Context, starts: Array) -> int:
    """Leave a bound on the split of each multiset in `bounds`, and return the greatest."""
    a = c.anagrams
    greatest, one = splat(a.rows, 0), splat(a.rows, 1)
    for at in range(0, len(a.bounds), LANES):
        bound = splat(a.rows, 0)
        for overlap in range(len(a.replies)):
            count = _count_overlap(a.rows, starts, at, overlap)
            cells = smaller(count, splat(a.rows, a.replies[overlap]))
            bound = add(bound, add(cells, cells))
            if overlap == a.overlaps[WIN]:
                bound = add(bound, smaller(count, one))
        store(a.bounds, at, bound)
        greatest = larger(greatest, bound)
    return int(largest(greatest))


@kernel
def _sort_row(c: Context, member: int, start: int) -> None:
    """Every thread writes a row before it first reads it. All write the same, so they need no lock."""
    a = c.anagrams
    old, new = c.matrix[c.rows[0, member] :], a.rows[start:]
    for place in range(len(a.bounds)):
        new[place] = a.overlaps[old[a.guesses[place]]]
    for place in range(len(a.bounds), len(a.guesses)):
        new[np.uint64(place)] = old[a.guesses[np.uint64(place)]]
    a.is_sorted[member] = True
    c.rules.work += ENTRY * len(a.guesses)
