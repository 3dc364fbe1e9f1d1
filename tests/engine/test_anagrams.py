"""The bounds from multisets of colours, against plain counts over every guess and against the search without them."""

from random import Random

import numpy as np
import pytest
from solvers import labels_of, solver_for

import unriddle
from unriddle.engine.kernels.anagram_cells import MOST_MEMBERS
from unriddle.engine.kernels.anagram_floors import least_floor, list_low_floors
from unriddle.engine.kernels.anagrams import has_small_cells, split_by_anagrams
from unriddle.engine.kernels.context import EVEN, FEASIBILITY, INF
from unriddle.engine.kernels.widest_multisets import bound_by_widest, choose_widest
from unriddle.engine.solver import Part
from unriddle.games.arrays import WIN
from unriddle.jit import entry
from unriddle.jit.simd import LANES
from unriddle.search.memory import Plan

GAMES = [
    "mastermind:1x5",
    "mastermind:2x9",
    "mastermind:4x6",
    "mastermind:5x5",
    "mastermind:6x3",
    "mastermind:3x4,spare=2",
    "ab:5x6",
    "ab:6x6",
    "ab:4x6,guess-repeats=yes",
    "ab:4x7,guess-leading-zero=no,leading-zero=no",
]
WITH_TABLES, WITHOUT_TABLES = Plan(1, 1 << 22, 1 << 24, 1 << 26), Plan(1, 1 << 22, 1 << 24)


def context_for(spec):
    [context] = solver_for(spec, WITH_TABLES).space.contexts
    context.rules["using"] = -1
    return context


def random_cell(c, random, most):
    """A cell of random guesses, as the search meets them."""
    while True:
        cell, size = np.arange(c.rows.shape[1], dtype=np.uint16), random.integers(2, most + 1)
        while len(cell) > size:
            labels = c.matrix[c.rows[0, cell] + random.integers(c.submatrices[0]["width"])]
            cell = cell[labels == random.choice(labels)]
        if len(cell) > 1:
            return cell


def tallies_of(c, members):
    labels = labels_of(c, members)
    return np.array([(labels == label).sum(axis=0) for label in range(c.rules["labels"])])


def floors_of(tallies, cap):
    cells = np.count_nonzero(tallies, axis=0)
    return 3 * tallies.sum(axis=0) - cells - tallies[WIN] + np.maximum(tallies - cap, 0).sum(axis=0)


def best_split(c, members):
    tallies = tallies_of(c, members)
    return int(max(2 * np.count_nonzero(tallies, axis=0) + tallies[WIN]))


def bound_by_splits(c, members, labels):
    """For the guess that gives the members these labels."""
    cells = [members[labels == label] for label in np.unique(labels) if label != WIN]
    return len(members) + sum(3 * len(cell) - (best_split(c, cell) + 1) // 2 for cell in cells)


@pytest.mark.parametrize("spec", GAMES)
def test_the_overlap_of_a_label_counts_the_pegs_of_its_reply(spec):
    game, random = unriddle.load_game(spec), np.random.default_rng(0)
    anagrams, secrets = game.reply_matrix.anagrams, random.choice(game.secret_count, 5)
    overlaps = anagrams.overlaps[game.reply_matrix.labels(secrets)]
    for row, secret in zip(overlaps.tolist(), secrets, strict=True):
        replies = [game.reply(guess, game.secrets[secret]) for guess in game.guesses]
        assert row == [int(reply[0]) + int(reply[2]) for reply in replies]
        assert len(set(zip(anagrams.multisets, row, strict=True))) == anagrams.multisets.max() + 1


@pytest.mark.parametrize("spec", GAMES)
def test_the_best_split(spec):
    c, random, scan = context_for(spec), np.random.default_rng(0), entry(split_by_anagrams.function)
    for _ in range(60):
        cell = random_cell(c, random, 400)
        split = best_split(c, cell)
        assert scan(c, cell, 255, 0) == scan(c, cell, 255, split - 1) == split
        assert split <= scan(c, cell, 255, split + 2) <= split + 2


@pytest.mark.parametrize("spec", GAMES)
def test_whether_all_cells_can_be_small(spec):
    c, random, test = context_for(spec), np.random.default_rng(1), entry(has_small_cells.function)
    for _ in range(20):
        members = np.sort(random.permutation(c.rows.shape[1])[: random.integers(2, 600)]).astype(np.uint16)
        least = int(tallies_of(c, members).max(axis=0).min())
        assert test(c, members, least) and not test(c, members, least - 1)


@pytest.mark.parametrize("spec", GAMES)
def test_the_least_floor(spec):
    c, random, least = context_for(spec), np.random.default_rng(2), entry(least_floor.function)
    for _ in range(40):
        cell = random_cell(c, random, MOST_MEMBERS)
        tallies = tallies_of(c, cell)
        cap = int(max(np.count_nonzero(tallies, axis=0) + tallies[WIN])) - 1
        expected = int(floors_of(tallies, cap).min())
        assert least(c, cell, cap, INF) == expected
        assert expected - 2 <= least(c, cell, cap, expected - 2) <= expected
        assert least(c, cell, len(cell), INF) <= expected


@pytest.mark.parametrize("spec", [*GAMES, "mastermind:5x6"])
def test_the_widest_multisets_bound_every_guess_on_a_subset(spec):
    c, random = context_for(spec), np.random.default_rng(5)
    list_batch, choose, bound = (entry(each.function) for each in (list_low_floors, choose_widest, bound_by_widest))
    for _ in range(12):
        cell = random_cell(c, random, MOST_MEMBERS)
        list_batch(c, 0, cell, 0, 1)
        choose(c, int(c.anagrams.multiset_widths.max()))
        for _ in range(10):
            places = random.permutation(len(cell))[: random.integers(2, 40)]
            exact = (best_split(c, cell[places]) + 1) // 2
            assert exact <= bound(c, cell, LANES * places.astype(np.uint32)) <= c.anagrams.multiset_widths.max()


@pytest.mark.parametrize("spec", [*GAMES, "mastermind:5x6"])
def test_the_batches_leave_out_only_guesses_that_their_cells_rule_out(spec):
    c, random, list_batch = context_for(spec), np.random.default_rng(3), entry(list_low_floors.function)
    frame = c.frames[0]
    for _ in range(12):
        cell = random_cell(c, random, MOST_MEMBERS)
        labels, tallies = labels_of(c, cell), tallies_of(c, cell)
        cutoff, listed = int(floors_of(tallies, c.rules["labels"]).min() + random.integers(1, 12)), []
        while True:
            cap = list_batch(c, 0, cell, cutoff, int(random.integers(1, 200)))
            batch = c.order[0, : frame["live"]]
            found = c.tallies[: len(tallies), c.tallied_at[batch]]
            assert np.array_equal(np.sort(found, axis=0), np.sort(tallies[:, batch], axis=0))
            assert np.array_equal(found[WIN], tallies[WIN, batch])
            listed += batch.tolist()
            if not frame["has_more"]:
                break
        assert cap + 1 >= max(np.count_nonzero(tallies, axis=0) + tallies[WIN])
        is_open = (floors_of(tallies, cap) < cutoff) & (tallies.max(axis=0) < len(cell))
        assert is_open[listed].all() and len(set(listed)) == len(listed)
        is_open[listed] = False
        for guess in random.permutation(np.flatnonzero(is_open))[:25]:
            assert bound_by_splits(c, cell, labels[:, guess]) >= cutoff


@pytest.mark.parametrize(
    "spec", ["mastermind:5x5", "mastermind:5x6", "mastermind:4x8", "mastermind:6x4", "ab:5x7,guess-repeats=yes"]
)
def test_a_position_keeps_its_value_under_any_cutoff_and_limit(spec):
    solver, plain, random = solver_for(spec, WITH_TABLES), solver_for(spec, WITHOUT_TABLES), np.random.default_rng(4)
    for _ in range(25):
        part = Part(random_cell(solver.space.contexts[0], random, 500), None)
        limit = [None, None, 3, 4, 5][random.integers(5)]
        value = plain.search(EVEN, limit, None, part=part).value
        for cutoff in min(value - int(random.integers(0, 9)), INF), min(value + int(random.integers(1, 30)), INF):
            assert min(cutoff, value) <= solver.search(EVEN, limit, None, cutoff=cutoff, part=part).value <= value
    assert solver.space.contexts[0].anagrams.is_ready.any()


@pytest.mark.parametrize(("spec", "limit"), [("mastermind:4x7", 5), ("mastermind:4x7", 6), ("mastermind:5x5", 5)])
def test_anagrams_change_no_verdict_on_a_limit(spec, limit):
    plain = solver_for(spec, WITHOUT_TABLES).search(FEASIBILITY, limit, None, paths=True)
    found = solver_for(spec, WITH_TABLES).search(FEASIBILITY, limit, None, paths=True)
    assert found.value == plain.value and np.array_equal(found.paths, plain.paths)


@pytest.mark.parametrize("seed", range(24))
def test_anagrams_change_no_strategy(seed):
    random = Random(seed)
    specs = "mastermind:4x6", "mastermind:5x4", "ab:4x8", "mastermind:4x5,spare=1", "ab:4x7,guess-repeats=yes"
    game = unriddle.load_game(random.choice([*specs, "ab:4x8,leading-zero=no,guess-leading-zero=no"]))
    options = {
        "objective": random.choice(["average", "average", "worst-then-average"]),
        "goal": random.choice(["reveal", "reveal", "reveal", "determine"]),
        "max_guesses": random.choice([None, None, 6]),
        "first": random.choice([None, random.choice(game.secrets)]),
    }
    plain = unriddle.solve(game, without=["anagrams"], threads=1, **options)
    found = unriddle.solve(game, threads=random.randint(1, 2), **options)
    assert (found.value, found.strategy.tree) == (plain.value, plain.strategy.tree)


def test_tables_that_do_not_fit_the_plan_are_left_out():
    assert not len(solver_for("ab:6x6", Plan(1, 0, 1 << 12, 1 << 20)).space.contexts[0].anagrams.multisets)
