"""Kernels of the exhaustive search. `bits[pair]` is the bit set of the guesses that separate a pair.

A *debt* is a row (pair, how many more of its separators must be chosen).
"""

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline

_ONE = np.uint64(1)
_COMPARED = 32  # debts, to choose the one to branch on for the last two guesses


@entry
def pay(bits: Array, debts: Array, guess: int, out: Array) -> int:
    """Write the debts that remain once `guess` is chosen, and return their number."""
    count = 0
    for i in range(len(debts)):
        owed = debts[i, 1] - _has(bits, debts[i, 0], guess)
        out[count, 0], out[count, 1] = debts[i, 0], owed
        count += owed > 0
    return count


@entry
def tightest(bits: Array, debts: Array, allowed: Array, left: int, used: Array) -> int:
    """The pair with the fewest allowed separators, or -1 if `left` allowed guesses cannot pay the debts.

    Pairs that share no allowed separator are paid by different guesses, so their debts add up.
    """
    for word in range(len(used)):
        used[word] = 0
    best, fewest, packed = -1, 1 << 62, 0
    for i in range(len(debts)):
        pair, count, shared = debts[i, 0], 0, np.uint64(0)
        for word in range(len(allowed)):
            count += _popcount(bits[pair, word] & allowed[word])
            shared |= bits[pair, word] & used[word]
        if not shared:
            packed += debts[i, 1]
            for word in range(len(allowed)):
                used[word] |= bits[pair, word] & allowed[word]
        if not count or max(packed, debts[i, 1]) > left:
            return -1
        if count < fewest:
            best, fewest = pair, count
    return best


@entry
def last_two(bits: Array, debts: Array, allowed: Array, both: Array, second: Array) -> tuple[int, int]:
    """Two allowed guesses, perhaps the same, that pay the debts, of which there is at least one; or (-1, -1)."""
    for word in range(len(allowed)):
        both[word] = allowed[word]
    for i in range(len(debts)):
        if debts[i, 1] > 2 or (debts[i, 1] == 2 and not _intersect(both, bits, debts[i, 0])):
            return -1, -1
    pair, fewest = debts[0, 0], 1 << 62
    for i in range(min(len(debts), _COMPARED)):
        count = 0
        for word in range(len(both)):
            count += _popcount(bits[debts[i, 0], word] & both[word])
        if count < fewest:
            pair, fewest = debts[i, 0], count
    # One of the two separates that pair, and the other separates all that the first does not.
    for first in range(64 * len(both)):
        bit = _ONE << np.uint64(first & 63)
        if bits[pair, first >> 6] & both[first >> 6] & bit:
            partner = _partner(bits, debts, first, both, second)
            if partner >= 0:
                return first, partner
            both[first >> 6] ^= bit
    return -1, -1


@inline
def _partner(bits: Array, debts: Array, first: int, allowed: Array, left: Array) -> int:
    """An allowed guess that separates every pair in debt that `first` does not, or -1."""
    for word in range(len(left)):
        left[word] = allowed[word]
    for i in range(len(debts)):
        if not _has(bits, debts[i, 0], first) and not _intersect(left, bits, debts[i, 0]):
            return -1
    for word in range(len(left)):
        if left[word]:
            return 64 * word + _lowest(left[word])
    return -1


@inline
def _has(bits: Array, pair: int, guess: int) -> np.int64:
    return np.int64((bits[np.uint32(pair), np.uint32(guess >> 6)] >> np.uint64(guess & 63)) & _ONE)


@inline
def _intersect(guesses: Array, bits: Array, pair: int) -> bool:
    """Keep the separators of `pair`, and say whether any is left."""
    left = np.uint64(0)
    for word in range(len(guesses)):
        guesses[word] &= bits[np.uint32(pair), word]
        left |= guesses[word]
    return bool(left != 0)


@inline
def _lowest(word: np.uint64) -> int:
    return _popcount(~word & (word - _ONE))


@inline
def _popcount(word: np.uint64) -> int:
    word -= (word >> _ONE) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + ((word >> np.uint64(2)) & np.uint64(0x3333333333333333))
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return int(np.int64((word * np.uint64(0x0101010101010101)) >> np.uint64(56)))
