"""The data that the kernels for lies work on.

A *member* is a candidate with its spare lies: `secret << SPARE_BITS | spare`. A position is its members, rising.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.engine.kernels.shapes import Shapes
from unriddle.games.arrays import Array
from unriddle.jit import inline

SPARE_BITS = 3
SPARE_MASK = (1 << SPARE_BITS) - 1
NOBODY = -1
"""In place of a label: a reply that no member would give."""
_PROBES = 8

STATE = np.dtype(
    [
        ("width", np.int64),  # groups of guesses tried at a node; 0 tries every guess, and only that proves anything
        ("fuel", np.int64),  # work left, in matrix entries
        ("opening", np.int64),  # the only guess allowed at level 0, or -1
        ("widest", np.int64),  # no guess has more cells
        ("partial", np.int64),  # several secrets share an answer
        ("guess", np.int64),  # the one that finishes the last position found solvable
        ("within", np.int64),  # in this many
        ("nodes", np.int64),
        ("tree_nodes", np.int64),
        ("tree_edges", np.int64),
    ]
)

ENTRY = np.dtype(
    [
        ("low", np.uint64),
        ("high", np.uint64),
        ("guess", np.int32),
        ("node", np.int32),  # 1 + its number in the tree, once read out
        ("solved", np.uint16),  # `guess` finishes within this many; 0 if none is known
        ("refuted", np.uint16),  # this many are too few
        ("missed", np.uint16),  # nothing was found within this many
        ("width", np.uint16),  # at this width
    ]
)


class Context(NamedTuple):
    matrix: Array  # uint8 or uint16[secret, guess]: the label of the true reply
    answers: Array  # int32[secret]
    marks: Array  # uint64[member, 2]: random
    cache: Array  # ENTRY[a power of two]
    signal: Array  # int64[1]: not 0 ends the search
    state: Any  # STATE
    shapes: Shapes  # by member
    positions: Array  # int32[level, rank]
    labels: Array  # int32[level, rank]: of the members, for the guess being tried
    cells: Array  # int64[level, rank]: weight << 16 | label, heaviest first
    order: Array  # int64[level, rank]: score << COLUMN_BITS | guess
    weights: Array  # int32[level, spare]
    # Scratch that no recursive call may rely on
    scores: Array  # int32[guess in a block]
    tallies: Array  # int32[label * guess in a block]: zero between uses
    by_label: Array  # int64[label]: zero between uses
    by_answer: Array  # int8[answer]: zero between uses
    layers: Array  # int64[spare]


@inline
def fingerprint_of(b: Context, members: Array) -> tuple[np.uint64, np.uint64]:
    """128 random bits for each member, summed: see `cache.py` for the chance of a false hit."""
    low = high = np.uint64(0)
    for member in members:
        low += b.marks[member, 0]
        high += b.marks[member, 1]
    return low, high


@inline
def slot_of(cache: Array, low: np.uint64, high: np.uint64) -> int:
    """The position's entry. A new one takes an empty place or the cheapest nearby, so it may not outlive a search."""
    mask, victim, least = len(cache) - 1, 0, 1 << 20
    for probe in range(_PROBES):
        at = (np.int64(low >> np.uint64(1)) + probe) & mask
        entry = cache[at]
        if entry.low == low and entry.high == high:
            return int(at)
        worth = max(entry.solved, entry.refuted, entry.missed) + 2 * (entry.node > 0) + (entry.low != 0)
        if worth < least:
            victim, least = int(at), worth
        if not worth:
            break
    entry = cache[victim]
    entry.low, entry.high, entry.guess, entry.node = low, high, 0, 0
    entry.solved, entry.refuted, entry.missed, entry.width = 0, 0, 0, 0
    return victim


@inline
def descend(b: Context, level: int, size: int, label: int, fewer: int) -> int:
    """Write the position after a reply to the next level, with `fewer` lies taken from all. Return its size."""
    members, labels, child, count = b.positions[level], b.labels[level], b.positions[level + 1], 0
    for i in range(size):
        spent = fewer + (labels[i] != label)
        child[count] = members[i] - spent
        count += members[i] & SPARE_MASK >= spent
    return count
