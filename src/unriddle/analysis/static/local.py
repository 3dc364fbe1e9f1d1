"""Finding a small set: a greedy one, then local search for one guess fewer. Nothing here proves anything.

The search watches only pairs that some set has confused. Each step swaps one guess, and the pairs that stay confused
gain weight, which drives it out of local minima. A set that serves the watched pairs is tried on all secrets.
"""

import numpy as np

from unriddle.analysis.static.pairs import LabelMatrix
from unriddle.budget import Budget
from unriddle.games.arrays import Array
from unriddle.jit import entry, inline

_SCORED = 256  # pairs, for the choice of one guess
_STEPS = 50  # between looks at the clock
_HEAVIEST = 1 << 20  # keeps scores inside 32 bits


class LocalSearch:
    def __init__(self, matrix: LabelMatrix, random: np.random.Generator) -> None:
        """All the guesses of `matrix` together must separate every pair."""
        self._matrix, self._random = matrix, random
        self.pairs = np.empty((0, 2), np.int32)
        self._weights = np.empty(0, np.int32)
        self._chosen = np.empty(0, np.int64)

    def greedy(self) -> Array:
        matrix, chosen = self._matrix, np.empty(0, np.int64)
        while len(pairs := matrix.confused(chosen)):
            separators = matrix.separators(self._random.permutation(pairs)[:_SCORED])
            scores = separators.sum(axis=0)
            chosen = np.append(chosen, scores.argmax())
            # Where one guess separates few pairs, many can be added before all secrets are looked at again.
            while 8 * scores.max() < len(separators) and len(separators := separators[~separators[:, chosen[-1]]]):
                scores = separators.sum(axis=0)
                chosen = np.append(chosen, scores.argmax())
        return chosen

    def improve(self, best: Array, steps: int, budget: Budget) -> Array | None:
        """Go on looking for a set with one guess fewer than `best`, which has at least two."""
        matrix = self._matrix
        if len(self._chosen) != len(best) - 1:
            self._chosen = best[:-1].copy()
        chosen, scores = self._chosen, np.empty(len(matrix.columns), np.int32)
        losses = np.empty(len(chosen), np.int64)
        counts, short = matrix.separations(self.pairs, chosen), np.empty(len(self.pairs), np.int32)
        for _ in range(steps // _STEPS):
            budget.check()
            if self._weights.max(initial=0) > _HEAVIEST:
                self._weights = self._weights // 2 + 1
            draws = self._random.integers(1 << 30, size=(_STEPS, 3))
            watched = self.pairs, self._weights, counts, short
            if _walk(matrix.rows, matrix.columns, matrix.need, *watched, chosen, draws, losses, scores):
                pairs = self._random.permutation(matrix.confused(chosen))[:_SCORED]
                if not len(pairs):
                    return chosen.copy()
                self.pairs = np.concatenate([self.pairs, pairs])
                self._weights = np.concatenate([self._weights, np.ones(len(pairs), np.int32)])
                counts = np.concatenate([counts, matrix.separations(pairs, chosen)])
                short = np.empty(len(counts), np.int32)
        return None


@entry
def _walk(
    rows: Array,
    columns: Array,
    need: int,
    pairs: Array,
    weights: Array,
    counts: Array,
    short: Array,
    chosen: Array,
    draws: Array,
    losses: Array,
    scores: Array,
) -> bool:
    """Swap a guess of `chosen` for each row of `draws`, or until no watched pair is confused, and say which."""
    slot = -1
    for step in range(len(draws)):
        # Weigh the confused pairs, and what each guess alone holds apart.
        for i in range(len(chosen)):
            losses[i] = 0
        confused = 0
        for pair in range(len(pairs)):
            if counts[pair] <= need:
                if counts[pair] < need:
                    weights[pair] += 1
                    short[confused] = pair
                    confused += 1
                for i in range(len(chosen)):
                    losses[i] += weights[pair] * (rows[pairs[pair, 0], chosen[i]] != rows[pairs[pair, 1], chosen[i]])
        if not confused:
            return True
        target = short[draws[step, 0] % confused]

        # Drop the guess that is missed least, but not the newest.
        newest, slot = slot, draws[step, 1] % len(chosen)
        for i in range(len(chosen) if draws[step, 2] % 8 else 0):
            if i != newest and (slot == newest or losses[i] < losses[slot]):
                slot = i
        _count(columns[chosen[slot]], pairs, counts, -1)

        # Add the best other guess that separates the target.
        confused = 0
        for pair in range(len(pairs)):
            short[confused] = pair
            confused += counts[pair] < need
        for guess in range(len(scores)):
            scores[guess] = 0
        for i in range(0, confused, confused // _SCORED + 1):
            first, second, weight = rows[pairs[short[i], 0]], rows[pairs[short[i], 1]], weights[short[i]]
            for guess in range(len(scores)):
                scores[guess] += weight * (first[guess] != second[guess])
        first, second, best, top = rows[pairs[target, 0]], rows[pairs[target, 1]], chosen[slot], -1
        start = draws[step, 1] % len(scores)
        for i in range(start, start + len(scores)):
            guess = i if i < len(scores) else i - len(scores)
            if scores[guess] > top and first[guess] != second[guess] and guess != chosen[slot]:
                best, top = guess, scores[guess]
        chosen[slot] = best
        _count(columns[best], pairs, counts, 1)
    return False


@inline
def _count(column: Array, pairs: Array, counts: Array, change: int) -> None:
    for pair in range(len(pairs)):
        counts[pair] += change * (column[np.uint32(pairs[pair, 0])] != column[np.uint32(pairs[pair, 1])])
