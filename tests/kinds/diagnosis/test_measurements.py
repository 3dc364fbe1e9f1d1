"""Measurements in play: readings, thresholds, and keys that pay for a reading once."""

import functools
import io
import itertools
import random
import re
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction

import pytest

import unriddle
from unriddle import ContradictionError, InputError, InvalidStrategyError, Leaf, Node, NoStrategyError, Strategy
from unriddle.cli import main
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.table_game import table_game
from unriddle.readers.intervals import bands_of
from unriddle.readers.measures import parse_measure


def measurement(name, cells, unit="", cost=1):
    intervals = [parse_measure(cell).interval for cell in cells]
    bands, places = bands_of(intervals)
    allowed = tuple(tuple(places[interval]) for interval in intervals)
    return Column(name, tuple(band.shown(unit) for band in bands), allowed, Fraction(cost), bands, unit)


def choice(name, cells, cost=1):
    values = tuple(dict.fromkeys(cells))
    return Column(name, values, tuple((values.index(cell),) for cell in cells), Fraction(cost))


def game_of(names, *columns, **fields):
    table = Table(tuple(names), columns, **fields)
    return table_game("made.csv", table)


def birds(has_costs=False):
    length = measurement("Length", ["9-12", "12-14", "20-23", "47"], "cm", cost=10 if has_costs else 1)
    colour = choice("Colour", ["dark", "red", "spotted", "dark"], cost=20 if has_costs else 1)
    return game_of(["wren", "robin", "thrush", "crow"], length, colour, has_costs=has_costs)


@pytest.mark.parametrize("has_costs", [False, True])
@pytest.mark.parametrize(
    ("reading", "names"),
    [
        ("10", "wren"),
        ("12", "wren robin"),
        ("120 mm", "wren robin"),
        ("14.1", "robin"),
        ("17", "robin"),
        ("17.1", "thrush"),
        ("15-16", "robin"),
        ("13-21", "robin thrush"),
        (">22", "thrush crow"),
        ("-3", "wren"),
        ("2 m", "crow"),
    ],
)
def test_a_reading_keeps_the_rows_that_allow_it_or_the_nearest(reading, names, has_costs, caplog):
    advice = unriddle.advise(birds(has_costs=has_costs), [f"Length={reading}"])
    assert advice.candidates == tuple(names.split())
    assert advice.history[0][1] in (reading, "12 cm")
    assert not caplog.records


def test_a_gap_goes_to_a_row_that_is_left():
    assert unriddle.advise(birds(), ["Colour=dark", "Length=25"]).answer == "wren"
    assert unriddle.advise(birds(), ["Colour=dark", "Length=25", "Length=25"]).answer == "wren"


@pytest.mark.parametrize("history", [["Length<=17=yes", "Length=30"], ["Length<=10=yes", "Length<=11=no"]])
def test_readings_that_contradict(history):
    with pytest.raises(ContradictionError):
        unriddle.advise(birds(), history)


@pytest.mark.parametrize(
    ("row", "message"),
    [("Length=long", "no reading"), ("Length=3 kg", "cannot be given in cm"), ("Length<=13=12-14", "both sides")],
)
def test_bad_readings(row, message):
    with pytest.raises(InputError, match=message):
        unriddle.advise(birds(), [row])


def test_percentages():
    for column in measurement("A", ["10", "25", "90"], "%"), measurement("A", ["0.1", "0.25", "0.9"]):
        assert unriddle.advise(game_of("abc", column), ["A=25%"]).answer == "b"


def test_a_number_matches_a_choice_in_any_spelling():
    assert unriddle.advise(game_of("ab", choice("Legs", ["12.0", "8"])), ["Legs=12"]).answer == "a"


def test_thresholds_lie_midway_among_the_rows_that_are_left():
    assert birds().guesses == ("Length < 12 cm", "Length <= 12 cm", "Length <= 17 cm", "Length <= 35 cm", "Colour")
    assert unriddle.advise(birds(), ["Colour=dark"]).guess == "Length <= 29.5 cm"


@pytest.mark.parametrize(("first", "replies"), [("18", {"yes", "no"}), ("1", {"no"}), ("99", {"yes"})])
def test_any_threshold_may_come_first(first, replies):
    tree = unriddle.solve(birds(), first=f"length<={first}").strategy.tree
    assert (tree.guess, set(tree.next)) == (f"Length <= {first} cm", replies)


def test_a_threshold_inside_a_range():
    for reply, names in ("yes", ("wren",)), ("no", ("wren", "robin", "thrush", "crow")):
        assert unriddle.advise(birds(), [f"Length <= 10={reply}"]).candidates == names
    with pytest.raises(NoStrategyError, match="10 lies inside the range 9 to under 12 cm"):
        unriddle.solve(birds(), first="Length <= 10")
    game = game_of("ab", measurement("X", ["1-3", "5"]))
    with pytest.raises(InvalidStrategyError, match="2 lies inside the range 1 to 3"):
        unriddle.verify(Strategy(game, "determine", Node("X <= 2", {"yes": Leaf("a"), "no": Leaf("b")})))
    assert unriddle.verify(Strategy(game, "determine", Node("X < 3.1", {"yes": Leaf("a"), "no": Leaf("b")}))).total == 2


def test_with_costs_a_measurement_is_one_step():
    found = unriddle.solve(birds(has_costs=True))
    assert [*found.strategy.tree.next] == ["under 12 cm", "12 cm", "over 12 to 17 cm", "over 17 to 35 cm", "over 35 cm"]
    assert (found.cost, found.optimal) == (15, True)


def test_neighbours_with_one_subtree_share_a_range():
    game = game_of("aab", measurement("X", ["1", "2", "8"], cost=3), has_costs=True)
    assert unriddle.solve(game).strategy.tree == Node("X", {"up to 5": Leaf("a"), "over 5": Leaf("b")})


@pytest.mark.parametrize(
    ("ranges", "message"),
    [
        ({"up to 2": "a", "over 2": "b"}, "inside the range"),
        ({"up to 4.5": "a", "over 4": "b"}, "two of its ranges"),
        ({"up to 4": "a", "over 6": "b"}, "no entry"),
        ({"any": "a or b"}, "can still be ruled out"),
        ({"short": "a"}, "no reading"),
    ],
)
def test_false_ranges_are_refuted(ranges, message):
    game = game_of("ab", measurement("X", ["1-3", "5"]), has_costs=True)
    with pytest.raises(InvalidStrategyError, match=message):
        unriddle.verify(Strategy(game, "determine", Node("X", {name: Leaf(end) for name, end in ranges.items()})))


def test_a_reading_is_not_paid_again():
    game = birds(has_costs=True)
    advice = unriddle.advise(game, ["Length <= 17=no"])
    assert (advice.guess, advice.cost) == ("Length", 0)
    for history in ["Length=21.5"], ["Length <= 17=no", "Length=21.5"]:
        graded = unriddle.grade(game, history)
        assert graded.finished and graded.par - sum(move.skill + move.luck for move in graded.moves) == 10


@pytest.mark.parametrize("has_costs", [False, True])
def test_a_reading_follows_a_strategy(has_costs):
    game = birds(has_costs=has_costs)
    key = unriddle.solve(game, first="Length" if has_costs else "Length <= 17").strategy
    advice = unriddle.advise(game, ["Length=120mm"], strategy=key)
    assert (advice.guess, advice.source) == ("Colour", "strategy")


def test_stored_thresholds_are_each_paid():
    volts = replace(measurement("Volts", ["1", "2.5", "5", "12"], cost=10), values=("1", "2,50", "5", "12"))
    game = game_of("abcd", replace(volts, pays_each_threshold=True), has_costs=True)
    assert game.guesses == ("Volts <= 1", "Volts <= 2,50", "Volts <= 5")
    assert game.parse_guess("volts<=2.5") == "Volts <= 2,50"
    assert unriddle.solve(game).cost == 20
    assert unriddle.solve(game_of("abcd", volts, has_costs=True)).cost == 10


@pytest.mark.parametrize("has_costs", [False, True])
def test_a_single_band_tells_nothing(has_costs):
    game = game_of("ab", measurement("X", ["1-3", "1-3"]), has_costs=has_costs)
    assert unriddle.solve(game).strategy.tree == Leaf("a or b")
    assert unriddle.advise(game, ["X=7"]).answer == "a or b"
    assert unriddle.info(game).lower_bound == 0


def test_a_key_with_ranges_is_saved_and_printed_in_rising_order(tmp_path):
    key = unriddle.solve(birds(has_costs=True)).strategy
    unriddle.save_strategy(key, tmp_path / "key.json")
    assert unriddle.load_strategy(tmp_path / "key.json") == key
    for name in "key.md", "key.dot", "key.html", "key.svg":
        unriddle.save_strategy(unriddle.load_strategy(tmp_path / "key.json"), tmp_path / name)
        text = (tmp_path / name).read_text(encoding="utf-8")
        assert text.index("under 12 cm") < text.index("over 12 to 17 cm") < text.index("over 35 cm")


@pytest.mark.parametrize("has_costs", [False, True])
@pytest.mark.parametrize("unit", ["", "%", "$", "in", "\N{DEGREE SIGN}C", "kg/m3", "beats per minute"])
def test_a_key_reads_back_with_any_numbers_and_unit(unit, has_costs, tmp_path):
    cells = ["<-1200", "-5 to -0.25", "-0.25", "8e-7", "1.1250", "1.1260", "1200-1201", ">1e30"]
    game = game_of("abcdefgh", measurement("pH <7", cells, unit), has_costs=has_costs)
    found = unriddle.solve(game)
    unriddle.save_strategy(found.strategy, tmp_path / "key.json")
    assert unriddle.verify(tmp_path / "key.json") == found.score
    assert unriddle.advise(game, [f"pH <7=1.126 {unit}"]).answer == "f"


@pytest.fixture
def play(monkeypatch, capsys):
    def play(game, first, typed):
        monkeypatch.setattr("unriddle.load_game", lambda spec: game)
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*typed, "yes"])))
        assert main(["play", "made.csv", "--as", "maker", "--first", first]) == 0
        return capsys.readouterr().out

    return play


def test_a_session_takes_the_reading_at_a_threshold(play):
    out = play(birds(), "Length <= 17", ["14.1", "undo", "210 mm"])
    assert "Length  14.1" in out and out.count("Question 1: Length <= 17 cm") == 2
    assert "Found in 1 question. The answer is thrush." in out


def test_a_session_pays_for_a_reading_once(play):
    out = play(birds(has_costs=True), "Length", ["13-21", "20"])
    assert "Length  (cost 0)" in out and "at a cost of 10. The answer is thrush." in out


# The twin knows no bands. Its readings are numbers: the whole ones, and those halfway between.

GRID = [Decimal(half) / 2 for half in range(-1, 14)]


def random_cell(chance):
    """Its text, and the numbers of the grid that it allows."""
    low, high = sorted(chance.choices(range(7), k=2))
    text, allows = chance.choice(
        [
            (f"{low}", lambda x: x == low),
            (f"{low}-{high}", lambda x: low <= x <= high),
            (f"{low}-{low + 1}" if low < 6 else "6", lambda x: low <= x <= min(low + 1, 6)),
            (f">{high}", lambda x: x > high),
            (f"<{low}", lambda x: x < low),
            (f"<={low}", lambda x: x <= low),
        ]
    )
    return text, [x for x in GRID if allows(x)]


def chances_in(cells):
    """[row]: the chance of each number. Stretches that the same rows allow are equally likely."""
    stretches = [[*run] for _, run in itertools.groupby(GRID, key=lambda x: [x in cell for cell in cells])]
    own = [[stretch for stretch in stretches if stretch[0] in cell] for cell in cells]
    return [{x: Fraction(1, len(each) * len(stretch)) for stretch in each for x in stretch} for each in own]


def random_case(seed):
    chance = random.Random(seed)
    count, has_costs = chance.randint(2, 4), seed % 2 == 0
    names, weights = chance.choices("abcde", k=count), tuple(chance.choices([1, 2, 5], k=count))
    columns, cells = [], []
    for name in "XY"[: chance.choice([1, 1, 2])]:
        texts, numbers = zip(*(random_cell(chance) for _ in names), strict=True)
        columns.append(measurement(name, texts, cost=chance.randint(0, 4) if has_costs else 1))
        cells.append(chances_in(numbers))
    marks = chance.choices("pq", k=count)
    columns.append(choice("Mark", marks, cost=chance.randint(0, 4) if has_costs else 1))
    cells.append([{mark: 1} for mark in marks])
    worlds = []
    for row, name in enumerate(names):
        for values in itertools.product(*(cell[row] for cell in cells)):
            share = Fraction(weights[row], sum(weights))
            for cell, value in zip(cells, values, strict=True):
                share *= cell[row][value]
            worlds.append((name, values, share))
    return game_of(names, *columns, weights=weights, has_costs=has_costs), worlds


def brute_force(table, worlds):
    """The least expected and the least worst cost by thresholds alone. With costs only a column's first is paid."""
    fitting = {values: frozenset(name for name, other, _ in worlds if other == values) for _, values, _ in worlds}

    @functools.cache
    def best(left, paid):
        if len({fitting[worlds[world][1]] for world in left}) == 1:
            return 0, 0
        found, weight = [], sum(worlds[world][2] for world in left)
        for at, column in enumerate(table.columns):
            cost, then = 0 if at in paid else column.cost, paid | {at} if table.has_costs else paid
            for bound in sorted({worlds[world][1][at] for world in left})[:-1]:
                below = frozenset(world for world in left if worlds[world][1][at] <= bound)
                totals, worsts = zip(best(below, then), best(left - below, then), strict=True)
                found.append((cost * weight + sum(totals), cost + max(worsts)))
        return tuple(map(min, zip(*found, strict=True)))

    return best(frozenset(range(len(worlds))), frozenset())


def walk(tree, values):
    """The answer that a person gets from the key's words."""
    while isinstance(tree, Node):
        name, _, threshold = tree.guess.partition(" ")
        if name == "Mark":
            tree = tree.next[values[-1]]
            continue
        reading = parse_measure(str(values["XY".index(name)]), ".").interval
        if threshold:
            tree = tree.next["yes" if parse_measure(threshold, ".").interval.meets(reading) else "no"]
        else:
            [tree] = [child for text, child in tree.next.items() if parse_measure(text, ".").interval.meets(reading)]
    return tree.answer


@pytest.mark.parametrize("seed", range(60))
def test_against_brute_force(seed):
    game, worlds = random_case(seed)
    table = game.table_rules.table
    mean, worst = unriddle.solve(game), unriddle.solve(game, objective="worst")
    found = (mean.cost, worst.worst_cost) if table.has_costs else (mean.average, worst.worst)
    assert found == brute_force(table, worlds) and mean.optimal and worst.optimal
    for _, values, _ in worlds:
        names = {name for name, other, _ in worlds if other == values}
        history = [(column.name, str(value)) for column, value in zip(table.columns, values, strict=True)]
        assert set(walk(mean.strategy.tree, values).split(" or ")) == names == {*game.table_rules.after(history).names}


def test_a_reading_is_graded_as_its_best_threshold():
    game = game_of("abcd", measurement("Length", ["1", "2", "2", "3"]), choice("Hue", "pqrs"))
    graded = unriddle.grade(game, ["Length=2.2", "Hue=q"])
    thresholds = [unriddle.grade(game, [f"{name}=no"]).moves[0].skill for name in game.guesses[:2]]
    assert graded.moves[0].skill == max(thresholds) == Fraction(-3, 4)
    assert graded.finished and all(move.proved for move in graded.moves)
    assert graded.par - sum(move.skill + move.luck for move in graded.moves) == graded.length == 2
    assert unriddle.grade(birds(), ["Length=10"]).moves[0].remaining == 1


@pytest.mark.parametrize("notation", ["key", "dot"])
def test_keys_list_yes_before_no_and_ranges_rising(notation, tmp_path):
    lengths = measurement("Length", ["5", "9", "12", "100"])
    for game, replies in (
        (game_of("ab", measurement("Length", ["1", "2"])), ["yes", "no"]),
        (game_of("abcd", lengths, has_costs=True), ["up to 7", "over 7 to", "over 10.5 to", "over 56"]),
    ):
        unriddle.save_strategy(unriddle.solve(game).strategy, tmp_path / "key", notation)
        text = (tmp_path / "key").read_text(encoding="utf-8")
        places = [re.search(rf"\b{reply}\b", text).start() for reply in replies]
        assert places == sorted(places)
