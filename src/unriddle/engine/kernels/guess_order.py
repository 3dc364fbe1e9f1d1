"""Which guesses a node has to try, and in what order.

A guess is dropped only for a bound that reaches the cutoff, or for an equivalent guess that comes before it. Under
the task `CHOOSE` the order depends on nothing but the position: by score, then by guess. So "the first best guess" is
the same in every run.
"""

import numpy as np

from unriddle.engine.kernels.anagram_floors import has_floors, list_low_floors
from unriddle.engine.kernels.beam import keep_best_groups
from unriddle.engine.kernels.bounds import set_floors, split_bound, weight_of
from unriddle.engine.kernels.context import (
    ALL_OPTIMAL,
    BOUND_ONLY,
    CHOOSE,
    COLUMN_BITS,
    COLUMN_MASK,
    FEASIBILITY,
    INF,
    ORDER,
    SIZES,
    SUBMATRICES,
    SYMMETRY,
    WEIGHTED,
    Context,
)
from unriddle.engine.kernels.packing import MOST_PACKED, tally_packed
from unriddle.engine.kernels.scan import TALLY_LABELS, best_split, count_beyond, locate, tally
from unriddle.engine.kernels.submatrices import is_legal, keep_distinct, keep_legal
from unriddle.engine.kernels.symmetry import find_symmetries, lesser_image
from unriddle.engine.kernels.work import COLUMN, IMAGE, SCORED, TALLIED, vectors
from unriddle.games.arrays import WIN, Array
from unriddle.jit import apart, inline, kernel
from unriddle.jit.simd import LANES, load, reaches, read_shared, shuffles_fast, splat

SCORE_UNIT = 256
"""The score of one bit of information about one candidate."""
_CELL_SCORE = 2 * SCORE_UNIT  # what a further cell, or the chance to win, is worth
_COMPACT_FROM = 64  # live guesses
_PACK_UP_TO = 30  # members for each cell of the widest guess: a larger node needs all tallies for its floors
_PATIENCE = 16  # misses
_FIRST_BATCH, _BATCH_GROWTH = 16, 4  # guesses, and their factor


@apart
def rank_guesses(c: Context, level: int, members: Array, left: int, cutoff: int) -> None:
    """Leave the guesses that might beat `cutoff` in `c.order` as a heap, with `c.bounds`; prepare the next level.

    If the frame then `has_more`, these are only a batch of them, and the next call leaves the next batch.
    """
    frame, n = c.frames[level], len(members)
    if c.rules.restricted and not frame.listed:
        frame.submatrix = keep_legal(c, level, frame.submatrix, members)
    submatrix = c.frames[level + 1].submatrix = frame.submatrix
    width = c.submatrices[submatrix].width

    is_reported = level == 0 and frame.task != CHOOSE  # Python reads the whole list of the root's guesses
    if not is_reported and not frame.listed and has_floors(c, level, n):
        _rank_by_anagrams(c, level, members, left, cutoff)
        return

    # 1. The number of cells of every guess.
    single = frame.listed == 1 and frame.task != BOUND_ONLY  # then the cells' own nodes will find better floors
    if frame.listed:
        best = 2 * c.rules.labels if single else _scan_root(c, members)
        frame.live, frame.dropped = frame.listed, INF
        for i in range(frame.listed):
            c.order[level, i] = c.openings[i]
    else:
        best = best_split(c, submatrix, members, INF, True)
        _keep_wide(c, level, members, left, cutoff, best)
        if frame.live and c.rules.branching:  # the beam must not depend on the cutoff
            _keep_wide(c, level, members, left, INF, best)
    if not frame.live:
        return

    # 2. The sizes of their cells. Tallying all guesses at once pays if many are left, and tightens the floors.
    labels = c.rules.labels
    tallied = labels <= TALLY_LABELS and not single and (n > 3 * (best >> 1) or 100 * frame.live > labels * width)
    is_sparse = tallied and 2 * frame.live < width and n <= min(_PACK_UP_TO * (best >> 1), MOST_PACKED)
    # Only some processors pack the live columns. The others make no more of their tallies, so all search alike.
    is_sparse = is_sparse and not frame.listed and not c.rules.branching
    c.rules.work += COLUMN * frame.live
    if tallied:
        c.rules.work += TALLIED * (n + 16) * ((labels + 7) // 8) * vectors(2 * frame.live if is_sparse else width)
    if is_sparse and shuffles_fast(c.matrix):
        width = tally_packed(c, locate(c, submatrix, members), c.order[level, : frame.live])
    elif tallied:
        tally(c.matrix, locate(c, submatrix, members), width, labels, c.tallies, 0)
        for column in c.order[level, : frame.live]:
            c.tallied_at[np.uint64(column)] = column
    winning = n if single else _most_winning_cells(c, submatrix, members)
    set_floors(c, level, n, left, best >> 1, winning, width if tallied and not is_sparse else 0)

    # 3. Keep the guesses that might beat the budget, one of each symmetric class. The cheaper test goes first.
    read_off = tallied and frame.costing != WEIGHTED
    bounds_first = read_off and not c.rules.branching
    if bounds_first:
        _drop_by_tallies(c, level, members, cutoff, width)
    if c.rules.using & SYMMETRY and frame.live > 8:
        _keep_least(c, level, members)
    if c.rules.branching:
        c.rules.work += SCORED * frame.live * (labels // 4 if tallied and not c.rules.weighted else n)
        keep_best_groups(c, level, members, left, tallied)
    c.rules.work += SCORED * frame.live * (labels if read_off else n * (1 + (frame.costing == WEIGHTED)))
    _keep_promising(c, level, members, left, cutoff, read_off)

    # 4. One guess for each partition, here and below, if enough work lies ahead to pay for finding them.
    # Where that has seldom made a smaller submatrix at this level, it is tried only now and then.
    is_promising = frame.misses < _PATIENCE or frame.nodes % (2 * _PATIENCE) == 0
    if frame.live > _COMPACT_FROM and is_promising and c.rules.using & SUBMATRICES and not c.rules.branching:
        c.frames[level + 1].submatrix = keep_distinct(c, level, submatrix, members)
        is_miss = c.frames[level + 1].submatrix == submatrix
        frame.misses = min(frame.misses + 1, _PATIENCE) if is_miss else max(frame.misses - 1, 0)
        order, kept = c.order[level], 0
        for entry in order[: frame.live]:
            order[kept] = entry
            kept += c.splits[entry & COLUMN_MASK] > 0 or frame.task == ALL_OPTIMAL or frame.listed > 0
        frame.live = kept
    heapify(c.order[level], frame.live)


@inline
def _rank_by_anagrams(c: Context, level: int, members: Array, left: int, cutoff: int) -> None:
    """Without a scan of all guesses. They come in growing batches, unless their order has to be the fixed one."""
    frame = c.frames[level]
    frame.batch = _BATCH_GROWTH * frame.batch if frame.has_more else _FIRST_BATCH
    cap = list_low_floors(c, level, members, cutoff, INF if frame.task == CHOOSE else frame.batch)
    if frame.live:
        set_floors(c, level, len(members), left, cap + 1, cap, 0)
        if c.rules.using & SYMMETRY and frame.live > 8:
            _keep_least(c, level, members)
        c.rules.work += SCORED * frame.live * c.rules.labels
        _keep_promising(c, level, members, left, cutoff, True)
        heapify(c.order[level], frame.live)


@kernel
def _scan_root(c: Context, members: Array) -> int:
    """Scan submatrix 0 and keep the result, since listed guesses come a few at a time for the same position."""
    low = high = np.uint64(0)
    for member in members:
        low, high = low + c.marks[member, 0], high + c.marks[member, 1]
    if c.root_fingerprint[0] != low or c.root_fingerprint[1] != high:
        best_split(c, 0, members, INF, True)
        c.root_fingerprint[0], c.root_fingerprint[1] = low, high
        for column in range(len(c.splits)):
            c.root_splits[column] = c.splits[column]
    best = 0
    for column in range(c.submatrices[0].width):
        c.splits[column] = c.root_splits[column]
        best = max(best, c.splits[column])
    return best


@inline
def _keep_wide(c: Context, level: int, members: Array, left: int, cutoff: int, best: int) -> None:
    frame, order, splits = c.frames[level], c.order[level], c.splits
    submatrix, width = frame.submatrix, c.submatrices[frame.submatrix].width
    needed = best + 1
    while needed > 4 and split_bound(c, frame.costing, members, left, needed - 1) < cutoff:
        needed -= 1
    frame.dropped = split_bound(c, frame.costing, members, left, needed - 1)
    live = 0
    if needed <= best:
        needed = min(needed, 0xFFFE)
        for start in range(0, width, LANES):
            if reaches(load(splits, start), splat(splits, needed)):
                for column in range(start, min(start + LANES, width)):
                    order[np.uint64(live)] = column
                    live += splits[np.uint64(column)] >= needed
    if c.rules.restricted:
        wide, live = live, 0
        for column in order[:wide]:
            order[live] = column
            live += is_legal(c, level, submatrix, column)
    frame.live = live


@inline
def _most_winning_cells(c: Context, submatrix: int, members: Array) -> int:
    most = 2
    for member in members:
        if c.column_of[submatrix, member] >= 0:
            most = max(most, c.splits[c.column_of[submatrix, member]] >> 1)
    return most


@inline
def _drop_by_tallies(c: Context, level: int, members: Array, cutoff: int, width: int) -> None:
    """The part of the floors that vectorises: one for each member beyond reach[2] and each cell beyond `winning`."""
    frame, order, beyond, n = c.frames[level], c.order[level], c.beyond, len(members)
    free, kept, dropped = frame.costing == FEASIBILITY, 0, frame.dropped
    if not c.rules.using & SIZES or not (free or (c.rules.reveal and not c.rules.priced)):
        return
    cap = frame.room if free else c.reach[level + 1, 2]
    count_beyond(c.tallies, width, c.rules.labels, cap, n if free else frame.winning, beyond)
    for column in order[: frame.live]:
        split, extra = c.splits[np.uint64(column)], beyond[np.uint32(c.tallied_at[np.uint64(column)])]
        bound = INF * (extra > 0) if free else 3 * n - (split >> 1) - (split & 1) + extra
        order[kept] = column
        kept += bound < cutoff
        dropped = min(dropped, bound if bound >= cutoff else INF)
    frame.live, frame.dropped = kept, dropped


@kernel
def _keep_least(c: Context, level: int, members: Array) -> None:
    frame, order, kept = c.frames[level], c.order[level], 0
    maps = find_symmetries(c.shapes, members)
    if maps:
        c.rules.work += IMAGE * frame.live
        for column in order[: frame.live]:
            order[kept] = column
            kept += lesser_image(c.shapes, maps, c.guess_of[frame.submatrix, column]) < 0
        frame.live = kept


@kernel
def _keep_promising(c: Context, level: int, members: Array, left: int, cutoff: int, tallied: bool) -> None:
    """Bound and score each live guess by its cells."""
    frame, order, floors, sizes = c.frames[level], c.order[level], c.floors[level], c.by_label
    starts, weight, kept = locate(c, frame.submatrix, members), weight_of(c, frame.costing, members), 0
    for column in order[: frame.live]:
        below = score = widest = 0
        if tallied:
            place = np.uint32(c.tallied_at[np.uint64(column)])
            for label in range(WIN + 1, c.rules.labels):
                size = c.tallies[np.uint64(label), place]
                below, score, widest = below + floors[size], score + c.spread[size], max(widest, size)
        elif read_shared(c.signal, 0):
            break
        else:
            for i in range(len(starts)):
                label = c.matrix[np.uint64(starts[i] + column)]
                size = sizes[label] = sizes[label] + 1
                step = (floors[size] - floors[size - 1]) * (label != WIN)
                below += step * c.weights[members[i]] if frame.costing == WEIGHTED else step
                score, widest = score + c.spread[size] - c.spread[size - 1], max(widest, size)
            for start in starts:
                sizes[c.matrix[np.uint64(start + column)]] = 0
        bound = INF if widest > frame.room else weight * c.prices[left] + below * (frame.costing != FEASIBILITY)
        if bound >= cutoff:
            frame.dropped = min(frame.dropped, bound)
            continue
        split = c.splits[column]
        score += _CELL_SCORE * (len(members) + 1 - (split >> 1) - (split & 1))
        if frame.costing == WEIGHTED:
            score = _weighted_score(c, members, starts, column, weight) + score // 16
        if frame.task == CHOOSE and c.rules.least_first:
            score = 1 - (split & 1)
        elif frame.task != CHOOSE and not c.rules.using & ORDER:
            score = 0
        order[kept], c.bounds[level, column] = score << COLUMN_BITS | column, bound
        kept += 1
    frame.live = kept


@kernel
def _weighted_score(c: Context, members: Array, starts: Array, column: int, weight: int) -> int:
    """The entropy of the reply, negated, with a win counted as three bits. Whole numbers keep equal guesses equal."""
    shares, scale, score = c.by_label, (1 << 20) / max(weight, 1), 0
    for i in range(len(starts)):
        shares[c.matrix[starts[i] + column]] += int(c.weights[members[i]] * scale)
    score += 3 * ((1 << 20) - shares[WIN]) * c.rules.reveal
    for start in starts:
        share = shares[c.matrix[start + column]]
        shares[c.matrix[start + column]] = 0
        score += int(share * np.log2(share)) if share else 0
    return int(score * len(members) * SCORE_UNIT >> 20)


@inline
def heapify(heap: Array, size: int) -> None:
    for at in range(size // 2 - 1, -1, -1):
        _sift(heap, at, size)


@inline
def take_next(heap: Array, size: int) -> None:
    """Move the least of the heap's `size` entries to position `size - 1`."""
    heap[0], heap[size - 1] = heap[size - 1], heap[0]
    _sift(heap, 0, size - 1)


@inline
def _sift(heap: Array, at: int, size: int) -> None:
    entry = heap[at]
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap[min(child + 1, size - 1)] < heap[child]
        if entry <= heap[child]:
            break
        heap[at], at = heap[child], child
    heap[at] = entry
