"""The search against brute force."""

from random import Random

import pytest
import reference
from comparisons import COMBINATIONS, check_against_brute_force

import unriddle


def compare(seed, objective, goal, names, **size):
    random = Random(f"{seed} {objective} {goal} {names}")
    check_against_brute_force(random, *reference.random_peg_game(random, **size), objective, goal, names)


@pytest.mark.parametrize(("objective", "goal", "names"), COMBINATIONS)
def test_agrees_with_brute_force(objective, goal, names):
    for seed in range(6):
        compare(seed, objective, goal, names)
    compare("larger", objective, goal, names, most_secrets=27, most_guesses=64)


@pytest.mark.slow
@pytest.mark.parametrize(("objective", "goal", "names"), COMBINATIONS)
def test_agrees_with_brute_force_on_more_games(objective, goal, names):
    for seed in range(6, 26):
        compare(seed, objective, goal, names, most_secrets=36, most_guesses=81)


@pytest.mark.parametrize(
    ("spec", "options"),
    [
        ("mastermind", {}),
        ("ab:4x7", {}),
        ("mastermind", {"objective": "worst"}),
        ("mastermind:3x7", {"objective": "worst-then-average"}),
        ("mastermind:4x5", {"consistent": True}),
        ("mastermind:4x4", {"goal": "determine"}),
        ("ab:3x7,leading-zero=no", {"first": "012"}),
        ("mastermind:3x5", {"weights": {"111": 40, "123": 0, "542": 9, ...: 1}}),
    ],
)
def test_threads_change_neither_total_nor_tree(spec, options):
    one, two, three = (unriddle.solve(spec, threads=threads, **options) for threads in (1, 2, 3))
    assert one.total == two.total == three.total
    assert one.strategy.tree == two.strategy.tree == three.strategy.tree
