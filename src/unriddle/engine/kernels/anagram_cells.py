"""How far the cells of one guess cost more than their floors, found while the guess's labels are still at hand.

The floor of a cell of k members credits it with min(k, cap) + 1 as the cells plus the win of its best guess. A cell
with at most `cap` members earns that only by an obvious guess: a member that tells all the others apart. Most guesses
of a node are ruled out by a few cells that have none. That test reads a matrix of the node's members against each
other. Where it cannot gain enough, a scan of a larger cell finds the cells plus the win that it really allows.
"""

import numpy as np

from unriddle.engine.kernels.anagrams import first_lane, split_by_anagrams
from unriddle.engine.kernels.context import OBVIOUS, Context
from unriddle.engine.kernels.peg_labels import count_earlier, label_of, term_of
from unriddle.engine.kernels.scan import BIT_LABELS, split_block
from unriddle.engine.kernels.work import ENTRY, SCANNED, vectors
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel, view
from unriddle.jit.simd import LANES, add, count_bits, equal_lanes, larger, load, reaches, splat, store, stride_for

MOST_MEMBERS = 7 * LANES
_LIKELY_FROM, _TESTED_FROM = 8, 5  # members: a smaller cell often has an obvious guess, or nearly always
_SCANNED_FROM = 11  # members: a scan of a smaller cell seldom gains more than the test for an obvious guess
_UNCACHED_FROM = 96  # members: the cells of a smaller node recur so often that the cache beats a scan
_MOST_NEEDED = 20  # more than this is seldom gained
_NO_LABEL = 255


@inline
def begin_node(c: Context, cap: int) -> None:
    """Call it before `cells_exceed_floors`. A cell that is likely to lack an obvious guess gets the lower flag."""
    a = c.anagrams
    a.is_scored[0] = False
    a.size_flags[:] = 0
    for size in range(_TESTED_FROM, cap + 1 if c.rules.using & OBVIOUS else 0):
        a.size_flags[size] = 1 if size >= _LIKELY_FROM else 1 << BIT_LABELS


@inline
def cells_exceed_floors(c: Context, members: Array, starts: Array, place: int, cap: int, needed: int) -> bool:
    """Whether the cells of a guess were shown to cost `needed` more than their floors.

    The guess has this place in its multiset's table, and its vector was tallied last. `starts` are the members' rows.
    """
    a, n, lane = c.anagrams, len(members), np.uint64(place % LANES)
    small = done = np.uint64(0)
    for label in range(c.rules.labels):
        small |= a.size_flags[min(a.sizes[label, lane], BIT_LABELS)] << np.uint64(label)
    scans = n >= _UNCACHED_FROM and needed <= _MOST_NEEDED
    if needed > count_bits(small) and not scans:
        return False
    labels = a.labels[place:]
    for i in range(n):
        a.column[i] = labels[np.uint64(starts[i])]
    store(a.column, n, splat(a.column, _NO_LABEL))
    c.rules.work += ENTRY * (n // 2 + c.rules.labels)

    while needed > 0:
        if needed <= count_bits(small):
            label = first_lane(small) % BIT_LABELS
            needed -= not _has_obvious_guess(c, members, _find_cell(c, label, n))
        else:
            label = _best_to_scan(c, lane, cap, done) if scans else -1
            if label < 0:
                return False
            needed -= _gain_by_scan(c, members, _find_cell(c, label, n), cap, needed)
        done |= np.uint64(1) << np.uint64(label)
        small &= ~(done | done << np.uint64(BIT_LABELS))
    return True


@view
def _find_cell(c: Context, label: int, n: int) -> Array:
    """For the members that have this label in `column`, `LANES` times their places among all the members."""
    a, count = c.anagrams, 0
    for at in range(0, n, LANES):
        lanes = equal_lanes(load(a.column, at), splat(a.column, label))
        end = count + count_bits(lanes)
        while True:  # eight at a time, since the end of a short loop is hard to predict
            for i in range(8):
                a.cell_rows[np.uint64(count + i)] = LANES * (at + first_lane(lanes))
                lanes &= lanes - np.uint64(1)
            count += 8
            if count >= end:
                break
        count = end
    return a.cell_rows[:count]


@inline
def _has_obvious_guess(c: Context, members: Array, rows: Array) -> bool:
    """Only a member of the cell can win, so the lanes of the node's other members do no harm."""
    a, pegs = c.anagrams, c.anagrams.secrets.shape[1]
    if not a.is_scored[0]:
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
def _gain_by_scan(c: Context, members: Array, rows: Array, cap: int, needed: int) -> int:
    cell, credited = c.anagrams.cell_members[: len(rows)], min(len(rows), cap) + 1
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
    a.is_scored[0] = True
    c.rules.work += SCANNED * n * pegs * (1 + vectors(n))
