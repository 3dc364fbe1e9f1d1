"""Tables and number games against brute force."""

import itertools
from random import Random

import pytest
import reference
from comparisons import COMBINATIONS, HEURISTICS, OBJECTIVES, SUBSETS, draw_options
from random_tables import number_game, random_table

import unriddle

SHAPES = (
    (8, 5, [2]),
    (20, 8, [2]),
    (16, 6, [1, 2, 3, 4]),
    (40, 5, [2, 3, 9]),
    (120, 4, [3, 30, 70]),
    (500, 4, [5, 200, 600]),
)


def compare(random, spec, rules, objective, goal, names):
    options = {"objective": objective, "goal": goal, **draw_options(random, rules, goal, names)}
    print(spec, options)  # pytest shows it on failure
    expected = reference.optimum(rules, **options)
    if expected is None:
        with pytest.raises(unriddle.NoStrategyError):
            unriddle.solve(spec, **options)
        return
    solution = unriddle.solve(spec, threads=random.randint(1, 2), **options)
    assert {measure: getattr(solution, measure) for measure in expected} == expected
    assert solution.optimal
    weights, tree = options.get("weights", {}), solution.strategy.tree
    lines = {secret: reference.play(rules, tree, secret, goal, "consistent" in names) for secret in rules.secrets}
    assert solution.total == sum(weights.get(secret, 1) * len(line) for secret, line in lines.items())


@pytest.mark.parametrize("names", [names for names in SUBSETS if "consistent" not in names], ids="-".join)
@pytest.mark.parametrize("objective", OBJECTIVES)
@pytest.mark.parametrize("seeds", [(0, 1), pytest.param((2,), marks=pytest.mark.slow)], ids=["few", "more"])
def test_tables(tmp_path, objective, names, seeds):
    for seed, shape in itertools.product(seeds, SHAPES):
        random = Random(f"{seed} {shape} {objective} {names}")
        spec, rules = random_table(random, tmp_path / "table.csv", *shape)  # test_key_search.py has rows that are twins
        compare(random, spec, rules, objective, "determine", names)


@pytest.mark.parametrize(("objective", "goal", "names"), COMBINATIONS)
def test_numbers(objective, goal, names):
    random = Random(f"{objective} {goal} {names}")
    for size in random.randint(2, 4), random.randint(5, 9), random.randint(10, 18):
        compare(random, *number_game(size), objective, goal, names)


def games(random, path):
    for shape in SHAPES:
        yield *random_table(random, path, *shape), "determine"
    for goal in "reveal", "determine":
        yield *number_game(random.randint(2, 20)), goal


@pytest.mark.parametrize("heuristic", HEURISTICS)
def test_inexact_methods(tmp_path, heuristic):
    random = Random(heuristic)
    for spec, rules, goal in games(random, tmp_path / "table.csv"):
        options = {"goal": goal, "first": random.choice([None, random.choice(rules.guesses)])}
        assert unriddle.solve(spec, method=heuristic, **options).total == reference.two_phase(
            rules, heuristic, **options
        )
        options |= {"heuristic": heuristic, "branching": random.randint(1, 3), "depth": random.randint(1, 3)}
        # The engine adds plainly optimal guesses to those that the heuristic ranks first, so it may gain.
        assert unriddle.solve(spec, method="two-phase", **options).total <= reference.two_phase(rules, **options)


@pytest.mark.parametrize("method", [*HEURISTICS, "two-phase"])
@pytest.mark.parametrize("objective", OBJECTIVES)
def test_inexact_methods_with_weights(tmp_path, objective, method):
    random, measure = Random(objective + method), "worst" if objective == "worst" else "total"
    for spec, rules, goal in games(random, tmp_path / "table.csv"):
        options = {"objective": objective, "goal": goal, **draw_options(random, rules, goal, ["weights"])}
        solution, best = unriddle.solve(spec, method=method, **options), reference.optimum(rules, **options)
        assert solution.lower_bound <= best[measure]
        assert solution.total >= reference.optimum(rules, goal=goal, weights=options["weights"])["total"]
