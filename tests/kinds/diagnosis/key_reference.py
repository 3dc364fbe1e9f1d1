"""Random tables, and a twin of the search for a key that expands every row into its readings."""

import functools
import itertools
import math
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.kinds.diagnosis.keys.state import Question
from unriddle.readers.intervals import Interval


def random_table(rng, most_rows=8, most_columns=4):
    rows, vague, columns = rng.randint(2, most_rows), rng.choice([0, 0.1, 0.3, 0.6]), []
    vague = vague if most_columns <= 4 else vague / 5  # the twin expands every reading
    for at in range(rng.randint(1, most_columns)):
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


def with_needs(rng, table):
    """Some columns get steps, and conditions on the columns before them in a random order."""
    steps = tuple(Step(f"s{at}", Fraction(rng.choice([0, 1, 4, Fraction(7, 2)]))) for at in range(rng.randint(0, 2)))
    columns, order = [*table.columns], rng.sample(range(len(table.columns)), len(table.columns))
    for place, at in enumerate(order):
        conditions = []
        for other in order[:place]:
            values = range(len(columns[other].values))
            if not columns[other].bands and rng.random() < 0.4:
                conditions.append(Condition(other, frozenset(rng.sample(values, rng.randint(1, len(values))))))
        needed = tuple(step for step in range(len(steps)) if rng.random() < 0.5)
        columns[at] = replace(columns[at], steps=needed, conditions=tuple(conditions))
        if rng.random() < 0.2:  # it tells nothing, but may open another
            columns[at] = replace(columns[at], allowed=columns[at].allowed[:1] * len(table.names))
    return replace(table, columns=tuple(columns), steps=steps, has_costs=True)


class Twin:
    """A position is a set of readings, each a row and one value for each column, and the columns that were asked."""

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
        self.weights, self.spent = {key: weight / total for key, weight in weights.items()}, spent
        self.start = frozenset(weights), frozenset(question.column for question, _ in history)
        self.questions = [
            Question(at, threshold)
            for at in self.open
            for threshold in (range(len(table.columns[at].values) - 1) if table.columns[at].bands else [None])
        ]
        self.least, self.all_replies = functools.cache(self.least), functools.cache(self.all_replies)
        self.split, self.is_over = functools.cache(self.split), functools.cache(self.is_over)

    @staticmethod
    def reply(question, values):
        return values[question.column] if question.threshold is None else values[question.column] > question.threshold

    def split(self, position, question):
        (readings, asked), cells = position, {}
        for reading in readings:
            cells.setdefault(self.reply(question, reading[1]), set()).add(reading)
        asked = asked | {question.column} if self.table.has_needs else asked
        return {reply: (frozenset(cell), asked) for reply, cell in cells.items()}

    def may_ask(self, at, values, asked):
        conditions = self.table.columns[at].conditions
        return all(each.column in asked and values[each.column] in each.values for each in conditions)

    def askable(self, position):
        readings, asked = position
        return [question for question in self.questions if self.may_ask(question.column, min(readings)[1], asked)]

    def price(self, position, question):
        columns = self.table.columns
        paid = {step for at in (*position[1], *self.spent) for step in columns[at].steps}
        unpaid = set(columns[question.column].steps) - paid
        return columns[question.column].cost + sum(self.table.steps[step].cost for step in unpaid)

    def all_replies(self, values, asked):
        """What a player learns who asks all that can be asked."""
        learnt = {}
        for at in self.open * len(self.open):
            if self.may_ask(at, values, {*asked, *learnt}):
                learnt[at] = values[at]
        return frozenset(learnt.items())

    def is_over(self, position):
        seen = {}
        for row, values in position[0]:
            seen.setdefault(self.table.names[row], set()).add(self.all_replies(values, position[1]))
        return len({frozenset(points) for points in seen.values()}) == 1

    def weight(self, position):
        return sum(self.weights[reading] for reading in position[0])

    def least(self, position, turns, cash, is_worst, first=None):
        if turns < 0 or cash < 0:
            return math.inf
        if self.is_over(position):
            return 0
        best, weight = math.inf, self.weight(position)
        for question in [first] if first else self.askable(position):
            cost, cells = self.price(position, question), self.split(position, question).values()
            if first or position not in cells:
                rest = [self.least(cell, turns - 1, cash - cost, is_worst) for cell in cells]
                best = min(best, cost + max(rest) if is_worst else cost * weight + sum(rest))
        return best

    def replay(self, key, position):
        """The expected cost, the worst cost and the most questions."""
        assert (key.question is None) == self.is_over(position)
        if key.question is None:
            return 0, 0, 0
        assert key.question in self.askable(position)
        cost, cells = self.price(position, key.question), self.split(position, key.question)
        assert set(cells) == set(key.branches)
        means, worsts, depths = zip(*(self.replay(key.branches[r], cell) for r, cell in cells.items()), strict=True)
        return cost * self.weight(position) + sum(means), cost + max(worsts), 1 + max(depths)


def questions_of(state):
    """Those that can be asked and have several possible replies."""
    found = []
    for at in filter(state.may_ask, state.open_columns):
        if len(values := state.values(at)) > 1:
            found += [Question(at, value) for value in values[:-1]] if state.table.columns[at].bands else [Question(at)]
    return found
