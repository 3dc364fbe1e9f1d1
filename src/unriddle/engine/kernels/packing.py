"""Tallies of the live guesses alone. Their columns are packed into few vectors first, which costs less than a tally.

A shuffle moves a lane only within its run of 16. So each run of a packed vector collects the live columns of that run
in successive blocks, until one of the runs would overflow.
"""

import numpy as np

from unriddle.engine.kernels.context import Context
from unriddle.engine.kernels.scan import tally
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import LANES, load, shuffled, splat, store, union

MOST_PACKED = 512
"""The most members whose columns can be packed."""
_RUN, _NOTHING = 16, 128


@kernel
def tally_packed(c: Context, starts: Array, columns: Array) -> int:
    """Tally `columns`, given in rising order. Set their `c.tallied_at`, and return the width of the tallies."""
    done = width = 0
    while done < len(columns):
        begin = columns[done] & -LANES
        done, end = _choose(c, columns, done, begin, width)
        for i in range(len(starts)):
            row, packed = starts[i], splat(c.matrix, 0)
            for at in range(begin, end, LANES):
                packed = union(packed, shuffled(load(c.matrix, row + at), load(c.picks, at)))
            store(c.packed, i * LANES, packed)
        tally(c.packed, c.packed_starts[: len(starts)], LANES, c.rules.labels, c.tallies, width)
        width += LANES
    return width


@inline
def _choose(c: Context, columns: Array, done: int, at: int, place: int) -> tuple[int, int]:
    """Fill `c.picks` for the blocks from `at` that fit one vector. Return the columns done and the blocks' end."""
    filled = 0  # a byte for each run
    while done < len(columns):
        store(c.picks, at, splat(c.picks, _NOTHING))
        i = done
        while i < len(columns) and columns[np.uint64(i)] < at + LANES:
            column = columns[np.uint64(i)]
            run = (column - at) >> 4
            taken = filled >> 8 * run & 0xFF
            if taken == _RUN:
                return done, at
            lane = _RUN * run + taken
            c.picks[np.uint64(at + lane)], c.tallied_at[np.uint64(column)] = column & _RUN - 1, place + lane
            filled, i = filled + (1 << 8 * run), i + 1
        done, at = i, at + LANES
    return done, at
