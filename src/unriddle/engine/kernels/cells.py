"""The cells of one guess, and their lower bounds. Cheap bounds are tried before costly ones."""

from typing import Any

import numpy as np

from unriddle.engine.kernels.anagram_floors import has_floors, least_floor
from unriddle.engine.kernels.anagrams import has_anagrams, has_small_cells
from unriddle.engine.kernels.bounds import floor_of, is_attained, is_settled, obvious_cost, split_bound, weight_of
from unriddle.engine.kernels.cache import mix, mix_again, recall, remember
from unriddle.engine.kernels.context import (
    CACHE,
    EVEN,
    FEASIBILITY,
    INF,
    OBVIOUS,
    SHAPES,
    SHARES,
    SPLITS,
    SUBSETS,
    WEIGHTED,
    Context,
)
from unriddle.engine.kernels.scan import BIT_LABELS, obvious_member
from unriddle.engine.kernels.subsets import bound_by_subsets, note_subset
from unriddle.engine.kernels.symmetry import shape_fingerprint
from unriddle.engine.kernels.widest_first import best_cell_split
from unriddle.engine.kernels.work import PROBE, SHAPED
from unriddle.games.arrays import WIN, Array
from unriddle.jit import inline, view

SPREAD_PARTS = 1 << 13
"""The least length of a row of `c.parts`."""
_SHAPE_FROM = 12  # members: a smaller set is scanned faster than its shape is found
_MIDDLING = 8, 64  # members
_SMALL = 5, 16  # members: a smaller cell mostly has an obvious guess, and a larger one is slow to test
_SUBSETS_FROM = 20  # members: a smaller set is scanned faster than it is compared with earlier cells
_SCAN_UP_TO = 4  # members for each cell of the widest guess: past that, the number of cells says little
_ESTIMATE_FROM = 1300  # members: in a smaller node, shares by size alone do nearly as well
_STEEP_REACH = 16  # reach[2]: five pegs have more, and narrower games lose by steep shares
_STEEP_NODES = 600, 2300  # members: the cells of such a node need one more level of search
_STEEP_UP_TO = 280  # members of a cell
_BASE_COST = 1.4  # guesses for each member that do not grow with the set; fitted to peg games
_LEAST_RISE = 0.02  # for each member


@view
def members_of(c: Context, level: int, cell: Any) -> Array:
    return c.parts[level, cell.start : cell.start + cell.size]


@inline
def set_fingerprint(c: Context, level: int, members: Array, left: int, fingerprint: Array) -> None:
    """Fingerprint the candidates, costing, guesses left and revealed features. `left` is capped at the set's size."""
    c.rules.work += PROBE
    if c.rules.using & SHAPES and len(members) >= _SHAPE_FROM:
        c.rules.work += SHAPED * (len(members) + 16)
        low, high = shape_fingerprint(c.shapes, members)
    else:
        low = high = np.uint64(0)
        for member in members:
            low += c.marks[member, 0]
            high += c.marks[member, 1]
    rest = np.uint64(4 * left * (left < len(members) or c.rules.priced) + c.frames[level].costing + 1)
    if c.rules.branching:
        explore = min(c.frames[level].explore, len(members))
        rest += np.uint64(
            (c.rules.branching << 48) + (c.rules.heuristic << 41) + (c.rules.weighted << 40) + (explore << 20)
        )
    low, high = mix(low ^ rest), mix_again(high ^ rest)
    if c.rules.priced:  # a price goes by the depth, which `left` tells only together with the root's
        low, high = mix(low ^ np.uint64(c.rules.first_left)), mix_again(high ^ np.uint64(c.rules.first_left))
    if c.rules.hard:
        for word in c.revealed[level]:
            low, high = mix(low ^ word), mix_again(high ^ word)
    fingerprint[0], fingerprint[1] = low, high


@inline
def enter(c: Context, level: int, guess: int, member: int) -> None:
    """Ready the next level for the cell of `guess` that holds `member`."""
    if c.rules.hard:
        played, secret = c.features[guess], c.features[c.column_of[0, member]]
        for word in range(len(played)):
            c.revealed[level + 1, word] = c.revealed[level, word] | (played[word] & secret[word])


@inline
def partition(c: Context, level: int, submatrix: int, members: Array, column: int) -> int:
    """Sort the members into `c.parts` and `c.cells`, keeping their order. Return the number of cells."""
    if c.rules.labels <= BIT_LABELS and c.rules.labels * len(members) <= SPREAD_PARTS:
        return _deal(c, level, submatrix, members, column)
    cells, parts, rows, places, labels = c.cells[level], c.parts[level], c.rows[submatrix], c.by_label, c.starts
    count = 0
    for i in range(len(members)):  # a loop of its own, so that these slow loads overlap
        labels[i] = c.matrix[np.uint64(rows[members[i]] + column)]
    for label in labels[: len(members)]:
        cells[count].label = label
        count += places[np.uint64(label)] == 0
        places[np.uint64(label)] += 1
    at = 0
    for cell in cells[:count]:
        cell.start, cell.size = at, places[cell.label]
        places[cell.label] = at
        at += cell.size
    for i in range(len(members)):
        label = np.uint64(labels[i])
        parts[np.uint32(places[label])] = members[i]
        places[label] += 1
    for cell in cells[:count]:
        places[cell.label] = 0
    return count


@inline
def _deal(c: Context, level: int, submatrix: int, members: Array, column: int) -> int:
    """Partition in one pass. This needs room for all members under every label."""
    cells, parts, rows, ends = c.cells[level], c.parts[level], c.rows[submatrix], c.by_label
    n, count = len(members), 0
    for label in range(len(ends)):
        ends[label] = label * n
    for member in members:
        label = c.matrix[np.uint64(rows[member] + column)]
        end = np.uint32(ends[label])
        parts[end], ends[label] = member, end + 1
    for label in range(len(ends)):
        cell, size = cells[np.uint64(count)], ends[label] - label * n
        cell.label, cell.start, cell.size = label, label * n, size
        count, ends[label] = count + (size > 0), 0
    return count


@inline
def bound_guess(c: Context, level: int, members: Array, left: int, column: int, best: int) -> int:
    """A bound for the guess without recursion. If it is below `best`, `c.open` lists the cells not yet exact."""
    frame, cells, open_cells = c.frames[level], c.cells[level], c.open[level]
    total, count = weight_of(c, frame.costing, members) * c.prices[left], 0
    for i in range(partition(c, level, frame.submatrix, members, column)):
        cell = cells[i]
        inside = members_of(c, level, cell)
        if is_settled(c, inside):
            cell.exact = True
            naming = c.prices[left - 1] if c.rules.reveal and cell.label != WIN else 0
            cell.lower = weight_of(c, frame.costing, inside) * naming
            cell.lower = INF if left < 2 and cell.label != WIN else cell.lower
        else:
            cell.lower = floor_of(c, level, inside, left - 1) if left > 2 else INF
            # `Problem.check` has made sure that some legal guess tells any two candidates apart.
            cell.exact = (
                cell.size == 2 or (frame.costing == FEASIBILITY and cell.size < left)
            ) and not c.rules.dead_ends
        total += cell.lower
        if total >= INF:
            return INF
        if not cell.exact:
            at = count
            while at and cells[open_cells[at - 1]].size > cell.size:
                open_cells[at] = open_cells[at - 1]
                at -= 1
            open_cells[at] = i
            count += 1
    frame.open = count
    if frame.costing == EVEN and c.rules.using & OBVIOUS and c.rules.reveal and not (c.rules.priced or c.rules.partial):
        total = _raise_small_cells(c, level, total, best)

    # A cell about as large as reach[2] rises most for the rows scanned, so go outwards from that size.
    # Against a limit, go down from the largest.
    guess, up = c.guess_of[frame.submatrix, column], 0
    middling = min(max(c.reach[level + 1, 2], _MIDDLING[0]), _MIDDLING[1])
    while up < count and (frame.costing == FEASIBILITY or cells[open_cells[up]].size < middling):
        up += 1
    down = up - 1
    for _ in range(count):
        if total >= best:
            break
        if down < 0 or (up < count and cells[open_cells[up]].size * cells[open_cells[down]].size < middling * middling):
            cell, up = cells[open_cells[up]], up + 1
        else:
            cell, down = cells[open_cells[down]], down - 1
        if cell.exact:
            continue
        inside = members_of(c, level, cell)
        enter(c, level, guess, inside[0])
        total -= cell.lower
        if c.rules.using & SUBSETS and frame.subset_bounds and cell.size >= _SUBSETS_FROM:
            cell.lower = bound_by_subsets(c, level, inside, cell.lower)
        if total + cell.lower < best:
            before = cell.lower
            _look_ahead(c, level + 1, members, inside, left - 1, cell, best - total)
            if c.rules.using & SUBSETS and cell.lower > before and cell.size >= _SUBSETS_FROM:
                note_subset(c, level, column, cell, inside)
        total += cell.lower
    return min(total, INF)


@inline
def _raise_small_cells(c: Context, level: int, total: int, best: int) -> int:
    """Raise small cells that have no obvious guess: n members total 2n - 1 only with one, and the test is cheap."""
    frame = c.frames[level]
    for index in c.open[level, : frame.open]:
        cell = c.cells[level, index]
        if total >= best or cell.size > _SMALL[1]:
            break
        if cell.size >= _SMALL[0] and cell.lower == 2 * cell.size - 1:
            cell.exact = obvious_member(c, frame.submatrix, members_of(c, level, cell), False) >= 0
            cell.lower += not cell.exact
            total += not cell.exact
    return total


@inline
def _look_ahead(c: Context, level: int, parent: Array, members: Array, left: int, cell: Any, needed: int) -> None:
    """Raise the cell's bound by an obvious guess, the cache, the widest split or the least floor of any guess.

    A bound of `needed` rules the guess out.
    """
    frame, n, most = c.frames[level], len(members), c.reach[level, 2]
    # With three guesses left, no cell of the next one may exceed reach[2].
    is_crowded = left == 3 and n > _SCAN_UP_TO * most and has_anagrams(c, frame.submatrix)
    if is_crowded and not has_small_cells(c, members, most):
        cell.lower = INF
        return
    heaviest_only = frame.costing == WEIGHTED and c.rules.reveal
    # A larger set seldom has an obvious guess, and the scan finds it too unless legality or weights decide.
    if n <= most and (n <= _MIDDLING[0] or c.rules.restricted or heaviest_only) and c.rules.using & OBVIOUS:
        cost = obvious_cost(c, frame.costing, members, left)
        if cell.lower <= cost and obvious_member(c, frame.submatrix, members, heaviest_only) >= 0:
            cell.lower, cell.exact = cost, True
            return
        enough = 2 * n + heaviest_only
    else:
        enough = 2 * min(n, most) + 1
    set_fingerprint(c, level, members, left, cell.fingerprint)
    lower, exact = recall(c.cache, cell.fingerprint) if c.rules.using & CACHE else (0, False)
    if not lower and not exact and n <= _SCAN_UP_TO * most and c.rules.using & SPLITS:
        frame.scans += n
        split = best_cell_split(c, level - 1, parent, members, enough)
        lower = split_bound(c, frame.costing, members, left, split)
        exact = is_attained(c, frame.costing, n, left, split)
        remember(c.cache, cell.fingerprint, n, lower, exact)
    elif not lower and has_floors(c, level, n):
        lower = least_floor(c, members, most, needed)
        remember(c.cache, cell.fingerprint, n, lower, False)
    cell.lower, cell.exact = max(cell.lower, lower), exact


@inline
def next_cell(c: Context, level: int, n: int, total: int, best: int, after: int) -> tuple[int, int, int]:
    """The turn that follows `after`, or -1 if all cells are exact; the cell to search then; and the cutoff to give it.

    Proving that a cell costs nearly its true value is far cheaper than finding that value. So the gap between the
    guess's bound and `best` is shared out among the open cells, and each is asked only for its share. What a cell fails
    to deliver falls to the others, in further rounds if need be. The node has `n` members.
    """
    frame, cells, open_cells = c.frames[level], c.cells[level], c.open[level]
    backwards = frame.costing == FEASIBILITY  # against a limit, the largest cell is the likeliest to fail
    is_plain = frame.costing == EVEN and c.rules.reveal and not c.rules.priced
    is_fitted = is_plain and c.rules.labels <= BIT_LABELS  # the weights do not fit word games
    for start in (after + 1, 0):
        found, own, parts = -1, 0.0, 0.0
        for turn in range(frame.open - 1, start - 1, -1):
            cell = cells[open_cells[frame.open - 1 - turn if backwards else turn]]
            if not cell.exact:
                found, own = turn, _share_weight(c, level, n, best, cell) if is_fitted else float(cell.size)
                parts += own
        if found >= 0:
            index = open_cells[frame.open - 1 - found if backwards else found]
            if best >= INF or backwards:
                return found, index, INF
            gap = best - total
            share = int(gap * own / parts) + 1 if c.rules.using & SHARES else gap
            return found, index, cells[index].lower + min(gap, share)
    return -1, 0, 0


@inline
def _share_weight(c: Context, level: int, n: int, best: int, cell: Any) -> float:
    """What the cell's share goes by. It discards nothing.

    Where the cells need one more level of search, a larger one has far more room to rise, and its first steps are
    cheap. So the weight grows with the square of the size.

    In a deeper node it is how far the cell's cost probably lies above its bound: the cost of a member grows with the
    logarithm of the set's size, at the rate that the node's `best` shows. A larger cell is far slower to raise by the
    same part of that, so the rise is divided by the size to the power 3/4. Both powers are fitted to five pegs.
    """
    if _STEEP_NODES[0] < n < _STEEP_NODES[1] and c.reach[level + 1, 2] >= _STEEP_REACH:
        return float(cell.size * min(cell.size, _STEEP_UP_TO))
    if n < _ESTIMATE_FROM:
        return float(cell.size)
    rate = (best - _BASE_COST * n) / c.spread[n]
    estimate = _BASE_COST * cell.size + rate * c.spread[cell.size]
    rise = max(estimate - cell.lower, 0.0) + _LEAST_RISE * cell.size
    return float(rise / np.sqrt(cell.size * np.sqrt(cell.size)))
