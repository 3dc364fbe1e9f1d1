"""A heuristic's choice, and whole subtrees of its choices, where replies are black and white pegs.

Guesses are scored a vector at a time by `peg_labels.py`, so their replies never leave the processor's cache. A term is
worked out once for all the members that have it.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.engine.kernels.peg_labels import count_earlier, label_of, term_of
from unriddle.engine.kernels.scan import BIT_LABELS, split_block, tally
from unriddle.engine.kernels.scores import FIRST, PARTS, USELESS, even_score, score_tallied
from unriddle.games.arrays import WIN, Array
from unriddle.jit import entry, inline, kernel
from unriddle.jit.simd import LANES, add, common, load, reaches, shifted, smaller, splat, store

MOST_PEGS = 9
_FILTERED_UP_TO = 128  # members: with more, the number of cells rules out too few guesses
_PAIRED_UP_TO = 24  # members: as many as that are worth comparing in pairs to count the cells
_WORK_PER_NODE, _WORK_PER_VECTOR, _WORK_PER_ROW = 3000, 200, 8


class Pegs(NamedTuple):
    """A problem, then one thread's scratch. A member is an index into the problem's candidates."""

    kind: int
    label_count: int
    reveals: bool
    guess_count: int
    entropy_terms: Array
    secrets: Array  # uint8[member, peg]
    own: Array  # int64[member]: the guess that wins on it
    guesses: Array  # uint8[row, guess], flat: a row with the colour of each peg, then one with the count of each colour
    gathered: Array  # uint8[row, lane], flat: the same for one vector of listed guesses
    term_numbers: Array  # int64[peg, earlier, colour]: zero between uses
    term_parts: Array  # int64[term, 3]: its peg, earlier, colour
    term_values: Array  # uint8[term, lane], flat: the term 0 is always zero
    term_starts: Array  # uint32[rank, MOST_PEGS]: where each of a member's terms starts in `term_values`
    labels: Array  # uint8[rank, lane], flat
    starts: Array  # int64[rank]: where its row starts in `labels`
    tallies: Array  # uint16[label, lane]
    scores: Array  # int64[lane]
    listed: Array  # int64[rank]
    ends: Array  # int64[label]
    pending: Array  # int64[cell, 3]: its start and end among the members, and its depth
    work: Array  # int64[1]


@kernel
def _list_terms(p: Pegs, members: Array) -> int:
    """Ready `_label` for these members. Returns the number of terms."""
    count = 1
    for rank in range(len(members)):
        secret = p.secrets[members[rank]]
        for peg in range(len(secret)):
            colour, earlier = secret[peg], count_earlier(secret, peg)
            if not p.term_numbers[peg, earlier, colour]:
                p.term_numbers[peg, earlier, colour] = count
                p.term_parts[count, 0], p.term_parts[count, 1], p.term_parts[count, 2] = peg, earlier, colour
                count += 1
            p.term_starts[rank, peg] = p.term_numbers[peg, earlier, colour] * LANES
    for term in range(1, count):
        p.term_numbers[p.term_parts[term, 0], p.term_parts[term, 1], p.term_parts[term, 2]] = 0
    return count


@kernel
def _label(p: Pegs, count: int, terms: int, listed: Array, at: int) -> None:
    """Fill `p.labels` for the vector of guesses that starts at `listed[at]`, or at the guess `at` if none is listed.

    Lanes past the last guess get labels that mean nothing.
    """
    pegs, rows, values = p.secrets.shape[1], len(p.gathered) // LANES, p.term_values
    guesses, stride, start = p.guesses, len(p.guesses) // rows, at
    if len(listed):
        for row in range(rows):
            for lane in range(min(LANES, len(listed) - at)):
                p.gathered[np.uint64(row * LANES + lane)] = guesses[np.uint64(row * stride + listed[at + lane])]
        guesses, stride, start = p.gathered, LANES, 0
    for term in range(1, terms):
        peg, earlier, colour = p.term_parts[term, 0], p.term_parts[term, 1], p.term_parts[term, 2]
        store(values, term * LANES, term_of(guesses, stride, start, pegs, peg, earlier, colour))
    for rank in range(count):
        starts = p.term_starts[rank]
        total = add(_add_three(values, starts, 0), _add_three(values, starts, 3))
        if pegs > 6:
            total = add(total, _add_three(values, starts, 6))
        store(p.labels, rank * LANES, label_of(total, pegs))


@inline
def _add_three(values: Array, starts: Array, peg: int) -> Any:
    return add(add(load(values, starts[peg]), load(values, starts[peg + 1])), load(values, starts[peg + 2]))


@kernel
def _best(p: Pegs, count: int, terms: int, listed: Array, enough: int) -> tuple[int, int]:
    """The least score and the first guess that has it. No guess may score less than `enough`.

    A vector is passed over if each of its guesses has too few cells to beat the best so far even with an even split.
    """
    labels, starts = p.label_count, p.starts[:count]
    filters = (p.kind == PARTS or count <= _FILTERED_UP_TO) if labels <= BIT_LABELS else count <= _PAIRED_UP_TO
    width = len(listed) if len(listed) else p.guess_count
    best, column, cells, cells_with_win = USELESS, 0, 1, 1
    for at in range(0, width, LANES):
        p.work[0] += _WORK_PER_VECTOR + _WORK_PER_ROW * count
        _label(p, count, terms, listed, at)
        if filters:
            split = split_block(p.labels, starts, 0, labels, False)
            if_wins = smaller(split, shifted(common(split, splat(split, 1)), 7))
            if not (reaches(split, splat(split, 2 * cells)) or reaches(if_wins, splat(split, 2 * cells_with_win))):
                continue
        scores, earlier = p.scores[: min(LANES, width - at)], best
        tally(p.labels, starts, LANES, labels, p.tallies, 0)
        score_tallied(p.kind, p.entropy_terms, p.tallies, labels, scores)
        for lane in range(len(scores)):
            if scores[lane] < best:
                best, column = scores[lane], at + lane
        if best <= enough:
            break
        if filters and best < earlier:
            while cells <= labels and even_score(p.kind, p.entropy_terms, count, cells) + 1 >= best:
                cells += 1
            while cells_with_win <= labels and even_score(p.kind, p.entropy_terms, count, cells_with_win) >= best:
                cells_with_win += 1
    return best, listed[column] if len(listed) else column


@entry
def best_guess(p: Pegs, members: Array, listed: Array) -> tuple[int, int]:
    """The least score among the `listed` guesses, or among all if none is listed, and the first guess that has it."""
    return _best(p, len(members), _list_terms(p, members), listed, -USELESS)


@inline
def _choose(p: Pegs, members: Array, terms: int, consistent: bool) -> int:
    count = len(members)
    own = p.listed[:count]
    for rank in range(count):
        own[rank] = p.own[members[rank]]
    if p.kind == FIRST:
        least = own[0]
        for guess in own:
            least = min(least, guess)
        return int(least)
    if count == 2:
        return int(own[0])
    perfect = even_score(p.kind, p.entropy_terms, count, count)
    if consistent or count <= p.label_count:
        score, guess = _best(p, count, terms, own, perfect)
        if consistent or score == perfect:
            return guess
    return _best(p, count, terms, own[:0], perfect + 1)[1]


@entry
def grow(p: Pegs, members: Array, consistent: bool, paths: Array) -> tuple[int, int]:
    """Play the heuristic to the end on two or more members, which are reordered. Returns the nodes and the depth.

    `paths[depth, rank]` gets the guesses against `members[rank]`, then -1. Its rows from that depth on are stale.
    """
    pending, ends = p.pending, p.ends
    pending[0, 0], pending[0, 1], pending[0, 2] = 0, len(members), 0
    waiting, nodes, rows = 1, 0, 0
    while waiting:
        waiting, nodes = waiting - 1, nodes + 1
        first, depth = pending[waiting, 0], pending[waiting, 2]
        cell = members[first : pending[waiting, 1]]
        while rows < depth + 2:
            for rank in range(len(members)):
                paths[rows, rank] = -1
            rows += 1
        terms = _list_terms(p, cell)
        guess = _choose(p, cell, terms, consistent)
        _sort_into_cells(p, cell, terms, guess)
        for rank in range(first, first + len(cell)):
            paths[depth, rank] = guess
        start = first
        for label in range(p.label_count):
            end = first + ends[label]
            if end - start > 1:
                pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = start, end, depth + 1
                waiting += 1
            elif end > start and p.reveals and label != WIN:
                paths[depth + 1, start] = p.own[members[start]]
            start = end
    p.work[0] += _WORK_PER_NODE * nodes
    return nodes, rows


@inline
def _sort_into_cells(p: Pegs, members: Array, terms: int, guess: int) -> None:
    """By their label, and otherwise in the same order. `p.ends` gets the end of each cell."""
    unsorted, ends = p.listed, p.ends
    unsorted[0] = guess
    _label(p, len(members), terms, unsorted[:1], 0)
    for label in range(len(ends)):
        ends[label] = 0
    for rank in range(len(members)):
        unsorted[rank] = members[rank]
        ends[p.labels[rank * LANES]] += 1
    start = 0
    for label in range(len(ends)):
        start, ends[label] = start + ends[label], start
    for rank in range(len(members)):
        label = p.labels[rank * LANES]
        members[ends[label]] = unsorted[rank]
        ends[label] += 1
