"""The exact search where a guess wins on a whole class of secrets, by branch and bound.

A guess wins on at most one class. So of a cell, at most its largest class is found by the next guess, and every other
secret takes two more. That is the only bound.
"""

import itertools
from collections import Counter
from collections.abc import Iterator

import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import WIN, Array
from unriddle.games.words.commutative import CommutativeGame
from unriddle.search import one_move
from unriddle.strategy.tree import Node

MOST_SEARCHED = 1_000
"""More candidates get the guess of a heuristic."""
_WORK_PER_NODE, _WORK_PER_REPLY = 100_000, 50
_BLOCK = 1 << 19  # replies held at a time


def floor(game: CommutativeGame, cell: Array) -> int:
    """No strategy has a smaller total. It equals the size exactly if one guess wins on all."""
    return 2 * len(cell) - int(np.unique(game.secret_classes[cell], return_counts=True)[1].max())


def good_guess(game: CommutativeGame, cell: Array, budget: Budget) -> str:
    """By the information in the plain game's tiles."""
    candidates = one_move.Candidates(game.plain, cell, np.ones(len(cell)), game.reply_matrix.own_guess[cell])
    return game.guesses[int(one_move.best_guesses(candidates, np.arange(game.guess_count), budget)[0])]


class CommutativeSolver:
    """A cost is the total, and `penalty` for each secret that is not found within the guesses left."""

    def __init__(self, game: CommutativeGame, budget: Budget, width: int | None = None) -> None:
        """With a `width`, only so many candidates and so many other guesses are tried, and nothing is proved."""
        self._game, self._budget, self._width = game, budget, width
        # Each guess but a forced one rules out a candidate, so no total reaches this.
        self.penalty = game.secret_count * (game.secret_count + 2)
        self.nodes, self.seconds = 0, 0.0
        self._best: dict[tuple[bytes, int | None], tuple[int, str]] = {}

    def best(self, cell: Array, left: int | None) -> tuple[int, str]:
        """The least cost, and a guess that attains it. May raise `OutOfBudgetError`."""
        if left == 0:
            cost, guess = self.best(cell, None)
            return cost + self.penalty * len(cell), guess
        if len(cell) == 1:
            return 1, self._game.secrets[cell[0]]
        key = cell.tobytes(), None if left is None or left >= len(cell) else left
        if key not in self._best:
            self._best[key] = self._search(cell, key[1])
        return self._best[key]

    def cost_of(self, cell: Array, guess: str, left: int | None) -> int:
        later = left - 1 if left else None
        cost = len(cell) + sum(self.best(part, later)[0] for part in self._cells(cell, guess).values())
        return cost + self.penalty * len(cell) * (left == 0)

    def leaders(self, cell: Array, left: int | None, top: int) -> list[str]:
        """Up to so many guesses that no other beats. A guess that neither wins nor splits is left out."""
        kept: list[tuple[int, int]] = []
        for bound, guess in self._ranked(cell, None, left):
            limit = kept[-1][0] if len(kept) == top else 2 * self.penalty * len(cell)
            if bound >= limit:
                break
            if (cost := self._cost_below(cell, guess, left, limit)) < limit:
                kept = sorted([*kept, (cost, guess)])[:top]
        return [self._game.guesses[guess] for _, guess in kept]

    def tree(self, cell: Array, guess: str, left: int | None) -> Node:
        """Of a search that has ended."""
        self._budget, later = Budget(), left - 1 if left else None
        parts = sorted(self._cells(cell, guess).items())
        return Node(guess, {reply: self.tree(part, self.best(part, later)[1], later) for reply, part in parts})

    def _cells(self, cell: Array, guess: str) -> dict[str, Array]:
        """By name, since a guess that was played may be unlisted."""
        cells: dict[str, Array] = self._game.reply_matrix.cells(guess, cell)
        cells.pop(str(self._game.winning_reply), None)
        return cells

    def _search(self, cell: Array, left: int | None) -> tuple[int, str]:
        game, size = self._game, len(cell)
        if size > MOST_SEARCHED:
            name = good_guess(game, cell, self._budget)
            return self.cost_of(cell, name, left), name
        least, chosen = 2 * self.penalty * size, -1
        winners = np.flatnonzero(np.isin(game.guess_classes, game.secret_classes[cell]))
        for guesses in winners, None:
            if guesses is None and least <= 2 * size:  # a guess that cannot win takes two for every secret
                break
            for bound, guess in itertools.islice(self._ranked(cell, guesses, left), self._width):
                if bound >= least:
                    break
                if (cost := self._cost_below(cell, guess, left, least)) < least:
                    least, chosen = cost, guess
        return least, game.guesses[chosen]

    def _cost_below(self, cell: Array, guess: int, left: int | None, limit: int) -> int:
        """Exact if it is below `limit`, and otherwise only a lower bound."""
        self.nodes += 1
        self._budget.check(_WORK_PER_NODE)
        classes = self._game.secret_classes[cell].tolist()
        places: dict[int, list[int]] = {}
        for place, label in enumerate(self._game.labels(cell, np.array([guess]))[:, 0].tolist()):
            places.setdefault(label, []).append(place)
        places.pop(WIN, None)
        parts = sorted(places.values(), key=len, reverse=True)
        floors = [2 * len(part) - max(Counter(classes[place] for place in part).values()) for part in parts]
        cost, later = len(cell) + sum(floors), None if left is None else left - 1
        for part, least in zip(parts, floors, strict=True):
            if cost >= limit:
                break
            if least > len(part) or later == 0:
                cost += self.best(cell[part], later)[0] - least
        return cost

    def _ranked(self, cell: Array, guesses: Array | None, left: int | None) -> Iterator[tuple[int, int]]:
        """The guesses that win or split, each with a bound on its cost, the least first. None stands for all."""
        numbers = np.arange(self._game.guess_count) if guesses is None else guesses
        labels, size = self._game.labels(cell, guesses), len(cell)
        classes = np.unique(self._game.secret_classes[cell], return_inverse=True)[1].astype(np.int32)
        step, soon = _BLOCK // size, []
        for start in range(0, len(numbers), step):
            self._budget.check(_WORK_PER_NODE + _WORK_PER_REPLY * labels[:, start : start + step].size)
            soon.append(_found_within_two(labels[:, start : start + step], classes))
        after_one, after_two = size - (labels == WIN).sum(axis=0, dtype=np.int64), size - np.concatenate(soon)
        bounds = size + after_one + after_two
        if left in (1, 2):
            bounds += self.penalty * (after_one if left == 1 else after_two)
        useful = np.flatnonzero((after_one < size) | (labels != labels[0]).any(axis=0))
        order = useful[np.argsort(bounds[useful], kind="stable")]
        return zip(bounds[order].tolist(), numbers[order].tolist(), strict=True)


def _found_within_two(labels: Array, classes: Array) -> Array:
    """[guess]: the sum of the largest class of each cell. The winning cell is one class."""
    size = len(classes)
    pairs = np.sort(labels.T.astype(np.int32) * size + classes, axis=1)
    is_new = np.ones(pairs.shape, bool)
    is_new[:, 1:] = pairs[:, 1:] != pairs[:, :-1]
    starts = np.flatnonzero(is_new)
    guess_of, label_of = starts // size, pairs.ravel()[starts] // size
    cells = np.flatnonzero(np.diff(label_of, prepend=-1) | np.diff(guess_of, prepend=-1))
    largest = np.maximum.reduceat(np.diff(starts, append=pairs.size), cells)
    return np.bincount(guess_of[cells], largest, len(pairs)).astype(np.int64)
