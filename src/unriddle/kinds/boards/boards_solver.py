"""The exact search on several boards, by branch and bound. It never lists combinations of words, only of replies.

A game takes one guess for each distinct word on the boards, and one for each *miss*: a guess that solves no board.
The words are beyond the player's control, so the bounds count misses.
"""

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import TypeAlias

import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import WIN, Array

Board: TypeAlias = tuple[tuple[int, int], ...]
"""The candidates of an unsolved board, each as a word's number and its positive weight. The heaviest come first."""
State: TypeAlias = tuple[Board, ...]
"""The unsolved boards, sorted."""
WORK_PER_NODE = 4_000
_GUESSES_PER_NODE = 100  # that are scanned in the time of one node


def as_board(weights: Mapping[int, int]) -> Board:
    return tuple(sorted(weights.items(), key=lambda item: (-item[1], item[0])))


def weight_of(state: State) -> int:
    return math.prod(sum(weight for _, weight in board) for board in state)


class BoardsSolver:
    """A cost is the total, and `penalty` for each unit of weight that is not finished within the guesses left."""

    def __init__(
        self,
        labels: Array,
        own: Sequence[int],
        budget: Budget,
        penalty: int,
        *,
        width: int | None = None,
    ) -> None:
        """`labels` is [word, guess], and `own[word]` the guess that is this word.

        With a `width`, only that many guesses are tried in a state, and a cost is only an upper bound.
        """
        self._labels, self._own, self._budget = labels, own, budget
        self._width, self.penalty = width, penalty
        """More than any total."""
        self.nodes, self.seconds = 0, 0.0
        self._best: dict[tuple[State, int | None], tuple[int, int]] = {}
        self._partitions = cache(self._find_partitions)
        self._misses = cache(_first_misses)

    def best(self, state: State, left: int | None) -> tuple[int, int]:
        """The least cost, and a guess that attains it. May raise `OutOfBudgetError`."""
        # Each useful guess rules out a candidate of some board, so a limit this high cannot bind.
        left = None if left is None or left >= sum(map(len, state)) else left
        if left is not None and _disjoint(state) > left:
            cost, guess = self.best(state, None)
            return cost + self.penalty * weight_of(state), guess
        if (state, left) not in self._best:
            self._best[state, left] = self._search(state, left)
        return self._best[state, left]

    def cost_of(self, state: State, guess: int, left: int | None, bound: float = math.inf) -> int:
        """The cost with this guess first. Exact if it is below `bound`, and otherwise only a lower bound."""
        if left == 0:
            return self.cost_of(state, guess, None) + self.penalty * weight_of(state)
        children = [*self._children(state, guess)]
        self._count(len(children) + 1)
        cost = weight_of(state) + sum(factor * self.floor(child) for child, factor in children)
        for child, factor in children:
            if cost >= bound:
                break
            cost += factor * (self.best(child, left and left - 1)[0] - self.floor(child))
        return cost

    def worst(self, state: State, guess: int, left: int | None) -> int:
        """The longest line of this guess and the best play after it."""
        later = left - 1 if left else None
        children = {child for child, _ in self._children(state, guess)}
        return 1 + max((self.worst(child, self.best(child, later)[1], later) for child in children), default=0)

    def lift_limits(self) -> None:
        """Reading out a finished search must not run out of budget."""
        self._budget = Budget()

    def _count(self, nodes: int) -> None:
        self.nodes += nodes
        self._budget.check(WORK_PER_NODE * nodes)

    def floor(self, state: State) -> int:
        """No total is less: it counts the distinct words, and a miss by the first guess."""
        words, misses = self._misses(state)
        return words + min(misses.values())

    def _search(self, state: State, left: int | None) -> tuple[int, int]:
        # Every line of every strategy plays a word that is known. Playing it at once, and skipping it later, makes no
        # line longer.
        if known := [board[0][0] for board in state if len(board) == 1]:
            return self.cost_of(state, self._own[known[0]], left), self._own[known[0]]
        (words, misses), weight = self._misses(state), weight_of(state)
        least, chosen = 2 * self.penalty * weight, -1
        for word in sorted(misses, key=lambda word: (misses[word], word))[: self._width]:
            if words + misses[word] >= least:
                break
            if (cost := self.cost_of(state, self._own[word], left, least)) < least:
                least, chosen = cost, self._own[word]
        if words + weight < least:  # any other guess is always a miss
            for bound, guess in itertools.islice(self._other_guesses(state, left), self._width):
                if words + weight + bound >= least:
                    break
                if (cost := self.cost_of(state, guess, left, least)) < least:
                    least, chosen = cost, guess
        return least, chosen

    def _other_guesses(self, state: State, left: int | None) -> Iterator[tuple[int, int]]:
        """The guesses that are no candidate and split some board, each with a bound on the cost of a second miss.

        The second guess is at most the heaviest word of each board's cell. Of guesses that split all boards alike, one
        is enough, since what may be guessed never depends on the history.
        """
        kinds, spared = np.zeros(self._labels.shape[1], np.int64), []
        splits = np.zeros(len(kinds), bool)
        self._count(len(state) * len(kinds) // _GUESSES_PER_NODE)
        for board in state:
            kind, rest = self._partitions(board)
            kinds = np.unique(kinds * np.int64(len(kinds)) + kind, return_inverse=True)[1]
            splits |= rest < sum(weight for _, weight in board[1:])
            spared.append(rest)
        splits[[self._own[word] for board in state for word, _ in board]] = False
        guesses = np.flatnonzero(splits)
        guesses = guesses[np.unique(kinds[guesses], return_index=True)[1]]
        is_last_miss = left is not None and _disjoint(state) + 1 >= left
        price = 1 + self.penalty if is_last_miss else 1
        misses = map(math.prod, zip(*(rest[guesses].tolist() for rest in spared), strict=True))
        for miss, guess in sorted(zip(misses, guesses.tolist(), strict=True)):
            yield price * miss, guess

    def _find_partitions(self, board: Board) -> tuple[Array, Array]:
        """[guess]: a number for its partition, and the weight of the words that are not the heaviest of their cell."""
        words, weights = np.array(board, np.int64).T
        labels = self._labels[words]
        heads = np.zeros(labels.shape, np.min_scalar_type(len(words)))
        for place in reversed(range(len(words))):
            heads[labels == labels[place]] = place
        rows = np.ascontiguousarray(heads.T).view(f"V{heads.itemsize * len(words)}").ravel()
        return np.unique(rows, return_inverse=True)[1], weights @ (heads != np.arange(len(words))[:, None])

    def cells(self, board: Board, guess: int) -> dict[int, Board]:
        """By label. The cell of `WIN` is a solved board."""
        cells: dict[int, Board] = {}
        for candidate in board:
            label = int(self._labels[candidate[0], guess])
            cells[label] = (*cells.get(label, ()), candidate)
        return cells

    def _children(self, state: State, guess: int) -> Iterator[tuple[State, int]]:
        """The unfinished states after the guess, each with the weight of the words on the boards that it solved."""
        for outcome in itertools.product(*(self.cells(board, guess).items() for board in state)):
            if child := tuple(sorted(cell for label, cell in outcome if label != WIN)):
                yield child, math.prod(cell[0][1] for label, cell in outcome if label == WIN)


def _first_misses(state: State) -> tuple[int, dict[int, int]]:
    """The distinct words summed over the combinations, and for each word the weight of the combinations without it."""
    whole = weight_of(state)
    misses = {word: whole for board in state for word, _ in board}
    for board in state:
        total = weight_of((board,))
        for word, weight in board:
            misses[word] = misses[word] // total * (total - weight)
    return sum(whole - miss for miss in misses.values()), misses


def _disjoint(state: State) -> int:
    """A number of boards that share no candidate. Each needs a guess of its own."""
    seen: set[int] = set()
    count = 0
    for board in sorted(state, key=len):
        if seen.isdisjoint(word for word, _ in board):
            seen.update(word for word, _ in board)
            count += 1
    return count
