"""The splits of all columns where labels are too many for a bit each: sort the members' labels, and count the steps.

Each lane of a vector is one column, so a sorting network serves `LANES` columns at once. It is Batcher's bitonic sort,
in passes that take eight rows through three layers in registers.
"""

from typing import Any

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import (
    LANES,
    add,
    differ,
    equal,
    greater,
    larger,
    largest,
    load,
    prefetch,
    reaches,
    smaller,
    splat,
    store,
)

MOST_SORTED = 4096
"""The most members that can be sorted. `rows` needs a vector for each, up to a power of two."""
_AHEAD = 128  # columns that are fetched early


@kernel
def split_sorted(matrix: Array, starts: Array, width: int, enough: int, out: Array, record: bool, rows: Array) -> int:
    """As `best_split`. Repeating the last member up to a multiple of eight adds no cell."""
    count = (len(starts) + 7) & ~7
    zero, one, best, goal = splat(matrix, 0), splat(matrix, 1), splat(out, 0), splat(out, min(enough, 0xFFFF))
    past = count
    while past & (past - 1):  # the greatest label fills up to a power of two, and no comparison moves it
        store(rows, past * LANES, splat(matrix, -1))
        past += 1
    for at in range(0, width, LANES):
        _sort(matrix, starts, at, rows, count)
        previous, steps = load(rows, 0), zero
        wins = equal(previous, zero)
        for row in range(1, count):
            labels = load(rows, row * LANES)
            steps, previous = add(steps, smaller(differ(labels, previous), one)), labels
        cells = add(splat(out, 1), steps)
        split = add(add(cells, cells), wins)
        best = larger(best, split)
        if record:
            store(out, at, split)
        elif reaches(split, goal):
            break
    return int(largest(best))


@inline
def _sort(matrix: Array, starts: Array, at: int, rows: Array, count: int) -> None:
    """Sort runs of sixteen, then merge them in pairs. A run without a second half is sorted already."""
    for first in range(0, count - 8, 16):
        _sort_eight(matrix, starts, first, at, rows)
        _sort_eight(matrix, starts, first + 8, at, rows)
        _compare(rows, first, first + 15, 2, -2, 1)
        _compare(rows, first + 1, first + 14, 2, -2, 1)
        _compare(rows, first, first + 4, 1, 1, 3)
        _compare(rows, first + 8, first + 12, 1, 1, 3)
    if count & 8:
        _sort_eight(matrix, starts, count - 8, at, rows)
    size, layers = 32, 2
    while size < 2 * count:
        step = size >> 3
        for base in range(0, count - (size >> 1), size):
            for i in range(step):
                _compare(rows, base + i, base + size - 1 - i, step, -step, layers)
            end, fine = min(base + size, count), step >> layers
            while fine > 1:
                for group in range(base, end, 8 * fine):
                    for low in range(group, group + fine):
                        _compare(rows, low, low + 4 * fine, fine, fine, 3)
                fine >>= 3
            for low in range(base, end, 8):
                _compare(rows, low, low + 4, 1, 1, 3)
        size, layers = 2 * size, layers + 1 if layers < 3 else 1


@inline
def _ordered(a: Any, b: Any) -> tuple[Any, Any]:
    low = smaller(a, b)
    return low, greater(a, b, low)


@inline
def _member(matrix: Array, starts: Array, i: int, at: int) -> Any:
    start = starts[np.uint64(min(i, len(starts) - 1))] + at
    prefetch(matrix, start + _AHEAD)
    return load(matrix, start)


@inline
def _sort_eight(matrix: Array, starts: Array, first: int, at: int, rows: Array) -> None:
    a, b = _ordered(_member(matrix, starts, first, at), _member(matrix, starts, first + 1, at))
    c, d = _ordered(_member(matrix, starts, first + 2, at), _member(matrix, starts, first + 3, at))
    e, f = _ordered(_member(matrix, starts, first + 4, at), _member(matrix, starts, first + 5, at))
    g, h = _ordered(_member(matrix, starts, first + 6, at), _member(matrix, starts, first + 7, at))
    (a, c), (b, d), (e, g), (f, h) = _ordered(a, c), _ordered(b, d), _ordered(e, g), _ordered(f, h)
    (b, c), (f, g) = _ordered(b, c), _ordered(f, g)
    (a, e), (b, f), (c, g), (d, h) = _ordered(a, e), _ordered(b, f), _ordered(c, g), _ordered(d, h)
    (c, e), (d, f) = _ordered(c, e), _ordered(d, f)
    (b, c), (d, e), (f, g) = _ordered(b, c), _ordered(d, e), _ordered(f, g)
    _store_four(rows, first, 1, a, b, c, d)
    _store_four(rows, first + 4, 1, e, f, g, h)


@inline
def _compare(rows: Array, low: int, high: int, step: int, high_step: int, layers: int) -> None:
    """Up to three layers of a merge, on four rows from `low` and four from `high`.

    The first layer of a merge pairs rows from the outside in, so there `high_step` is negative.
    """
    a, e = _ordered(_row(rows, low), _row(rows, high))
    b, f = _ordered(_row(rows, low + step), _row(rows, high + high_step))
    c, g = _ordered(_row(rows, low + 2 * step), _row(rows, high + 2 * high_step))
    d, h = _ordered(_row(rows, low + 3 * step), _row(rows, high + 3 * high_step))
    if high_step < 0:
        e, f, g, h, high = h, g, f, e, high - 3 * step
    if layers > 1:
        (a, c), (b, d), (e, g), (f, h) = _ordered(a, c), _ordered(b, d), _ordered(e, g), _ordered(f, h)
    if layers > 2:
        (a, b), (c, d), (e, f), (g, h) = _ordered(a, b), _ordered(c, d), _ordered(e, f), _ordered(g, h)
    _store_four(rows, low, step, a, b, c, d)
    _store_four(rows, high, step, e, f, g, h)


@inline
def _row(rows: Array, row: int) -> Any:
    return load(rows, row * LANES)


@inline
def _store_four(rows: Array, row: int, step: int, a: Any, b: Any, c: Any, d: Any) -> None:
    store(rows, row * LANES, a)
    store(rows, (row + step) * LANES, b)
    store(rows, (row + 2 * step) * LANES, c)
    store(rows, (row + 3 * step) * LANES, d)
