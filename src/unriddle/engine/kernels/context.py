"""The data that the kernels work on.

Inside the engine, secrets are numbered from 0 by falling weight. `members` is a set of them, in rising order.
`left` is the number of guesses still allowed, counting one for naming the secret. Under `determine` that last one is
free, so the caller allows one more, and the same arithmetic serves both goals.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.engine.kernels.shapes import Shapes
from unriddle.games.arrays import Array

INF = 1 << 56
"""The cost of a position with no strategy."""

# Costings
EVEN, WEIGHTED, FEASIBILITY = 0, 1, 2
"""Each secret weighs 1; or its weight; or 0, which asks only whether some strategy fits into `left` guesses."""

# Tasks
VALUE = 0
CHOOSE = 1  # given the value, find the first guess in the fixed order that attains it
BOUND_ONLY = 2  # bound the value without recursion
ALL_OPTIMAL = 3  # find all the guesses that cost less than the cutoff

# Signals
RUNNING, STOPPED, TOO_DEEP, SPENT = 0, 1, 2, 3

# Pruning rules, as bits of `rules.using`, in the order of `Pruning`
SIZES, SPLITS, OBVIOUS, CACHE, SHAPES, SYMMETRY, SUBMATRICES, SUBSETS, FAMILIES, SHARES, ORDER, ANAGRAMS = (
    1 << i for i in range(12)
)

COLUMN_BITS = 23
COLUMN_MASK = (1 << COLUMN_BITS) - 1


def _record(**fields: Any) -> np.dtype[Any]:
    return np.dtype(list(fields.items()), align=True)


RULES = _record(
    reveal=np.bool_,
    consistent=np.bool_,
    hard=np.bool_,  # legal guesses depend on the features revealed
    restricted=np.bool_,  # consistent or hard
    dead_ends=np.bool_,  # some sets may have no legal guess
    partial=np.bool_,  # several secrets share an answer, so counting them proves nothing
    using=np.int64,  # the pruning rules that are sound here and switched on
    shared=np.bool_,  # other threads search too
    weighted=np.bool_,
    priced=np.bool_,  # some guess costs other than 1
    first_left=np.int64,  # `left` at the root
    least_first=np.bool_,  # see `Options`
    branching=np.int64,  # of the two-phase search; 0 in an exact one
    heuristic=np.int64,
    labels=np.int64,
    work=np.int64,  # of this thread, in all its runs: see work.py
    last_work=np.int64,  # the run stops here
    pause_work=np.int64,  # or here, once the root has a guess that costs less than `pause_below`
    pause_below=np.int64,
    next_growth=np.int64,  # of the cache; only one thread sees to that
    next_check=np.int64,
    arena_end=np.int64,  # where this thread's share of `matrix` ends
)

FRAME = _record(
    # Set by the caller
    task=np.int64,
    listed=np.int64,  # if not 0, only that many guesses from `openings` are allowed here
    costing=np.int64,
    submatrix=np.int64,
    explore=np.int64,  # levels, from this one, at which the two-phase search still branches
    reserved=np.int64,  # entries at the top of the arena that the copies of earlier levels take
    # Set by the node
    live=np.int64,  # guesses in `order`
    dropped=np.int64,  # the least bound among the guesses that were left out of `order`
    room=np.int64,  # the largest cell that could be finished in time
    winning=np.int64,  # see bounds.py
    has_more=np.int64,  # whether further guesses wait to be put into `order`; see anagram_floors.py
    next_bound=np.int64,  # the bound of the first multiset that waits
    next_rank=np.int64,  # its rank among those with that bound
    multisets_left=np.int64,  # that wait
    batch=np.int64,  # how many guesses the last batch was to hold
    open=np.int64,  # cells in `open`
    subset_bounds=np.int64,  # entries noted so far in `subset_bounds`
    scanned=np.int64,  # rows of this node's cells that were scanned so far
    copy_at=np.int64,  # see widest_first.py; 0 while it has no copy
    copied=np.int64,  # columns of that copy
    widest=np.int64,  # the split of its first column
    lower=np.int64,
    best=np.int64,
    guess=np.int64,  # the guess that attains `best`
    nodes=np.int64,
    scans=np.int64,
    misses=np.int64,  # recent attempts at a smaller submatrix that failed
    fingerprint=(np.uint64, 2),
)

SUBMATRIX = _record(width=np.int64, end=np.int64)

CELL = _record(
    start=np.int32,
    size=np.int32,
    label=np.int32,
    exact=np.bool_,
    lower=np.int64,
    fingerprint=(np.uint64, 2),
)

SUBSET_BOUND = _record(column=np.int32, label=np.int32, size=np.int64, weight=np.int64, lower=np.int64)

PENDING = _record(start=np.int64, size=np.int64, depth=np.int64, value=np.int64)


MULTISET = _record(
    table=np.int64,  # where its table starts in `labels`
    width=np.int64,  # of that table
    first=np.int64,  # where its guesses start in `guesses`
    size=np.int64,  # their number
)

ANAGRAM_NODE = _record(
    widest=np.int64,  # how many multisets `widest` has
    other_width=np.int64,  # the greatest of `multiset_widths` among the others
    is_copied=np.bool_,  # whether `widest_overlaps` is filled
    is_scored=np.bool_,  # whether `member_labels` is filled
)


class AnagramTables(NamedTuple):
    """What anagrams.py needs; see `anagram_arrays.py`. It has no multisets unless the game and the memory allow it."""

    # The same for all threads
    labels: Array  # uint8[]: the tables
    overlaps: Array  # uint8[]: a row for each multiset of a secret, with its overlap with each multiset of a guess
    renamed: Array  # uint16[secret, multiset]: its row in that multiset's table
    overlap_rows: Array  # int64[secret]: where its row starts in `overlaps`
    secrets: Array  # uint8[secret, peg]
    guesses: Array  # int32[]: by multiset, in the order of the tables' columns
    names: Array  # uint16[colour, multiset]
    # This thread's own
    bases: Array  # uint16[multiset]: its number of names
    multisets: Array  # MULTISET[multiset]
    overlap_of: Array  # uint8[label]
    replies: Array  # uint8[overlap]: how many labels have it
    band_of: Array  # uint8[overlap]
    band_labels: Array  # int64[band]: its first label; then the number of labels
    is_ready: Array  # uint8[secret]: whether this thread has written its rows of `overlaps` and `renamed`
    # Scratch that no recursive call may rely on
    counts: Array  # uint16[overlap, multiset]
    bounds: Array  # uint16[multiset]
    chosen: Array  # uint16[rank]
    sizes: Array  # uint16[label, lane]
    column: Array  # uint8[]: some members' bands, or their labels for one guess
    band_edges: Array  # uint32[band]: where its part of the next two arrays begins
    band_starts: Array  # uint32[]: where a member's row starts in `labels`
    band_rows: Array  # uint32[]: `LANES` times its position
    # The same, for anagram_floors.py, which calls anagrams.py
    multiset_floors: Array  # uint16[multiset]: a bound on the floors of its guesses
    multiset_widths: Array  # uint16[multiset]: a bound on the cells plus the win of its guesses
    low_multisets: Array  # uint16[rank]
    floors: Array  # uint16[lane]
    # The same, for anagram_cells.py
    node: Array  # ANAGRAM_NODE[1]
    size_flags: Array  # uint64[size]: whether a cell of that size is tested for an obvious guess, early or late
    member_columns: Array  # uint8[]: see peg_labels.py
    member_labels: Array  # uint8[vector of members, position, lane], flat
    widest: Array  # uint16[lane]: a multiset
    widest_overlaps: Array  # uint8[position, lane], flat: see widest_multisets.py
    credits: Array  # uint8[label]: a bound on the cells plus the win of any guess in that cell
    cell_rows: Array  # uint32[rank]
    cell_members: Array  # uint16[rank]


class Context(NamedTuple):
    """One thread's view of a search. A *submatrix* holds labels, with a row per candidate and a column per guess.

    Submatrix 0 is the whole matrix. The node at a level may build submatrix `level + 1` for its descendants.
    """

    # The same for all threads
    matrix: Array  # uint8 or uint16[]: submatrix 0, then each thread's arena for further submatrices
    weights: Array  # int64[secret]
    prices: Array  # int64[left]: what a guess made there costs, for each unit of weight
    answers: Array  # int32[secret]
    marks: Array  # uint64[secret, 2]: random
    features: Array  # uint64[guess, word]
    families: Array  # int32[secret, way]: below the number of secrets
    spread: Array  # int64[size]: size * log(size), scaled
    terms: Array  # int64[2, size]: the same in finer steps for `scores.py`, and with noise to tell sizes apart
    cache: Array  # uint64[8 * buckets]
    claims: Array  # uint64[a power of two]
    signal: Array  # int64[1]
    # This thread's own
    rules: Any  # RULES
    shapes: Shapes
    anagrams: AnagramTables
    openings: Array  # int32[rank]
    frames: Array  # FRAME[level]
    submatrices: Array  # SUBMATRIX[submatrix]
    rows: Array  # int64[submatrix, secret]: where its row starts in `matrix`
    guess_of: Array  # int32[submatrix, column]
    column_of: Array  # int32[submatrix, secret]: the column of the guess that wins on it, or -1
    column_for: Array  # int32[submatrix, guess]: its column, or -1; kept only with `anagrams`
    revealed: Array  # uint64[level, word]: the features that a legal guess must have
    reach: Array  # int64[level, guesses]: see bounds.py; handed to the node at this level
    floors: Array  # int64[level, size]: see bounds.py
    order: Array  # int64[level, rank]: score << COLUMN_BITS | column
    bounds: Array  # int64[level, column]: no strategy that starts with this guess costs less
    parts: Array  # uint16[level, position]: the members, sorted into cells
    family: Array  # uint16[level, position]
    cells: Array  # CELL[level, cell]
    open: Array  # int32[level, rank]: the cells that are not yet exact, smallest first
    subset_bounds: Array  # SUBSET_BOUND[level, slot]: a ring, see subsets.py
    copy_rows: Array  # int64[level, secret]: see widest_first.py; where its row starts in `matrix`
    by_split: Array  # uint32[level, rank]: the columns, the widest first
    split_ends: Array  # int32[level, split]: how many columns have at least this split
    root_fingerprint: Array  # uint64[2]: the marks of the members that `root_splits` is about
    root_splits: Array  # uint16[column]
    # Scratch that no recursive call may rely on
    spare_fingerprint: Array  # uint64[2]
    starts: Array  # int64[position]: the rows of the members being scanned
    splits: Array  # uint16[column]: see scan.py
    beyond: Array  # uint16[place]
    tallies: Array  # uint16[label, place]
    tallied_at: Array  # int32[column]: the place of a live guess in `tallies`
    by_label: Array  # int32[label]: zero between uses
    by_family: Array  # int32[family]: zero between uses
    shares: Array  # int64[label]: zero between uses
    shortlist: Array  # int64[rank, 3]: see beam.py
    hashes: Array  # uint32[column]
    sorted_rows: Array  # labels, a vector for each member: see wide.py
    packed: Array  # labels, a vector for each member: see packing.py
    packed_starts: Array  # int64[position]: where those vectors start
    picks: Array  # labels[column]: see packing.py
    slots: Array  # int32[a power of two]
