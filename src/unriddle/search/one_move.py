"""Good guesses for one position, without a matrix or a tree. It is a heuristic, and proves nothing.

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
_PATIENCE = 12  # heats in a row without a new leader
_WIN_BITS = 2.0  # a win saves a guess, which is worth about this much information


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

    def samples(self) -> Iterator["Candidates"]:
        """Ever larger ones, drawn by weight. The last is all candidates, unless they are very many."""
        random, size, ends = np.random.default_rng(0), _FIRST_SAMPLE, np.cumsum(self.weights)
        while size < len(self) and size <= _LAST_SAMPLE:
            points = (np.arange(size) + random.random(size)) * (ends[-1] / size)
            members, draws = np.unique(np.searchsorted(ends[:-1], points), return_counts=True)
            yield Candidates(self.game, self.numbers[members], draws.astype(float), self.own[members])
            size *= _GROWTH
        if len(self) <= _LAST_SAMPLE:
            yield self

    def information(self, guesses: Array) -> Array:
        """[guess]: the bits in its average reply, with a bonus for the chance to win. It is 0 if nothing is split."""
        matrix, shares = self.game.reply_matrix, self.weights / self.weights.sum()
        labels, scores = matrix.label_count, []
        step = max(_BLOCK // max(len(self), labels), 16)
        for start in range(0, len(guesses), step):
            block = guesses[start : start + step]
            places = matrix.labels(self.numbers, block) + labels * np.arange(len(block))
            cells = np.bincount(places.ravel(), np.repeat(shares, len(block)), labels * len(block))
            cells = cells.reshape(len(block), labels)
            bits = -(cells * np.log2(cells, out=np.zeros(cells.shape), where=cells > 0)).sum(axis=1)
            scores.append(bits if self.game.winning_reply is None else bits + _WIN_BITS * cells[:, WIN])
        return np.concatenate(scores).round(12)  # so that equal partitions tie


def best_guesses(candidates: Candidates, legal: Array, budget: Budget) -> Array:
    """Up to `FINALISTS` of the `legal` guesses, best first. One heat is always run, whatever the budget."""
    samples, leaders, unchanged = list(candidates.samples()), legal[:0], 0
    for heat in _heats(candidates, legal, min(_ROUND // len(samples[0]), _LARGEST_HEAT)):
        earlier, leaders = leaders, _race(samples, np.union1d(leaders, heat))
        unchanged = unchanged + 1 if np.array_equal(earlier[:1], leaders[:1]) else 0
        is_done = budget.is_spent or unchanged >= _PATIENCE
        if is_done and samples[-1].information(leaders[:1])[0] > 0:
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
        ranked = guesses[np.argsort(-sample.information(guesses), kind="stable")]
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


def typical_misses(sizes: Array) -> Array:
    """About how many wrong guesses a cell of equally likely words takes: 0.5 for two, 1.1 for ten, 1.8 for 150.

    Under unequal weights, its size is the inverse of the chance that two draws give the same word.
    """
    misses: Array = 0.62 * np.log(sizes.clip(min=1)) ** 0.65
    return misses
