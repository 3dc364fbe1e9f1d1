"""The quick part of finding lemmas: those that follow from counting alone.

The ledger is a draft. A lemma enters it with the bound 0 when its cell is first met, and gets the bound that a larger
set needs of it. Sets are justified from the largest down, so a bound is final by its turn.
"""

from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, kernel
from unriddle.proofs.checker.lemmas import (
    ANY,
    HOLDS,
    IMPOSSIBLE,
    Ledger,
    below,
    cell_of,
    enter,
    first_unproved,
    next_start,
    partition,
    slot_of,
    survey,
)

_GLANCE_UP_TO = 48  # candidates: past that, the number of cells says little


@entry
def advance(
    book: Ledger, aside: Ledger, glances: Array, queue: Array, witnesses: Array, cursor: Array, open_: Array
) -> int:
    """Justify the lemmas of `queue` from `cursor`, a place in it and a guess, until a guess needs a search.

    Then return by how much it falls short, and fill `open_` with each cell's lemma and present bound, ending in 0.
    Return 0 at the end of the queue, and -1 if the ledger is full. `aside` is the ledger with scratch of its own.
    """
    while cursor[0] < len(queue):
        lemma = book.lemmas[queue[cursor[0]]]
        members = book.members[lemma.start : lemma.start + lemma.size]
        if not cursor[1]:
            survey(book, members, lemma.left)
        while lemma.left:
            guess = first_unproved(book, members, lemma.left, lemma.only, lemma.bound, witnesses, cursor[1])
            if guess == HOLDS:
                break
            if book.used[0] + lemma.size > len(book.lemmas) or next_start(book) + lemma.size > len(book.members):
                return -1
            cursor[1] = guess + 1
            gap = _raise_cells(book, aside, glances, members, below(lemma.left), lemma.bound, guess, open_)
            if gap > 0:
                return gap
        cursor[0], cursor[1] = cursor[0] + 1, 0
    return 0


@kernel
def _raise_cells(
    book: Ledger, aside: Ledger, glances: Array, members: Array, left: int, bound: int, guess: int, open_: Array
) -> int:
    """Raise the cells to their quick bounds, the greatest gain first. Return how much is still missing."""
    count, cost = partition(book, members, guess)
    listed = 0
    for label in book.labels[:count]:
        if book.sizes[label] > 1:
            cell = cell_of(book, label)
            number = book.slots[slot_of(book, cell, left, ANY)]
            if not number:
                number = enter(book, cell, left, ANY)
            if not glances[number]:
                glances[number] = 1 + (_glance(aside, cell, left) if len(cell) <= _GLANCE_UP_TO else 0)
            open_[listed, 0], open_[listed, 1] = number, max(book.floors[label], book.lemmas[number].bound)
            cost, listed = cost + open_[listed, 1] - book.floors[label], listed + 1
    open_[listed, 0] = 0
    while cost < bound:
        gain = best = 0
        for rank in range(listed):
            offer = glances[open_[rank, 0]] - 1 - open_[rank, 1]
            if offer > gain and (bound < IMPOSSIBLE or glances[open_[rank, 0]] > IMPOSSIBLE):
                gain, best = offer, rank
        if not gain:
            break
        gain = min(gain, bound - cost) if bound < IMPOSSIBLE else gain
        cost, open_[best, 1] = cost + gain, open_[best, 1] + gain
        book.lemmas[open_[best, 0]].bound = open_[best, 1]
    return int(bound - cost)


@inline
def _glance(aside: Ledger, members: Array, left: int) -> int:
    """The bound that follows from the number of cells of each guess."""
    survey(aside, members, left)
    widest = 0
    for split in aside.splits:
        widest = max(widest, split)
    # A guess with a cell fewer may win, where the widest cannot.
    return int(min(aside.simple[widest], aside.simple[max(widest - 1, 2)]) if widest > 2 and left else IMPOSSIBLE)
