"""A lemma says: these candidates, with `left` guesses allowed, cost at least `bound`.

Their cost is the least, over the legal guesses, of their weight plus the costs of the cells that the guess leaves. So a
lemma holds if that sum reaches the bound for each guess, with each cell at a floor from counting or an earlier lemma.
"""

from typing import NamedTuple

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel, view
from unriddle.proofs.checker.replies import Rules

IMPOSSIBLE = 1 << 56
"""The cost where there is no strategy. It is far above any other."""
ANY = -1
"""As `left`, no limit. As `only`, any guess may come next."""
HOLDS, MALFORMED, FALSE_SYMMETRY = -1, -2, -3
LEMMA = np.dtype([(name, np.int64) for name in ("start", "size", "left", "only", "bound")])


class Ledger(NamedTuple):
    matrix: Array  # see `Rules`
    weights: Array
    own: Array
    reveal: bool
    consistent: bool
    secret_images: Array  # [symmetry, secret]
    guess_images: Array  # [symmetry, guess]
    # The lemmas so far. Number 0 is not one, and has the bound 0.
    used: Array  # int64[1]
    lemmas: Array  # LEMMA[]
    members: Array  # uint16[]: the candidates of each lemma, rising
    slots: Array  # int32[a power of two]: a hash map of lemmas
    # About the candidates in hand
    splits: Array  # int32[guess]: twice its number of cells, plus 1 if it can win; 0 if it is illegal
    simple: Array  # int64[split]: a bound for any guess with that split
    steps: Array  # int64[rank]: what a cell's heaviest, second heaviest, ... candidate adds to its floor
    # About the guess in hand
    labels: Array  # int64[cell]
    sizes: Array  # int64[label]
    cells: Array  # uint16[label, rank]
    floors: Array  # int64[label]


def new_ledger(
    rules: Rules, reveal: bool, consistent: bool, images: tuple[Array, Array], room: tuple[int, int]
) -> Ledger:
    """An empty ledger. `room` gives the most lemmas, and the most candidates in all of them together."""
    (secrets, guesses), labels = rules.matrix.shape, int(rules.matrix.max()) + 1
    return Ledger(
        *(rules.matrix, rules.weights, rules.own, reveal, consistent, *images),
        used=np.ones(1, np.int64),
        lemmas=np.zeros(room[0] + 1, LEMMA),
        members=np.zeros(room[1], np.uint16),
        slots=np.zeros(2 << room[0].bit_length(), np.int32),
        splits=np.zeros(guesses, np.int32),
        simple=np.zeros(2 * labels + 2, np.int64),
        steps=np.zeros(secrets, np.int64),
        labels=np.zeros(labels + 1, np.int64),
        sizes=np.zeros(labels, np.int64),
        cells=np.zeros((labels, secrets), np.uint16),
        floors=np.zeros(labels, np.int64),
    )


@entry
def check_lemmas(book: Ledger, numbers: Array) -> int:
    """Check and enter the lemmas that `numbers` spell. Return `HOLDS`, or the first fault: it may be a guess."""
    at = 0
    while at < len(numbers):
        if at + 5 > len(numbers) or book.used[0] == len(book.lemmas):
            return MALFORMED
        bound, left, only, named, size = numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3], numbers[at + 4]
        start = next_start(book)
        if not (0 <= named <= len(numbers) and 2 - book.reveal <= size <= len(book.members) - start):
            return MALFORMED
        if at + 5 + named + size > len(numbers) or left < ANY or not ANY <= only < len(book.splits) or bound < ANY:
            return MALFORMED
        witnesses, members, secret = numbers[at + 5 : at + 5 + named], book.members[start : start + size], -1
        for rank, gap in enumerate(numbers[at + 5 + named : at + 5 + named + size]):
            if not 0 <= gap < len(book.weights) - 1 - secret:
                return MALFORMED
            secret = members[rank] = secret + 1 + gap
        at, bound = at + 5 + named + size, IMPOSSIBLE if bound == ANY else min(bound, IMPOSSIBLE)

        for symmetry in witnesses:
            if only != ANY or not 0 <= symmetry < len(book.secret_images) or not _keeps(book, symmetry, members):
                return FALSE_SYMMETRY
        survey(book, members, left)
        guess = first_unproved(book, members, left, only, bound, witnesses, 0) if left else HOLDS
        if guess != HOLDS:
            return guess
        book.lemmas[enter(book, members, left, only)].bound = bound
    return HOLDS


@inline
def _keeps(book: Ledger, symmetry: int, members: Array) -> bool:
    """Whether the symmetry maps the candidates onto themselves, each to one of equal weight."""
    for member in members:
        image, found = book.secret_images[symmetry, member], False
        for other in members:
            found |= other == image
        if not found or book.weights[image] != book.weights[member]:
            return False
    return True


@kernel
def first_unproved(book: Ledger, members: Array, left: int, only: int, bound: int, witnesses: Array, start: int) -> int:
    """After `survey`: the first guess from `start` on that is not shown to cost `bound`, or `HOLDS`."""
    for guess in range(max(start, only), len(book.splits) if only == ANY else only + 1):
        split = book.splits[np.uint64(guess)]
        # A guess with one cell and no win is wasted: the same strategy without it does no worse.
        if not split or (only == ANY and (split == 2 or book.simple[np.uint64(split)] >= bound)):
            continue
        lesser = False
        for symmetry in witnesses:  # a guess costs what its image does, and the least of all images is not skipped
            lesser |= book.guess_images[symmetry, guess] < guess
        if lesser:
            continue
        count, cost = partition(book, members, guess)
        for label in book.labels[:count]:
            if cost < bound and book.sizes[label] > 1:
                known = book.lemmas[book.slots[slot_of(book, cell_of(book, label), below(left), ANY)]].bound
                cost += max(known - book.floors[label], 0)
        if cost < bound:
            return guess
    return HOLDS


@kernel
def survey(book: Ledger, members: Array, left: int) -> None:
    """Count every guess's cells, and derive the floors from the most that a legal guess has."""
    splits, widest = book.splits, 1
    splits[:] = 0
    if len(book.sizes) < 32:  # a bit for each label
        for member in members:
            row = book.matrix[member]
            for guess in range(len(splits)):
                splits[guess] |= np.int32(1) << np.int32(row[guess] & 31)
        for guess in range(len(splits)):
            splits[guess] = 2 * _count_bits(splits[guess]) + (splits[guess] & 1)
    else:  # `floors` notes the last guess that had each label
        book.floors[:] = -1
        for guess in range(len(splits)):
            for member in members:
                label = book.matrix[member, guess]
                splits[guess] += (book.floors[label] != guess) * (2 + (label == 0))
                book.floors[label] = guess
    for guess in range(len(splits)):
        if book.consistent and not splits[guess] & 1:
            splits[guess] = 0
        widest = max(widest, (splits[guess] >> 1) - (splits[guess] & book.reveal))
    _set_steps(book, len(members), below(left), widest)

    # In each cell at most one candidate needs the fewest guesses, and only one of all can win at once.
    weight = heaviest = 0
    for member in members:
        weight += book.weights[member]
    for cells in range(1, min(len(members), len(book.sizes)) + 1):
        heaviest += book.weights[members[cells - 1]]
        for wins in range(2):
            cost = 2 * weight - heaviest + book.reveal * (weight - wins * book.weights[members[0]])
            largest = -(-(len(members) - wins) // max(cells - wins, 1))
            book.simple[2 * cells + wins] = IMPOSSIBLE if largest and book.steps[largest - 1] == IMPOSSIBLE else cost


@inline
def _set_steps(book: Ledger, size: int, left: int, branches: int) -> None:
    """The first k steps sum to the least total of k candidates, if no guess has over `branches` cells that go on.

    That holds in every cell, whose legal guesses are no more and split it no finer. It holds for the k heaviest of a
    cell, for each k, so the k-th heaviest may be charged its weight times the k-th step.
    """
    depth, level, finished = 0, 1, 0
    for rank in range(size):
        if book.reveal:  # each node finds one: a level has `branches` times as many as the one above
            if rank == finished:
                depth, finished, level = depth + 1, finished + level, level * branches
            step = depth
        else:  # each is a leaf: a new one joins a fork of the last level, or else forks a leaf of the one above
            if rank == level:
                depth, finished, level = depth + 1, level, level * branches
            step = depth + ((rank - finished) % max(branches - 1, 1) == 0) if rank else 0
        stuck = (left != ANY and depth > left) or (rank > 0 and branches < 2 - book.reveal)
        book.steps[rank] = IMPOSSIBLE if stuck else step


@inline
def partition(book: Ledger, members: Array, guess: int) -> tuple[int, int]:
    """Sort the candidates into cells. Return how many there are, and the guess's cost with each at its floor."""
    book.sizes[:] = 0
    count = cost = 0
    for member in members:
        label, weight = book.matrix[member, guess], book.weights[member]
        rank = book.sizes[label]
        book.labels[count], book.cells[label, rank], book.sizes[label] = label, member, rank + 1
        count += rank == 0
        step = book.steps[np.uint64(rank)] * (label > 0)
        added = IMPOSSIBLE if step == IMPOSSIBLE else step * weight
        book.floors[label] = min(added + book.floors[label] * (rank > 0), IMPOSSIBLE)
        cost = min(cost + weight + added, IMPOSSIBLE)
    return count, cost


@view
def cell_of(book: Ledger, label: int) -> Array:
    return book.cells[label, : book.sizes[label]]


@inline
def below(left: int) -> int:
    return ANY if left == ANY else max(left - 1, 0)


@inline
def slot_of(book: Ledger, members: Array, left: int, only: int) -> int:
    """The slot of the lemma with these candidates and limits, or an empty one. The hash only starts the probing."""
    hashed = left
    for member in members:
        hashed = (hashed + member + 1) * 0x5851F42D4C957F2D
    slot = (hashed >> 29) & (len(book.slots) - 1)
    while book.slots[slot]:
        lemma = book.lemmas[book.slots[slot]]
        same = lemma.size == len(members) and lemma.left == left and lemma.only == only
        for rank in range(len(members) * same):
            same &= book.members[lemma.start + rank] == members[rank]
        if same:
            break
        slot = (slot + 1) & (len(book.slots) - 1)
    return int(slot)


@inline
def enter(book: Ledger, members: Array, left: int, only: int) -> int:
    """Add a lemma with the bound 0. It hides any earlier one on the same position. The caller checks the room."""
    number, start = book.used[0], next_start(book)
    for rank in range(len(members)):
        book.members[start + rank] = members[rank]
    lemma = book.lemmas[number]
    lemma.start, lemma.size, lemma.left, lemma.only = start, len(members), left, only
    book.slots[slot_of(book, members, left, only)], book.used[0] = number, number + 1
    return int(number)


@inline
def next_start(book: Ledger) -> int:
    last = book.lemmas[book.used[0] - 1]
    return int(last.start + last.size)


@inline
def _count_bits(bits: int) -> int:
    bits = (bits & 0x55555555) + (bits >> 1 & 0x55555555)
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333)
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F
    return (bits + (bits >> 8) + (bits >> 16) + (bits >> 24)) & 63
