"""Smaller matrices on the way down, without the guesses that can no longer matter.

- A guess that does not split the candidates splits no subset of them, and playing it makes no other guess legal.
- A guess that is illegal here is illegal below.
- Two guesses with the same cells and the same win have the same on every subset, so the first serves for both. That
  fails where legality depends on the guess played or on which guesses are candidates, so it is not used there.
"""

import numpy as np

from unriddle.engine.kernels.context import Context
from unriddle.engine.kernels.scan import locate
from unriddle.engine.kernels.work import COLUMN, ENTRY
from unriddle.games.arrays import WIN, Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import stride_for


@inline
def is_legal(c: Context, level: int, submatrix: int, column: int) -> bool:
    """Whether the guess in this column may be played here. `c.splits` must hold the node's splits."""
    if c.rules.consistent and not c.splits[column] & 1:
        return False
    return not c.rules.hard or _has_features(c.features[c.guess_of[submatrix, column]], c.revealed[level])


@inline
def _has_features(features: Array, revealed: Array) -> bool:
    missing = np.uint64(0)
    for word in range(len(revealed)):
        missing |= revealed[word] & ~features[word]
    return bool(missing == 0)


@kernel
def keep_legal(c: Context, level: int, submatrix: int, members: Array) -> int:
    """A submatrix of the legal guesses, or the old submatrix where a new one would not pay."""
    kept, count, width = c.slots, 0, c.submatrices[submatrix].width
    c.rules.work += COLUMN * width
    if c.rules.consistent:
        flags = c.splits[:width]
        flags[:] = 0
        for member in members:
            if c.column_of[submatrix, member] >= 0:
                flags[c.column_of[submatrix, member]] = 1
    for column in range(width):
        kept[count] = column
        count += is_legal(c, level, submatrix, column)
    return _build(c, level, submatrix, members, kept[:count])


@kernel
def keep_distinct(c: Context, level: int, submatrix: int, members: Array) -> int:
    """A submatrix without useless and duplicate guesses, or the old submatrix. Their entries in `c.splits` become 0."""
    starts, width, matrix = locate(c, submatrix, members), c.submatrices[submatrix].width, c.matrix
    # Labels are taken relative to the first row: a letter that is yellow for all, or black for all, shifts them alike.
    hashes, first = c.hashes[:width], matrix[starts[0] : starts[0] + width]
    c.rules.work += ENTRY * (len(members) // 2 + 12) * width
    hashes[:] = 0
    for i in range(len(starts)):
        row, factor = matrix[starts[i] : starts[i] + width], np.uint32(c.marks[i, 0] | np.uint64(1))
        for column in range(width):
            hashes[column] += np.uint32(np.uint8(row[column] - first[column])) * factor
    mask = 1
    while mask < 2 * width:
        mask = 2 * mask + 1
    slots = c.slots[: mask + 1]
    slots[:] = -1
    for column in range(width):
        at = (hashes[column] ^ (hashes[column] >> 15)) & mask
        while c.splits[column] >= 4 and slots[at] >= 0:
            if hashes[slots[at]] == hashes[column] and _same_cells(matrix, starts, slots[at], column):
                c.splits[column] = 0
            at = (at + 1) & mask
        if c.splits[column] >= 4:
            slots[at] = column
    count = 0
    for column in range(width):
        slots[count] = column
        count += c.splits[column] >= 4
    return _build(c, level, submatrix, members, slots[:count])


@inline
def _same_cells(matrix: Array, starts: Array, a: int, b: int) -> bool:
    shift = np.int64(matrix[starts[0] + a]) - np.int64(matrix[starts[0] + b])
    for start in starts:
        x, y = np.int64(matrix[np.uint64(start + a)]), np.int64(matrix[np.uint64(start + b)])
        if x - y != shift or (x == WIN) != (y == WIN):
            return False
    return True


@kernel
def _build(c: Context, level: int, submatrix: int, members: Array, columns: Array) -> int:
    new, width, stride = level + 1, len(columns), stride_for(len(columns))
    at = c.submatrices[submatrix].end
    room = c.rules.arena_end - c.frames[level].reserved - at
    if not width or 4 * width > 3 * c.submatrices[submatrix].width or stride * len(members) > room:
        return submatrix
    c.rules.work += ENTRY * len(members) * width
    moved = c.hashes
    for i in range(width):
        c.guess_of[new, i] = c.guess_of[submatrix, columns[i]]
        moved[columns[i]] = i
    if c.column_for.shape[1]:
        c.column_for[new, :] = -1
        for i in range(width):
            c.column_for[new, c.guess_of[new, i]] = i
    for member in members:
        old, row = c.matrix[c.rows[submatrix, member] :], c.matrix[at : at + stride]
        for i in range(width):
            row[i] = old[np.uint32(columns[i])]
        row[width:] = row[width - 1]  # scans run on to the end of a block, and a repeated column changes no maximum
        own = c.column_of[submatrix, member]
        c.rows[new, member], c.column_of[new, member] = at, np.int32(moved[own]) if own >= 0 else -1
        at += stride
    c.submatrices[new].width, c.submatrices[new].end = width, at
    return new
