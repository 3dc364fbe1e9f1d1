"""The floors of a node's guesses, from only the multisets of colours that allow a low one.

This is for the plain total under `reveal`. Let no guess have more than `cap + 1` as its cells plus its win. A cell of
k members then finishes at most that many within one and two guesses together, so it totals at least 2k - 1, and one
more for each member beyond `cap`. So a guess totals at least its *floor*:

    3n - cells - win + the members of each cell beyond `cap`.

`anagrams.py` bounds each of these terms for a whole multiset. A limit on the guesses only raises a total.
"""

from typing import Any

import numpy as np

from unriddle.engine.kernels.anagram_cells import MOST_MEMBERS, begin_node, cells_exceed_floors
from unriddle.engine.kernels.anagrams import (
    count_overlaps,
    first_lane,
    has_anagrams,
    most_cells,
    sort_into_bands,
    tally_block,
    with_bound,
)
from unriddle.engine.kernels.context import EVEN, SIZES, SPLITS, Context
from unriddle.engine.kernels.work import COLUMN
from unriddle.games.arrays import WIN, Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import LANES, add, differ, equal_lanes, larger, largest, load, smaller, splat, store, surplus

_HIGHEST = 0xFFFF


@inline
def has_floors(c: Context, level: int, n: int) -> bool:
    """Whether this file serves the node at `level`, which has `n` members."""
    frame, rules = c.frames[level], c.rules
    is_plain = frame.costing == EVEN and rules.reveal and not (rules.priced or rules.partial or rules.branching)
    is_counted = rules.using & SIZES > 0 and rules.using & SPLITS > 0
    return is_plain and is_counted and n <= MOST_MEMBERS and has_anagrams(c, frame.submatrix)


@kernel
def least_floor(c: Context, members: Array, most: int, enough: int) -> int:
    """The least floor of any guess, or a bound on it that reaches `enough`. No guess has more than `most` cells."""
    a = c.anagrams
    cap, target, _ = _floor_multisets(c, members, most)
    best = enough = min(enough, _HIGHEST)
    while target < best:
        for multiset in with_bound(a.multiset_floors, target, a.low_multisets):
            sort_into_bands(c, members, multiset)
            for block in range(0, a.multisets[multiset].size, LANES):
                best = min(best, _least(_floor_block(c, len(members), block, cap)))
            if best <= target:
                break
        target += 1
    return best if best < enough else target


@kernel
def list_low_floors(c: Context, level: int, members: Array, cutoff: int, enough: int) -> int:
    """Leave guesses that might beat `cutoff` in `c.order`, with their splits and tallies. Return the cap.

    The multisets come by their bounds, and the list ends with the one that brings it to `enough` guesses. The next
    call goes on from there if `has_more` is set. By then the node may have a lower cutoff, which spares most guesses.
    """
    a, frame = c.anagrams, c.frames[level]
    cap, least, width = _floor_multisets(c, members, c.reach[level, 2])
    if not frame.has_more:
        frame.next_bound, frame.next_rank, frame.multisets_left = least, 0, len(a.multisets)
    frame.live, frame.dropped, frame.has_more = 0, max(least, cutoff), False
    begin_node(c, cap, width)
    while frame.next_bound < cutoff and frame.multisets_left:
        for multiset in with_bound(a.multiset_floors, frame.next_bound, a.low_multisets)[frame.next_rank :]:
            if frame.live >= enough:
                frame.dropped, frame.has_more = frame.next_bound, True
                return cap
            _list_multiset(c, level, members, multiset, cap, min(cutoff, _HIGHEST))
            frame.next_rank, frame.multisets_left = frame.next_rank + 1, frame.multisets_left - 1
        frame.next_bound, frame.next_rank = frame.next_bound + 1, 0
    return cap


@inline
def _list_multiset(c: Context, level: int, members: Array, multiset: int, cap: int, cutoff: int) -> None:
    a, columns = c.anagrams, c.column_for[c.frames[level].submatrix]
    sort_into_bands(c, members, multiset)
    first, size = a.multisets[multiset].first, a.multisets[multiset].size
    for block in range(0, size, LANES):
        floors = _floor_block(c, len(members), block, cap)
        store(a.floors, 0, floors)
        lanes = equal_lanes(smaller(floors, splat(floors, cutoff - 1)), floors)
        lanes &= ~np.uint64(0) >> np.uint64(max(block + LANES - size, 0))
        while lanes:
            lane, lanes = first_lane(lanes), lanes & (lanes - np.uint64(1))
            c.rules.work += COLUMN
            if not cells_exceed_floors(c, members, block + lane, cap, cutoff - a.floors[lane]):
                column = columns[a.guesses[first + block + lane]]
                if column >= 0:
                    _list_guess(c, level, column, lane)


@inline
def _list_guess(c: Context, level: int, column: int, lane: int) -> None:
    place, sizes, cells = c.frames[level].live, c.anagrams.sizes, 0
    for label in range(c.rules.labels):
        c.tallies[label, place] = sizes[label, lane]
        cells += sizes[label, lane] > 0
    c.splits[column] = 2 * cells + sizes[WIN, lane]
    c.order[level, place], c.tallied_at[column] = column, place
    c.frames[level].live = place + (cells > 1)  # a guess with one cell tells nothing


@inline
def _floor_multisets(c: Context, members: Array, most: int) -> tuple[int, int, int]:
    """Fill `multiset_floors` and `multiset_widths`. Return the cap, the least floor and the greatest width."""
    a = c.anagrams
    count_overlaps(c, members)
    widest, whole = splat(a.multiset_floors, 0), splat(a.multiset_floors, 3 * len(members))
    for at in range(0, len(a.multiset_floors), LANES):
        cells, wins = most_cells(c, at)
        widest = larger(widest, add(cells, wins))
        store(a.multiset_widths, at, add(cells, wins))
        store(a.multiset_floors, at, surplus(whole, add(cells, wins)))
    cap, least = min(largest(widest) - 1, most), splat(a.multiset_floors, _HIGHEST)
    for at in range(0, len(a.multiset_floors), LANES):
        bound = load(a.multiset_floors, at)
        for overlap in range(len(a.replies)):
            bound = add(bound, surplus(load(a.counts[overlap], at), splat(bound, cap * a.replies[overlap])))
        store(a.multiset_floors, at, bound)
        least = smaller(least, bound)
    return cap, _least(least), int(largest(widest))


@inline
def _floor_block(c: Context, n: int, block: int, cap: int) -> Any:
    """The floors of one vector of a multiset's guesses. Their tallies are left in `sizes`."""
    tally_block(c, block)
    sizes = c.anagrams.sizes
    beyond, cells, limit, one = splat(sizes, 3 * n), load(sizes[WIN], 0), splat(sizes, cap), splat(sizes, 1)
    for label in range(c.rules.labels):
        beyond = add(beyond, surplus(load(sizes[label], 0), limit))
        cells = add(cells, smaller(load(sizes[label], 0), one))
    return surplus(beyond, cells)


@inline
def _least(values: Any) -> int:
    return int(_HIGHEST - largest(differ(values, splat(values, _HIGHEST))))
