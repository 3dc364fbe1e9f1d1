"""Small random tables that mix every feature of the model, and plain accounts of what their questions tell."""

from decimal import Decimal
from fractions import Fraction
from itertools import product

from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.readers.intervals import Interval


def mixed_table(random, most_rows=9, most_columns=7, has_errors=True, has_chances=True):
    rows, has_costs = random.randint(2, most_rows), random.random() < 0.7
    vagueness, is_noisy = random.choice([0, 0.15, 0.3]), random.random() < 0.3
    costs = [0, 1, 1, 2, 3, 5, Fraction(7, 2), Fraction(1, 3)]
    steps = [Step(f"step{n}", Fraction(random.choice(costs))) for n in range(random.randint(0, 2) * has_costs)]
    count, columns = random.randint(1, most_columns), {}
    for at in random.sample(range(count), count):  # a controlling column may stand after its dependent one
        width = random.randint(2, 4)
        sizes = [random.randint(1, width) if random.random() < vagueness else 1 for _ in range(rows)]
        allowed = tuple(tuple(sorted(random.sample(range(width), size))) for size in sizes)
        fields = {"values": tuple(f"r{value}" for value in range(width))}
        if random.random() < 0.25:
            bands = tuple(Interval.closed(Decimal(10 * value), Decimal(10 * value)) for value in range(width))
            fields = {"values": tuple(band.shown("") for band in bands), "bands": bands}
        if is_noisy and has_errors and random.random() < 0.5:
            fields["error"] = Fraction(1, 10)
        if is_noisy and has_chances and random.random() < 0.5:
            fields["chances"] = tuple(tuple(Fraction(2 * k + 2, n * (n + 1)) for k in range(n)) for n in sizes)
        controlling = [other for other, column in columns.items() if not column.bands and random.random() < 0.2]
        fields["conditions"] = tuple(
            Condition(other, frozenset(random.sample(range(n := len(columns[other].values)), random.randint(1, n))))
            for other in controlling
        )
        fields["steps"] = tuple(step for step in range(len(steps)) if random.random() < 0.3)
        cost = Fraction(random.choice(costs) if has_costs else 1)
        columns[at] = Column(f"q{at}", allowed=allowed, cost=cost, **fields)
    names = tuple(f"n{random.randrange(row + 1) if random.random() < 0.3 else row}" for row in range(rows))
    weights = tuple(random.randint(1, 5) for _ in names) if random.random() < 0.5 else None
    return Table(names, tuple(columns[at] for at in range(count)), weights, has_costs=has_costs, steps=tuple(steps))


def is_asked(table, at, values):
    """Whether a column applies, given the value of every column."""
    return all(values[c.column] in c.values and is_asked(table, c.column, values) for c in table.columns[at].conditions)


def outcomes(table, row):
    """Each value for every column that the row allows."""
    return product(*(column.allowed[row] for column in table.columns))
