"""`static` on tables that are not plain."""

import json
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import combinations, count, product
from math import prod
from random import Random

import pytest
from paths import EXAMPLES, SHARED
from random_models import is_asked, mixed_table, outcomes
from random_tables import write_table

from unriddle import ContradictionError, InputError, check_static, decode_static, static, to_json
from unriddle.analysis.static import panel
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.games.tables import separation
from unriddle.games.tables.knowledge import TableRules
from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.games.tables.table_game import table_game


class Twin:
    def __init__(self, table):
        self.table, rows, everything = table, range(len(table.names)), range(len(table.columns))
        self.applies = [[all(is_asked(table, at, o) for o in outcomes(table, r)) for at in everything] for r in rows]
        self.pairs = {frozenset(pair) for pair in combinations(set(table.names), 2)}
        self.inseparable = self.confused(everything)
        subsets = (set(some) for size in range(len(everything) + 1) for some in combinations(everything, size))
        self.panels = [s for s in subsets if all(c.column in s for at in s for c in table.columns[at].conditions)]

    def separates(self, at, a, b):
        allowed = self.table.columns[at].allowed
        return self.applies[a][at] and self.applies[b][at] and not set(allowed[a]) & set(allowed[b])

    def confused(self, columns):
        names = self.table.names
        pairs = combinations(range(len(names)), 2)
        return self.pairs & {
            frozenset([names[a], names[b]]) for a, b in pairs if not any(self.separates(at, a, b) for at in columns)
        }

    def cost(self, columns):
        columns = [self.table.columns[at] for at in columns]
        steps = {step for column in columns for step in column.steps}
        return sum(column.cost for column in columns) + sum(self.table.steps[step].cost for step in steps)

    def accuracy(self, columns):
        table, chances = self.table, defaultdict(Counter)
        weights = table.weights or [1] * len(table.names)
        for values in product(*(range(len(table.columns[at].values)) for at in columns)):
            values = dict(zip(columns, values, strict=True))
            seen = tuple(value if is_asked(table, at, values) else None for at, value in values.items())
            for row, name in enumerate(table.names):
                chances[seen][name] += weights[row] * prod(table.columns[c].likelihood(row, values[c]) for c in values)
        return sum(max(by_name.values()) for by_name in chances.values()) / sum(weights)


@pytest.mark.parametrize("seed", range(150))
def test_panels_agree_with_brute_force(seed, monkeypatch):
    random = Random(seed)
    if seed % 2:  # as on a long table
        monkeypatch.setattr(panel, "_ADDED", 1)
        monkeypatch.setattr(separation, "_BLOCK", 1)
        monkeypatch.setattr(separation, "_BATCH", 4)
    if seed % 5 == 0:  # as with costs that have many digits
        monkeypatch.setattr(panel, "_MOST_UNITS", 5)
    table = mixed_table(random)
    game, twin = table_game("t.csv", table), Twin(table)
    found = static(game, seed=seed)
    columns = [int(name[1:]) for name in found.guesses]
    least = min(twin.cost(some) for some in twin.panels if twin.confused(some) == twin.inseparable)
    assert (found.optimal, found.cost, found.lower_bound, twin.cost(columns)) == (True, least, least, least)
    assert twin.confused(columns) == twin.inseparable and found.unseparated == len(twin.inseparable)
    assert all(c.column in columns[:place] for place, at in enumerate(columns) for c in table.columns[at].conditions)
    assert found.accuracy == (pytest.approx(twin.accuracy(columns)) if table.is_noisy else None)
    for some in random.choices(twin.panels, k=4):
        check = check_static(game, [f"q{at}" for at in some])
        assert (check.valid, check.cost) == (twin.confused(some) == twin.inseparable, twin.cost(some))
        assert check.valid or frozenset(map(game.answer, check.confused)) in twin.confused(some) - twin.inseparable


def winged():
    """Wings is dear, but Colour needs it. Legs and Teeth need the same step."""
    no_yes, three = ("no", "yes"), ("a", "b", "c")
    columns = (
        Column("Colour", three, ((0,), (1,), (2,), (2,)), conditions=(Condition(1, frozenset([1])),)),
        Column("Wings", no_yes, ((1,), (1,), (0,), (0,)), Fraction(4)),
        Column("Legs", three, ((0,), (1,), (0,), (1,)), steps=(0,)),
        Column("Teeth", no_yes, ((0,), (0,), (1,), (1,)), steps=(0,)),
    )
    return Table(("bee", "fly", "ant", "flea"), columns, has_costs=True, steps=(Step("Catch it", Fraction(5, 2)),))


def test_a_step_is_paid_once():
    fields = json.loads(to_json(static(table_game("t.csv", winged()))))
    assert (fields["guesses"], fields["steps"], fields["cost"]) == (["Legs", "Teeth"], ["Catch it"], "9/2")
    assert (fields["optimal"], fields["lower_bound"], fields["unseparated"]) == (True, 4.5, 0)


def test_a_given_panel_must_hold_its_controlling_questions():
    game = table_game("t.csv", winged())
    with pytest.raises(InputError, match="'Colour' depends on 'Wings'"):
        check_static(game, ["Colour"])
    check = check_static(game, ["Colour", "Wings"])
    assert (check.confused, check.replies) == (("ant", "flea"), (("may not be asked",) * 2, ("no", "no")))
    assert decode_static(game, ["Colour=b", "Wings=yes"]).answer == "fly"


def test_errors_are_set_aside_and_the_output_says_so():
    table = winged()
    noisy = replace(table, columns=(*table.columns[:3], replace(table.columns[3], error=Fraction(1, 10))))
    fields = json.loads(to_json(static(table_game("t.csv", noisy))))
    assert (fields["cost"], fields["accuracy"]) == ("9/2", pytest.approx(0.9))
    assert "if no reply is false" in fields["notices"][0]


def test_a_measurement_is_one_reading(tmp_path):
    rows = [["Bird", "Length (cm)", "Red"], ["wren", "9-12", "no"], ["robin", "12-14", "yes"], ["crow", "45-47", "no"]]
    spec = write_table(tmp_path / "t.csv", rows)
    assert static(spec).guesses == ("Length (cm)", "Red")
    assert check_static(spec, ["Length"]).replies == (("9 to 12 cm", "12 to 14 cm"),)
    assert [reading.secret for reading in decode_static(spec, ["Length=12"]).readings] == ["wren", "robin"]
    with pytest.raises(InputError, match="whole reading"):
        check_static(spec, ["Length (cm) <= 20"])
    with pytest.raises(ContradictionError):
        decode_static(spec, ["Length=46", "Red=yes"])


def test_a_panel_without_time_still_serves_and_claims_no_proof(monkeypatch):
    monkeypatch.setattr(panel, "_LEAST_WORK", 0)
    found = static(EXAMPLES / "pump.csv", time_limit=1e-9)
    assert check_static(found.game, found.guesses).valid and (found.optimal, found.lower_bound) == (False, 0)


@pytest.mark.parametrize("seed", range(20))
def test_the_local_search_keeps_a_panel_that_serves(seed, monkeypatch):
    """The solver gets no time, and the search ends after thirty rounds."""
    monkeypatch.setattr(panel, "_LOCAL_SHARE", 2)
    table, rounds = mixed_table(Random(seed)), count()
    search, twin = panel.PanelSearch(separation.Separation(TableRules(table)), seed), Twin(table)
    greedy = search.cost

    def report():
        if next(rounds) == 30:
            raise OutOfBudgetError

    with suppress(OutOfBudgetError):
        search.run(Budget.of(600), report)
    assert search.lower == 0 and twin.cost(search.best) <= greedy
    assert set(search.best) in twin.panels and twin.confused(search.best) == twin.inseparable


def test_a_long_table():
    """Fourteen bits number the rows. Their parity is cheaper than any, but replaces only one."""
    rows = range(1 << 14)
    cells = (0,), (1,)
    bits = [Column(f"bit{n}", ("0", "1"), tuple(cells[r >> n & 1] for r in rows), Fraction(n + 2)) for n in range(14)]
    parity = Column("parity", ("0", "1"), tuple(cells[row.bit_count() % 2] for row in rows))
    found = static(table_game("t.csv", Table(tuple(map(str, rows)), (*bits, parity), has_costs=True)), time_limit=600)
    assert found.optimal and found.guesses == (*(f"bit{n}" for n in range(13)), "parity")


@pytest.mark.skipif(not (SHARED / "tables/zoo.csv").exists(), reason="needs the zoo's table")
def test_the_zoo_by_type():
    found = static(f"{SHARED}/tables/zoo.csv,names=type,ignore=animal")
    assert (found.size, found.cost, found.optimal, found.unseparated) == (5, 5, True, 0)
