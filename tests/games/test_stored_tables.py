"""Tables in stored files: what they hold, and that versions 1 and 2 keep their meaning.

In fixtures/tables/, a name that ends in 1 or 2 holds that version of the format.
"""

import ast
import gzip
import json
import logging
import random
import shutil
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import pytest
from paths import FIXTURES

import unriddle
from unriddle import InputError, InvalidCertificateError, TooLargeError, files
from unriddle.cli import main
from unriddle.games.load import restore_game
from unriddle.games.tables import contents, stored, versions_1_2
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.versions_1_2.file_rows import rows_of
from unriddle.play.codemakers import draw_hard_secret
from unriddle.readers.intervals import BOTTOM, TOP, Cut, Interval

WEIGHTED = "plain.csv,weights=Weight"
OWNERS = "Fault,Hot,Noisy,Phone\nFan,no,yes,555-0101\nFuse,no,no,555-0102\nCoil,yes,no,555-0103\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(FIXTURES / "tables", tmp_path / "tables"))
    Path("owners.csv").write_text(OWNERS)


def edit(name, old, new):
    Path(name).write_text(Path(name).read_text().replace(old, new))


def random_table(source):
    rows, has_costs, columns = source.randint(1, 6), source.random() < 0.5, []
    for number in range(source.randint(1, 4)):
        count = source.randint(1, 7)
        allowed = tuple(tuple(sorted(source.sample(range(count), source.randint(1, count)))) for _ in range(rows))
        cost = Fraction(source.randrange(9), source.randint(1, 3)) if has_costs else Fraction(1)
        column = Column(f"Q {number}", tuple(f"v {place}" for place in range(count)), allowed, cost)
        if source.random() < 0.5:
            numbers = [Decimal(text) for text in ("-1E+9", "-2.50", "0", "1E-9", "3")]
            cuts = [BOTTOM, *(Cut(number, is_above) for number in numbers for is_above in (False, True)), TOP]
            bands = tuple(Interval(*cuts[at : at + 2]) for at in sorted(source.sample(range(len(cuts) - 1), count)))
            column = replace(column, bands=bands, unit=source.choice(["", "mm"]), pays_each_threshold=count > 4)
        columns.append(column)
    weights = source.choice([None, tuple(range(rows, 0, -1))])
    notes = source.choice([None, tuple(source.choices(["", "Oil it"], k=rows))])
    return Table(tuple(source.choices("abcd", k=rows)), tuple(columns), weights, notes, has_costs, "Fault")


def test_any_table_is_restored_as_it_was():
    for seed in range(300):
        table = random_table(random.Random(seed))
        assert contents.table_of(json.loads(json.dumps(contents.contents_of(table)))) == table


def test_the_options_in_the_spec_play_no_part():
    game = unriddle.load_game("owners.csv,ignore=Phone")
    restored = restore_game("other.xlsx,names=9,later=yes", game.provenance.contents)
    assert restored.table_rules.table == replace(game.table_rules.table, reading=())


@pytest.mark.parametrize(
    ("at", "key", "value"),
    [
        (None, "names", ["fuse", "belt", "mo\x1btor"]),
        (None, "names", ["fuse", "belt", "mo\ntor"]),
        (None, "names", ["fuse", "belt", " "]),
        (None, "notes", ["\x9b", "", ""]),
        (None, "weights", [0, 0, 0]),
        (None, "weights", [1, 2]),
        (None, "weights", [1, -1, 2]),
        (None, "weights", [1, True, 2]),
        (None, "columns", []),
        (None, "rows", []),
        (0, "name", "Supply"),
        (0, "values", ["on", "on"]),
        (0, "allowed", "0 1"),
        (0, "allowed", "0 1 2"),
        (0, "allowed", "0 1 1,0"),
        (0, "allowed", "0 1 0-999999999"),
        (0, "cost", "1/0"),
        (0, "cost", "-1"),
        (1, "unit", "<= 3"),
        (1, "bands", ["[0,0]"]),
        (1, "bands", ["[0,0)", "[1,2]"]),
        (1, "bands", ["[0,1]", "[1,2]"]),
        (1, "bands", ["[0,0]", "[1,NaN]"]),
        (1, "bands", ["[0,0]", "[1,1E+999999999]"]),
    ],
)
def test_damage_is_named(at, key, value):
    table = json.loads((FIXTURES / "table-3.json").read_text())["contents"]
    (table if at is None else table["columns"][at])[key] = value
    with pytest.raises(InputError, match=f"The stored table .*{key}"):
        restore_game("t.csv", table)


def test_a_short_text_cannot_fill_the_memory(monkeypatch):
    monkeypatch.setattr(contents, "_MAX_PLACES", 150)
    column = {"name": "Q", "values": [str(value) for value in range(100)], "allowed": "0-99 1-99"}
    with pytest.raises(TooLargeError):
        restore_game("t.csv", {"version": 3, "names": ["a", "b"], "columns": [column]})


def test_random_tables_mean_what_they_meant_in_versions_1_and_2():
    """Each line has a file, and what version 1 or 2 made of it."""
    for line in gzip.decompress(Path("readings.jsonl.gz").read_bytes()).splitlines():
        case = json.loads(line)
        with files.only_uploads({case["spec"].partition(",")[0]: case["file"].encode("latin-1")}):
            assert rows_of(case["spec"]) == case["contents"]["rows"], case
        game = restore_game(case["spec"], case["contents"])
        found = {"secrets": game.secrets, "guesses": game.guesses, "weights": game.weights}
        if "table" in case:
            table = game.table_rules.table
            columns = [
                [one.name, one.values, one.allowed, str(one.cost), one.bands and [float(b.end[0]) for b in one.bands]]
                for one in table.columns
            ]
            found["table"] = table.names, table.notes, table.has_costs, table.subject, columns
        else:
            found["replies"] = [[game.reply(guess, secret) for secret in game.secrets] for guess in game.guesses]
        assert json.loads(json.dumps(found)) == {key: case[key] for key in found}


def test_the_frozen_reader_imports_no_reader_of_files():
    allowed = "errors files machine games.spec games.tables.contents games.tables.model readers.intervals"
    for path in Path(versions_1_2.__file__).parent.glob("*.py"):
        modules = {node.module for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)}
        own = {module for module in modules if module.startswith("unriddle.") and ".versions_1_2." not in module}
        assert own <= {f"unriddle.{name}" for name in allowed.split()}


@pytest.mark.parametrize(("name", "total"), [("plain-1.json", 34), ("plain-1.paths", 34), ("book-2.paths", 5)])
def test_a_strategy_keeps_its_total_when_it_is_saved_again(name, total):
    again = f"again{Path(name).suffix}"
    unriddle.save_strategy(unriddle.load_strategy(name), again)
    assert unriddle.verify(name).total == unriddle.verify(again).total == total


def test_converting_keeps_the_meaning_and_drops_the_ignored_column():
    assert main(["convert", "meter-2.json", "-o", "again.json"]) == 0
    assert "555" in Path("meter-2.json").read_text() and "555" not in Path("again.json").read_text()
    first, second = (unriddle.load_strategy(name) for name in ("meter-2.json", "again.json"))
    assert (first.game, first.tree) == (second.game, second.tree)
    assert first.game.guesses == ("Volts <= 0", "Volts <= 1/3", "Volts <= 3", "Volts <= 5", "Lamp")
    assert unriddle.verify(first).total == unriddle.verify(second).total == 18


@pytest.fixture
def refused_today(monkeypatch):
    def refuse(spec):
        raise InputError("The table is in doubt.")

    monkeypatch.setattr(stored, "load_game", refuse)


@pytest.mark.usefixtures("refused_today")
def test_a_file_that_is_refused_today_is_read_as_it_was():
    assert unriddle.verify("plain-1.paths").total == 34
    assert unriddle.solve("plain.csv", checkpoint="plain-checkpoint-2").total == 34
    edit("plain.csv", "cat,yes", "cat,no")
    with pytest.raises(InputError, match="in doubt"):
        unriddle.verify("plain-1.paths")


def test_an_edited_file_has_another_digest():
    edit("plain.csv", "Animal,", "Fault,")
    edit("plain.csv", "cat,yes", "cat,no")
    with pytest.raises(InputError, match="differ from those that the strategy was made for"):
        unriddle.verify("plain-1.paths")
    with pytest.raises(InputError, match="other content"):
        unriddle.solve("plain.csv", checkpoint="plain-checkpoint-2")


@pytest.mark.parametrize("name", ["plain-1.json", "plain-1.paths"])
def test_a_strategy_serves_the_table_as_it_is_read_now(name, caplog):
    assert unriddle.verify(name, game=WEIGHTED).total == 34
    assert unriddle.advise(WEIGHTED, strategy=name).guess == unriddle.load_strategy(name).tree.guess
    assert not [record for record in caplog.records if record.levelno >= logging.WARNING]


@pytest.mark.parametrize("name", ["table-1.json", "table-1.paths"])
def test_a_strategy_for_another_reading_says_so_once(name, monkeypatch, capsys):
    monkeypatch.chdir(FIXTURES)
    assert main(["verify", name, "--game", "table.csv"]) != 0
    assert capsys.readouterr().err.count("version 1 or 2") == 1


@pytest.mark.parametrize("name", ["plain-1.gz", "plain-2.gz"])
def test_a_certificate_holds_and_is_compared_with_the_file(name):
    assert unriddle.check(name, game=WEIGHTED).value == 34
    edit("plain.csv", "cat,yes", "cat,no")
    with pytest.raises(InvalidCertificateError, match="its reply to 'Fur' for 'cat'"):
        unriddle.check(name, game=WEIGHTED)


def test_a_certificate_keeps_its_digest():
    assert unriddle.check("plain-1.gz").digest == "ced5f4b822fc078c"
    assert unriddle.check("plain-2.gz").digest == "2d1394a0e06a7539"


@pytest.mark.parametrize(
    ("spec", "name", "total", "is_read_alike"),
    [
        ("plain.csv", "plain-checkpoint-1", 34, False),
        ("plain.csv", "plain-checkpoint-2", 34, False),
        ("vague.csv", "vague-checkpoint-1", 4, False),
    ],
)
def test_a_checkpoint_resumes_again_and_again(spec, name, total, is_read_alike, capsys):
    for _ in range(2):
        assert main(["solve", spec, "--checkpoint", name, "-o", "key.json"]) == 0
        told = capsys.readouterr().err
        assert "Resuming" in told and ("in another way" not in told) == is_read_alike
        assert unriddle.verify("key.json").total == total


def test_an_equilibrium_holds_and_serves_the_file():
    assert unriddle.verify_equilibrium("plain-equilibrium-2.json") == 2
    game = unriddle.load_game("plain.csv,ignore=Weight")
    assert draw_hard_secret(game, "plain-equilibrium-2.json", 1) in game.secrets


def test_no_file_holds_an_ignored_column(tmp_path):
    spec = "owners.csv,ignore=Phone"
    assert main(["solve", spec, "--certificate", "proof.gz"]) == 0
    for ending in "json", "paths", "md", "html", "dot":
        assert main(["solve", spec, "--checkpoint", "checkpoint", "-o", f"key.{ending}"]) == 0
    assert main(["equilibrium", spec, "-o", "mix.json"]) == main(["advise", spec]) == 0
    given = {path.name for path in (FIXTURES / "tables").iterdir()} | {"owners.csv"}
    written = [path for path in tmp_path.rglob("*") if path.is_file() and path.name not in given]
    assert len(written) > 9
    for path in written:
        assert b"555-01" not in (gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
