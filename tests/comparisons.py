"""Random options for a search, and the comparison of its result with brute force."""

import itertools
from collections import Counter
from fractions import Fraction
from random import Random

import pytest
import reference

import unriddle
from unriddle import NoStrategyError, solve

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


HEURISTICS = "first", "minimax", "expected", "entropy", "parts"


def random_case(seed):
    random = Random(seed)
    spec, rules = reference.random_peg_game(random, 27, 40)
    options = {"goal": random.choice(["reveal", "determine"]), "consistent": random.random() < 0.25}
    options["objective"] = random.choice(["average", "average", "worst", "worst-then-average"])
    if random.random() < 0.3:
        options["max_guesses"] = random.randint(1, 5)
    if random.random() < 0.2 and not options["consistent"]:
        options["first"] = random.choice(rules.guesses)
    if random.random() < 0.3:
        options["weights"] = {secret: random.choice([0, 1, 2, 9]) for secret in rules.secrets} | {rules.secrets[0]: 3}
    return spec, options, reference.optimum(rules, **options)


def assert_agrees(spec, options, expected, **more):
    if expected is None:
        with pytest.raises(NoStrategyError):
            solve(spec, **options, **more)
    else:
        solution = solve(spec, **options, **more)
        assert solution.optimal and expected.items() <= {"total": solution.total, "worst": solution.worst}.items()
