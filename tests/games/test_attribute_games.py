"""Tables under `guess=rows`: how their columns are read, their replies, and their optima against brute force."""

import datetime
import io
import itertools
import json
import random
import re

import numpy as np
import openpyxl
import pytest
import reference
from paths import EXAMPLES

import unriddle
from unriddle import InputError
from unriddle.cli import main
from unriddle.errors import AmbiguousError

PORTS = (
    "Port,Shore,Built,Goods\nAsh,east,1100,tin; oil\nBay,east,1250,oil\nCove,west,1250,tin\nDock,west,1400,rye\n"
    "Eyot,east,1400,rye; tin\n"
)


@pytest.fixture
def load(tmp_path):
    def load(text, options="", name="t.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return unriddle.load_game(f"{tmp_path / name},guess=rows{options}")

    return load


def column(heading, *cells):
    return f"Name,{heading}\n" + "".join(f'n{chr(97 + at)},"{cell}"\n' for at, cell in enumerate(cells))


def replies(game):
    """To the first row, from each of the others."""
    return " ".join(game.reply(game.secrets[0], secret) for secret in game.secrets[1:])


def plain_reply(guess, secret):
    marks = ""
    for key in [*guess][1:]:
        guessed, hidden = guess[key], secret[key]
        if isinstance(guessed, list):
            marks += "G" if set(guessed) == set(hidden) else "Y" if set(guessed) & set(hidden) else "B"
        elif guessed == hidden:
            marks += "G"
        elif key.startswith("Type"):
            marks += "Y" if guessed and guessed in (secret["Type 1"], secret["Type 2"]) else "B"
        elif isinstance(guessed, int) and isinstance(hidden, int):
            marks += "U" if hidden > guessed else "D"
        else:
            marks += "B"
    return marks


def random_records(rng, count):
    makers = {
        "Hue": lambda: rng.choice(["red", "blue", "tan"]),
        "Year": lambda: rng.choice([-5, 9, 10, 1999]),
        "Legs": lambda: rng.choice([2, 4, None]),
        "Food": lambda: rng.sample(["ants", "figs", "nuts", "eels"], rng.randint(0, 2)),
        "Type 1": lambda: rng.choice(["ice", "bug", "air"]),
        "Type 2": lambda: rng.choice(["ice", "bug", None]),
    }
    keys = rng.sample([*makers][:4], rng.randint(1, 3)) + [*makers][4:] * (rng.random() < 0.4)
    records = [{"Name": f"row {at}", **{key: makers[key]() for key in keys}} for at in range(count)]
    return records, {"only": keys, "misfits": "unknown", "slots": "Type 1+Type 2" if "Type 1" in keys else None}


@pytest.mark.parametrize("seed", range(40))
def test_random_tables_agree_with_brute_force(seed):
    rng = random.Random(seed)
    records, options = random_records(rng, rng.randint(2, 11))
    game, rows = unriddle.table_from(records, guess="rows", **options), {each["Name"]: each for each in records}

    def reply(guess, secret):
        return game.winning_reply if guess == secret else plain_reply(rows[guess], rows[secret])

    assert all(game.reply(guess, secret) == reply(guess, secret) for guess in rows for secret in rows)
    rules = reference.Rules([*rows], [*rows], reply)
    for objective, consistent in ("average", False), ("worst", False), ("average", True):
        solution = unriddle.solve(game, objective=objective, consistent=consistent)
        best = reference.optimum(rules, objective, consistent=consistent)
        assert solution.optimal and {key: getattr(solution, key) for key in best} == best


@pytest.mark.parametrize(("rows", "width"), [(300, 6), (30, 70)])
def test_the_matrix_splits_as_the_replies_do(rows, width):
    rng = random.Random(width)
    records = [{"Name": f"r{at}", **{f"c{n}": rng.randrange(3) for n in range(width)}} for at in range(rows)]
    game = unriddle.table_from(records, guess="rows")
    labels = game.reply_matrix.labels(np.arange(rows))
    assert labels.max() < game.reply_matrix.label_count and ((labels == 0) == np.eye(rows)).all()
    for at in range(0, rows, 13):
        said = [game.reply(game.guesses[at], secret) for secret in game.secrets]
        assert len({*zip(said, labels[:, at].tolist(), strict=True)}) == len({*said}) == len({*labels[:, at].tolist()})


def test_a_small_game(load):
    game = load(PORTS)
    assert replies(game) == "GUY BUY BUB GUY"
    assert unriddle.solve(game).total == 9
    assert unriddle.advise(game, ["ash=GUY"]).candidates == ("Bay", "Eyot")
    assert "The column 'Goods' gives mark 3: G the same list" in " ".join(unriddle.info(game).reading)


def test_play_shows_the_cells_of_a_guess(load, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("GDY\nwin\n"))
    assert main(["play", load(PORTS).spec, "--as", "maker"]) == 0
    assert "Bay  GDY  east G | 1250 D | oil Y" in capsys.readouterr().out


def test_every_source_gives_the_same_game(load, tmp_path):
    header, *rows = (line.split(",") for line in PORTS.splitlines())
    records = [dict(zip(header, [*row[:2], int(row[2]), row[3].split("; ")], strict=True)) for row in rows]
    book = openpyxl.Workbook()
    for row in [header, *([*row[:2], int(row[2]), row[3]] for row in rows)]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    by_name = {record["Port"]: {key: record[key] for key in header[1:]} for record in records}
    documents = records, {"updated": "today", "ports": records}, by_name
    games = [load(json.dumps(document), name="t.json") for document in documents]
    games += unriddle.table_from(records, guess="rows"), unriddle.load_game(f"{tmp_path / 't.xlsx'},guess=rows")
    assert all(game.provenance.contents == load(PORTS).provenance.contents for game in games)
    assert replies(load(json.dumps({row[0]: row[1:] for row in rows}), name="t.json")) == "GUY BUY BUB GUY"


def test_the_dates_of_a_workbook(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Name", "Born"])
    for name, date in ("a", (1950, 2, 1)), ("b", (1950, 1, 2)), ("c", (2001, 1, 1)):
        book.active.append([name, datetime.date(*date)])
        book.active.cell(book.active.max_row, 2).number_format = "dd/mm/yy"
    book.save(tmp_path / "t.xlsx")
    spec = f"{tmp_path / 't.xlsx'},guess=rows,dates=Born,date-starts=day"
    with pytest.raises(AmbiguousError, match="century"):
        unriddle.load_game(spec)
    assert [replies(unriddle.load_game(f"{spec},first-year={year}")) for year in (1940, 1900)] == ["D U", "D D"]


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("Legs", ["4", "2", "4.0", "10"], "D G U"),
        ("Weight", ["1 kg", "900 g", "1000 g"], "D G"),
        ("Height", ["6-9", "6-10", "5-11"], "U D"),
        ("Size", ["6'9", "6'10", "5' 11"], "U D"),
        ("Founded", ["300 BC", "500 BC", "200"], "D U"),
        ("Place", ["2nd", "1st", "10th"], "D U"),
        ("Length", ["9:59", "10:00", "1:00:00"], "U U"),
        ("Version", ["1.9", "1.10", "1.0"], "U D"),
        ("Born", ["2001-05-02", "1999-12-31", "2010-01-01"], "D U"),
        ("Born", ["May 2, 2001", "31 Dec 1999", "Jan 1st 2010"], "D U"),
        ("Born", ["02/05/2001", "31/12/1999", "01/01/2010"], "D U"),
        ("No.", ["7", "23", "7"], "U G"),
        ("Food", ["figs; nuts", "Nuts;figs", "nuts", "eels", ""], "G Y B B"),
        ("Food", ["figs, nuts", "nuts", "eels"], "Y B"),
        ("Food", ["figs/nuts", "nuts", "n/a"], "Y B"),
        ("Food", ["figs\nnuts", "nuts", "eels"], "Y B"),
        ("Food", ["['figs', 'nuts']", "['nuts']", "[]"], "Y B"),
        ("Food", ["figs | nuts", "nuts | eels", "ants"], "Y B"),
        ("Food", ["figs; nuts", "nuts, figs", "figs/eels", "eels", "eels, smoked"], "G Y B B"),
        ("Seasons", ["1; 2", "2", "3"], "Y B"),
        ("Kind", ["Unknown", "Human", "unknown"], "B G"),
        ("Band", ["AC/DC", "Half-Elf", "Salt and Pepper"], "B B"),
    ],
)
def test_a_column_that_is_clear(heading, cells, expected, load):
    assert replies(load(column(heading, *cells))) == expected


@pytest.mark.parametrize(
    ("heading", "cells", "readings"),
    [
        ("Out", ["2011-05-02", "2011-08-01", "2009-01-01"], {"dates=Out": "U D", "years=Out": "G D", "ignore=Out": ""}),
        ("Role", ["G-F", "G", "F", "C"], {"lists=Role": "Y Y B", "values=Role": "B B B"}),
        ("City", ["Lyon, France", "Nice, France"], {"lists=City": "Y", "values=City": "B"}),
        ("Debut", ["Season 2", "Season 10", "Season 1"], {"numbers=Debut": "U D", "values=Debut": "B B"}),
        ("Age", ["10-19", "<10", "20+"], {"numbers=Age": "D U", "values=Age": "B B"}),
        ("Rarity", ["rare", "epic", "common"], {"order=common+rare+epic": "U D", "values=Rarity": "B B"}),
        ("Mass", ["1.200", "950", "2"], {"decimal=point": "U U", "decimal=comma": "D D"}),
        (
            "Age",
            ["30", "", "41", "8"],
            {"misfits=unknown": "B U D", "empty=0": "D U D", "values=Age": "B B B", "ignore=Age": ""},
        ),
        ("Fans", ["5k", "900", "70", "7k"], {"misfits=unknown": "B B G", "values=Fans": "B B B", "ignore=Fans": ""}),
    ],
)
def test_a_column_in_doubt_is_asked_about(heading, cells, readings, load):
    text = "".join(f"{line},{'red' if at else 'Hue'}\n" for at, line in enumerate(column(heading, *cells).splitlines()))
    with pytest.raises(AmbiguousError) as asked:
        load(text)
    [ambiguity] = asked.value.ambiguities
    assert [reading.option[1:] for reading in ambiguity.readings] == [*readings]
    for option, expected in readings.items():
        assert " ".join(reply[:-1] for reply in replies(load(text, f",{option}")).split()).strip() == expected


def test_a_day_that_may_be_a_month(load):
    text = column("Out", "01/02/2010", "02/01/2010")
    with pytest.raises(AmbiguousError, match="date-starts=day"):
        load(text, ",dates=Out")
    assert [replies(load(text, f",dates=Out,date-starts={part}")) for part in ("day", "month")] == ["D", "U"]


def test_slots(load):
    text = "Name,Type 1,Type 2\na,ice,bug\nb,bug,ice\nc,bug,\nd,ice,air\n"
    with pytest.raises(AmbiguousError, match=r"slots=Type 1\+Type 2"):
        load(text)
    assert replies(load(text, ",slots=Type 1+Type 2")) == "YY BY GB"
    assert replies(load(text, ",values=Type 1+Type 2")) == "BB BB GB"


def test_identifiers_pictures_and_links_are_left_out(load):
    rows = [
        f"{at + 11},{name},{name}.png,https://x.example/{at},red,{at % 2}" for at, name in enumerate(["Al", "Bo", "Cy"])
    ]
    game = load("\n".join(["id,name,look,page,hue,weight", *rows]))
    assert (game.secrets, replies(game), game.weights) == (("Al", "Bo", "Cy"), "GU GG", None)
    assert sum("left out" in sentence for sentence in game.reading) == 3


@pytest.mark.parametrize(
    "cells",
    [
        ("1990-03-04", "2001-11-25"),
        ("May 2, 2001", "Jan 3, 1999"),
        ("a; b", "b"),
        ("a.png", "b.png"),
        ("1.5", "7"),
        ("east", "east"),
    ],
)
def test_the_names_are_words(cells, load):
    assert load(f'First,Town,Hue\n"{cells[0]}",Ash,red\n"{cells[1]}",Bay,red\n').secrets == ("Ash", "Bay")


def test_a_key_that_the_first_record_lacks_keeps_its_place():
    records = [{"Name": "a", "Legs": 2}, {"Name": "b", "Hue": "red", "Legs": 4}]
    assert replies(unriddle.table_from(records, guess="rows")) == "BU"


def test_only_gives_the_order_of_the_marks(load):
    assert replies(load(PORTS, ",only=Goods+Shore")) == "YG YB BB YG"


def test_twins(load):
    game = load(PORTS + "Fen,east,1250,oil\n")
    assert (game.reply("Bay", "Fen"), game.reply("Bay", "Bay")) == ("GGG", "win")
    assert unriddle.advise(game, ["Bay=GGG"]).candidates == ("Fen",)
    assert game.parse_reply_to("Ash", "GGG") == game.parse_reply_to("Bay", "win") == "win"
    assert "Bay Fen" in game.reading[-1]


def test_a_name_on_several_rows(load):
    assert load(PORTS + "Bay,east,1250,oil\n").secret_count == 5
    with pytest.raises(AmbiguousError, match="'Bay' names two rows"):
        load(text := PORTS + "Bay,west,1250,oil\n")
    assert load(text, ",repeated=first").reply("Ash", "Bay") == "GUY"
    assert load(text, ",repeated=apart").reply("Ash", "Bay (2)") == "BUY"


@pytest.mark.parametrize("typed", ["buy", "B U Y", "🟥⬆️🟧", "⬛🔼🟨", "red, up, orange", "x^~", "['B', '↑', 'Y']"])
def test_a_reply_as_typed(typed, load):
    assert unriddle.advise(load(PORTS), [f"Ash={typed}"]).history == (("Ash", "BUY"),)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("GU", "has 2 marks.*Shore, Built, Goods"), ("GYY", "'Built', and can be G, U or D"), ("G>Y", "not a reply")],
)
def test_a_reply_that_cannot_be(typed, message, load):
    with pytest.raises(InputError, match=message):
        load(PORTS).parse_reply(typed)


def test_ditto_may_be_a_name(load):
    assert load("Name,Family\nLapras,Lapras\nDitto,Ditto\n").reply("Lapras", "Ditto") == "B"


def test_a_name_without_its_signs(load):
    game = load("Name,Hue\nKa'Zé,red\nMr. Fox,tan\nNo♀,red\nNo♂,tan\n")
    assert [*map(game.parse_guess, ["kaze", "mr fox", "no♂"])] == ["Ka'Zé", "Mr. Fox", "No♂"]
    with pytest.raises(InputError, match="Unknown guess"):
        game.parse_guess("no")


@pytest.mark.parametrize(
    "option", ["errors=5%", "signs=Goods", "numbers=Shore", "dates=Shore", "slots=Shore", "order=a+b", "lists=Nothing"]
)
def test_an_option_that_does_not_fit_is_refused(option, load):
    with pytest.raises(InputError, match=re.escape(option.partition("=")[0]) + "=|no numbers"):
        load(PORTS, f",{option}")


def test_its_options_need_guess_rows():
    with pytest.raises(InputError, match="Add ,guess=rows"):
        unriddle.load_game(f"{EXAMPLES / 'dragons.csv'},lists=Lairs")


def test_a_strategy_opens_without_the_table(load, tmp_path):
    game = load("Name,Prior,Type 1,Type 2,Age\na,3,ice,bug,1\nb,1,bug,ice,2\nc,1,bug,,2\n", ",slots=3+4")
    unriddle.save_strategy(unriddle.solve(game).strategy, tmp_path / "s.json")
    (tmp_path / "t.csv").unlink()
    stored = unriddle.load_strategy(tmp_path / "s.json").game
    assert (stored, stored.weights, unriddle.verify(tmp_path / "s.json").total) == (game, (3, 1, 1), 7)
    assert all(stored.reply(*pair) == game.reply(*pair) for pair in itertools.product(game.secrets, repeat=2))
