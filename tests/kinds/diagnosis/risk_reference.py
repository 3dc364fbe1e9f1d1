"""The least risk by brute force, in exact fractions, and random tables that mix every feature."""

from collections import Counter
from fractions import Fraction
from functools import cache

from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.kinds.diagnosis.risk.state import State


def random_table(rng, most_columns=4):
    rows, steps = (
        rng.randint(2, 6),
        [Step(f"step {at}", Fraction(rng.randint(0, 6), 2)) for at in range(rng.randint(0, 2))],
    )
    columns = []
    for at in range(rng.randint(1, most_columns)):
        count = rng.choice([2, 2, 2, 3])
        sizes = [rng.choice([1, 1, 1, rng.randint(1, count)]) for _ in range(rows)]
        allowed = [tuple(sorted(rng.sample(range(count), size))) for size in sizes]
        odds = [[rng.randint(1, 9) for _ in cell] for cell in allowed]
        chances = tuple(tuple(Fraction(one, sum(cell)) for one in cell) for cell in odds)
        earlier = [other for other in range(at) if rng.random() < 0.2]
        column = Column(
            f"Q{at}",
            tuple("abc"[:count]),
            tuple(allowed),
            Fraction(rng.choice([0, 1, 2, 2, 2, 3, 7]), 2),
            chances=chances if rng.random() < 0.3 else None,
            error=Fraction(rng.choice([0, 0, 0, 1, 5, 5, 10, 20, 50, 90, 100]), 100),
            steps=tuple(step for step in range(len(steps)) if rng.random() < 0.3),
            conditions=tuple(Condition(other, frozenset(rng.sample(range(2), rng.randint(1, 2)))) for other in earlier),
        )
        columns.append(column)
    names = tuple(f"name {rng.randrange(rows + 1)}" for _ in range(rows))
    weights = (1, *(rng.choice([0, 1, 2, 5, 40]) for _ in range(rows - 1))) if rng.random() < 0.5 else None
    return Table(names, tuple(columns), weights, has_costs=True, steps=tuple(steps))


def random_state(rng, most_columns=4):
    """Half are at the start. The others follow a reply of some row, or a question that the player could not tell."""
    state = State(random_table(rng, most_columns + 1))
    table, row = state.table, rng.randrange(len(state.table.names))
    while len(table.columns) - len(state.asked) > most_columns or rng.random() < 0.3:
        askable = Twin(state).askable(state.replies)
        if not askable:
            break
        at = rng.choice(askable)
        if rng.random() < 0.3:
            state = State(table, state.replies, state.spent | {at})
        else:
            values = range(len(table.columns[at].values))
            state = state.after(at, rng.choice([value for value in values if table.columns[at].likelihood(row, value)]))
    return state


class Twin:
    """Replies are a dict from a column to a tuple of one value."""

    def __init__(self, state):
        self.table, self.start, self.spent = state.table, dict(state.replies), state.spent
        self.priors = self.table.weights or [1] * len(self.table.names)
        if not any(self.weights(self.start)):
            self.priors = [1] * len(self.priors)
        self.total = sum(self.weights(self.start))

    def likelihoods(self, replies):
        found = [Fraction(1)] * len(self.table.names)
        for at, (value,) in replies.items():
            found = [one * self.table.columns[at].likelihood(row, value) for row, one in enumerate(found)]
        return found

    def weights(self, replies):
        return [prior * one for prior, one in zip(self.priors, self.likelihoods(replies), strict=True)]

    def misses(self, replies):
        """For each name, the chance of these replies and another name."""
        weights, totals = self.weights(replies), Counter()
        for name, weight in zip(self.table.names, weights, strict=True):
            totals[name] += weight
        return {name: (sum(weights) - total) / self.total for name, total in totals.items()}

    def askable(self, replies):
        return [
            at
            for at, column in enumerate(self.table.columns)
            if at not in replies and at not in self.spent
            if all(one.column in replies and replies[one.column][0] in one.values for one in column.conditions)
        ]

    def expected_price(self, replies, at):
        paid = {step for asked in (*replies, *self.spent) for step in self.table.columns[asked].steps}
        column = self.table.columns[at]
        price = column.cost + sum(self.table.steps[step].cost for step in set(column.steps) - paid)
        return price * sum(self.weights(replies)) / self.total

    def after(self, replies, at):
        every = {value: replies | {at: (value,)} for value in range(len(self.table.columns[at].values))}
        return {value: later for value, later in every.items() if any(self.likelihoods(later))}

    def _fold(self, stop, ask, choose, first, max_questions):
        @cache
        def value(items):
            replies = dict(items)
            asked = len(replies) - len(self.start)
            is_forced = first is not None and not asked
            options = [] if is_forced else [stop(min(self.misses(replies).values()))]
            for at in [first] if is_forced else [] if asked == max_questions else self.askable(replies):
                branches = [value(frozenset(later.items())) for later in self.after(replies, at).values()]
                options.append(ask(self.expected_price(replies, at), branches))
            return choose(options)

        return value(frozenset(self.start.items()))

    def least_risk(self, miss_cost, first=None, max_questions=None):
        return self._fold(
            lambda miss: miss_cost * miss, lambda price, risks: price + sum(risks), min, first, max_questions
        )

    def front(self, first=None, max_questions=None):
        """The cost and the miss of every key that no other beats in both, the cheapest first."""

        def undominated(points):
            kept = []
            for cost, miss in sorted(points):
                if not kept or miss < kept[-1][1]:
                    kept.append((cost, miss))
            return kept

        def ask(price, fronts):
            points = [(price, 0)]
            for front in fronts:
                points = undominated((cost + more, miss + its) for cost, miss in points for more, its in front)
            return points

        def choose(fronts):
            return undominated(point for front in fronts for point in front)

        return self._fold(lambda miss: [(0, miss)], ask, choose, first, max_questions)

    def replay(self, key, max_questions=None, replies=None):
        """Its cost and its miss. It must keep to the rules, and have a branch for each reply that can come."""
        replies = self.start if replies is None else replies
        if key.column is None:
            return Fraction(0), self.misses(replies)[key.name]
        after = self.after(replies, key.column)
        assert key.column in self.askable(replies)
        assert list(key.branches) == list(after)
        assert max_questions is None or len(replies) - len(self.start) < max_questions
        figures = [self.replay(key.branches[value], max_questions, later) for value, later in after.items()]
        costs, misses = zip(*figures, strict=True)
        return self.expected_price(replies, key.column) + sum(costs), sum(misses)
