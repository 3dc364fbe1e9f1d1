"""Scans of a node's cells that stop early, on a copy of its submatrix with the widest guesses first.

A guess splits a cell no more than it splits the node. So once a scan has found the split that the next column has on
the node, no later column can beat it. The copy lies at the top of the arena, and is filled as far as scans get.
"""

import numpy as np

from unriddle.engine.kernels.anagrams import has_anagrams, split_by_anagrams
from unriddle.engine.kernels.context import Context
from unriddle.engine.kernels.scan import BIT_LABELS, best_split, split_blocks
from unriddle.engine.kernels.work import ENTRY, SCANNED, vectors
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import LANES, stride_for

SPLIT_VALUES = 2 * BIT_LABELS + 2
_WORTH_A_COPY = 5  # rows scanned for each member of the node


@inline
def best_cell_split(c: Context, level: int, members: Array, cell: Array, enough: int) -> int:
    """As `best_split`, for a cell of the node at `level`, which has `members`."""
    frame, below = c.frames[level], c.frames[level + 1]
    if has_anagrams(c, below.submatrix):
        return split_by_anagrams(c, cell, enough, 0)
    frame.scanned += len(cell)
    if not frame.copy_at and frame.scanned > _WORTH_A_COPY * len(members) and c.rules.labels <= BIT_LABELS:
        _reserve(c, level, members)
    if not frame.copy_at:
        return best_split(c, below.submatrix, cell, enough, False)
    width, ends, starts = c.submatrices[below.submatrix].width, c.split_ends[level], c.starts[: len(cell)]
    best, at, split = 0, 0, frame.widest
    while best < min(split, enough) and at < width:
        end = (ends[split] + LANES - 1) & -LANES
        if end > at:
            if end > frame.copied:
                _copy_up_to(c, level, members, end)
            for i in range(len(cell)):
                starts[i] = c.copy_rows[level, cell[i]] + at
            c.rules.work += SCANNED * len(cell) * vectors(end - at)
            best = max(best, split_blocks(c.matrix, starts, end - at, c.rules.labels, min(enough, 255), c.splits[:0]))
        at, split = end, split - 1
    return best


@kernel
def _reserve(c: Context, level: int, members: Array) -> None:
    """Find room for the copy, if there is any, and sort the columns by counting."""
    frame, below = c.frames[level], c.frames[level + 1]
    width, ends, columns = c.submatrices[below.submatrix].width, c.split_ends[level], c.by_split[level]
    stride = stride_for(width)
    start = c.rules.arena_end - frame.reserved - stride * len(members)
    if width <= 4 * LANES or start < c.submatrices[below.submatrix].end:
        return
    frame.copy_at, frame.copied, below.reserved = start, 0, c.rules.arena_end - start
    for i in range(len(members)):
        c.copy_rows[level, members[i]] = start + i * stride
    frame.widest = best_split(c, below.submatrix, members, 255, True)
    ends[:] = 0
    for split in c.splits[:width]:
        ends[split] += 1
    wider = 0
    for split in range(frame.widest, -1, -1):
        ends[split], wider = wider, wider + ends[split]
    for column in range(width):
        columns[np.uint32(ends[c.splits[column]])] = column
        ends[c.splits[column]] += 1
    columns[width:stride] = columns[width - 1]


@kernel
def _copy_up_to(c: Context, level: int, members: Array, end: int) -> None:
    frame, rows = c.frames[level], c.rows[c.frames[level + 1].submatrix]
    columns = c.by_split[level, frame.copied : end]
    for member in members:
        old, new = c.matrix[rows[member] :], c.matrix[c.copy_rows[level, member] + frame.copied :]
        for i in range(len(columns)):
            new[i] = old[columns[i]]
    c.rules.work += ENTRY * len(members) * len(columns)
    frame.copied = end
