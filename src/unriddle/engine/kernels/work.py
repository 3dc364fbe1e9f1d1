"""The work of the engine's steps, and the stop at a given count of it.

The prices were fitted to the processor time of a dozen games. No count depends on the processor, so a search on one
thread stops at the same node everywhere.
"""

from unriddle.engine.kernels.cache import grow_if_crowded
from unriddle.engine.kernels.context import SPENT, Context
from unriddle.jit import inline, kernel
from unriddle.jit.simd import LANES, write_shared

NODE = 500
GUESS = 80  # that is tried
MEMBER = 2  # of its partition
PROBE = 40  # of the cache
SHAPED = 7  # a member of a set whose shape is found
IMAGE = 20  # a guess that is compared with its images under symmetry
COLUMN = 2  # a guess that is sifted
SCORED = 3  # a label or a tally, for one guess's score
ENTRY = 1  # a label that is read or copied on its own
SCANNED = 1  # a vector of labels
LOCATED = 1  # a member's row in the table of a multiset
SORTED = 5  # a vector of labels
TALLIED = 1  # a vector of labels, for each eight replies
_BETWEEN_GROWTHS = 1 << 24


@inline
def vectors(width: int) -> int:
    return (width + LANES - 1) // LANES


@kernel
def check_work(c: Context) -> None:
    """Call it once `work` has reached `next_check`. It grows the cache, and stops all threads if the work is spent."""
    if c.rules.work >= c.rules.next_growth:
        grow_if_crowded(c.cache)
        c.rules.next_growth = c.rules.work + _BETWEEN_GROWTHS
    if c.rules.work >= c.rules.last_work:
        write_shared(c.signal, 0, SPENT)
    c.rules.next_check = min(c.rules.next_growth, c.rules.last_work)
