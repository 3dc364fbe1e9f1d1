"""The groups of names that `info` gives for a table."""

import json
from collections import Counter
from dataclasses import replace
from math import prod
from random import Random

import pytest
from random_models import is_asked, mixed_table, outcomes

from unriddle import info
from unriddle.budget import Budget
from unriddle.cli import main
from unriddle.games.tables.knowledge import TableRules
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.table_game import table_game
from unriddle.kinds.diagnosis import endings


def brute_force(table):
    rows, chances = range(len(table.names)), Counter()
    weights, columns = table.weights or [1] * len(rows), [replace(column, error=0) for column in table.columns]
    for row in rows:
        for values in outcomes(table, row):
            asked = [at for at in range(len(values)) if is_asked(table, at, values)]
            names = {table.names[r] for r in rows if all(values[at] in columns[at].allowed[r] for at in asked)}
            chance = prod(column.likelihood(row, value) for column, value in zip(columns, values, strict=True))
            chances[frozenset(names)] += float(chance * weights[row] / sum(weights))
    return chances


def chances_of(found):
    return {frozenset(names): chance for names, chance in found.chances.items()}


@pytest.mark.parametrize("seed", range(150))
def test_endings_agree_with_brute_force(seed):
    table = mixed_table(Random(seed), most_columns=5)
    found = endings.Endings(TableRules(table), Budget())
    assert found.is_exact and chances_of(found) == pytest.approx(brute_force(table))


def test_a_sample_has_only_true_groups_and_comes_near(monkeypatch):
    monkeypatch.setattr(endings, "_BRANCHES", 3_000)
    values = tuple(map(str, range(1_000)))
    wide = Column("q", values, (tuple(range(1_000)), tuple(range(300)), tuple(range(200, 900))))
    table = Table(("a", "b", "c"), (wide, wide))
    found = endings.Endings(TableRules(table), Budget())
    assert not found.is_exact and {*found.chances} <= {("a",), ("a", "b"), ("a", "c"), ("a", "b", "c")}
    both, b, c = 0.01, 0.09, 0.49  # the parts of all pairs of readings that b and c allow
    assert found.chances["a", "b", "c"] == pytest.approx((both + both / b + both / c) / 3, abs=0.02)
    assert not info(table_game("t.csv", table)).groups.exact


def test_groups_overlap_and_the_likeliest_is_first(tmp_path, capsys):
    """Moss is like both others, which are not alike."""
    path = tmp_path / "t.csv"
    path.write_text("Plant,Frequency,Colour\nrose,1,red\nmoss,2,red or green\nfern,5,green\nflax,2,blue\n")
    assert main(["info", str(path), "--json"]) == 0
    groups = json.loads(capsys.readouterr().out)["groups"]
    likeliest = [{"names": ["moss", "fern"], "chance": 0.6}, {"names": ["rose", "moss"], "chance": 0.2}]
    assert groups == {"likeliest": likeliest, "count": 2, "chance": pytest.approx(0.8), "exact": True}
    assert main(["info", str(path)]) == 0
    assert "  60.0%  moss, fern\n  20.0%  rose, moss\n" in capsys.readouterr().out


def test_a_long_list_of_groups_is_cut(tmp_path, capsys):
    path = tmp_path / "t.csv"
    path.write_text("Name,Kind\n" + "".join(f"n{row},k{row % 30}\n" for row in range(300)))
    assert main(["info", f"{path},questions=Kind"]) == 0
    text = capsys.readouterr().out
    assert text.count(" and 4 more\n") == 8 and "and 22 more groups" in text
