"""How far the cells of one guess cost more than their floors, found while the guess's labels are still at hand.

The floor of a cell of k members credits it with min(k, cap) + 1 as the cells plus the win of its best guess. A cell
with at most `cap` members earns that only by an obvious guess: a member that tells all the others apart. Three tests
lower these credits, the most profitable first:

1. A large cell is bounded by the node's widest multisets.
2. A small cell is tested for an obvious guess, on a matrix of the node's members against each other.
3. Where that cannot gain enough, a scan finds the cells plus the win that a cell really allows.
"""

import numpy as np

from unriddle.engine.kernels.anagrams import NO_LABEL, first_lane, split_by_anagrams
from unriddle.engine.kernels.context import OBVIOUS, Context
from unriddle.engine.kernels.peg_labels import count_earlier, label_of, term_of
from unriddle.engine.kernels.scan import BIT_LABELS, split_block
from unriddle.engine.kernels.widest_multisets import bound_by_widest, choose_widest
from unriddle.engine.kernels.work import ENTRY, SCANNED, vectors
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel, view
from unriddle.jit.simd import LANES, add, count_bits, equal_lanes, larger, load, reaches, splat, store, stride_for

MOST_MEMBERS = 7 * LANES
_LIKELY_FROM, _TESTED_FROM = 8, 5  # members: a smaller cell often has an obvious guess, or nearly always
_WIDEST_FROM = 16  # the cap: a lower one leaves the widest multisets too little to gain
_SCANNED_FROM = 11  # members: a scan of a smaller cell seldom gains more than the test for an obvious guess
_UNCACHED_FROM = 96  # members: the cells of a smaller node recur so often that the cache beats a scan
_MOST_NEEDED = 20  # more than this is seldom gained
_BOTH_FLAGS = np.uint64(1 | 1 << BIT_LABELS)


@inline
def begin_node(c: Context, cap: int, width: int) -> None:
    """Call it before `cells_exceed_floors`. A cell that is likely to lack an obvious guess gets the lower flag."""
    a = c.anagrams
    a.node[0].is_scored, a.node[0].other_width = False, width
    if cap >= _WIDEST_FROM:
        choose_widest(c, width)
    a.size_flags[:] = 0
    for size in range(_TESTED_FROM, cap + 1 if c.rules.using & OBVIOUS else 0):
        a.size_flags[size] = 1 if size >= _LIKELY_FROM else 1 << BIT_LABELS


@inline
def cells_exceed_floors(c: Context, members: Array, place: int, cap: int, needed: int) -> bool:
    """Whether the cells of a guess were shown to cost `needed` more than their floors.

    The guess has this place in its multiset's table, and its vector was tallied last.
    """
    a, lane, others = c.anagrams, np.uint64(place % LANES), c.anagrams.node[0].other_width
    large = raised = done = small = np.uint64(0)
    for label in range(c.rules.labels if cap > others else 0):
        large |= np.uint64(a.sizes[np.uint64(label), lane] > others) << np.uint64(label)
    c.rules.work += ENTRY * c.rules.labels
    while large:
        label = _nearest_to_cap(c, lane, cap, large)
        large ^= _bit(label)
        rows = _find_cell(c, label, place)
        a.credits[label] = bound_by_widest(c, members, rows)
        if a.credits[label] <= min(len(rows), cap):
            needed, raised = needed - (min(len(rows), cap) + 1 - a.credits[label]), raised | _bit(label)
            if needed <= 0:
                return True

    for label in range(c.rules.labels):
        small |= a.size_flags[min(a.sizes[np.uint64(label), lane], BIT_LABELS)] << np.uint64(label)
    small &= ~(raised * _BOTH_FLAGS)
    scans = len(members) >= _UNCACHED_FROM and needed <= _MOST_NEEDED
    while needed > 0:
        if needed <= count_bits(small):
            label = first_lane(small) % BIT_LABELS
            needed -= not _has_obvious_guess(c, members, _find_cell(c, label, place))
        else:
            label = _best_to_scan(c, lane, cap, done) if scans else -1
            if label < 0:
                return False
            rows = _find_cell(c, label, place)
            credited = a.credits[label] if raised & _bit(label) else min(len(rows), cap) + 1
            needed -= _gain_by_scan(c, members, rows, credited, needed)
        done |= _bit(label)
        small &= ~(_bit(label) * _BOTH_FLAGS)
    return True


@inline
def _bit(label: int) -> np.uint64:
    return np.uint64(1) << np.uint64(label)


@inline
def _nearest_to_cap(c: Context, lane: np.uint64, cap: int, labels: np.uint64) -> int:
    """Of these labels, the one whose cell's size is nearest to the cap, since its floor is the least tight."""
    best = MOST_MEMBERS * BIT_LABELS
    while labels:
        label, labels = first_lane(labels), labels & (labels - np.uint64(1))
        best = min(best, abs(c.anagrams.sizes[np.uint64(label), lane] - cap) * BIT_LABELS + label)
    return best % BIT_LABELS


@view
def _find_cell(c: Context, label: int, place: int) -> Array:
    """For the members that get this label from the guess at `place`, `LANES` times their places among all members."""
    a, count = c.anagrams, 0
    band, labels = a.band_of[a.overlap_of[label]], a.labels[place:]
    starts, rows = a.band_starts[a.band_edges[band] : a.band_edges[band + 1]], a.band_rows[a.band_edges[band] :]
    for i in range(len(starts)):
        a.column[i] = labels[starts[i]]
    store(a.column, len(starts), splat(a.column, NO_LABEL))
    for at in range(0, len(starts), LANES):
        lanes = equal_lanes(load(a.column, at), splat(a.column, label))
        while lanes:
            a.cell_rows[np.uint64(count)] = rows[np.uint64(at + first_lane(lanes))]
            count, lanes = count + 1, lanes & (lanes - np.uint64(1))
    c.rules.work += ENTRY * len(starts) // 2
    return a.cell_rows[:count]


@inline
def _has_obvious_guess(c: Context, members: Array, rows: Array) -> bool:
    """Only a member of the cell can win, so the lanes of the node's other members do no harm."""
    a, pegs = c.anagrams, c.anagrams.secrets.shape[1]
    if not a.node[0].is_scored:
        _score_members(c, members)
    widest, labels = splat(a.member_labels, 0), (pegs + 1) * (pegs + 2) // 2
    for at in range(0, len(members), LANES):
        widest = larger(widest, split_block(a.member_labels[at * MOST_MEMBERS :], rows, 0, labels, False))
    c.rules.work += SCANNED * (len(rows) + 4) * vectors(len(members))
    return bool(reaches(widest, splat(widest, 2 * len(rows) + 1)))


@inline
def _best_to_scan(c: Context, lane: np.uint64, cap: int, done: np.uint64) -> int:
    """The label of the cell whose size is nearest to the cap, since its floor is the least tight; or -1."""
    best, least = -1, MOST_MEMBERS
    for label in range(c.rules.labels):
        size = c.anagrams.sizes[label, lane]
        if (size >= _SCANNED_FROM) & (abs(size - cap) < least) & ((done >> np.uint64(label)) & np.uint64(1) == 0):
            best, least = label, abs(size - cap)
    return best


@inline
def _gain_by_scan(c: Context, members: Array, rows: Array, credited: int, needed: int) -> int:
    cell = c.anagrams.cell_members[: len(rows)]
    for i in range(len(rows)):
        cell[i] = members[rows[i] // LANES]
    split = split_by_anagrams(c, cell, 2 * credited - 1, 2 * (credited - needed))
    return max(credited - (split >> 1) - (split & 1), 0)


@kernel
def _score_members(c: Context, members: Array) -> None:
    """Fill `member_labels`. Lanes past the last member get one label against all of them, and it is no win."""
    a, n = c.anagrams, len(members)
    columns, pegs, colours, stride = a.member_columns, a.secrets.shape[1], len(a.names), stride_for(n)
    for at in range(0, (pegs + colours) * stride, LANES):
        store(columns, at, splat(columns, colours if at < pegs * stride else 0))
    for i in range(n):
        for peg in range(pegs):
            colour = a.secrets[members[i], peg]
            columns[peg * stride + i] = colour
            columns[(pegs + colour) * stride + i] += 1
    for i in range(n):
        code = a.secrets[members[i]]
        for at in range(0, n, LANES):
            total = splat(columns, 0)
            for peg in range(pegs):
                total = add(total, term_of(columns, stride, at, pegs, peg, count_earlier(code, peg), code[peg]))
            store(a.member_labels, at * MOST_MEMBERS + i * LANES, label_of(total, pegs))
    a.node[0].is_scored = True
    c.rules.work += SCANNED * n * pegs * (1 + vectors(n))
