"""The symmetries that are found from a reply matrix."""

import itertools
import random

import numpy as np
import pytest
import reference

import unriddle
from unriddle.budget import Budget
from unriddle.engine import pool
from unriddle.engine.automorphisms import _Finder, automorphisms


@pytest.fixture
def sizes(monkeypatch):
    """Every search looks at once. The list gets the size of each pool."""
    found, look = [], pool.look

    def noting(game, space, budget):
        look(game, space, budget)
        found.append(len(pool.pool_of(space).guesses))

    monkeypatch.setattr(pool, "_PATIENCE", -np.inf)
    monkeypatch.setattr(pool, "look", noting)
    return found


def symmetric_game(seed):
    """Random replies that depend only on how two subsets meet, and on their shares of a marked part."""
    rng = random.Random(seed)
    points, marked = "abcde", set("abcde"[: rng.choice([0, 0, 1, 2])])
    subsets = ["".join(each) for size in range(1, 5) for each in itertools.combinations(points, size)]
    lengths, replies = rng.choice([(2,), (3,), (1, 4)]), {}
    secrets = [each for each in subsets if len(each) in lengths]

    def reply(guess, secret):
        shared = set(guess) & set(secret)
        kind = len(guess), len(secret), len(shared), len(shared & marked)
        return "win" if guess == secret else replies.setdefault(kind, str(rng.randrange(3)))

    rng.shuffle(subsets)
    rng.shuffle(secrets)
    weights = rng.choice([None, {secret: 1 + 4 * ("e" in secret) for secret in secrets}])
    options = {"goal": rng.choice(["reveal", "determine"]), "consistent": rng.random() < 0.25, "weights": weights}
    options["objective"] = rng.choice(["average", "worst", "worst-then-average"])
    return unriddle.game_from(secrets, reply, subsets), reference.Rules(secrets, subsets, reply), options


def test_random_symmetric_games_agree_with_brute_force(sizes):
    for seed in range(24):
        game, rules, options = symmetric_game(seed)
        solution, expected = unriddle.solve(game, **options), reference.optimum(rules, **options)
        assert solution.optimal
        assert {name: getattr(solution, name) for name in expected} == expected, seed
        assert solution.strategy.tree == unriddle.solve(game, without=["symmetry"], **options).strategy.tree, seed
    assert sum(map(bool, sizes)) >= 20


@pytest.mark.parametrize("seed", range(4))
def test_ties_and_ranks_agree_with_brute_force(sizes, seed):
    game, rules, options = symmetric_game(seed)
    options |= {"objective": "average", "consistent": False}
    totals = {guess: reference.optimum(rules, first=guess, **options)["total"] for guess in rules.guesses}
    advice = unriddle.advise(game, cache=False, **options)
    assert set(advice.tied) == {guess for guess, total in totals.items() if total == min(totals.values())}
    ranking = unriddle.rank(game, all=True, cache=False, **options)
    assert {row.guess: row.total for row in ranking.guesses} == totals
    assert any(sizes)


@pytest.mark.parametrize(
    "spec", ["coins:6,fakes=2", "coins:6,fakes=2,name-direction=no", "coins:5,at-most=2", "ask-mastermind:3x3,ask=none"]
)
@pytest.mark.parametrize("method", ["exact", "two-phase"])
def test_symmetry_saves_nodes_and_keeps_the_tree(sizes, monkeypatch, spec, method):
    with monkeypatch.context() as never:
        never.setattr(pool, "_PATIENCE", np.inf)
        plain = unriddle.solve(spec, method=method, threads=1)
    assert not sizes
    solution = unriddle.solve(spec, method=method, threads=1)
    assert solution.strategy.tree == plain.strategy.tree
    assert solution.nodes <= plain.nodes
    assert sizes[0]


def test_every_permutation_keeps_cells_weights_and_answers():
    game = unriddle.load_game("coins:5,fakes=2,name-direction=no")
    labels, count = game.reply_matrix.labels(np.arange(20)), 20
    weights = np.array([1 + ("fake1" in secret) for secret in game.secrets])
    answers = np.unique([game.answer(secret) for secret in game.secrets], return_inverse=True)[1]
    found = automorphisms(labels, weights, answers, np.full(count, -1), 1000, Budget())
    assert len(found) == 19 + 8  # the elements of prime order in S4 x C2
    for secrets, guesses in zip(found[:, :count], found[:, count:] - count, strict=True):
        image = labels[np.ix_(secrets, guesses)]
        assert ((labels[:, None] == labels) == (image[:, None] == image)).all()
        assert ((answers[:, None] == answers) == (answers[secrets, None] == answers[secrets])).all()
        assert (weights[secrets] == weights).all()


@pytest.mark.parametrize(
    ("labels", "weights", "answers", "is_kept"),
    [
        ([1, 2, 3], [1, 1, 1], [0, 1, 2], True),
        ([1, 2, 2], [1, 1, 1], [0, 1, 2], False),
        ([0, 2, 3], [1, 1, 1], [0, 1, 2], False),
        ([1, 2, 3], [2, 1, 1], [0, 1, 2], False),
        ([1, 2, 3], [1, 1, 1], [0, 1, 1], False),
    ],
)
def test_a_swap_is_tested_against_the_matrix(labels, weights, answers, is_kept):
    finder = _Finder(np.array([labels]).T, np.array(weights), np.array(answers), np.full(3, -1), Budget())
    assert finder.is_symmetry(np.array([1, 0, 2]), np.array([0])) == is_kept


def test_a_random_matrix_has_none():
    labels = np.random.default_rng(0).integers(1, 4, (30, 40))
    assert not len(automorphisms(labels, np.ones(30, int), np.arange(30), np.full(30, -1), 100, Budget()))


def test_pegs_and_words_never_look(sizes, tmp_path):
    (tmp_path / "words.txt").write_text("cat\ncot\ncut\nhat\n")
    for spec in "mastermind:3x3", f"words:answers={tmp_path / 'words.txt'}":
        assert unriddle.solve(spec).optimal
    assert not sizes


def test_a_look_that_is_cut_short_leaves_the_search_whole(sizes, monkeypatch):
    monkeypatch.setattr("unriddle.engine.solver._SHORTEST_LOOK", 0.0)
    solution = unriddle.solve("coins:8,fakes=2")
    assert (solution.total, solution.optimal) == (214, True)


def test_a_checkpoint_and_a_certificate(sizes, tmp_path):
    game = symmetric_game(0)[0]
    totals = [unriddle.solve(game, checkpoint=tmp_path / "folder").total for _ in range(2)]
    assert totals == [unriddle.solve(game, without=["symmetry"]).total] * 2
    unriddle.certify(game, tmp_path / "proof")
    unriddle.check(tmp_path / "proof")
    assert all(sizes)


@pytest.mark.parametrize(("spec", "total"), [("coins:10,fakes=2", 376), ("ask-mastermind:4x6,ask=none", 5625)])
def test_a_long_search_looks_by_itself(spec, total):
    solution = unriddle.solve(spec)
    assert (solution.total, solution.optimal) == (total, True)
