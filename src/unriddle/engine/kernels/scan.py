"""Passes over every column of a submatrix: the innermost loops of the engine.

A guess's *split* is twice its number of cells, plus one if it can win. The greatest split gives both the most cells
and the most cells plus win.
"""

from typing import Any

import numpy as np

from unriddle.engine.kernels.context import Context
from unriddle.engine.kernels.wide import MOST_SORTED, split_sorted
from unriddle.engine.kernels.work import ENTRY, SCANNED, SORTED, vectors
from unriddle.games.arrays import WIN, Array
from unriddle.jit import inline, kernel, view
from unriddle.jit.simd import (
    LANES,
    add,
    bit,
    bit_from,
    common,
    count_bits,
    differ,
    equal,
    larger,
    largest,
    load,
    popcount,
    prefetch,
    reaches,
    shifted,
    smaller,
    splat,
    store,
    surplus,
    union,
)

BIT_LABELS = 32
"""Up to this many labels, a scan keeps a bit for each."""
TALLY_LABELS = 64
"""With more labels than this, counting one label at a time costs more than counting one guess at a time."""
_MOST_COUNTED = 248  # members at a time: a count must fit a byte
_PAIRWISE = 12  # members: more are sorted faster than they are compared in pairs


@view
def locate(c: Context, submatrix: int, members: Array) -> Array:
    """Where the members' rows start in the matrix."""
    rows, starts = c.rows[submatrix], c.starts
    for i in range(len(members)):
        starts[i] = rows[members[i]]
    return starts[: len(members)]


@inline
def best_split(c: Context, submatrix: int, members: Array, enough: int, record: bool) -> int:
    """The greatest split, or any that reaches `enough`. With `record`, each column's split goes to `c.splits`."""
    starts, width = locate(c, submatrix, members), c.submatrices[submatrix].width
    n, labels = len(members), c.rules.labels
    if labels <= BIT_LABELS or n <= _PAIRWISE:
        best = split_blocks(c.matrix, starts, width, labels, min(enough, 255), c.splits[: len(c.splits) * record])
        price, count = SCANNED, (n if labels <= BIT_LABELS else n * (n + 1) // 4) * vectors(width)
    elif n <= MOST_SORTED:
        best = split_sorted(c.matrix, starts, width, enough, c.splits, record, c.sorted_rows)
        price, count = SORTED, n * vectors(width)
    else:
        c.rules.work += ENTRY * n * width
        return _split_columns(c.matrix, starts, width, c.splits, c.by_label)
    c.rules.work += price * (count if record or best < enough else count // 4)  # a scan that finds enough ends early
    return best


@kernel
def split_blocks(matrix: Array, starts: Array, width: int, labels: int, enough: int, out: Array) -> int:
    best, goal = splat(matrix, 0), splat(matrix, enough)
    for at in range(0, width, LANES):
        split = split_block(matrix, starts, at, labels, True)
        best = larger(best, split)
        if len(out):
            store(out, at, split)
        elif reaches(split, goal):
            break
    return int(largest(best))


@inline
def split_block(matrix: Array, starts: Array, at: int, labels: int, streams: bool) -> Any:
    """The splits of one vector of columns. `streams`: the next vectors will be read too."""
    low = high = splat(matrix, 0)
    one = splat(matrix, 1)
    if labels <= 16:
        for start in starts:
            row = _load_row(matrix, start + at, streams)
            low, high = union(low, bit(row, 0, 2)), union(high, bit(row, 1, 2))
        cells, wins = add(popcount(low), popcount(high)), common(low, one)
    elif labels <= 24:
        third = low
        for start in starts:
            row = _load_row(matrix, start + at, streams)
            low, high, third = union(low, bit(row, 0, 4)), union(high, bit(row, 1, 4)), union(third, bit(row, 2, 4))
        cells, wins = add(add(popcount(low), popcount(high)), popcount(third)), common(low, one)
    elif labels <= BIT_LABELS:
        third = fourth = low
        for start in starts:
            row = _load_row(matrix, start + at, streams)
            low, high = union(low, bit(row, 0, 4)), union(high, bit(row, 1, 4))
            third, fourth = union(third, bit(row, 2, 4)), union(fourth, bit(row, 3, 4))
        cells = add(add(popcount(low), popcount(high)), add(popcount(third), popcount(fourth)))
        wins = common(low, one)
    else:
        # Too many labels for a bit each: a member opens a cell if it differs from all before it.
        cells = wins = low
        for i in range(len(starts)):
            row, fresh = load(matrix, starts[i] + at), one
            for start in starts[:i]:
                fresh = smaller(fresh, differ(row, load(matrix, start + at)))
            cells, wins = add(cells, fresh), union(wins, equal(row, low))
    return add(add(cells, cells), wins)


@inline
def _load_row(matrix: Array, at: int, streams: bool) -> Any:
    if streams:
        prefetch(matrix, at + 2 * LANES)
    return load(matrix, at)


@kernel
def _split_columns(matrix: Array, starts: Array, width: int, out: Array, seen: Array) -> int:
    best = 0
    for column in range(width):
        cells = 0
        for start in starts:
            label = matrix[np.uint64(start + column)]
            cells += seen[label] != column + 1
            seen[label] = column + 1
        split = 2 * cells + (seen[WIN] == column + 1)
        out[column] = min(split, 0xFFFE + (split & 1))
        best = max(best, split)
    seen[:] = 0
    return best


@inline
def tally(matrix: Array, starts: Array, width: int, labels: int, out: Array, offset: int) -> None:
    """`out[label, offset + column]` becomes the size of that cell. `out` has rows up to the next multiple of eight."""
    tally_between(matrix, starts, width, 0, labels, out, offset)


@kernel
def tally_between(matrix: Array, starts: Array, width: int, first: int, end: int, out: Array, offset: int) -> None:
    """As `tally`, for the labels from `first` to before `end`.

    Eight labels share a byte, a bit each. Their counts are kept in binary, a vector for each digit, by Harley and
    Seal's carry-save adders. A transposition then turns the eight digits into eight counts.
    """
    zero = splat(matrix, 0)
    for begin in range(0, max(len(starts), 1), _MOST_COUNTED):
        batch = starts[begin : begin + _MOST_COUNTED]
        for at in range(0, width, LANES):
            for label in range(first, end, 8):
                a = b = c = d = e = f = g = h = zero
                for i in range(0, len(batch), 8):
                    if i + 8 <= len(batch):
                        a, b, c, carry = _add_eight(matrix, batch, i, at, label, a, b, c, False)
                    else:
                        a, b, c, carry = _add_eight(matrix, batch, i, at, label, a, b, c, True)
                    d, carry = differ(d, carry), common(d, carry)
                    e, carry = differ(e, carry), common(e, carry)
                    f, carry = differ(f, carry), common(f, carry)
                    g, h = differ(g, carry), differ(h, common(g, carry))
                (a, e), (b, f) = _exchange(a, e, 4, 0x0F), _exchange(b, f, 4, 0x0F)
                (c, g), (d, h) = _exchange(c, g, 4, 0x0F), _exchange(d, h, 4, 0x0F)
                _enter_four(out, label, offset + at, begin, a, b, c, d)
                _enter_four(out, label + 4, offset + at, begin, e, f, g, h)


@inline
def _add_eight(
    matrix: Array, starts: Array, i: int, at: int, label: int, ones: Any, twos: Any, fours: Any, is_last: bool
) -> tuple[Any, Any, Any, Any]:
    """The three lowest digits after eight more members, and their carry."""
    ones, first = _add_two(matrix, starts, i, at, label, ones, is_last)
    ones, second = _add_two(matrix, starts, i + 2, at, label, ones, is_last)
    twos, early = _add_bits(twos, first, second)
    ones, first = _add_two(matrix, starts, i + 4, at, label, ones, is_last)
    ones, second = _add_two(matrix, starts, i + 6, at, label, ones, is_last)
    twos, late = _add_bits(twos, first, second)
    fours, carry = _add_bits(fours, early, late)
    return ones, twos, fours, carry


@inline
def _add_two(matrix: Array, starts: Array, i: int, at: int, label: int, ones: Any, is_last: bool) -> tuple[Any, Any]:
    first = second = splat(matrix, 0)
    if not is_last or i < len(starts):
        first = bit_from(load(matrix, starts[np.uint64(i)] + at), label)
    if not is_last or i + 1 < len(starts):
        second = bit_from(load(matrix, starts[np.uint64(i + 1)] + at), label)
    return _add_bits(ones, first, second)


@inline
def _add_bits(a: Any, b: Any, c: Any) -> tuple[Any, Any]:
    """The sum and the carry of three bits, in every place."""
    return differ(differ(a, b), c), union(common(a, b), common(union(a, b), c))


@inline
def _exchange(a: Any, b: Any, places: int, mask: int) -> tuple[Any, Any]:
    """Swap the bits of `b` under the mask with those of `a` that stand `places` higher."""
    change = common(differ(shifted(a, -places), b), splat(a, mask))
    return differ(a, shifted(change, places)), differ(b, change)


@inline
def _enter_four(out: Array, label: int, at: int, earlier: int, a: Any, b: Any, c: Any, d: Any) -> None:
    (a, c), (b, d) = _exchange(a, c, 2, 0x33), _exchange(b, d, 2, 0x33)
    (a, b), (c, d) = _exchange(a, b, 1, 0x55), _exchange(c, d, 1, 0x55)
    _enter_count(out[label], at, a, earlier)
    _enter_count(out[label + 1], at, b, earlier)
    _enter_count(out[label + 2], at, c, earlier)
    _enter_count(out[label + 3], at, d, earlier)


@inline
def _enter_count(sizes: Array, at: int, count: Any, earlier: int) -> None:
    store(sizes, at, add(load(sizes, at) if earlier else splat(sizes, 0), count))


@kernel
def most_within(tallies: Array, width: int, labels: int, cap: int) -> int:
    """The most members that one guess can place if no cell takes more than `cap`."""
    best, limit = splat(tallies, 0), splat(tallies, cap)
    for at in range(0, width, LANES):
        placed = splat(tallies, 0)
        for label in range(labels):
            placed = add(placed, smaller(load(tallies[label], at), limit))
        best = larger(best, placed)
    return int(largest(best))


@kernel
def count_beyond(tallies: Array, width: int, labels: int, cap: int, small: int, out: Array) -> None:
    """For each column, the members that its cells hold in excess of `cap`, plus its cells of more than `small`."""
    limit, edge, one = splat(tallies, cap), splat(tallies, small), splat(tallies, 1)
    for at in range(0, width, LANES):
        excess = splat(tallies, 0)
        for label in range(labels):
            sizes = load(tallies[label], at)
            excess = add(excess, add(surplus(sizes, limit), smaller(surplus(sizes, edge), one)))
        store(out, at, excess)


@inline
def obvious_member(c: Context, submatrix: int, members: Array, heaviest_only: bool) -> int:
    """The first member whose own guess leaves every other member alone in a cell, or -1."""
    starts, seen = locate(c, submatrix, members), c.by_label
    for member in members:
        if heaviest_only and c.weights[member] < c.weights[members[0]]:
            break
        column, passed = c.column_of[submatrix, member], 0
        if column < 0:
            continue
        if c.rules.labels <= 64:
            bits, labels = np.uint64(0), c.matrix[np.uint64(column) :]
            for start in starts:
                bits |= np.uint64(1) << labels[np.uint64(start)]
            passed = count_bits(bits)
        else:
            while passed < len(starts) and not seen[c.matrix[np.uint64(starts[passed] + column)]]:
                seen[c.matrix[np.uint64(starts[passed] + column)]] = 1
                passed += 1
            for start in starts[:passed]:
                seen[c.matrix[np.uint64(start + column)]] = 0
        if passed == len(starts):
            return int(member)
    return -1
