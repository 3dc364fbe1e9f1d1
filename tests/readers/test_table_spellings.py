"""A table, written in any mix of the supported spellings and layouts, gives the same game or a question."""

import csv
import io
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from random import Random

import openpyxl
import pytest

import unriddle
from unriddle import AmbiguousError, InputError, files

NAMES = ["Alder", "Birch", "Cedar", "Dock", "Elm", "Fir", "Gorse", "Hazel", "Ivy", "Juniper"]
CHOICES = {
    "Petals": ["red", "white", "blue"],
    "Edge": ["toothed", "lobed", "entire", "deeply cut"],
    "Vigour": ["low", "normal", "high"],
    "Pollen": ["0", "1", "2"],
}
TRUTH_WORDS = [
    ("yes", "no"),
    ("Y", "N"),
    ("TRUE", "FALSE"),
    ("1", "0"),
    ("+", "-"),
    ("present", "absent"),
    ("\u2713", "\u2717"),
]
UNKNOWN = ["?", "unknown", "variable", "Unknown", "NA", ""]
READINGS = [Decimal(halves) / 2 for halves in range(2, 44)]


@dataclass
class Meaning:
    names: list
    columns: dict
    """From a heading to each row's cell: a set of replies, a pair of ends, or None for any reply."""
    weights: list | None
    costs: dict | None


def is_yes(word):
    [truth] = {word.lower() == yes.lower() for yes, no in TRUTH_WORDS if word.lower() in (yes.lower(), no.lower())}
    return truth


def invent(random):
    names = random.sample(NAMES, random.randint(3, 7))
    columns = {}
    for heading in random.sample(["Thorns", "Hairy", "Evergreen", *CHOICES, "Leaf", "Stalk"], random.randint(2, 5)):
        if heading in ("Leaf", "Stalk"):
            lows = [random.randint(1, 15) for _ in names]
            cells = [(low, low + random.choice([0, 2, 2, 4, 6] if at else [2])) for at, low in enumerate(lows)]
        else:
            replies = CHOICES.get(heading, ["yes", "no"])
            cells = [{reply} for reply in random.sample(replies, 2)]
            cells += [set(random.sample(replies, random.choice([1, 1, 1, 2]))) for _ in names[2:]]
        columns[heading] = [None if at > 1 and random.random() < 0.1 else cell for at, cell in enumerate(cells)]
    for row in range(len(names)):
        first = next(iter(columns.values()))
        first[row] = first[row] or first[0]
    weights = [random.randint(1, 9) for _ in names] if random.random() < 0.4 else None
    costs = {heading: random.randint(1, 9) for heading in columns} if random.random() < 0.4 else None
    return Meaning(names, columns, weights, costs)


def spell_range(random, low, high, unit):
    if low == high:
        return random.choice([f"{low}{unit}", f"{low}.0{unit}"])
    forms = [
        f"{low}-{high}",
        f"{low} \u2013 {high}",
        f"{low} to {high}",
        f"{(low + high) // 2} \u00b1 {(high - low) // 2}",
    ]
    return random.choice([form + unit for form in forms] + ([] if unit else [f"[{low}-{high}]"]))


def spell_replies(random, heading, replies, words):
    replies = sorted(replies, key=CHOICES.get(heading, ["yes", "no"]).index)
    spelled = [words[reply == "no"] if heading not in CHOICES else reply for reply in replies]
    if len(spelled) == 1:
        return random.choice([str, str, str.upper, str.title, " {} ".format])(spelled[0])
    forms = [between.join(spelled) for between in (" or ", " | ", "; ", "/", " OR ")]
    if heading == "Pollen":
        forms += ["({}{})".format(*spelled), "{{{}{}}}".format(*spelled)]
    if heading == "Vigour" and "normal" in replies:
        forms.append(" to ".join(spelled))
    return random.choice(forms)


def spell_column(random, heading, cells):
    words, unit = random.choice(TRUTH_WORDS), random.choice(["", "", " mm", "mm"])
    if heading not in CHOICES and all(cell in ({"yes"}, {"no"}) for cell in cells) and random.random() < 0.3:
        tick = random.choice("xX\u2713")
        return [tick if cell == {"yes"} else "" for cell in cells]
    return [
        random.choice(UNKNOWN)
        if cell is None
        else spell_range(random, *cell, unit)
        if isinstance(cell, tuple)
        else spell_replies(random, heading, cell, words)
        for cell in cells
    ]


def lay_out(random, meaning):
    """The rows, and the options that the layout needs."""
    count = len(meaning.names)
    columns = [[heading, *spell_column(random, heading, cells)] for heading, cells in meaning.columns.items()]
    extras = [["Remedy", *(f"Cut it back by {at} inches" for at in range(count))]] * (random.random() < 0.3)
    extras += [["Phone", *(f"555-{1000 + at}" for at in range(count))]] * (random.random() < 0.2)
    extras += [[random.choice(["Probability", "Prior"]), *map(str, meaning.weights)]] if meaning.weights else []
    for extra in extras:
        columns.insert(random.randint(0, len(columns)), extra)
    names = [random.choice(["Species", "Name", "Tree"]), *meaning.names]
    columns.insert(random.choice([0, 0, 0, len(columns) if names[0] != "Tree" else 0]), names)
    if random.random() < 0.2:
        columns.insert(0, ["ID", *(f"T-{at:03}" for at in range(count))])
    rows = [list(row) for row in zip(*columns, strict=True)]
    if meaning.costs:
        unit = random.choice(["", " min"])
        costs = [f"{meaning.costs[cell]}{unit}" if cell in meaning.costs else "" for cell in rows[0]]
        costs[rows[0].index(names[0])] = random.choice(["Cost", "Costs (min)"])
        rows.insert(random.choice([1, len(rows)]), costs)
    options = ""
    if random.random() < 0.2:
        rows, options = [list(row) for row in zip(*rows, strict=True)], ",transpose=yes"
    elif random.random() < 0.2 and not meaning.costs:
        rows[3:3], rows[1:1] = [["Uplands"]], [["Lowlands"]]
    if random.random() < 0.2:
        rows.insert(random.randint(1, len(rows)), [])
    titles = random.choice([[], [], [["Trees of the valley"]], [["Key to trees", "", "May 2026"], []]])
    notes = random.choice(
        [[], [], [["Source: our own survey"]], [[], ["Measured in spring"]], [["* young trees only"]]]
    )
    margin = [""] * random.choice([0, 0, 0, 1])
    return [margin + row for row in [*titles, *rows, *notes]], options


def save(random, rows):
    if random.random() < 0.2:
        book, data = openpyxl.Workbook(), io.BytesIO()
        for row in rows:
            book.active.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        book.save(data)
        return "t.xlsx", data.getvalue()
    if random.random() < 0.5:
        rows = [row + [""] * (max(map(len, rows)) - len(row)) for row in rows]
    text = io.StringIO()
    csv.writer(text, delimiter=random.choice(",;\t"), lineterminator=random.choice(["\n", "\r\n"])).writerows(rows)
    return "t.csv", text.getvalue().encode(random.choice(["utf-8", "utf-8-sig", "utf-16"]))


def check(game, meaning):
    table = game.table_rules.table
    assert list(table.names) == meaning.names
    assert [column.name for column in table.columns] == list(meaning.columns)
    assert table.weights == (meaning.weights and tuple(meaning.weights))
    assert table.has_costs == bool(meaning.costs)
    for column, cells in zip(table.columns, meaning.columns.values(), strict=True):
        assert column.cost == (meaning.costs or {}).get(column.name, 1)
        if isinstance(cells[0], tuple):
            for reading in READINGS:
                fits = [cell is None or cell[0] <= reading <= cell[1] for cell in cells]
                if any(fit and cell for fit, cell in zip(fits, cells, strict=True)):
                    names = game.table_rules.after([(column.name, str(reading))]).names
                    assert list(names) == [name for name, fit in zip(meaning.names, fits, strict=True) if fit]
            continue
        words = [
            value.lower() if column.name in CHOICES else "yes" if is_yes(value) else "no" for value in column.values
        ]
        every = set().union(*filter(None, cells))
        assert [{words[at] for at in own} for own in column.allowed] == [cell or every for cell in cells]


def games_of(name, data, options):
    """The game, or that of each way to answer the reader's questions. A false answer may lead to a refusal."""
    try:
        with files.only_uploads({name: data}):
            yield options, unriddle.load_game(name + options)
    except AmbiguousError as error:
        for reading in error.ambiguities[0].readings:
            assert reading.option not in options, "an option did not settle its question"
            with suppress(InputError):
                yield from games_of(name, data, options + reading.option)


def is_meant(game, meaning):
    with suppress(AssertionError):
        check(game, meaning)
        return True
    return False


@pytest.mark.parametrize("seeds", [range(400), pytest.param(range(400, 10_000), marks=pytest.mark.slow)], ids=len)
def test_every_spelling_gives_the_same_game_or_a_question(seeds):
    asked = 0
    for seed in seeds:
        random = Random(seed)
        meaning = invent(random)
        rows, options = lay_out(random, meaning)
        try:
            games = dict(games_of(*save(random, rows), options))
            if options in games:
                check(games[options], meaning)
            else:
                asked += 1
                assert any(is_meant(game, meaning) for game in games.values()), [*games]
        except Exception as error:
            error.add_note("\n".join([f"seed {seed} {options}", *map(str, rows)]))
            raise
    assert asked < len(seeds) / 20
