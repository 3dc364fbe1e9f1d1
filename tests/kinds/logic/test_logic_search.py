"""Games in the language: the searches, with and without symmetry, against brute force and known values."""

import math
from random import Random

import pytest
from paths import SHARED
from random_logic import random_game

import unriddle
from unriddle.games.logic import logic_matrix as logic_table

SAMPLES = SHARED / "games"


@pytest.mark.parametrize("seed", [*range(20), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(20, 300))])
def test_agrees_with_brute_force(seed, tmp_path, monkeypatch):
    twin, path = random_game(Random(seed)), tmp_path / "random.game"
    path.write_text(twin.text)
    listed = unriddle.load_game(path)
    assert [set(secret.split()) - {"-"} for secret in listed.secrets] == twin.secrets
    assert (list(listed.guesses), listed.guess_count) == (list(twin.experiments), len(twin.experiments))
    games = [listed, unriddle.load_game(f"{path},symmetry=no"), unriddle.load_game(path)]
    for game in games[1:]:
        monkeypatch.setattr(game.guess_generator, "is_needed", True)
    for game in games:
        if twin.optimum() == math.inf:
            with pytest.raises(unriddle.NoStrategyError, match="apart"):
                unriddle.solve(game)
            continue
        worst = twin.least_worst()
        assert unriddle.solve(game).total == twin.optimum()
        assert unriddle.solve(game, objective="worst").worst == worst
        both = unriddle.solve(game, objective="worst-then-average")
        assert (both.worst, both.total) == (worst, twin.optimum(worst))
        greedy = {m: unriddle.solve(game, method=m) for m in ("first", "entropy", "min-fixed", "expected-fixed")}
        assert all(s.lower_bound <= twin.optimum() <= s.total for s in greedy.values())
        assert twin.optimum() <= unriddle.solve(game, method="two-phase", branching=2).total <= greedy["entropy"].total


@pytest.mark.parametrize(
    "spec", ["coins:6", "coins:5,fakes=2,direction=light", "coins:5,name-direction=no", "bags:4,coins=3"]
)
def test_generating_agrees_with_the_table_under_weights_and_openings(spec, monkeypatch):
    listed, random = unriddle.load_game(spec), Random(spec)
    assert not listed.guess_generator.is_needed
    monkeypatch.setattr(logic_table, "LISTED_UP_TO", 0)
    generated = unriddle.load_game(spec)
    assert generated.guess_generator.is_needed
    for _ in range(4):
        options = {"weights": {secret: random.choice([1, 1, 1, 4]) for secret in listed.secrets}}
        options["first"] = random.choice([None, random.choice(listed.guesses)])
        assert unriddle.solve(generated, **options).total == unriddle.solve(listed, **options).total


@pytest.mark.parametrize(
    ("spec", "worst"),
    [
        *[(f"coins:{n}", w) for n, w in [(3, 2), (4, 3), (12, 3), (13, 4), (39, 4), (40, 5)]],
        *[(f"coins:{n},genuine=1", w) for n, w in [(4, 2), (5, 3), (13, 3), (14, 4), (40, 4)]],
        *[(f"coins:{n},name-direction=no", w) for n, w in [(4, 2), (5, 3), (13, 3), (14, 4), (40, 4)]],
        *[pytest.param(f"coins:{n}", w, marks=pytest.mark.slow) for n, w in [(120, 5), (121, 6)]],
    ],
)
def test_coins(spec, worst):
    solution = unriddle.solve(spec, objective="worst")
    assert (solution.worst, solution.lower_bound, solution.optimal) == (worst, worst, True)


def test_experiments_are_counted():
    assert unriddle.load_game("coins:12").guess_count == 36894
    assert unriddle.load_game("coins:39").guess_count > 10**16


@pytest.mark.parametrize(("size", "total"), [("3x3", 73), ("3x4", 206), ("4x4", 905)])
def test_mastermind_in_the_language(size, total):
    assert unriddle.solve(f"ask-mastermind:{size},ask=none").total == total


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the samples are in ../shared, which is absent")
@pytest.mark.parametrize(("name", "total", "worst"), [("coins-4-draft", 18, 3), ("black-pegs-3x3", 95, 5)])
def test_the_samples(name, total, worst, tmp_path):
    solution = unriddle.solve(str(SAMPLES / f"{name}.game"))
    assert (solution.total, unriddle.solve(solution.game, objective="worst").worst) == (total, worst)
    unriddle.save_strategy(solution.strategy, tmp_path / "best.json")
    assert unriddle.verify(tmp_path / "best.json") == solution.score
