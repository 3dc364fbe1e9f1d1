"""Bounds on all guesses of a peg game from their multisets of colours, so that most guesses are never read.

Anagrams have the same overlap with each secret, and an overlap has only a few replies. So no anagram of a guess has
more cells than the sum, over the overlaps, of the lesser of their members and their replies. It can win only if some
member has the overlap of a win. Likewise, if an overlap has more members than its replies have room for, some cell
overflows.

The labels of a multiset's guesses come from a small table that stays in the processor's cache: see
`anagram_arrays.py`. Those guesses are all the game's, so this serves only where every guess is legal.
"""

from typing import Any

import numpy as np

from unriddle.engine.kernels.context import ANAGRAMS, Context
from unriddle.engine.kernels.scan import most_within, split_block, tally, tally_between
from unriddle.engine.kernels.work import ENTRY, LOCATED, SCANNED, TALLIED, vectors
from unriddle.games.arrays import WIN, Array
from unriddle.jit import inline, kernel, view
from unriddle.jit.simd import LANES, add, count_bits, equal_lanes, larger, largest, load, smaller, splat, store

NO_LABEL = 255
_GUESSES_PER_MULTISET = 4  # a narrower submatrix is scanned faster than the multisets are


@inline
def has_anagrams(c: Context, submatrix: int) -> bool:
    """Whether the multisets are sound here, and faster than a scan of the submatrix."""
    multisets = len(c.anagrams.multisets)
    is_wide = c.submatrices[submatrix].width > _GUESSES_PER_MULTISET * multisets
    return is_wide and multisets > 0 and c.rules.using & ANAGRAMS > 0 and not c.rules.restricted


@kernel
def split_by_anagrams(c: Context, members: Array, enough: int, low_enough: int) -> int:
    """The greatest split; or any that reaches `enough`; or a bound on it that is at most `low_enough`."""
    a, best = c.anagrams, 0
    count_overlaps(c, members)
    target = _bound_splits(c)
    while best < min(target, enough):
        if target <= low_enough:
            return target
        for multiset in with_bound(a.bounds, target, a.chosen):
            starts = _locate_in_table(c, members, multiset, c.starts)
            for block in range(0, a.multisets[multiset].size, LANES):
                best = max(best, largest(split_block(a.labels, starts, block, c.rules.labels, False)))
                c.rules.work += SCANNED * (len(members) + 8)
            if best >= min(target, enough):
                break
        target -= 1
    return best


@kernel
def has_small_cells(c: Context, members: Array, room: int) -> bool:
    """Whether some guess leaves at most `room` members in each cell."""
    a = c.anagrams
    count_overlaps(c, members)
    for at in range(0, len(a.bounds), LANES):
        placed = splat(a.bounds, 0)
        for overlap in range(len(a.replies)):
            capacity = splat(a.bounds, min(room * a.replies[overlap], len(members)))
            placed = add(placed, smaller(load(a.counts[overlap], at), capacity))
        store(a.bounds, at, placed)
    for multiset in with_bound(a.bounds, len(members), a.chosen):
        sort_into_bands(c, members, multiset)
        for block in range(0, a.multisets[multiset].size, LANES):
            tally_block(c, block)
            if most_within(a.sizes, LANES, c.rules.labels, room) == len(members):
                return True
    return False


@kernel
def count_overlaps(c: Context, members: Array) -> None:
    """Fill `counts`: for each multiset, how many members have each overlap with it."""
    a, starts = c.anagrams, c.starts[: len(members)]
    for i in range(len(members)):
        if not a.is_ready[members[i]]:
            _write_rows(c, members[i])
        starts[i] = a.overlap_rows[members[i]]
    tally(a.overlaps, starts, len(a.multisets), len(a.replies), a.counts, 0)
    c.rules.work += TALLIED * (len(members) + 32) * vectors(len(a.multisets))


@view
def with_bound(bounds: Array, bound: int, out: Array) -> Array:
    """The multisets that have this bound."""
    count = 0
    for at in range(0, len(bounds), LANES):
        lanes = equal_lanes(load(bounds, at), splat(bounds, bound))
        while lanes:
            out[count], count = at + first_lane(lanes), count + 1
            lanes &= lanes - np.uint64(1)
    return out[:count]


@inline
def first_lane(lanes: np.uint64) -> int:
    return int(count_bits(~lanes & (lanes - np.uint64(1))))


@view
def _locate_in_table(c: Context, members: Array, multiset: int, out: Array) -> Array:
    """Where the members' rows for this multiset start in `labels`. Call `count_overlaps` first."""
    a, starts = c.anagrams, out[: len(members)]
    table, width = a.multisets[multiset].table, a.multisets[multiset].width
    for i in range(len(members)):
        starts[i] = table + width * a.renamed[members[i], np.uint64(multiset)]
    c.rules.work += LOCATED * len(members)
    return starts


@inline
def sort_into_bands(c: Context, members: Array, multiset: int) -> None:
    """Locate each member's row for this multiset, and put it into the band that has all the row's labels."""
    a, n, end = c.anagrams, len(members), 0
    if len(a.band_edges) == 2:
        _locate_in_table(c, members, multiset, a.band_starts)
        a.band_edges[1] = n
        return
    starts, overlaps = _locate_in_table(c, members, multiset, c.starts), a.overlaps[multiset:]
    for i in range(n):
        a.column[i] = a.band_of[overlaps[np.uint64(a.overlap_rows[members[i]])]]
    store(a.column, n, splat(a.column, NO_LABEL))
    for band in range(len(a.band_edges) - 1):
        for at in range(0, n, LANES):
            lanes = equal_lanes(load(a.column, at), splat(a.column, band))
            while lanes:
                place, lanes = np.uint64(at + first_lane(lanes)), lanes & (lanes - np.uint64(1))
                a.band_starts[np.uint64(end)], a.band_rows[np.uint64(end)] = starts[place], np.uint64(LANES) * place
                end += 1
        a.band_edges[band + 1] = end
    c.rules.work += 2 * LOCATED * n


@inline
def tally_block(c: Context, block: int) -> None:
    """Fill `sizes` for one vector of a multiset's guesses. Call `sort_into_bands` first."""
    a = c.anagrams
    for band in range(len(a.band_edges) - 1):
        starts = a.band_starts[a.band_edges[band] : a.band_edges[band + 1]]
        first, end = a.band_labels[band], a.band_labels[band + 1]
        tally_between(a.labels[block:], starts, LANES, first, end, a.sizes, 0)
        c.rules.work += TALLIED * (len(starts) + 24) * ((end - first + 7) // 8)


@inline
def _bound_splits(c: Context) -> int:
    """Leave a bound on the split of each multiset in `bounds`, and return the greatest."""
    a = c.anagrams
    greatest = splat(a.bounds, 0)
    for at in range(0, len(a.bounds), LANES):
        cells, wins = most_cells(c, at)
        bound = add(add(cells, cells), wins)
        store(a.bounds, at, bound)
        greatest = larger(greatest, bound)
    return int(largest(greatest))


@inline
def most_cells(c: Context, at: int) -> tuple[Any, Any]:
    """For one vector of multisets, the most cells of a guess, and 1 if one can win."""
    a = c.anagrams
    cells = splat(a.bounds, 0)
    for overlap in range(len(a.replies)):
        cells = add(cells, smaller(load(a.counts[overlap], at), splat(a.bounds, a.replies[overlap])))
    return cells, smaller(load(a.counts[a.overlap_of[WIN]], at), splat(a.bounds, 1))


@kernel
def _write_rows(c: Context, member: int) -> None:
    """Every thread writes a member's rows before it first reads them. All write the same, so they need no lock."""
    a, numbers = c.anagrams, c.anagrams.chosen
    numbers[:] = 0
    for colour in a.secrets[member]:
        for multiset in range(len(numbers)):
            numbers[multiset] = numbers[multiset] * a.bases[multiset] + a.names[colour, multiset]
    overlaps = a.overlaps[a.overlap_rows[member] :]
    for multiset in range(len(numbers)):
        a.renamed[member, multiset] = numbers[multiset]
        start = a.multisets[multiset].table + a.multisets[multiset].width * numbers[multiset]
        overlaps[multiset] = a.overlap_of[a.labels[start]]
    a.is_ready[member] = True
    c.rules.work += 2 * ENTRY * len(numbers)
