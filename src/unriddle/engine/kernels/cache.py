"""The cache of bounds, shared by all threads without locks.

An entry is three words: both halves of a 128-bit fingerprint, each XORed with the data, and the data. A reader that
meets words from different writes decodes a wrong fingerprint and sees a miss. Every entry is a true statement about its
position, so losing or replacing one costs only time. A false hit needs two positions with one fingerprint: under 2**-60
in 10**10 entries.
"""

import numpy as np

from unriddle.engine.kernels.context import INF
from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel
from unriddle.jit.simd import read_shared, write_shared

BUCKET_WORDS = 8
"""One line of the processor's cache: two entries, then the size of the first one's position."""
IN_USE = 7
"""The index of the word that holds how many words are in use. A small cache is faster, so it grows on demand."""


@inline
def mix(x: np.uint64) -> np.uint64:
    """A bijection that scatters every bit: the output function of Steele, Lea and Flood's SplitMix64."""
    x = (x ^ (x >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ (x >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return x ^ (x >> np.uint64(31))


@inline
def mix_again(x: np.uint64) -> np.uint64:
    """A second mixing function, independent of `mix`, for the other half of a fingerprint."""
    return mix(x * np.uint64(0xD1342543DE82EF95) + np.uint64(0x9E3779B97F4A7C15))


@inline
def _bucket(cache: Array, fingerprint: Array) -> int:
    return int(np.int64(fingerprint[0] & (read_shared(cache, IN_USE) - np.uint64(BUCKET_WORDS))))


@inline
def _read(cache: Array, at: int, fingerprint: Array) -> int:
    data = read_shared(cache, at + 2)
    if read_shared(cache, at) ^ data == fingerprint[0] and read_shared(cache, at + 1) ^ data == fingerprint[1]:
        return int(np.int64(data))
    return 0


@inline
def recall(cache: Array, fingerprint: Array) -> tuple[int, bool]:
    """A lower bound on the position's cost, and whether it is exact."""
    at = _bucket(cache, fingerprint)
    data = max(_read(cache, at, fingerprint), _read(cache, at + 3, fingerprint))
    return data >> 1, data & 1 == 1


@inline
def remember(cache: Array, fingerprint: Array, size: int, lower: int, exact: bool) -> None:
    """Store a bound. A bucket's first entry keeps its largest position, and the second entry the latest one."""
    at, data = _bucket(cache, fingerprint), 2 * lower + exact
    if max(_read(cache, at, fingerprint), _read(cache, at + 3, fingerprint)) >= data:
        return
    if size >= np.int64(read_shared(cache, at + 6)):
        if not _read(cache, at, fingerprint):
            _move(cache, at, at + 3)
        write_shared(cache, at + 6, np.uint64(size))
    else:
        at += 3
    write_shared(cache, at, fingerprint[0] ^ np.uint64(data))
    write_shared(cache, at + 1, fingerprint[1] ^ np.uint64(data))
    write_shared(cache, at + 2, np.uint64(data))


@inline
def remember_upper(cache: Array, fingerprint: Array, scratch: Array, cost: int) -> None:
    """Tell other threads that a strategy of this cost exists. It is kept negated, under a fingerprint of its own."""
    scratch[0], scratch[1] = mix(fingerprint[0]), mix_again(fingerprint[1])
    remember(cache, scratch, 0, INF - cost, False)


@inline
def recall_upper(cache: Array, fingerprint: Array, scratch: Array) -> int:
    scratch[0], scratch[1] = mix(fingerprint[0]), mix_again(fingerprint[1])
    return INF - recall(cache, scratch)[0]


@kernel
def grow_if_crowded(cache: Array) -> None:
    """Enlarge the part in use if it is crowded. This is safe while searches run: at worst an entry is lost."""
    words = int(np.int64(read_shared(cache, IN_USE)))
    while 2 * words <= len(cache):
        sampled, second_entries = min(words, 4096), 0
        for at in range(5, sampled, BUCKET_WORDS):
            second_entries += cache[at] != 0
        if 4 * BUCKET_WORDS * second_entries < sampled:
            break
        _double(cache, words)
        words *= 2


@entry
def double(cache: Array, words: int) -> None:
    _double(cache, words)


@kernel
def _double(cache: Array, words: int) -> None:
    write_shared(cache, IN_USE, np.uint64(2 * words))
    for at in range(0, words, BUCKET_WORDS):
        for slot in (at, at + 3):
            if (read_shared(cache, slot) ^ read_shared(cache, slot + 2)) & np.uint64(words):
                _move(cache, slot, slot + words)
        write_shared(cache, at + words + 6, read_shared(cache, at + 6))
        for bucket in (at, at + words):
            if not read_shared(cache, bucket + 2):
                _move(cache, bucket + 3, bucket)
                write_shared(cache, bucket + 6, np.uint64(0))


@inline
def _move(cache: Array, source: int, target: int) -> None:
    for word in range(3):
        write_shared(cache, target + word, read_shared(cache, source + word))
        write_shared(cache, source + word, np.uint64(0))


@inline
def claim(claims: Array, token: np.uint64) -> bool:
    """Mark a piece of work as taken. False if another thread has it. Only a hint: a race duplicates work, no more."""
    at = np.int64(token & np.uint64(len(claims) - 1))
    if read_shared(claims, at) == token:
        return False
    write_shared(claims, at, token)
    return True


@inline
def release(claims: Array, token: np.uint64) -> None:
    write_shared(claims, np.int64(token & np.uint64(len(claims) - 1)), np.uint64(0))
