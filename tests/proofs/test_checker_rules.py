"""Each rule of the checker, against counting by hand and brute force, on random matrices."""

from functools import cache
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from unriddle.jit import entry
from unriddle.jit.simd import stride_for
from unriddle.proofs.checker import lemmas
from unriddle.proofs.checker.bounds import _split_bound, set_floors
from unriddle.proofs.checker.ledger import ANY, IMPOSSIBLE, new_ledger
from unriddle.proofs.checker.scans import count_excess, greatest_own_split, greatest_split, record_splits


def ledger(matrix, own, weights, reveal=True, consistent=False, room=(1, 1)):
    secrets, guesses = matrix.shape
    padded = np.ones((secrets, stride_for(guesses)), np.min_scalar_type(int(matrix.max()) + 1))
    padded[:, :guesses] = matrix
    images = np.zeros((0, secrets), np.int32), np.zeros((0, guesses), np.int32)
    rules = SimpleNamespace(padded=padded, matrix=matrix, own=own)
    return new_ledger(rules, np.array(weights), reveal, consistent, images, room)


def random_matrix(seed, secrets, guesses, labels, wins=True):
    """Low labels are the commonest. The first secrets are guesses too."""
    random = np.random.default_rng(seed)
    matrix = 1 + (random.random((secrets, guesses)) ** random.uniform(1, 4, guesses) * (labels - 1)).astype(int)
    own = np.full(secrets, -1)
    if wins:
        count = min(secrets, guesses)
        own[:count] = random.permutation(guesses)[:count]
        matrix[np.arange(count), own[:count]] = 0
    return matrix, own


@entry
def scan(book, members, cap):
    record_splits(book, members)
    count_excess(book, members, cap)
    return greatest_split(book, members, 1 << 20), greatest_own_split(book, members)


@entry
def floors(book, size, branches):
    return set_floors(book, size, ANY, branches)


@entry
def split_bound(book, members):
    return _split_bound(book, members, ANY, 0)


def test_a_narrower_guess_that_can_win_may_cost_less_than_the_widest():
    """The first guess tells all apart, for 26. The second wins on the heavy secret, for 9 + 2 * 3 + 3 * 1."""
    matrix = np.array([[1, 0], [2, 1], [3, 2], [4, 3], [5, 3]])
    book = ledger(matrix, np.array([1, -1, -1, -1, -1]), [9, 1, 1, 1, 1])
    assert split_bound(book, np.arange(5, dtype=np.uint16)) == 18


@pytest.mark.parametrize("labels", [3, 16, 17, 32, 33, 64, 65, 150, 255, 256, 400])
def test_scans_count_what_a_loop_counts(labels):
    matrix, own = random_matrix(labels, 900, 200, labels)
    book, random = ledger(matrix, own, [1] * 900), Random(labels)
    for size in 2, 3, 7, 20, 60, 200, 900:
        members, cap = np.array(sorted(random.sample(range(900), size)), np.uint16), random.randint(1, 33)
        splits = [2 * len(set(column)) + (0 in column) for column in matrix[members].T.tolist()]
        assert scan(book, members, cap) == (max(splits), max([split for split in splits if split & 1], default=0))
        assert book.splits[:200].tolist() == splits
        if labels <= 32:
            sizes = [np.bincount(column).clip(cap, 255) for column in matrix[members].T]
            assert book.excess[:200].tolist() == [(part - cap).sum() for part in sizes]


@pytest.mark.parametrize("reveal", [True, False])
@pytest.mark.parametrize("branches", [1, 2, 3, 4])
def test_floors_are_those_of_the_best_conceivable_tree(reveal, branches):
    @cache
    def forest(size, trees):
        if trees == 0 or size == 0:
            return 0 if size == 0 else 10**6
        return min(tree(part) + forest(size - part, trees - 1) for part in range(1, size + 1))

    @cache
    def tree(size):
        if reveal:
            return size + forest(size - 1, branches)
        splits = (tree(part) + forest(size - part, branches - 1) for part in range(1, size))
        return size > 1 and size + min(splits)

    book = ledger(np.ones((30, 1), int), np.full(30, -1), [1] * 30, reveal)
    floors(book, 30, branches)
    assert book.floors[1:].clip(0, 10**6).tolist() == [min(tree(size), 10**6) for size in range(1, 31)]


@pytest.mark.parametrize("seed", range(80))
def test_a_lemma_passes_only_if_it_is_true(seed):
    """Each position that brute force meets is claimed at its cost, which must pass, and at one more, which must not."""
    random = Random(seed)
    reveal, secrets = seed % 2 == 0, random.randint(5, 22)
    wins = reveal or random.random() < 0.5
    consistent = wins and random.random() < 0.3
    guesses = secrets + random.randint(0, 4) if wins else random.randint(4, 9)
    matrix, own = random_matrix(seed, secrets, guesses, random.choice([3, 4, 5, 8, 40, 70]), wins)
    weights = sorted((random.choice([[1], [3], [0], [0, 1, 2, 9], [5, 6]][seed % 5]) for _ in own), reverse=True)
    columns, costs = matrix.T.tolist(), {}

    def cost_of(members, left, guess):
        cells = {}
        for member in members:
            cells.setdefault(columns[guess][member], []).append(member)
        if 0 not in cells and (consistent or len(cells) == 1):
            return IMPOSSIBLE
        rest = (cost(tuple(cell), max(left - 1, ANY)) for label, cell in cells.items() if label)
        return min(sum(weights[member] for member in members) + sum(rest), IMPOSSIBLE)

    def cost(members, left):
        if len(members) == 1 and not reveal:
            return 0
        if left and (members, left) not in costs:
            costs[members, left] = min(cost_of(members, left, guess) for guess in range(guesses))
        return costs[members, left] if left else IMPOSSIBLE

    cost(tuple(range(secrets)), random.choice([ANY, ANY, 2, 3, 4]))
    numbers = [
        number
        for (members, left), bound in costs.items()
        for number in (bound, left, ANY, 0, len(members), *(np.diff(members, prepend=-1) - 1))
    ]
    book = ledger(matrix, own, weights, reveal, consistent, (len(costs), len(numbers)))
    named, ends = np.zeros(1, np.int64), np.zeros(len(costs) + 1, np.int64)
    assert lemmas.read_lemmas(book, np.array(numbers), named, ends) == (lemmas.HOLDS, 0)
    assert lemmas.check_lemmas(book, named, ends, 1, len(ends), 0, 1) == (0, lemmas.HOLDS)
    bounds = book.lemmas["bound"]
    for number in random.sample(range(1, len(ends)), min(len(costs), 150)):
        if bounds[number] < IMPOSSIBLE:
            bounds[number] += 1
            assert lemmas.check_lemmas(book, named, ends, number, number + 1, 0, 1)[0] == number
            bounds[number] -= 1
