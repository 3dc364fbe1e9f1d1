"""Random tables, and a twin of the search for a key that expands every row into its readings."""

import functools
import itertools
import math
from decimal import Decimal
from fractions import Fraction

from unriddle.games.tables.model import Column, Table
from unriddle.kinds.diagnosis.keys.state import Question
from unriddle.readers.intervals import Interval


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
