"""The order of guesses, and Huang's hash collision groups. Nothing here but `rank` returning 1 discards a guess.

A member weighs more the more lies it has spare. A guess scores the weight of the pairs with different answers
that it fails to tell apart.
Guesses whose cells have the same sizes in each layer score alike, so the score is also the hash that groups them.
"""

import numpy as np

from unriddle.engine.kernels.context import COLUMN_BITS, COLUMN_MASK
from unriddle.engine.kernels.guess_order import heapify, take_next
from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel
from unriddle.kinds.lies.lying_context import SPARE_BITS, SPARE_MASK, Context

BLOCK = 256
_HEAVIEST = 255
_MAX_SCORE = 1 << 38  # it must fit above the guess in an entry of `b.order`
_PAIRS_UP_TO = 48  # members: past that, tallies are quicker than comparing every two rows


@inline
def weigh(b: Context, level: int, members: Array, left: int) -> int:
    """Weigh each layer by the volume that a true reply saves it, for replies as uneven as usual. Return the top one."""
    top, weights = 0, b.weights[level]
    for member in members:
        top = max(top, member & SPARE_MASK)
    weight, lies = float(_HEAVIEST), max(np.sqrt(b.state.widest), 2.0) - 1
    for spare in range(top, -1, -1):
        weights[spare] = max(min(weight, _HEAVIEST), 1.0)
        weight *= spare / (lies * max(left - spare, 1))
    return top


@kernel
def rank(b: Context, level: int, members: Array, left: int) -> int:
    """Fill `b.order` with the guesses and their scores, in no order. Return how many.

    A guess that tells all members apart stands alone: each of its replies leaves part of what some reply to any other
    guess leaves. With no lie spare it is enough that it tells the answers apart, since that ends the game.
    """
    order, count = b.order[level], b.matrix.shape[1]
    may_stand_alone = not weigh(b, level, members, left) or not b.state.partial
    shift = _excess_bits(len(members))
    shares_answers = b.state.partial != 0 and len(members) > _PAIRS_UP_TO
    if shares_answers:
        _sort_by_answer(b, level, members)
    for start in range(0, count, BLOCK):
        block = order[start : min(start + BLOCK, count)]
        if len(members) <= _PAIRS_UP_TO:
            _by_pairs(b, b.weights[level], members, start, block)
        else:
            block[:] = 0
            _by_tallies(b, b.weights[level], members, start, block, 1)
            if shares_answers:
                _forgive_equal_answers(b, b.weights[level], b.labels[level, : len(members)], start, block)
        for i in range(len(block)):
            score = (block[i] + (1 << shift) - 1) >> shift  # rounded up, since only a perfect guess may score 0
            block[i] = score << COLUMN_BITS | (start + i)
        least = least_of(block)
        b.state.fuel -= len(block) * len(members)
        if least >> COLUMN_BITS == 0 and may_stand_alone:
            order[0] = least
            return 1
    return int(count)


@inline
def _excess_bits(size: int) -> int:
    """How many low bits to drop so that any score of `size` members fits. A cap would make all large scores tie."""
    greatest, shift = (_HEAVIEST * size) ** 2 // 2, 0
    while greatest >> shift >= _MAX_SCORE:
        shift += 1
    return shift


@kernel
def _sort_by_answer(b: Context, level: int, members: Array) -> None:
    """Write the members to `b.labels`, those with one answer together. It and `b.cells` are free until `split`."""
    heap = b.cells[level]
    for i in range(len(members)):
        heap[i] = np.int64(b.answers[members[i] >> SPARE_BITS]) << 32 | members[i]
    heapify(heap, len(members))
    for size in range(len(members), 0, -1):
        take_next(heap, size)
        b.labels[level, size - 1] = heap[size - 1] & 0xFFFFFFFF


@kernel
def _forgive_equal_answers(b: Context, weights: Array, members: Array, start: int, block: Array) -> None:
    """Subtract the pairs that share an answer, since no guess need tell them apart. `members` are sorted by answer."""
    first = 0
    for end in range(1, len(members) + 1):
        if end == len(members) or b.answers[members[end] >> SPARE_BITS] != b.answers[members[first] >> SPARE_BITS]:
            if end - first > 1:
                _by_tallies(b, weights, members[first:end], start, block, -1)
            first = end


@inline
def least_of(items: Array) -> int:
    least = 1 << 62
    for item in items:
        least = min(least, item)
    return least


@entry
def best_guess(b: Context, members: Array, left: int) -> int:
    return least_of(b.order[0, : rank(b, 0, members, left)]) & COLUMN_MASK


@inline
def _by_pairs(b: Context, weights: Array, members: Array, start: int, block: Array) -> None:
    width = len(block)
    scores = b.scores[:width]
    scores[:] = 0
    for i in range(len(members)):
        one = members[i] >> SPARE_BITS
        row = b.matrix[one, start : start + width]
        for j in range(i):
            two = members[j] >> SPARE_BITS
            if b.answers[one] != b.answers[two]:
                other = b.matrix[two, start : start + width]
                weight = np.int32(weights[members[i] & SPARE_MASK] * weights[members[j] & SPARE_MASK])
                for k in range(width):
                    scores[k] += weight if row[k] == other[k] else np.int32(0)
    for k in range(width):
        block[k] = scores[k]


@inline
def _by_tallies(b: Context, weights: Array, members: Array, start: int, block: Array, sign: int) -> None:
    """Add to `block` the weight of the pairs with equal replies, times `sign`."""
    width, tallies = len(block), b.tallies
    for member in members:
        row, weight = b.matrix[member >> SPARE_BITS, start : start + width], weights[member & SPARE_MASK]
        for k in range(width):
            at = np.uint64(row[k] * BLOCK + k)
            block[k] += sign * weight * tallies[at]
            tallies[at] += weight
    if len(tallies) <= 8 * BLOCK * len(members):
        tallies[:] = 0
        return
    for member in members:
        row = b.matrix[member >> SPARE_BITS, start : start + width]
        for k in range(width):
            tallies[row[k] * BLOCK + k] = 0


@inline
def split(b: Context, level: int, members: Array, guess: int) -> int:
    """Fill `b.labels` and `b.cells` for a guess. Return the number of cells."""
    labels, cells, weights, count = b.labels[level], b.cells[level], b.weights[level], 0
    for i in range(len(members)):
        label = labels[i] = b.matrix[members[i] >> SPARE_BITS, guess]
        cells[count] = label
        count += b.by_label[label] == 0
        b.by_label[label] += weights[members[i] & SPARE_MASK]
    for i in range(count):
        label, at = cells[i], i
        cell = b.by_label[label] << 16 | label
        b.by_label[label] = 0
        while at and cells[at - 1] < cell:
            cells[at] = cells[at - 1]
            at -= 1
        cells[at] = cell
    b.state.fuel -= 16 * len(members)
    return count
