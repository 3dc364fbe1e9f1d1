"""Symmetries of a game that offers none, found from its reply matrix.

A symmetry permutes secrets and guesses so that cells go to cells, wins to wins and answers to answers, and it keeps
weights. Replies may be renamed, as when the pans of a balance are exchanged. Hashes only suggest a symmetry: each
generator is tested against the whole matrix, and products of symmetries are symmetries. A missed one costs only time.

A permutation is one array: the images of the secrets, then those of the guesses, which are numbered after them.

Outside peg and word games, a search that has done about 0.1 s of work looks for permutations that keep the reply
matrix, and uses up to 2,048. It does not look past 33 million replies, or past 65,536 secrets and guesses.
"""

from collections import deque
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

import numpy as np

from unriddle.budget import Budget
from unriddle.engine.kernels.refinement import keeps_cells, refine
from unriddle.games.arrays import WIN, Array

_GENERATORS = 5  # so many random elements nearly always generate a group
_LEAVES = 24
_ROUNDS = 1000
_WORK_PER_ENTRY, _WORK_PER_ROUND = 2, 100_000
_MOST_READ = 1 << 32  # entries of the matrix that all the rounds together may read
_SAMPLES = 200
_LONGEST_ORDER = 120
_PRIMES = 2, 3, 5, 7, 11, 13


class _Finder:
    """Singles out random secrets until refinement tells all apart. Two such leaves that look alike give a symmetry."""

    def __init__(self, labels: Array, weights: Array, answers: Array, own: Array, budget: Budget) -> None:
        self._weights, self._own, self._budget = weights, own, budget
        self._random, self._rounds = np.random.default_rng(0), min(_ROUNDS, _MOST_READ // labels.size)
        self._matrix = np.ascontiguousarray(labels.T, np.uint16)
        self._answers, self._labels = answers, max(int(labels.max()), WIN) + 1
        self._marks = self._random.integers(1, 2**64, len(weights) + 1, np.uint64)

    def generators(self) -> Iterator[Array]:
        kinds = np.unique(self._weights, return_inverse=True)[1]
        root = self._refined(self._marks[kinds], np.zeros(len(self._matrix), np.uint64))
        leaves: dict[bytes, tuple[Array, Array]] = {}
        for _ in range(_LEAVES):
            if root is None or (leaf := self._leaf(*root)) is None:
                return
            secrets, guesses = (np.argsort(colours, kind="stable") for colours in leaf)
            first = leaves.setdefault(leaf[0][secrets].tobytes(), (secrets, guesses))
            secrets, guesses = secrets[np.argsort(first[0])], guesses[np.argsort(first[1])]
            if (secrets != np.arange(len(secrets))).any() and self.is_symmetry(secrets, guesses):
                yield np.concatenate([secrets, guesses + len(secrets)])

    def is_symmetry(self, secrets: Array, guesses: Array) -> bool:
        own, answers = self._own, self._answers
        return bool(
            (self._weights[secrets] == self._weights).all()
            and (own[secrets] == np.where(own < 0, own, guesses[own])).all()
            and len(set(zip(answers.tolist(), answers[secrets].tolist(), strict=True))) == len(set(answers.tolist()))
            and keeps_cells(self._matrix, secrets, guesses, np.empty((2, self._labels), np.int64))
        )

    def _leaf(self, secrets: Array, guesses: Array) -> tuple[Array, Array] | None:
        while True:
            colours, sizes = np.unique(secrets, return_counts=True)
            if len(colours) == len(secrets):
                return secrets, guesses
            chosen, secrets = self._random.choice(np.flatnonzero(secrets == colours[sizes.argmax()])), secrets.copy()
            secrets[chosen] ^= self._marks[-1]
            if (refined := self._refined(secrets, guesses)) is None:
                return None
            secrets, guesses = refined
            if len(np.unique(secrets)) == len(secrets):
                return secrets, self._round(secrets, guesses)[1]  # the guesses lag a round behind

    def _refined(self, secrets: Array, guesses: Array) -> tuple[Array, Array] | None:
        """None once the work allowed is spent."""
        before = 0
        while before < (count := len(np.unique(secrets))) < len(secrets):
            if self._rounds <= 0:
                return None
            before, (secrets, guesses) = count, self._round(secrets, guesses)
        return secrets, guesses

    def _round(self, secrets: Array, guesses: Array) -> tuple[Array, Array]:
        self._budget.check(_WORK_PER_ENTRY * self._matrix.size + _WORK_PER_ROUND)
        self._rounds -= 1
        by_answer = np.zeros(len(secrets), np.uint64)
        np.add.at(by_answer, self._answers, secrets)
        refined, guesses = secrets + (by_answer[self._answers] >> np.uint64(7)), guesses.copy()
        refine(self._matrix, secrets, guesses, refined, np.empty(self._labels, np.uint64))
        return refined, guesses


def automorphisms(labels: Array, weights: Array, answers: Array, own: Array, most: int, budget: Budget) -> Array:
    """[number, secret or guess]: up to `most` symmetries, of the kinds that are likely to fix a later position.

    `labels` is [secret, guess], and `own` has the guess that wins on each secret, or -1.
    """
    count, width = len(labels), sum(labels.shape)
    generators = list(islice(_Finder(labels, weights, answers, own, budget).generators(), _GENERATORS))
    seeds, seen = _seeds(generators, count) if generators else {}, set[bytes]()
    # The classes take turns, so the small ones, such as the swaps of two coins, are whole before the room is spent.
    turns = (
        zip_longest(*(_conjugates(seeds[kind], generators, count, seen) for kind in sorted(seeds) if kind[0] == prime))
        for prime in _PRIMES
    )
    found = (each for turn in chain.from_iterable(turns) for each in turn if each is not None)
    return np.array(list(islice(found, most)), np.uint16).reshape(-1, width)


def _seeds(generators: list[Array], count: int) -> dict[tuple[int, ...], Array]:
    """Powers of random products that have prime order: one for each order and number of secrets and guesses moved."""
    random, identity = np.random.default_rng(0), np.arange(len(generators[0]))
    mixed, seeds = generators * 2, dict[tuple[int, ...], Array]()
    for _ in range(_SAMPLES):
        one, other = random.choice(len(mixed), 2, replace=False)
        powers, mixed[one] = [mixed[one]], mixed[one][mixed[other]]
        while len(powers) <= _LONGEST_ORDER and (powers[-1][:count] != identity[:count]).any():
            powers.append(powers[-1][powers[0]])
        for prime in _PRIMES:
            if len(powers) <= _LONGEST_ORDER and len(powers) % prime == 0:
                seed = powers[len(powers) // prime - 1]
                moved = seed != identity
                seeds.setdefault((prime, int(moved[:count].sum()), int(moved.sum())), seed)
    return seeds


def _conjugates(seed: Array, generators: list[Array], count: int, seen: set[bytes]) -> Iterator[Array]:
    pairs = [(each.astype(np.uint16), np.argsort(each)) for each in generators]
    waiting = deque([(seed.astype(np.uint16), pairs[0])])
    while waiting:
        source, (forth, back) = waiting.popleft()
        if (key := forth.take(source.take(back[:count])).tobytes()) not in seen:
            seen.add(key)
            yield (conjugate := forth.take(source.take(back)))
            waiting.extend((conjugate, pair) for pair in pairs)
