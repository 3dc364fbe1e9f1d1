"""The search against brute force."""

import itertools
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
import reference

import unriddle

OBJECTIVES = "average", "worst", "worst-then-average"
OPTIONS = "max_guesses", "consistent", "first", "weights"
SUBSETS = [subset for size in range(len(OPTIONS) + 1) for subset in itertools.combinations(OPTIONS, size)]
COMBINATIONS = [
    pytest.param(objective, goal, names, id="-".join([objective, goal, *names]))
    for objective, goal, names in itertools.product(OBJECTIVES, ("reveal", "determine"), SUBSETS)
]


def draw_options(random, rules, goal, names):
    options = {}
    if "consistent" in names:
        options["consistent"] = True
    if "first" in names:
        allowed = [guess for guess in rules.guesses if guess in rules.secrets or "consistent" not in names]
        if allowed:
            options["first"] = random.choice(allowed)
    if "weights" in names:
        values = random.choice([(0, 1), (0, 0, 0, 1, 7), (1, 1, 1, 2), range(20), (1, 10**9), (3,)])
        options["weights"] = {secret: random.choice(values) for secret in rules.secrets}
        options["weights"][random.choice(rules.secrets)] = max(values)
    if "max_guesses" in names:
        # A limit bites only near the least worst case.
        least = reference.optimum(rules, "worst", goal, **options) or {"worst": 3}
        options["max_guesses"] = max(1, least["worst"] + random.choice([-1, 0, 0, 0, 1]))
    return options


def compare(seed, objective, goal, names, **size):
    random = Random(f"{seed} {objective} {goal} {names}")
    check_against_brute_force(random, *reference.random_peg_game(random, **size), objective, goal, names)


def check_against_brute_force(random, spec, rules, objective, goal, names):
    options = {"objective": objective, "goal": goal, **draw_options(random, rules, goal, names)}
    threads = random.randint(1, 2)
    print(f"solve({spec!r}, threads={threads}, **{options})")  # pytest shows it on failure
    expected = reference.optimum(rules, **options)
    if expected is None:
        with pytest.raises(unriddle.NoStrategyError):
            unriddle.solve(spec, threads=threads, **options)
        return

    solution = unriddle.solve(spec, threads=threads, **options)
    assert {measure: getattr(solution, measure) for measure in expected} == expected
    assert solution.optimal
    assert solution.lower_bound == expected["worst" if objective == "worst" else "total"]

    tree, weights = solution.strategy.tree, options.get("weights", dict.fromkeys(rules.secrets, 1))
    lines = {secret: reference.play(rules, tree, secret, goal, "consistent" in names) for secret in rules.secrets}
    assert solution.total == sum(weights[secret] * len(line) for secret, line in lines.items())
    assert solution.average == Fraction(solution.total, sum(weights.values()))
    assert solution.distribution == Counter(map(len, lines.values()))
    assert solution.worst <= options.get("max_guesses", solution.worst)
    assert solution.first == options.get("first", solution.first)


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
