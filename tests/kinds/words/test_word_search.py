"""The searches on word games against brute force."""

from random import Random

import pytest
import reference
from comparisons import COMBINATIONS, HEURISTICS, check_against_brute_force
from word_reference import random_word_game, word_spec

import unriddle

KINDS = "tiles", "hard", "black", "jotto"
SHORT, LONG = (3, 5), (6, 12)


def compare(folder, seed, kind, objective, goal, names, **size):
    random = Random(f"{seed} {kind} {objective} {goal} {names}")
    check_against_brute_force(random, *random_word_game(random, folder, kind, **size), objective, goal, names)


@pytest.mark.parametrize(("objective", "goal", "names"), COMBINATIONS)
def test_agrees_with_brute_force(tmp_path, objective, goal, names):
    lengths = Random(f"{objective} {goal} {names}").choice([SHORT, LONG])
    for seed, kind in enumerate(KINDS):
        compare(tmp_path, seed, kind, objective, goal, names, lengths=lengths, most_secrets=11)


@pytest.mark.slow
@pytest.mark.parametrize("lengths", [SHORT, LONG], ids=["short", "long"])
@pytest.mark.parametrize(("objective", "goal", "names"), COMBINATIONS)
def test_agrees_with_brute_force_on_more_lists(tmp_path, objective, goal, names, lengths):
    for seed, kind in enumerate([*KINDS, "hard"]):
        compare(tmp_path, seed, kind, objective, goal, names, lengths=lengths)


@pytest.mark.slow
@pytest.mark.parametrize(("objective", "goal", "names"), COMBINATIONS)
def test_agrees_with_brute_force_on_longer_lists(tmp_path, objective, goal, names):
    for seed, kind in enumerate(KINDS * 2):
        size = {"most_secrets": 16, "most_others": 12} if kind == "hard" else {"most_secrets": 22, "most_others": 20}
        compare(tmp_path, f"longer {seed}", kind, objective, goal, names, lengths=(4, 7), **size)


@pytest.mark.parametrize("lengths", [SHORT, LONG], ids=["short", "long"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_heuristics_and_two_phase(tmp_path, heuristic, kind, lengths):
    for seed in range(3):
        random = Random(f"{heuristic} {kind} {lengths} {seed}")
        spec, rules = random_word_game(random, tmp_path, kind, lengths, most_secrets=26, most_others=30)
        options = {
            "goal": random.choice(["reveal", "determine"]),
            "consistent": random.random() < 0.3,
            "first": random.choice([None, None, random.choice(rules.secrets)]),
        }
        greedy, exact = (unriddle.solve(spec, method=method, **options) for method in (heuristic, "exact"))
        assert greedy.total == reference.two_phase(rules, heuristic, **options)
        beam = unriddle.solve(spec, method="two-phase", heuristic=heuristic, branching=3, **options)
        assert max(greedy.lower_bound, beam.lower_bound) <= exact.total <= beam.total <= greedy.total


def test_hard_mode_lies_between_free_and_consistent_play(tmp_path):
    answers = [letter + "ight" for letter in "flmnrs"]
    spec = word_spec(tmp_path, answers, ["forms", "lemon"])
    assert unriddle.solve(spec, first="light", objective="worst").worst == 3
    assert unriddle.solve(spec + ",hard=yes", first="light", objective="worst").worst == 6
    assert unriddle.solve(spec + ",hard=yes", objective="worst").worst == 3
    assert unriddle.solve(spec, consistent=True, objective="worst").worst == 6


def test_a_larger_set_can_be_easier_under_consistent_play(tmp_path):
    family = ["bumpy", "dumpy", "jumpy"]
    assert unriddle.solve(word_spec(tmp_path, family), consistent=True, objective="worst").worst == 3
    assert unriddle.solve(word_spec(tmp_path, [*family, "jibed"]), consistent=True, objective="worst").worst == 2
