"""The scorer of single moves outside the kernels. It needs no matrix and no tree, and proves nothing.

Guesses race on ever larger samples of the candidates, and those that tell least drop out. Samples are seeded, so only
a budget that cuts the work short can change the result.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from unriddle.budget import Budget
from unriddle.games.arrays import WIN, Array
from unriddle.games.game import Game
from unriddle.games.offers import Symmetry

FINALISTS = 12
_FIRST_SAMPLE, _LAST_SAMPLE = 256, 1 << 16
_GROWTH = 4  # each round has this many times the sample, and that part of the guesses
_ROUND = 1 << 22  # replies that one round scores
_BLOCK = 1 << 18  # replies held at a time
_LARGEST_HEAT = 1 << 16
_WORK_PER_REPLY = 12
_PATIENCE = 12  # heats in a row without a new leader
WIN_BITS = 3
"""A win saves a guess, which is worth about this much information."""
_FEW_LABELS = 32


def spread(shares: Array) -> Array:
    """What each share adds to an entropy, in bits."""
    terms: Array = -shares * np.log2(shares, out=np.zeros(np.shape(shares)), where=shares > 0)
    return terms


def score(bits: Array, win_chance: Array) -> Array:
    """The worth of each guess, from the bits in its reply and its chance to win. Equal partitions tie."""
    scores: Array = (bits + WIN_BITS * win_chance).round(9)
    return scores


def tally(labels: Array, shares: Array, label_count: int) -> Array:
    """[guess, label]: the summed shares of each cell. `labels` is [candidate, guess]."""
    guesses = labels.shape[1]
    places = labels + label_count * np.arange(guesses)
    return np.bincount(places.ravel(), np.repeat(shares, guesses), label_count * guesses).reshape(guesses, label_count)


def entropies(labels: Array, shares: Array, label_count: int) -> Array:
    """[guess]: the bits in its reply. `labels` is [candidate, guess], and the shares add up to 1."""
    if label_count <= max(len(shares), _FEW_LABELS):  # otherwise a tally would be mostly empty, and sorting is quicker
        bits: Array = spread(tally(labels, shares, label_count)).sum(axis=1)
        return bits
    rows = np.ascontiguousarray(labels.T)
    order = rows.argsort(axis=1, kind="stable")
    ordered, is_first = np.take_along_axis(rows, order, axis=1), np.ones(rows.shape, bool)
    is_first[:, 1:] = ordered[:, 1:] != ordered[:, :-1]
    starts = np.flatnonzero(is_first)
    return np.bincount(starts // len(shares), spread(np.add.reduceat(shares[order].ravel(), starts)), len(rows))


@dataclass(frozen=True, eq=False)
class Candidates:
    game: Game
    numbers: Array
    weights: Array
    """Floats above zero."""
    own: Array
    """The guess that wins on each, or -1."""

    def __len__(self) -> int:
        return len(self.numbers)

    def part(self, members: Array) -> "Candidates":
        return Candidates(self.game, self.numbers[members], self.weights[members], self.own[members])

    def sample(self, size: int) -> "Candidates":
        """At most so many, drawn by weight."""
        if size >= len(self):
            return self
        ends = np.cumsum(self.weights)
        points = (np.arange(size) + np.random.default_rng(0).random(size)) * (ends[-1] / size)
        members, draws = np.unique(np.searchsorted(ends[:-1], points), return_counts=True)
        return Candidates(self.game, self.numbers[members], draws.astype(float), self.own[members])

    def samples(self) -> Iterator["Candidates"]:
        """Ever larger ones. The last is all candidates, unless they are very many."""
        size = _FIRST_SAMPLE
        while size < min(len(self), _LAST_SAMPLE):
            yield self.sample(size)
            size *= _GROWTH
        yield self.sample(size)

    def scores(self, guesses: Array) -> Array:
        """[guess]: its `score`, which is 0 if it splits nothing and cannot win."""
        matrix, shares, scores = self.game.reply_matrix, self.weights / self.weights.sum(), []
        step = max(_BLOCK // len(self), 16)
        for start in range(0, len(guesses), step):
            labels = matrix.labels(self.numbers, guesses[start : start + step])
            wins = shares @ (labels == WIN) if self.game.winning_reply is not None else np.zeros(labels.shape[1])
            scores.append(score(entropies(labels, shares, matrix.label_count), wins))
        return np.concatenate(scores)

    def typical_cells(self, labels: Array) -> tuple[Array, Array]:
        """[label]: the chance of each cell of one guess, and about how many wrong guesses it will take.

        That is 0.5 for two equally likely words, 1.1 for ten and 1.8 for 150. Under unequal weights, the size of a cell
        is the inverse of the chance that two draws give the same word.
        """
        shares = self.weights / self.weights.sum()
        cells, squares = np.bincount(labels, shares), np.bincount(labels, shares**2)
        sizes = np.divide(cells**2, squares, out=np.ones(len(cells)), where=squares > 0)
        return cells, 0.62 * np.log(sizes.clip(min=1)) ** 0.65


def best_guesses(candidates: Candidates, legal: Array, budget: Budget) -> Array:
    """Up to `FINALISTS` of the `legal` guesses, best first. One heat is always run, whatever the budget."""
    samples, leaders, unchanged = list(candidates.samples()), legal[:0], 0
    for heat in _heats(candidates, legal, min(_ROUND // len(samples[0]), _LARGEST_HEAT)):
        earlier, leaders = leaders, _race(samples, np.union1d(leaders, heat))
        unchanged = unchanged + 1 if np.array_equal(earlier[:1], leaders[:1]) else 0
        budget.charge(_WORK_PER_REPLY * len(heat) * len(samples[0]) * min(len(samples), 2))
        is_done = budget.is_spent or unchanged >= _PATIENCE
        if is_done and samples[-1].scores(leaders[:1])[0] > 0:
            break
    return leaders


def _heats(candidates: Candidates, legal: Array, size: int) -> Iterator[Array]:
    """The legal guesses in random groups. The first holds candidates too, since they are often among the best."""
    if len(legal) <= size:
        yield legal
        return
    random = np.random.default_rng(0)
    own = random.choice(candidates.own, min(len(candidates), size // 2), replace=False)
    yield np.concatenate([own[own >= 0], random.choice(legal, size // 2, replace=False)])
    yield from np.array_split(random.permutation(legal), len(legal) // size + 1)


def _race(samples: list[Candidates], guesses: Array) -> Array:
    for sample in samples:
        ranked = guesses[np.argsort(-sample.scores(guesses), kind="stable")]
        guesses = np.sort(ranked[: max(len(guesses) // (2 * _GROWTH), 2 * FINALISTS)])
    return ranked[:FINALISTS]


def representatives(symmetry: Symmetry, played: Array) -> Array:
    """At least one guess of each class that the `played` guesses leave alike, if the secrets are symmetric too.

    Pegs that always held equal colours are kept in rising order, and new colours are taken from the least. The least
    guess of a class does both, since a swap would otherwise make it less.
    """
    history, codes = symmetry.guesses[played], symmetry.guesses
    kept = np.ones(len(codes), bool)
    last_peg: dict[object, int] = {}
    for peg, kind in enumerate(symmetry.peg_kinds):
        alike = kind, history[:, peg].tobytes()
        if alike in last_peg:
            kept &= codes[:, last_peg[alike]] <= codes[:, peg]
        last_peg[alike] = peg
    guesses = np.flatnonzero(kept)
    last_colour: dict[int, int] = {}
    for colour, kind in enumerate(symmetry.colour_kinds):
        if colour in history:
            continue
        if kind in last_colour:
            columns = np.ascontiguousarray(codes[guesses].T)
            guesses = guesses[(columns == last_colour[kind]).any(axis=0) | (columns != colour).all(axis=0)]
        last_colour[kind] = colour
    return guesses
