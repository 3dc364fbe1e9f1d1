"""The search for the cheapest key, against a twin that expands every row into its readings."""

import functools
import math
import random
from dataclasses import replace
from fractions import Fraction

import pytest
from key_reference import Twin, questions_of, random_table, with_needs

import unriddle
from unriddle import NoStrategyError
from unriddle.bench.analyses import _write_table
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.table_game import table_game
from unriddle.kinds.diagnosis.keys import cheapest, planner, workspace
from unriddle.kinds.diagnosis.keys.cheapest import cheapest_key
from unriddle.kinds.diagnosis.keys.state import State
from unriddle.search.objective import AVERAGE, WORST, WORST_THEN_AVERAGE


def compare(seed, most_rows=8, most_columns=4, has_needs=False):
    rng = random.Random(seed)
    table = random_table(rng, most_rows, most_columns)
    table = with_needs(rng, table) if has_needs else table
    state, history = State.start(table), []
    if rng.random() < 0.3 and questions_of(state):
        question = rng.choice(questions_of(state))
        reply, state = rng.choice([*state.split(question).items()])
        history.append((question, reply))
    if rng.random() < 0.2:
        state = state.spend(rng.randrange(len(table.columns)))
    twin = Twin(table, history, state.spent)
    is_over = twin.is_over(twin.start)
    first = rng.choice(questions_of(state)) if questions_of(state) and rng.random() < 0.3 else None
    first = None if is_over else first
    limit = rng.choice([None, None, None, 0, 1, 2, 3, 4])
    turns = math.inf if limit is None else limit
    worst = twin.least(twin.start, turns, math.inf, True, first)
    for objective in AVERAGE, WORST, WORST_THEN_AVERAGE:
        solve = functools.partial(cheapest_key, state, objective, max_questions=limit, first=first)
        if worst == math.inf:
            with pytest.raises(NoStrategyError):
                solve()
            continue
        cash = worst if objective.has_two_stages else math.inf
        best = worst if objective is WORST else twin.least(twin.start, turns, cash, False, first)
        result = solve()
        mean, dearest, depth = twin.replay(result.key, twin.start)
        assert (result.cost, result.worst_cost, result.lower_bound, result.optimal) == (mean, dearest, best, True)
        assert best == (dearest if objective is WORST else mean)
        assert depth <= turns
        assert dearest == worst or objective is AVERAGE
        if limit is None:
            greedy = solve(greedy=True)
            assert (greedy.cost, greedy.worst_cost) == twin.replay(greedy.key, twin.start)[:2]
            assert greedy.lower_bound <= best
            assert greedy.worst_lower_bound <= worst


SETTINGS = {
    "plain": {"_PLAIN_UP_TO": 10**6},
    "compiled": {"_PLAIN_UP_TO": -1},
    "rounded": {"_PLAIN_UP_TO": -1, "_LARGEST": 1 << 21, "_LEAST_ROUNDED_WEIGHT": 1},
    "forgetful": {"_PLAIN_UP_TO": -1, "_MOST_CACHE": 600},
}


@pytest.mark.parametrize("count", [30, pytest.param(500, marks=pytest.mark.slow)])
@pytest.mark.parametrize("setting", SETTINGS)
def test_random_tables_agree_with_the_twin(setting, count, monkeypatch):
    for name, value in SETTINGS[setting].items():
        monkeypatch.setattr(workspace, name, value)
    if setting == "forgetful":
        monkeypatch.setattr(cheapest, "_FIRST_ROUND", 10**5)  # so that every step takes place
        monkeypatch.setattr(planner, "_FIRST_NODES", 1)
    for seed in range(count):
        compare(f"{setting} {count} {seed}")
        compare(f"{setting} {count} {seed} with needs", has_needs=True)


@pytest.mark.parametrize("count", [20, pytest.param(300, marks=pytest.mark.slow)])
def test_larger_tables_agree_with_the_twin(count):
    """Here the levels run deep, and questions dominate each other."""
    for seed in range(count):
        compare(f"larger {count} {seed}", 18, 7, has_needs=seed % 3 == 0)


def bench_table(path, rows, questions):
    _write_table(path, rows, questions)
    return unriddle.load_game(str(path))


@pytest.mark.parametrize("objective", ["average", "worst", "worst-then-average"])
def test_the_key_does_not_depend_on_the_threads(objective, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace, "_QUICK_CELLS", 1 << 14)
    game = bench_table(tmp_path / "table.csv", 60, 14)
    one, three = (unriddle.solve(game, objective=objective, threads=threads) for threads in (1, 3))
    assert one.optimal
    assert (one.strategy.tree, one.lower_bound) == (three.strategy.tree, three.lower_bound)


def test_the_bounds_keep_the_proof_short(tmp_path):
    solution = unriddle.solve(bench_table(tmp_path / "table.csv", 100, 16), threads=1)
    assert (solution.cost, solution.optimal) == (Fraction(42568, 1000), True)
    assert solution.nodes < 20_000


def test_a_vague_column_may_be_narrowed_and_then_spent():
    compare("plain 500 51")


def test_every_first_question_has_its_least_cost():
    for seed in range(10):
        table = random_table(random.Random(seed))
        state, twin = State.start(table), Twin(table)
        questions = [] if twin.is_over(twin.start) else questions_of(state)
        expected = {question: twin.least(twin.start, math.inf, math.inf, False, question) for question in questions}
        assert {question: cheapest_key(state, first=question).cost for question in questions} == expected


def test_a_row_of_unknown_cells_is_exact_beyond_64_bits():
    columns = tuple(Column(f"q{at}", ("a", "b", "c"), ((0,), (0, 1, 2)), Fraction(at + 1)) for at in range(50))
    result = cheapest_key(State.start(Table(("known", "unknown"), columns)))
    unknown = sum(Fraction(at + 1, 3**at) for at in range(50))
    assert (result.cost, result.worst_cost, result.optimal) == ((1275 + unknown) / 2, 1275, True)


def test_solve_agrees_with_the_twin():
    for seed in range(60):
        table = replace(random_table(rng := random.Random(seed)), has_costs=True)
        table = with_needs(rng, table) if seed % 2 else table
        if table.weights and not any(table.weights):
            continue
        game, twin = table_game("random.csv", table), Twin(table)
        worst = twin.least(twin.start, math.inf, math.inf, True)
        assert unriddle.solve(game).cost == twin.least(twin.start, math.inf, math.inf, False)
        assert unriddle.solve(game, objective="worst").worst_cost == worst
        both = unriddle.solve(game, objective="worst-then-average")
        assert (both.worst_cost, both.cost) == (worst, twin.least(twin.start, math.inf, worst, False))
