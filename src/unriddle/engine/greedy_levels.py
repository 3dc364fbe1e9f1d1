"""The tree of `Greedy` for a long table, a whole level at a time.

Such a tree has about as many nodes as the table has rows, and most are tiny. Taken singly, they are slow.
"""

from collections.abc import Callable

import numpy as np

from unriddle import clock
from unriddle.budget import Budget
from unriddle.choices import Heuristic
from unriddle.engine.kernels.scores import USELESS, entropy_terms
from unriddle.games.arrays import Array
from unriddle.search.problem import Problem

LEAST_CANDIDATES = 2048
_MOST_GUESSES = 256  # with more, the kernels' speed for each reply matters most
_COUNTED_PER_MEMBER = 4  # more possible cells than that are quicker sorted than counted
_WORK_PER_REPLY = 10


def suits(problem: Problem) -> bool:
    game = problem.game
    if len(problem.candidates) < LEAST_CANDIDATES or game.guess_count > _MOST_GUESSES:
        return False
    return game.winning_reply is None and game.reply_matrix.tells_all_apart and not problem.consistent


class GreedyLevels:
    """For a problem that `suits`. The work is charged to `budget`, which never stops it."""

    def __init__(self, problem: Problem, heuristic: Heuristic, budget: Budget) -> None:
        self._problem, self._heuristic, self._budget = problem, heuristic, budget
        self._terms = entropy_terms(len(problem.candidates))
        self.nodes, self.seconds = 0, 0.0

    def paths(self, first: int | None, poll: Callable[[], None]) -> Array:
        """[candidate, depth]: the guesses played against it, then -1."""
        began, problem, count = clock.now(), self._problem, len(self._problem.candidates)
        labels = np.ascontiguousarray(problem.game.reply_matrix.labels(problem.candidates).T)
        weights, label_count = problem.weight_array if problem.is_weighted else None, int(labels.max()) + 1
        members, nodes, levels = np.arange(count), np.zeros(count, np.int64), list[tuple[Array, Array]]()
        while len(members):
            poll()
            self._budget.check(_WORK_PER_REPLY * labels.size)
            if first is None or levels:
                guesses = self._best_guesses(labels, nodes, None if weights is None else weights[members])[nodes]
            else:
                guesses = np.full(count, first)
            levels.append((members, guesses))
            cells = nodes * label_count + labels[guesses, np.arange(len(members))]
            _, cells, sizes = np.unique(cells, return_inverse=True, return_counts=True)
            is_open = sizes[cells] > 1
            members, nodes = members[is_open], (np.cumsum(sizes > 1, dtype=np.int64) - 1)[cells[is_open]]
            labels = labels.compress(is_open, axis=1)
        paths = np.full((count, len(levels) + 1), -1, np.int32)
        for depth, (members, guesses) in enumerate(levels):
            paths[members, depth] = guesses
        self.seconds = clock.now() - began
        return paths

    def _best_guesses(self, labels: Array, nodes: Array, weights: Array | None) -> Array:
        """[node]: the first guess with the least score. `labels` is [guess, member], and `nodes` is [member]."""
        count = int(nodes.max()) + 1
        self.nodes += count
        least, best = np.full(count, USELESS, np.int64), np.zeros(count, np.int64)
        for guess, row in enumerate(labels):
            scores = self._scores(row, nodes, count, weights)
            is_better = scores < least
            least[is_better], best[is_better] = scores[is_better], guess
        return best

    def _scores(self, labels: Array, nodes: Array, count: int, weights: Array | None) -> Array:
        """[node]: the measure of one guess, as in `kernels/scores.py`."""
        width = int(labels.max()) + 1
        cells = nodes * width + labels
        if count * width > _COUNTED_PER_MEMBER * len(nodes):
            present, cells = np.unique(cells, return_inverse=True)
            sizes, kept = np.bincount(cells), np.arange(len(present))
        else:
            sizes = np.bincount(cells.astype(np.intp, copy=False))
            present = kept = np.flatnonzero(sizes > 0)
        sizes, owners = sizes[kept].astype(np.int64, copy=False), (present // width).astype(np.intp, copy=False)
        parts = np.bincount(owners)
        starts = np.cumsum(parts) - parts
        shares = sizes
        if weights is not None:
            shares = np.bincount(cells.astype(np.intp, copy=False), weights)[kept].astype(np.int64)
        if self._heuristic == "minimax":
            measures = np.maximum.reduceat(sizes, starts)
        elif self._heuristic == "expected":
            measures = np.add.reduceat(sizes * shares, starts)
        elif self._heuristic == "entropy" and weights is None:
            measures = np.add.reduceat(self._terms[sizes], starts)
        elif self._heuristic == "entropy":
            totals = np.add.reduceat(shares, starts).clip(min=1)[owners]
            terms = shares / totals * np.log2(shares.clip(min=1)) * 2.0**40
            measures = np.add.reduceat(terms.astype(np.int64), starts)
        else:
            measures = -parts if self._heuristic == "parts" else np.zeros(count, np.int64)
        scores: Array = np.where(parts > 1, measures.astype(np.int64, copy=False), USELESS)
        return scores
