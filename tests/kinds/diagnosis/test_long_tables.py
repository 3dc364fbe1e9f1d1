"""Plain tables with many rows, and how long a session searches."""

from random import Random

import numpy as np
import pytest
from comparisons import HEURISTICS

import unriddle
from unriddle.engine import greedy_levels
from unriddle.games.reply_matrix import ReplyMatrix
from unriddle.kinds.diagnosis import noisy_position


def table(random, rows, widths, extra=(), **options):
    patterns = {tuple(random.randrange(width) for width in widths) for _ in range(rows)}
    records = [
        {"Name": f"row {number}", **{f"Q{at}": f"v{value}" for at, value in enumerate(pattern)}}
        for number, pattern in enumerate(sorted(patterns))
    ]
    return unriddle.table_from([*extra, *records], **options)


@pytest.fixture(scope="module")
def long_table():
    return table(Random(0), 17_000, [2, 3] * 12)


@pytest.mark.parametrize("method", HEURISTICS)
def test_levels_give_the_tree_of_single_nodes(method, monkeypatch):
    for seed in range(16):
        random = Random(seed)
        game = table(random, random.randint(5, 150), [random.choice([2, 2, 3, 5, 20]) for _ in range(7)])
        weights = {secret: random.choice([0, 1, 1, 7, 1000]) for secret in game.secrets} if seed % 2 else None
        options = {"method": method, "weights": weights, "first": random.choice([None, game.guesses[-1]])}
        monkeypatch.setattr(greedy_levels, "LEAST_CANDIDATES", 10**9)
        expected = unriddle.solve(game, threads=1, **options)
        monkeypatch.setattr(greedy_levels, "LEAST_CANDIDATES", 0)
        assert unriddle.solve(game, **options).strategy.tree == expected.strategy.tree


def test_columns_part_the_rows_as_their_replies_do():
    game = table(Random(1), 400, [2, 3, 300, 5])
    rows = np.arange(game.secret_count)
    for quick, plain in zip(game.reply_matrix.labels(rows).T, ReplyMatrix(game).labels(rows).T, strict=True):
        assert np.array_equal(quick[:, None] == quick, plain[:, None] == plain)


def test_any_time_limit_gives_a_key(long_table):
    solution = unriddle.solve(long_table, time_limit=0.001)
    assert unriddle.info(long_table).lower_bound <= solution.lower_bound < solution.total
    assert solution.total == unriddle.solve(long_table, method="entropy").total


def test_many_rows_are_searched_only_under_a_chosen_limit(long_table):
    assert unriddle.advise(long_table, ["Q0=v0"], cache=False).estimate
    assert unriddle.advise(long_table, ["Q0=v0"], effort=1.5).total
    assert unriddle.advise(long_table, ["Q1=v0", "Q3=v0", "Q5=v0", "Q7=v0"], cache=False).optimal


def noisy_table(rows, questions):
    random = Random(2)
    costs = {"Name": "Cost", **{f"Q{at}": str(random.randint(1, 20)) for at in range(questions)}}
    return table(random, rows, [2, 3] * (questions // 2), [costs], errors="4%")


def test_prompt_advice_is_proved_on_a_small_noisy_table():
    game = noisy_table(20, 12)
    advice, solution = unriddle.advise(game), unriddle.solve(game)
    assert advice.optimal
    assert advice.risk == pytest.approx(solution.score.risk, rel=1e-8)


def test_prompt_advice_does_little_work_for_as_good_a_key(monkeypatch):
    game, budgets, improve = noisy_table(60, 20), [], noisy_position.NoisySearch.improve

    def noted(search):
        budgets.append(search.resources.budget)
        improve(search)

    monkeypatch.setattr(noisy_position.NoisySearch, "improve", noted)
    prompt, patient = unriddle.advise(game, ["Q1=v0"]), unriddle.advise(game, ["Q1=v0"], effort=2)
    assert budgets[0].spent < 10**9 < budgets[1].spent
    assert prompt.lower_bound <= patient.risk
    assert prompt.risk < 1.01 * patient.risk
