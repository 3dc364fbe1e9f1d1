"""Counting the cells of guesses, a vector of guesses at a time.

A guess's *split* is twice its number of cells, plus 1 if it can win.
"""

from typing import Any

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import (
    LANES,
    add,
    bit_from,
    common,
    count_bits,
    differ,
    equal,
    flattened,
    largest,
    load,
    popcount,
    prefetch,
    reaches,
    smaller,
    splat,
    store,
    surplus,
    union,
)
from unriddle.proofs.checker.ledger import Ledger

GROUP = 32
"""One pass over the candidates looks for this many labels."""


@kernel
def record_splits(book: Ledger, members: Array) -> None:
    for at in range(0, book.guesses, LANES):
        cells, wins = _count_cells(book, members, at, 0)
        store(book.splits, at, add(add(add(splat(book.splits, 0), cells), cells), wins))


@kernel
def greatest_split(book: Ledger, members: Array, enough: int) -> int:
    """The greatest split of any guess, or else some number of at least `enough`."""
    best = 0
    for at in range(0, book.guesses, LANES):
        fewest = (best + 1) >> 1  # a greater split has at least this many cells
        cells, wins = _count_cells(book, members, at, fewest)
        if reaches(cells, splat(cells, fewest)):
            best = max(best, largest(add(add(add(splat(book.splits, 0), cells), cells), wins)))
            if best >= enough:
                break
    return best


@inline
def _count_cells(book: Ledger, members: Array, at: int, fewest: int) -> tuple[Any, Any]:
    """The cells and wins of a vector of guesses. Where none has `fewest` cells, the counts may be too low."""
    matrix, stride = flattened(book.matrix), book.matrix.shape[1]
    zero, one = splat(matrix, 0), splat(matrix, 1)
    cells = wins = first = second = zero
    if len(book.sizes) <= GROUP // 2:  # a bit for each label
        for member in members:
            row = load(matrix, member * stride + at)
            first, second = union(first, bit_from(row, 0)), union(second, bit_from(row, 8))
        return add(popcount(first), popcount(second)), common(first, one)

    for base in range(0, len(book.sizes), GROUP):
        first = second = third = fourth = zero
        last = splat(matrix, base + GROUP - 1)
        unseen = later = surplus(load(book.tops, at), last)
        for member in members:
            prefetch(matrix, member * stride + at + 2 * LANES)
            row = load(matrix, member * stride + at)
            place = smaller(differ(row, splat(matrix, base)), splat(matrix, GROUP))  # GROUP, if in another group
            first, second = union(first, bit_from(place, 0)), union(second, bit_from(place, 8))
            third, fourth = union(third, bit_from(place, 16)), union(fourth, bit_from(place, 24))
            unseen = surplus(unseen, smaller(surplus(row, last), one))
        cells = add(cells, add(add(popcount(first), popcount(second)), add(popcount(third), popcount(fourth))))
        wins = wins if base else common(first, one)
        # The cells still to come are no more than the later labels, and no more than the candidates that have one.
        to_come = surplus(later, unseen)
        if not reaches(to_come, one) or not reaches(add(cells, to_come), splat(matrix, fewest)):
            break
    return cells, wins


@kernel
def count_excess(book: Ledger, members: Array, cap: int) -> None:
    """For each guess, the candidates that its cells hold beyond `cap` each. A cell counts as 255 at most."""
    matrix, stride = flattened(book.matrix), book.matrix.shape[1]
    full, allowed = splat(matrix, 255), splat(matrix, max(255 - cap, 0))
    for at in range(0, book.guesses, LANES):
        excess = splat(book.excess, 0)
        for label in range(1, len(book.sizes), 2):
            odd = even = full  # less the sizes of two cells
            for member in members:
                row = load(matrix, member * stride + at)
                odd = surplus(odd, equal(row, splat(matrix, label)))
                even = surplus(even, equal(row, splat(matrix, label + 1)))
            excess = add(add(excess, surplus(allowed, odd)), surplus(allowed, even))
        store(book.excess, at, excess)


@inline
def greatest_own_split(book: Ledger, members: Array) -> int:
    """The greatest split of a guess that can win, or 0."""
    matrix, stride, best = flattened(book.matrix), book.matrix.shape[1], 0
    for candidate in members:
        guess, cells = book.own[candidate], 0
        if guess >= 0 and len(book.sizes) <= 64:
            bits = np.uint64(0)
            for member in members:
                bits |= np.uint64(1) << matrix[np.uint64(member * stride + guess)]
            cells = count_bits(bits)
        elif guess >= 0:
            for member in members:
                label = matrix[np.uint64(member * stride + guess)]
                cells, book.seen[label] = cells + (not book.seen[label]), True
            for member in members:
                book.seen[matrix[np.uint64(member * stride + guess)]] = False
        best = max(best, 2 * cells + (guess >= 0))
        if cells == len(members):
            break
    return best
