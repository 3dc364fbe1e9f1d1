"""Entries of the cache, taken out to be kept or sent, and put back.

An entry is a true statement about the position that its key stands for, whatever the threads or the memory. So are
entries of another process with the same problem. One that is torn while being read has a key that no position has.
"""

import numpy as np

from unriddle.games.game import Array
from unriddle.jit import entry
from unriddle.search.cache import BUCKET_WORDS, IN_USE, double, remember

KEYS = 1
"""Raise it when a key or an entry changes its meaning, or a fault in the search is corrected. Checkpoints carry it."""
NONE = np.zeros((0, 4), np.uint64)
_LEAST_SIZE = 8  # candidates: a smaller position is solved again in no time


def harvest(cache: Array, most: int) -> Array:
    """[entry]: its three words and the size of its position, for the largest positions. Safe while searches run."""
    buckets = cache[: int(cache[IN_USE])].reshape(-1, BUCKET_WORDS)
    sizes = buckets[:, 6].astype(np.int32)
    chosen = np.flatnonzero(sizes >= _LEAST_SIZE)
    if len(chosen) > most:
        chosen = chosen[np.argpartition(sizes[chosen], -most)[-most:]]
    entries: Array = np.ascontiguousarray(buckets[chosen][:, [0, 1, 2, 6]])
    return entries


def sow(cache: Array, entries: Array) -> None:
    while (words := int(cache[IN_USE])) < min(2 * BUCKET_WORDS * len(entries), len(cache)):
        double(cache, words)
    if len(entries):
        _sow(cache, np.array(entries, np.uint64, order="C"), np.zeros(2, np.uint64))


@entry
def _sow(cache: Array, entries: Array, key: Array) -> None:
    for low, high, data, size in entries:
        key[0], key[1] = low ^ data, high ^ data
        remember(cache, key, int(np.int64(size)), int(np.int64(data)) >> 1, bool(np.int64(data) & 1))
