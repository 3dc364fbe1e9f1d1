"""The search for the cheapest key, against a twin that expands every row into its readings."""

import functools
import itertools
import math
import random
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest

import unriddle
from unriddle.errors import NoStrategyError
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.table_game import table_game
from unriddle.kinds.diagnosis.keys import cheapest, workspace
from unriddle.kinds.diagnosis.keys.cheapest import cheapest_key
from unriddle.kinds.diagnosis.keys.state import Question, State
from unriddle.readers.intervals import Interval
from unriddle.search.objective import AVERAGE, WORST, WORST_THEN_AVERAGE


def random_table(rng, most_rows=8):
    rows, vague, columns = rng.randint(2, most_rows), rng.choice([0, 0.1, 0.3, 0.6]), []
    for at in range(rng.randint(1, 4)):
        values = range(rng.choice([2, 2, 3, 4, 5]))
        counts = [rng.randint(2, len(values)) if rng.random() < vague else 1 for _ in range(rows)]
        allowed = tuple(tuple(sorted(rng.sample(values, count))) for count in counts)
        cost = rng.choice([0, 1, 1, 2, 3, 7, Fraction(1, 10), Fraction(5, 3)])
        numbers = tuple(Interval.closed(Decimal(v), Decimal(v)) for v in values) if rng.random() < 0.3 else None
        columns.append(
            Column(f"q{at}", tuple(map(str, values)), allowed, Fraction(cost), numbers, pays_each_threshold=True)
        )
    names = [f"n{row if rng.random() < 0.7 else rng.randrange(3)}" for row in range(rows)]
    weights = tuple(rng.choice([0, 1, 1, 2, 5, 30]) for _ in range(rows)) if rng.random() < 0.6 else None
    return Table(tuple(names), tuple(columns), weights)


class Twin:
    """A position is a set of readings: a row, and one value for each column."""

    def __init__(self, table, history=(), spent=()):
        self.table, self.open = table, [at for at in range(len(table.columns)) if at not in spent]
        chances = {}
        for row in range(len(table.names)):
            cells = [column.allowed[row] for column in table.columns]
            for values in itertools.product(*cells):
                if all(self.reply(question, values) == reply for question, reply in history):
                    chances[row, values] = Fraction(1, math.prod(map(len, cells)))
        weights = {key: chance * (table.weights[key[0]] if table.weights else 1) for key, chance in chances.items()}
        weights = weights if any(weights.values()) else chances
        total = sum(weights.values())
        self.weights, self.start = {key: weight / total for key, weight in weights.items()}, frozenset(weights)
        self.questions = [
            Question(at, threshold)
            for at in self.open
            for threshold in (range(len(table.columns[at].values) - 1) if table.columns[at].bands else [None])
        ]
        self.least = functools.cache(self.least)
        self.split, self.is_over = functools.cache(self.split), functools.cache(self.is_over)

    @staticmethod
    def reply(question, values):
        return values[question.column] if question.threshold is None else values[question.column] > question.threshold

    def split(self, readings, question):
        cells = {}
        for reading in readings:
            cells.setdefault(self.reply(question, reading[1]), set()).add(reading)
        return {reply: frozenset(cell) for reply, cell in cells.items()}

    def is_over(self, readings):
        seen = {}
        for row, values in readings:
            seen.setdefault(self.table.names[row], set()).add(tuple(values[at] for at in self.open))
        return len({frozenset(points) for points in seen.values()}) == 1

    def least(self, readings, turns, cash, is_worst, first=None):
        if turns < 0 or cash < 0:
            return math.inf
        if self.is_over(readings):
            return 0
        best, weight = math.inf, sum(self.weights[reading] for reading in readings)
        for question in [first] if first else self.questions:
            cost, cells = self.table.columns[question.column].cost, self.split(readings, question).values()
            if first or len(cells) > 1:
                rest = [self.least(cell, turns - 1, cash - cost, is_worst) for cell in cells]
                best = min(best, cost + max(rest) if is_worst else cost * weight + sum(rest))
        return best

    def replay(self, key, readings):
        """The expected cost, the worst cost and the most questions."""
        assert (key.question is None) == self.is_over(readings)
        if key.question is None:
            return 0, 0, 0
        assert key.question in self.questions
        cost, cells = self.table.columns[key.question.column].cost, self.split(readings, key.question)
        assert set(cells) == set(key.branches)
        means, worsts, depths = zip(*(self.replay(key.branches[r], cell) for r, cell in cells.items()), strict=True)
        return cost * sum(map(self.weights.get, readings)) + sum(means), cost + max(worsts), 1 + max(depths)


def questions_of(state):
    """Those with several possible replies."""
    found = []
    for at in state.open_columns:
        if len(values := state.values(at)) > 1:
            found += [Question(at, value) for value in values[:-1]] if state.table.columns[at].bands else [Question(at)]
    return found


def compare(seed, most_rows=8):
    rng = random.Random(seed)
    table = random_table(rng, most_rows)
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
        monkeypatch.setattr(cheapest, "_FIRST_WORK", 2)  # so that every kind of round takes place
    for seed in range(count):
        compare(f"{setting} {count} {seed}")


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
    for seed in range(40):
        table = replace(random_table(random.Random(seed)), has_costs=True)
        if table.weights and not any(table.weights):
            continue
        game, twin = table_game("random.csv", table), Twin(table)
        worst = twin.least(twin.start, math.inf, math.inf, True)
        assert unriddle.solve(game).cost == twin.least(twin.start, math.inf, math.inf, False)
        assert unriddle.solve(game, objective="worst").worst_cost == worst
        both = unriddle.solve(game, objective="worst-then-average")
        assert (both.worst_cost, both.cost) == (worst, twin.least(twin.start, math.inf, worst, False))
