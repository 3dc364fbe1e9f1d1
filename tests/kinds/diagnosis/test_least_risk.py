"""The searches for tables with errors or chances, against brute force."""

import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from paths import SHARED
from risk_reference import Twin, random_state

from unriddle import limits, load_game
from unriddle.budget import Budget
from unriddle.games.tables.model import Column, Table
from unriddle.kinds.diagnosis.risk import workspace
from unriddle.kinds.diagnosis.risk.accuracy import for_accuracy, trade_offs
from unriddle.kinds.diagnosis.risk.least_risk import Terms, least_risk, next_move
from unriddle.kinds.diagnosis.risk.state import State

needs_shared = pytest.mark.skipif(not (SHARED / "tables").is_dir(), reason="needs the shared tables")


def close(number):
    return pytest.approx(float(number), rel=1e-9, abs=0)


def random_problem(seed, most_columns=4):
    rng = random.Random(seed)
    state = random_state(rng, most_columns)
    twin = Twin(state)
    askable = twin.askable(twin.start)
    first = rng.choice(askable) if askable and rng.random() < 0.2 else None
    limit = rng.randint(first is not None, 3) if rng.random() < 0.3 else None
    return state, twin, Terms(first=first, max_questions=limit), Fraction(rng.choice([1, 15, 40, 100, 900, 10**7]), 3)


def seeded_table(rows, columns, names=None):
    cells = np.random.default_rng(0).integers(2, size=(columns, rows)).tolist()
    replies, error = ((0,), (1,)), Fraction(1, 20)
    made = [
        Column(f"Q{at}", ("no", "yes"), tuple(replies[v] for v in one), error=error) for at, one in enumerate(cells)
    ]
    return Table(tuple(f"name {row % (names or rows)}" for row in range(rows)), tuple(made))


def shared_state(spec):
    return State(load_game(f"{SHARED}/{spec}").table_rules.table)


def size(key):
    return 1 + sum(map(size, key.branches.values()))


def effort(amount):
    return Terms(budget=Budget.of(None, amount))


@pytest.fixture
def compiled(monkeypatch):
    monkeypatch.setattr(workspace, "_PLAIN_UP_TO", -1)


def check_least_risk(seed, most_columns):
    state, twin, terms, miss_cost = random_problem(seed, most_columns)
    least, reports = twin.least_risk(miss_cost, terms.first, terms.max_questions), []
    found = least_risk(state, miss_cost, replace(terms, report=reports.append))
    cost, miss = twin.replay(found.key, terms.max_questions)
    assert found.optimal, seed
    assert (found.cost, found.miss, found.risk, found.lower_bound) == tuple(map(close, (cost, miss, least, least))), (
        seed
    )
    assert terms.first in (None, found.key.column)
    assert reports
    assert all(report.lower_bound <= least * (1 + 1e-12) for report in reports), seed
    move = next_move(state, miss_cost, terms)
    assert (move.optimal, move.risk) == (True, close(least)), seed
    if move.column is None:
        assert float(miss_cost * twin.misses(twin.start)[move.name]) == close(least), seed
    else:
        assert float(twin.least_risk(miss_cost, move.column, terms.max_questions)) == close(least), seed


@pytest.mark.usefixtures("compiled")
def test_the_least_risk_is_that_of_brute_force():
    for seed in range(200):
        check_least_risk(seed, 4)


def test_tiny_tables_need_no_compiled_kernel(monkeypatch):
    monkeypatch.setattr(workspace, "prepare", None)
    for seed in range(1000, 1040):
        check_least_risk(seed, 2)


@pytest.mark.slow
def test_larger_tables_agree_with_brute_force():
    for seed in range(2000, 2200):
        check_least_risk(seed, 6)


@pytest.mark.usefixtures("compiled")
def test_a_cache_that_loses_most_entries_changes_no_risk(monkeypatch):
    state = State(seeded_table(8, 6))
    least = least_risk(state, Fraction(60), Terms())
    monkeypatch.setattr(workspace, "_LEAST_ENTRIES", 16)
    monkeypatch.setattr(workspace, "_MOST_ENTRIES", 16)
    found = least_risk(state, Fraction(60), Terms())
    assert found.optimal
    assert found.nodes > least.nodes
    assert tuple(map(float, Twin(state).replay(found.key))) == (close(found.cost), close(found.miss))
    assert found.risk == close(least.risk)


def test_every_budget_gives_a_true_key_and_a_sound_bound():
    state, miss_cost = State(seeded_table(14, 9, names=10)), Fraction(40)
    least = least_risk(state, miss_cost, Terms())
    results = [least_risk(state, miss_cost, effort(amount)) for amount in (1e-9, 0.004, 0.01, 0.02)]
    assert least.optimal
    assert not results[0].optimal
    for found in results:
        cost, miss = Twin(state).replay(found.key)
        assert found.lower_bound <= least.risk * (1 + 1e-12)
        assert found.risk == close(cost + miss_cost * miss)


def test_the_bound_by_information_is_tight_where_every_reply_halves_the_names():
    halves = [Column(f"Q{at}", ("0", "1"), tuple((row >> at & 1,) for row in range(256))) for at in range(8)]
    state = State(Table(tuple(map(str, range(256))), tuple(halves)))
    found = least_risk(state, Fraction(1000), Terms(greedy=True))
    assert (found.risk, found.optimal) == (close(8), True)


def test_an_effort_gives_the_same_result_each_time():
    state = State(seeded_table(30, 14))
    one, other = (least_risk(state, Fraction(100), effort(0.2)) for _ in range(2))
    assert not one.optimal
    assert (one.risk, one.lower_bound, one.nodes) == (other.risk, other.lower_bound, other.nodes)


def test_a_key_is_cut_to_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RISK_BRANCHES", 40)
    found = least_risk(State(seeded_table(12, 7)), Fraction(500), Terms())
    assert 20 < size(found.key) <= 40
    assert not found.optimal


def test_a_key_to_many_names_has_room_for_each(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RISK_BRANCHES", 40)
    table = seeded_table(300, 2)
    serial = Column("Serial", tuple(map(str, range(300))), tuple((row,) for row in range(300)))
    found = least_risk(State(replace(table, columns=(*table.columns, serial))), Fraction(30), Terms())
    assert (found.risk, found.optimal, size(found.key)) == (close(1), True, 301)


def test_a_report_can_stop_the_search():
    def stop(result):
        if result.nodes > 20_000:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        least_risk(State(seeded_table(30, 14)), Fraction(100), Terms(report=stop))


@pytest.mark.usefixtures("compiled")
def test_the_key_for_an_accuracy_is_the_cheapest_corner_that_reaches_it():
    reached = 0
    for seed in range(3000, 3120):
        state, twin, terms, _ = random_problem(seed, 3)
        front, rng = twin.front(terms.first, terms.max_questions), random.Random(seed)
        allowed = rng.choice([rng.choice(front)[1], (front[0][1] + front[-1][1]) / 2, front[-1][1] * Fraction(9, 10)])
        found = for_accuracy(state, 1 - allowed, terms)
        cost, miss = twin.replay(found.best.key, terms.max_questions)
        assert found.is_reached == (front[-1][1] <= allowed) == (miss <= allowed), seed
        assert found.best.optimal, seed
        assert (cost, miss) in front, seed
        assert found.most_accuracy >= float(1 - front[-1][1]), seed
        if not found.is_reached:
            assert miss == front[-1][1], seed
            assert found.most_accuracy < 1 - allowed, seed
            continue
        reached += 1
        cheaper = [point for point in front if point[0] < cost and point[1] <= allowed]
        assert found.least_cost <= min([cost, *(point[0] for point in cheaper)]), seed
        assert not any(is_corner(point, front) for point in cheaper), seed
    assert 60 < reached < 120


def is_corner(point, front):
    """Whether it alone is best for some miss cost."""
    cost, miss = point
    slopes = {other: (other[0] - cost) / (miss - other[1]) for other in front if other != point}
    below = [slope for other, slope in slopes.items() if other < point]
    above = [slope for other, slope in slopes.items() if other > point]
    return not below or not above or max(below) < min(above)


@pytest.mark.usefixtures("compiled")
def test_the_points_of_a_plot_rise_and_none_is_beaten():
    for seed in range(4000, 4030):
        state, twin, terms, _ = random_problem(seed, 3)
        points = [twin.replay(found.key) for found in trade_offs(state, terms)]
        front = twin.front(terms.first, terms.max_questions)
        assert points[0] == front[0], seed
        assert set(points) <= set(front), seed
        assert all(one < other for one, other in pairwise(points)), seed


def test_a_long_table_gets_a_question_though_no_key_can_be_finished():
    table = seeded_table(20_000, 24)
    dear = tuple(replace(column, cost=Fraction(1 if at == 17 else 2)) for at, column in enumerate(table.columns))
    move = next_move(State(replace(table, columns=dear)), Fraction(470), effort(0.3))
    assert (move.column, move.optimal) == (17, False)
    assert 30 < move.lower_bound < move.risk


@needs_shared
@pytest.mark.parametrize(
    ("spec", "miss_cost", "risk"),
    [
        ("chances.csv,chances=all", 10, 2.45),
        ("chances.csv,chances=all", 30, 4.75175),
        ("chances.csv,chances=all", 100, 12.24),
        ("remedy.csv,only=Hot+Noisy,errors=10%", 20, 5.8),
    ],
)
def test_known_risks(spec, miss_cost, risk):
    found = least_risk(shared_state(f"misreads/{spec}"), Fraction(miss_cost), Terms())
    assert (found.risk, found.optimal) == (close(risk), True)


@needs_shared
def test_the_zoo_is_named_97_times_in_100_with_few_questions():
    state = shared_state("tables/zoo.csv,names=type,ignore=animal,errors=5%")
    found = for_accuracy(state, Fraction(97, 100), effort(1))
    assert found.is_reached
    assert 2 < found.least_cost <= found.best.cost <= 3.4
