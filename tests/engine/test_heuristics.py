"""Heuristics and the two-phase search."""

import math
from random import Random

import pytest
import reference
from comparisons import HEURISTICS

import unriddle
from unriddle.engine import greedy, peg_scorer


@pytest.mark.parametrize(
    ("spec", "totals"), [("mastermind", (7471, 5801, 5696, 5722, 5668)), ("ab", (28024, 27139, 26551, 26424, 26751))]
)
def test_known_totals(spec, totals):
    solutions = [unriddle.solve(spec, method=method) for method in HEURISTICS]
    assert tuple(solution.total for solution in solutions) == totals
    assert not any(solution.optimal for solution in solutions)


def test_minimax_is_knuths_strategy():
    solution = unriddle.solve("mastermind", method="minimax")
    assert (solution.first, solution.distribution) == ("1122", {1: 1, 2: 6, 3: 62, 4: 533, 5: 694})


def draw(seed, **size):
    """A game whose order of guesses is the reference's, with options under which it has a strategy."""
    random = Random(seed)
    while True:
        spec, rules = reference.random_peg_game(random, **size)
        options = {"goal": random.choice(["reveal", "determine"]), "consistent": random.random() < 0.3}
        if set(rules.secrets) <= set(rules.guesses):
            return random, spec, rules, options | {"first": random.choice([None, None, random.choice(rules.secrets)])}


@pytest.mark.parametrize("method", HEURISTICS)
def test_heuristics_agree_with_their_twin(method):
    for seed in range(25):
        random, spec, rules, options = draw(f"{method} {seed}", most_secrets=130, most_guesses=220)
        solution = unriddle.solve(spec, method=method, threads=random.randint(1, 3), **options)
        assert solution.total == reference.two_phase(rules, method, **options), (spec, options)
        assert solution.lower_bound <= unriddle.solve(spec, **options).total


@pytest.mark.parametrize("method", HEURISTICS)
def test_the_kernels_for_large_games_of_pegs_give_the_same_trees(method, monkeypatch):
    specs = ["mastermind:1x9", "mastermind:2x40", "mastermind:4x6", "mastermind:5x4", "mastermind:6x3", "ab:5x6"]
    specs += ["mastermind:7x3", "mastermind:8x2", "mastermind:9x2", "ab:3x8,leading-zero=no,guess-repeats=yes,spare=1"]
    grown = []
    subtree = peg_scorer.PegScorer.subtree
    monkeypatch.setattr(peg_scorer.PegScorer, "subtree", lambda *a, **k: grown.append(1) or subtree(*a, **k))
    for spec in specs:
        random, game = Random(f"{method} {spec}"), unriddle.load_game(spec)
        options = {"goal": random.choice(["reveal", "determine"]), "consistent": random.random() < 0.25}
        options |= {"first": random.choice([None, random.choice(game.secrets)]), "method": method}
        plain = unriddle.solve(game, threads=1, **options)
        assert not grown
        with monkeypatch.context() as patch:
            patch.setattr(peg_scorer, "LEAST_ENTRIES", 0)
            patch.setattr(peg_scorer, "MOST_GROWN", random.choice([40, 1024]))
            patch.setattr(greedy, "_PEG_SYMMETRY_FROM", random.choice([60, 6000]))
            patch.setattr(greedy, "_PEG_BLOCK", random.choice([1 << 16, 1 << 26]))
            quick = unriddle.solve(game, threads=random.randint(1, 2), **options)
        assert len(grown) > 1
        assert quick.strategy.tree == plain.strategy.tree, (spec, options)
        grown.clear()


def test_super_mastermind_by_entropy():
    solution = unriddle.solve("mastermind:5x8", method="entropy", threads=1)
    assert (solution.first, solution.total, solution.nodes) == ("11234", 179863, 9250)


@pytest.mark.parametrize("method", HEURISTICS[1:])
def test_a_scoring_function_of_ones_own(method):
    mine = unriddle.solve("mastermind:3x5", method=reference.MEASURES[method])
    assert mine.strategy.tree == unriddle.solve("mastermind:3x5", method=method).strategy.tree


def test_a_perverse_scoring_function_still_finishes():
    assert unriddle.solve("ab:3x5", method=lambda sizes: -max(sizes)).total > 196


@pytest.mark.parametrize("heuristic", HEURISTICS)
@pytest.mark.parametrize("objective", ["average", "worst", "worst-then-average"])
def test_two_phase_lies_between_its_heuristic_and_the_optimum(objective, heuristic):
    for seed in range(12):
        random, spec, rules, options = draw(f"{objective} {heuristic} {seed}", most_secrets=220, most_guesses=260)
        options["objective"] = objective
        if seed % 3 == 0:
            options["weights"] = {secret: random.choice([0, 1, 1, 5, 40]) for secret in rules.secrets}
            options["weights"][rules.secrets[0]] = 2
        beam = {"heuristic": heuristic, "branching": random.choice([1, 2, 5]), "depth": random.choice([0, 1, 2, None])}
        greedy, exact = (unriddle.solve(spec, method=method, **options) for method in (heuristic, "exact"))
        one, two = (unriddle.solve(spec, method="two-phase", threads=n, **beam, **options) for n in (1, 2))

        def value(s):
            return {"average": s.total, "worst": s.worst}.get(objective, (s.worst, s.total))

        assert value(exact) <= value(one) <= value(greedy), (spec, options, beam)
        assert one.strategy.tree == two.strategy.tree
        assert one.lower_bound <= exact.lower_bound
        assert not one.optimal or value(one) == value(exact)


@pytest.mark.parametrize("combine", [sum, max])
def test_two_phase_agrees_with_its_twin(combine):
    """With `entropy` no two groups tie in these games. The engine adds plainly optimal guesses, so it may gain."""
    gaps = []
    for seed in range(30):
        random, spec, rules, options = draw(f"twin {seed}", most_secrets=64, most_guesses=81)
        beam = {"branching": random.choice([2, 3]), "depth": random.choice([1, 2])}
        objective = "average" if combine is sum else "worst"
        solution = unriddle.solve(spec, objective=objective, method="two-phase", **beam, **options)
        twin = reference.two_phase(rules, "entropy", combine=combine, **beam, **options)
        gaps.append(twin - (solution.total if combine is sum else solution.worst))
    assert min(gaps) == 0
    assert gaps.count(0) >= 25


@pytest.mark.parametrize(("spec", "optimum"), [("mastermind", 5625), ("ab", 26274)])
def test_two_phase_comes_within_a_thousandth(spec, optimum):
    solution = unriddle.solve(spec, method="two-phase")
    assert solution.lower_bound < optimum <= solution.total <= math.floor(optimum * 1.001)
    assert not solution.optimal


@pytest.mark.parametrize("method", ["entropy", "two-phase"])
def test_a_missed_limit_is_not_called_impossible(method):
    with pytest.raises(unriddle.NotFoundError, match="may still"):
        unriddle.solve("mastermind", method=method, max_guesses=4)


def test_options_of_two_phase_need_that_method():
    with pytest.raises(unriddle.InputError, match="two-phase"):
        unriddle.solve("mastermind", branching=3)


@pytest.mark.slow
def test_a_game_too_large_for_a_matrix():
    solution = unriddle.solve("mastermind:6x8", method="parts")
    assert solution.lower_bound < solution.total < 7 * solution.secrets == 7 * 8**6
