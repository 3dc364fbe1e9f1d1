"""A depth-first branch and bound that prunes only by the checker's rules, so that its memory is the proof.

It keeps its own stack, and so can return to Python at any step and go on from there.
"""

from typing import Any, NamedTuple

import numpy as np

from unriddle.engine.kernels.context import COLUMN_BITS, COLUMN_MASK
from unriddle.engine.kernels.guess_order import heapify, take_next
from unriddle.engine.kernels.shapes import Shapes
from unriddle.engine.kernels.symmetry import find_symmetries
from unriddle.games.arrays import Array
from unriddle.jit import entry, inline, view
from unriddle.proofs.checker.bounds import bound_guess, set_floors, survey
from unriddle.proofs.checker.ledger import ANY, CELL, Ledger, below, enter, next_start, slot_of
from unriddle.proofs.checker.lemmas import drop_images

DONE, PAUSED, FULL, TOO_DEEP = 0, -1, -2, -3
"""What `advance` returns, unless it is the number of maps that it has found for the position in hand."""
_NEW, _LISTED, _GUESSES, _CELLS = range(4)  # what a frame does next
_FIRST_LEVELS = 4
_PAUSE_AFTER = 1 << 20  # candidates that were sorted into cells or scanned

FRAME = np.dtype(
    [
        ("step", np.int64),
        ("lemma", np.int64),
        ("lower", np.int64),  # what the parent knew
        ("cutoff", np.int64),
        ("best", np.int64),  # the cutoff, or less if a strategy costs less
        ("branches", np.int64),
        ("live", np.int64),  # guesses in `order`
        ("guess", np.int64),
        ("total", np.int64),  # the bound of that guess
        ("open", np.int64),  # its cells in `cells`
        ("turn", np.int64),  # the cell that was searched last
    ]
)


class Stack(NamedTuple):
    level: Array  # int64[1]
    frames: Array  # FRAME[level]
    order: Array  # int64[level, rank]: a heap of score << COLUMN_BITS | guess
    least: Array  # int64[level, guess]
    cells: Array  # CELL[level, rank]: in the order of their turns
    attained: Array  # int64[lemma]: 1 more than its exact cost, or 0
    inside: Array  # uint16[rank]: scratch
    shapes: Shapes
    symmetries_from: int  # live guesses: fewer are tried faster than symmetries are named


def new_stack(book: Ledger, shapes: Shapes, symmetries_from: int) -> Stack:
    levels = _FIRST_LEVELS
    order, least = np.zeros((2, levels, book.guesses + 1), np.int64)
    cells, attained = np.zeros((levels, len(book.cells)), CELL), np.zeros(len(book.lemmas), np.int64)
    level, frames, inside = np.zeros(1, np.int64), np.zeros(levels, FRAME), np.zeros(len(book.weights) + 1, np.uint16)
    return Stack(level, frames, order, least, cells, attained, inside, shapes, symmetries_from)


def deepened(stack: Stack) -> Stack:
    frames, order, least, cells = map(_doubled, (stack.frames, stack.order, stack.least, stack.cells))
    return stack._replace(frames=frames, order=order, least=least, cells=cells)


def enlarged(book: Ledger, stack: Stack) -> tuple[Ledger, Stack]:
    """The same, with twice the room for lemmas or for their candidates, whichever is short."""
    if book.used[0] < len(book.lemmas):
        return book._replace(members=_doubled(book.members)), stack
    slots = np.zeros(2 * len(book.slots), np.int32)
    book = book._replace(lemmas=_doubled(book.lemmas), slots=slots)
    _index(book)
    return book, stack._replace(attained=_doubled(stack.attained))


def _doubled(array: Array) -> Array:
    doubled = np.zeros((2 * len(array), *array.shape[1:]), array.dtype)
    doubled[: len(array)] = array
    return doubled


@entry
def _index(book: Ledger) -> None:
    for number in range(1, book.used[0]):
        lemma = book.lemmas[number]
        book.slots[slot_of(book, book.members[lemma.start : lemma.start + lemma.size], lemma.left, lemma.only)] = number


@entry
def start(book: Ledger, stack: Stack, members: Array, left: int, only: int, bound: int) -> None:
    _push(stack, 0, enter(book, members, left, only, 0), 0, bound)


@entry
def advance(book: Ledger, stack: Stack, symmetries: Array) -> int:
    """Go on with the search. If the last call found maps, `symmetries` has their numbers."""
    work = 0
    while work < _PAUSE_AFTER:
        level = stack.level[0]
        frame = stack.frames[level]
        lemma = book.lemmas[frame.lemma]
        members = book.members[lemma.start : lemma.start + lemma.size]
        work += lemma.size
        if frame.step == _NEW:
            frame.live, frame.branches = survey(book, members, lemma.left, lemma.only, frame.best)
            frame.step, symmetries = _LISTED, symmetries[:0]
            if frame.live >= stack.symmetries_from and len(stack.shapes.secrets):
                maps = find_symmetries(stack.shapes, members)
                if maps:
                    return maps
        elif frame.step == _LISTED:
            _order_guesses(book, stack, level, drop_images(book, frame.live, symmetries))
        elif frame.step == _CELLS:
            if level + 1 == len(stack.frames):
                return TOO_DEEP
            if book.used[0] == len(book.lemmas) or next_start(book) + lemma.size > len(book.members):
                return FULL
            _take_cell(book, stack, level, members)
        elif frame.live and frame.best > frame.lower:
            _take_guess(book, stack, level, members)
        else:
            # Every guess costs at least `best`. If the parent knew as much, the proof needs no lemma for it.
            if frame.best > frame.lower:
                lemma.bound = max(lemma.bound, frame.best)
            if frame.best < frame.cutoff:
                stack.attained[frame.lemma] = frame.best + 1
            if not level:
                return DONE
            _pop(book, stack, level)
    return PAUSED


@inline
def _push(stack: Stack, level: int, lemma: int, lower: int, cutoff: int) -> None:
    frame, stack.level[0] = stack.frames[level], level
    frame.step, frame.lemma, frame.lower, frame.cutoff = _NEW, lemma, lower, cutoff
    frame.best = min(cutoff, stack.attained[lemma] - 1) if stack.attained[lemma] else cutoff
    if frame.best <= lower:
        frame.step = _GUESSES


@inline
def _pop(book: Ledger, stack: Stack, level: int) -> None:
    """Hand the frame's result to its cell of the parent's guess."""
    frame, parent, stack.level[0] = stack.frames[level], stack.frames[level - 1], level - 1
    cell = stack.cells[level - 1, parent.turn]
    parent.total += frame.best - cell.bound
    cell.bound, cell.is_exact = frame.best, frame.best < frame.cutoff


@inline
def _order_guesses(book: Ledger, stack: Stack, level: int, count: int) -> None:
    """The guess with the least bound goes first. Where all secrets weigh nothing, the one with most cells does."""
    frame = stack.frames[level]
    for rank, guess in enumerate(book.live[:count]):
        score = book.least[guess] * 16 // max(frame.best >> 20, 1) - book.splits[guess]
        stack.order[level, rank], stack.least[level, guess] = score << COLUMN_BITS | guess, book.least[guess]
    heapify(stack.order[level], count)
    frame.live, frame.step = count, _GUESSES


@inline
def _take_guess(book: Ledger, stack: Stack, level: int, members: Array) -> None:
    """Bound the next guess. If that does not rule it out, list its cells for the search."""
    frame, cells = stack.frames[level], stack.cells[level]
    take_next(stack.order[level], frame.live)
    frame.live -= 1
    frame.guess = stack.order[level, frame.live] & COLUMN_MASK
    if stack.least[level, frame.guess] >= frame.best:
        return
    left = book.lemmas[frame.lemma].left
    frame.total, frame.open = bound_guess(book, members, left, frame.guess, frame.best, frame.branches)
    if frame.total < frame.best:
        # Small cells are the cheapest to raise. Against a limit alone, the largest is the likeliest to fail.
        sign, frame.step, frame.turn = 1 if book.unit else -1, _CELLS, -1
        for end in range(frame.open):
            at = end
            while at and sign * cells[at - 1].size > sign * book.cells[end].size:
                cells[at], at = cells[at - 1], at - 1
            cells[at] = book.cells[end]


@inline
def _take_cell(book: Ledger, stack: Stack, level: int, members: Array) -> None:
    """Ask the next cell for its share of the gap to `best`, or finish the guess.

    A bound near the truth takes a long proof, so each open cell gives a share. The rest make up what one lacks.
    """
    frame, cells, left = stack.frames[level], stack.cells[level], below(book.lemmas[stack.frames[level].lemma].left)
    gap = frame.best - frame.total
    frame.turn, sizes = _first_open(cells, frame.turn + 1, frame.open)
    if not sizes:
        frame.turn, sizes = _first_open(cells, 0, frame.open)
    if gap <= 0 or not sizes:
        frame.best, frame.step = min(frame.best, frame.total), _GUESSES
        set_floors(book, len(members), left, frame.branches)  # the cells' frames have overwritten them
        return
    cell = cells[frame.turn]
    inside = _members_of(book, stack, members, frame.guess, cell)
    number = int(book.slots[slot_of(book, inside, left, ANY)])
    if not number:
        number = enter(book, inside, left, ANY, 0)
    share = min(gap, int(gap * (cell.size / sizes)) + 1)
    known = max(cell.bound, book.lemmas[number].bound)
    _push(stack, level + 1, number, known, max(known, cell.bound + share))


@inline
def _first_open(cells: Array, start: int, stop: int) -> tuple[int, int]:
    """The first of these cells that is not exact, and the size of all such cells."""
    first = sizes = 0
    for turn in range(stop - 1, start - 1, -1):
        if not cells[turn].is_exact:
            first, sizes = turn, sizes + cells[turn].size
    return first, sizes


@view
def _members_of(book: Ledger, stack: Stack, members: Array, guess: int, cell: Any) -> Array:
    count = 0
    for member in members:
        stack.inside[count] = member
        count += book.matrix[member, guess] == cell.label
    return stack.inside[:count]
