"""Entries of the cache, taken out to be kept or sent, and put back.

An entry is a true statement about the position that its fingerprint stands for, whatever the threads or the memory. So
are entries of another process with the same problem. One that is torn while being read has no position's fingerprint.
"""

import numpy as np

from unriddle.engine.kernels.cache import BUCKET_WORDS, IN_USE, double, remember
from unriddle.games.arrays import Array
from unriddle.jit import entry

ENTRY_VERSION = 1
"""Checkpoints carry it. Raise it when a fingerprint or an entry changes meaning, or a fault in the search is fixed."""
NONE = np.zeros((0, 4), np.uint64)
_LEAST_SIZE = 8  # candidates: a smaller position is solved again in no time
_LEAST_NEWS = 16
_KNOWN = 7  # the spare word of every bucket but the first: the first word of the entry that is no news


def entry_of(fingerprint: Array, size: int, lower: int, exact: bool) -> Array:
    """One entry, as `harvest` would give it."""
    data = np.uint64(2 * lower + exact)
    return np.array([[*(fingerprint ^ data), data, size]], np.uint64)


def harvest(cache: Array, most: int) -> Array:
    """[entry]: its three words and the size of its position, for the largest positions. Safe while searches run."""
    return _harvest(cache, most, _LEAST_SIZE, False)


def news(cache: Array, most: int) -> Array:
    """As `harvest`, of the entries that were neither loaded nor taken as news before."""
    return _harvest(cache, most, _LEAST_NEWS, True)


def largest(entries: Array, most: int) -> Array:
    return entries if len(entries) <= most else entries[np.argpartition(entries[:, 3], -most)[-most:]]


def _harvest(cache: Array, most: int, least: int, only_new: bool) -> Array:
    entries = np.empty((int(cache[IN_USE]) // BUCKET_WORDS, 4), np.uint64)
    return largest(entries[: _gather(cache, least, only_new, entries)], most).copy()


@entry
def _gather(cache: Array, least: int, only_new: bool, entries: Array) -> int:
    count = 0
    for at in range(BUCKET_WORDS, BUCKET_WORDS * len(entries), BUCKET_WORDS):
        if np.int64(cache[at + 6]) >= least and not (only_new and cache[at + _KNOWN] == cache[at]):
            for word in range(4):
                entries[count, word] = cache[at + (word if word < 3 else 6)]
            count += 1
            if only_new:
                cache[at + _KNOWN] = cache[at]
    return count


def load_entries(cache: Array, entries: Array) -> None:
    while (words := int(cache[IN_USE])) < min(2 * BUCKET_WORDS * len(entries), len(cache)):
        double(cache, words)
    if len(entries):
        _load_entries(cache, np.array(entries, np.uint64, order="C"), np.zeros(2, np.uint64))


@entry
def _load_entries(cache: Array, entries: Array, fingerprint: Array) -> None:
    for low, high, data, size in entries:
        fingerprint[0], fingerprint[1] = low ^ data, high ^ data
        remember(cache, fingerprint, int(np.int64(size)), int(np.int64(data)) >> 1, bool(np.int64(data) & 1))
        at = np.int64(fingerprint[0] & (cache[IN_USE] - np.uint64(BUCKET_WORDS)))
        if at and cache[at] == low:
            cache[at + _KNOWN] = low
