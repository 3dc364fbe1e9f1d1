"""A quick bound on the cells plus the win that any guess has in a subset of a node.

A multiset's bound on a subset is at most its bound on the node. Few multisets have a high one there: those of the
node's own members, which alone can have the overlap of a win. So one vector of the widest multisets is bounded on the
subset, and all the others count as the widest of them does on the node.
"""

from unriddle.engine.kernels.anagrams import most_cells, with_bound
from unriddle.engine.kernels.context import Context
from unriddle.engine.kernels.scan import tally
from unriddle.engine.kernels.work import ENTRY, TALLIED
from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel
from unriddle.jit.simd import LANES, add, largest, splat, store


@inline
def choose_widest(c: Context, width: int) -> None:
    """Begin a node. Its `multiset_widths` are filled, and `width` is the greatest of them."""
    a, count = c.anagrams, 0
    while width > 0:
        more = len(with_bound(a.multiset_widths, width, a.widest[count:]))
        if count + more > LANES:
            break
        count, width = count + more, width - 1
    node = a.node[0]
    node.widest, node.other_width, node.is_copied = count, width, False


@inline
def bound_by_widest(c: Context, members: Array, rows: Array) -> int:
    """`rows` has `LANES` times the place among `members` of each member of the subset."""
    a = c.anagrams
    if not a.node[0].is_copied:
        _copy_overlaps(c, members)
    tally(a.widest_overlaps, rows, LANES, len(a.replies), a.counts, 0)
    c.rules.work += TALLIED * (len(rows) + 32)
    cells, wins = most_cells(c, 0)
    return int(max(largest(add(cells, wins)), a.node[0].other_width))


@kernel
def _copy_overlaps(c: Context, members: Array) -> None:
    a, count = c.anagrams, c.anagrams.node[0].widest
    for i in range(len(members)):
        overlaps, row = a.overlaps[a.overlap_rows[members[i]] :], a.widest_overlaps[LANES * i :]
        store(row, 0, splat(row, 0))
        for lane in range(count):
            row[lane] = overlaps[a.widest[lane]]
    a.node[0].is_copied = True
    c.rules.work += ENTRY * len(members) * count // 2
