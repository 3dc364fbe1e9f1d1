"""Lower bounds for the guesses of one position.

A guess costs the weight of the candidates, plus the cost of each cell that it leaves. Candidates come heaviest first.

A certificate may rely on these three bounds on a cell of a lemma. They are part of its format.

- Its floor. Let b be the most cells that any legal guess makes of the lemma's candidates, at least 1, and under
  `reveal` not counting the win. Let F(j) be the least total of j secrets in any tree with b branches to a node, where
  under `reveal` each node finds one secret and under `determine` each leaf does. The cell's j-th heaviest candidate
  costs its weight times F(j) - F(j - 1). If no such tree holds the cell within `left` - 1 guesses, it has no strategy.
- No obvious guess. Under `reveal`, take a cell of weight V with at most 16 candidates. If none of them, as a guess,
  leaves each alone in a cell, it costs 2V, less the heaviest weight, plus the lightest.
- Its split bound, if it has at most 4L candidates. L is 1 more than the most replies, other than the win, that any
  guess has in the whole game. A guess's *split* is twice its number of cells, the win included, plus 1 if it can win.
  With c cells it costs at least 2V less the weight of the c heaviest candidates; under `reveal` add V, less the
  heaviest weight if it can win. Where one guess is left, or two under `reveal`, it is impossible unless it tells all
  apart. The bound is the lesser of those costs for s and s - 1, where s is the greatest split of a legal guess.
"""

from typing import Any

import numpy as np

from unriddle.games.arrays import Array
from unriddle.jit import inline, kernel, view
from unriddle.jit.simd import flattened
from unriddle.proofs.checker.ledger import ANY, IMPOSSIBLE, Ledger, below, slot_of
from unriddle.proofs.checker.scans import GROUP, count_excess, greatest_own_split, greatest_split, record_splits

_WASTED = 2  # the split of a guess with one cell and no win
_SMALL = 16  # candidates: the largest cell that is tested for an obvious guess
_SCANNED = 4  # candidates for each label: the largest cell that gets its own split bound
_MIDDLING = 8, 64  # candidates


@kernel
def survey(book: Ledger, members: Array, left: int, only: int, bound: int) -> tuple[int, int]:
    """List in `live` the guesses that counting does not show to cost `bound`, and set the floors of their cells.

    Return how many they are, and the most cells that go on after any legal guess.
    """
    record_splits(book, members)
    splits, branches = book.splits, 1
    for guess in range(book.guesses):
        split = int(np.int64(splits[guess])) * (splits[guess] & 1 if book.consistent else 1)
        splits[guess], branches = split, max(branches, (split >> 1) - (split & book.reveal))
    room = set_floors(book, len(members), below(left), branches)
    _set_simple(book, members, room)
    if only != ANY:
        book.live[0], book.least[only] = only, 0
        return int(splits[only] > 0), branches

    # An illegal guess is no option. Neither is a wasted one: the same strategy without it does no worse.
    book.simple[0] = book.simple[_WASTED] = IMPOSSIBLE
    # Past its `cap` heaviest, a cell's floor charges each candidate at least one guess more than `simple` does.
    cap, lightest, count = branches + book.reveal, 0, 0
    if len(book.sizes) <= GROUP and len(members) > 3 * cap:
        count_excess(book, members, cap)
        lightest = book.weights[members[-1]]
    for guess in range(book.guesses):
        book.least[guess] = least = book.simple[splits[guess]] + lightest * book.excess[guess]
        book.live[np.uint64(count)] = guess
        count += least < bound
    return count, branches


@kernel
def set_floors(book: Ledger, size: int, left: int, branches: int) -> int:
    """`floors[k]` becomes the least total of k candidates, if no guess has over `branches` cells that go on.

    That holds in every cell, whose legal guesses are no more and split it no finer. It holds for the k heaviest of a
    cell, for each k, so the k-th heaviest may be charged its weight times `floors[k] - floors[k - 1]`.
    Return the most candidates, up to `size`, that `left` guesses can finish.
    """
    depth, level, finished, room = 0, 1, 0, 0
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
        book.floors[rank + 1], room = IMPOSSIBLE if stuck else book.floors[rank] + step, room + (not stuck)
    return room


@inline
def _set_simple(book: Ledger, members: Array, room: int) -> None:
    """The bound for each split, if a cell of over `room` candidates has no strategy. More cells never raise it.

    In each cell at most one candidate needs the fewest guesses, and only one of all can win at once.
    """
    weight, heaviest = _weight_of(book, members), 0
    for cells in range(1, min(len(members), len(book.sizes)) + 1):
        heaviest += book.weights[members[cells - 1]]
        for wins in range(2):
            cost = 2 * weight - heaviest + book.reveal * (weight - wins * book.weights[members[0]])
            fits = len(members) - wins <= room * max(cells - wins, 1)
            book.simple[2 * cells + wins] = cost if fits else IMPOSSIBLE


@kernel
def bound_guess(book: Ledger, members: Array, left: int, guess: int, bound: int, branches: int) -> tuple[int, int]:
    """After `survey`: a bound for the guess, and how many `cells` it has listed.

    Each cell is raised from its floor by three rules, the cheapest first, until the guess reaches `bound`.
    """
    cost, count = _partition(book, members, guess)
    if cost >= bound:
        return cost, count
    cells, left = book.cells, below(left)
    _sort_cells(book, count, min(max(branches, _MIDDLING[0]), _MIDDLING[1]))
    for rule in range(3):
        for cell in cells[:count]:
            if cell.is_exact:
                continue
            inside = cell_of(book, cell)
            if rule == 0:
                raised = _obvious_bound(book, inside, cell)
            elif rule == 1:
                raised = book.lemmas[book.slots[slot_of(book, inside, left, ANY)]].bound
            else:
                raised = _split_bound(book, inside, left, cell.bound)
            cost, cell.bound = cost + max(raised - cell.bound, 0), max(raised, cell.bound)
            if cost >= bound:
                return cost, count
    return cost, count


@inline
def _partition(book: Ledger, members: Array, guess: int) -> tuple[int, int]:
    """The guess's cost with each cell at its floor, and the number of cells with several candidates."""
    matrix, stride, sizes, floors = flattened(book.matrix), book.matrix.shape[1], book.sizes, book.floors
    sizes[:] = 0
    for member in members:
        label = matrix[np.uint64(member * stride + guess)]
        book.parts[label, np.uint64(sizes[label])] = member
        sizes[label] += 1
    cost, count = _weight_of(book, members), 0
    for label in range(1, len(sizes)):  # the winning cell costs nothing
        size = sizes[label]
        if floors[np.uint64(size)] == IMPOSSIBLE:
            return IMPOSSIBLE, 0
        floor = floors[np.uint64(size)] * max(book.unit, 0)
        for rank in range(size if book.unit < 0 else 0):
            floor += book.weights[book.parts[label, rank]] * (floors[rank + 1] - floors[rank])
        cell = book.cells[np.uint64(count)]
        cell.label, cell.size, cell.bound, cell.is_exact = label, size, floor, False
        cost, count = cost + floor, count + (size > 1)
    return cost, count


@inline
def _sort_cells(book: Ledger, count: int, middling: int) -> None:
    """Cells of middling size go first, since they rise most for the work. The order changes no verdict."""
    cells = book.cells
    for end in range(1, count):
        label, size, bound, at = cells[end].label, cells[end].size, cells[end].bound, end
        while at and (size - cells[at - 1].size) * (middling * middling - size * cells[at - 1].size) > 0:
            cells[at], at = cells[at - 1], at - 1
        cells[at].label, cells[at].size, cells[at].bound = label, size, bound


@inline
def _obvious_bound(book: Ledger, members: Array, cell: Any) -> int:
    """Under `reveal`, a guess is obvious if it can win and leaves each candidate alone in a cell.

    With any other guess, either none wins at once, or two share a cell and one of those needs a third guess.
    With an obvious guess and equal weights, the floor is attained, and no rule can raise it.
    """
    if not book.reveal or len(members) > _SMALL:
        return 0
    floor = 2 * _weight_of(book, members) - book.weights[members[0]]
    if cell.bound > floor:
        return 0
    if greatest_own_split(book, members) > 2 * len(members):
        cell.is_exact = book.unit >= 0
        return 0
    return int(floor + book.weights[members[-1]])


@kernel
def _split_bound(book: Ledger, members: Array, left: int, known: int) -> int:
    """The least `simple` of any legal guess, where that is above `known`. It overwrites `simple`.

    Let s be the greatest split. One of s and s - 1 wins and the other does not, and no guess has more cells than the
    one of its own kind. So no guess costs less than both. A cell must be a single candidate if no guess is left for it,
    or under `reveal` only the one that wins.
    """
    if len(members) > _SCANNED * len(book.sizes):
        return 0
    _set_simple(book, members, 1 if left != ANY and left <= 1 + book.reveal else len(members))
    simple, useless = book.simple, 2 * min(len(members), len(book.sizes)) + 2
    while useless > _WASTED + 2 and min(simple[useless - 1], simple[useless - 2]) <= known:
        useless -= 1
    split = greatest_own_split(book, members) if book.consistent else greatest_split(book, members, useless)
    if split >= useless:
        return 0
    return int(min(simple[split], simple[split - 1])) if split > _WASTED else IMPOSSIBLE


@inline
def _weight_of(book: Ledger, members: Array) -> int:
    if book.unit >= 0:
        return book.unit * len(members)
    weight = 0
    for member in members:
        weight += book.weights[member]
    return weight


@view
def cell_of(book: Ledger, cell: Any) -> Array:
    return book.parts[cell.label, : cell.size]
