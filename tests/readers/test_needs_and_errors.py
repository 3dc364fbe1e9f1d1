"""The rows Needs and Errors, from the file to the rules, the verifier and the printed key."""

import json
from fractions import Fraction

import pytest

import unriddle
from unriddle import AmbiguousError, InputError, InvalidStrategyError, Leaf, Node, Strategy
from unriddle.cli import main
from unriddle.games.tables.contents import contents_of, table_of
from unriddle.games.tables.model import Condition, Step

CASE = """Fault,Unplug,Open case,Fuse whole,Smell,Lamp
Cost,1,10,1,2,4
Needs,,Unplug,Open case,Open case,
Fuse,,,no,no,off
Coil,,,yes,yes,off
Switch,,,yes,no,off
Motor,,,yes,no,on
"""
BUGS = """Animal,Wings,Wing colour,Legs
Needs,,{},
Ant,no,,6
Bee,yes,clear,6
Moth,yes,brown,6
Spider,no,,8
"""
TESTS = "Fault,Hot,Noisy,Smell\n{}\nFan,no,yes,none\nFuse,no,no,burnt\nCoil,yes,no,oily\n"


@pytest.fixture
def load(tmp_path):
    def load(text, options=""):
        (tmp_path / "t.csv").write_text(text)
        return unriddle.load_game(f"{tmp_path / 't.csv'}{options}")

    return load


def test_a_step_passes_on_what_it_needs(load):
    table = load(CASE).table_rules.table
    assert table.steps == (Step("Unplug", 1), Step("Open case", 10))
    assert [(column.name, column.steps) for column in table.columns] == [
        ("Fuse whole", (0, 1)),
        ("Smell", (0, 1)),
        ("Lamp", ()),
    ]


def test_the_rows_may_stand_last_or_be_columns(load):
    lines = CASE.splitlines()
    expected = contents_of(load(CASE).table_rules.table)
    assert contents_of(load("\n".join([lines[0], *lines[3:], *lines[1:3]])).table_rules.table) == expected
    turned = "\n".join(map(",".join, zip(*(line.split(",") for line in lines), strict=True)))
    assert contents_of(load(turned, ",transpose=yes").table_rules.table) == expected


@pytest.mark.parametrize(
    "need", ["Wings=yes", "wings = Y", "Wings: yes", "Wings is yes", "Wings!=no", "Wings; Wings=1"]
)
def test_spellings_of_a_condition(load, need):
    wings, colour, _ = load(BUGS.format(need)).table_rules.table.columns
    assert colour.conditions == (Condition(0, frozenset({wings.values.index("yes")})),)


@pytest.mark.parametrize(
    ("need", "expected"),
    [
        ("Wings", {0: {0, 1}}),
        ("Legs=6 or 8", {2: {0, 1}}),
        ("Wings=no and Legs=8", {0: {0}, 2: {1}}),
        ('"Wings=no\nLegs=8"', {0: {0}, 2: {1}}),
        ('"Wings=no, Legs"', {0: {0}, 2: {0, 1}}),
        ("-", {}),
    ],
)
def test_several_needs(load, need, expected):
    conditions = load(BUGS.format(need)).table_rules.table.columns[1].conditions
    assert {each.column: each.values for each in conditions} == expected


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (BUGS.format("Wing=yes"), "", "needs 'Wing', which is no heading"),
        (BUGS.format("Wings=two"), "", "'two' is no reply to 'Wings'"),
        (BUGS.format("Wings=yes or Legs=6"), "", "is no reply to 'Wings'"),
        (BUGS.format("Wings=yes"), ",ignore=Wings", "which is left out"),
        (BUGS.format("Legs=6"), ",numbers=Legs", "is a measurement"),
        (BUGS.format("Wings=yes; Wings=no"), "", "no reply to 'Wings' meets all"),
        (BUGS.format("Wing colour=clear"), "", "go in a circle"),
        (CASE.replace("Needs,,", "Needs,Smell=yes,"), "", "go in a circle"),
        (CASE.replace("Cost,1,10", "Cost,1,"), "", "'Open case' has no replies, so it is a step. Give it a cost"),
        (TESTS.format("Errors,95%,1%,1%"), "", "line 2.*over a half"),
        (TESTS.format("Errors,5%,often,1%"), "", "'often' is not a number"),
        (TESTS.format(""), ",errors=5", "over a half"),
        (TESTS.format(""), ",errors=some", "has no row 'some'"),
    ],
)
def test_refusals(load, text, options, cause):
    with pytest.raises(InputError, match=cause):
        load(text, options)


@pytest.mark.parametrize(
    ("row", "options", "percents"),
    [
        ("", ",errors=5%", [5, 5, 5]),
        ("", ",errors=0.05", [5, 5, 5]),
        ("Errors,10%,,0", "", [10, 0, 0]),
        ("Error rate,10%,,none", ",errors=2%", [10, 2, 0]),
        ("Errors (%),10,0.5,-", "", [10, Fraction(1, 2), 0]),
        ("Unreliable,.1,.1,.1", ",errors=Unreliable", [10, 10, 10]),
    ],
)
def test_rates_of_errors(load, row, options, percents):
    table = load(TESTS.format(row), options).table_rules.table
    assert [100 * column.error for column in table.columns] == percents and len(table.names) == 3


def test_a_false_reply_is_one_of_the_others(load):
    smell = load(TESTS.format("Vague,no,no,burnt or oily"), ",errors=10%").table_rules.table.columns[2]
    chances = {reply: smell.likelihood(0, value) for value, reply in enumerate(smell.values)}
    assert chances == {"none": Fraction(1, 20), "burnt": Fraction(19, 40), "oily": Fraction(19, 40)}
    assert smell.likelihoods[smell.cell_kinds[0]].tolist() == pytest.approx([*chances.values()])


def test_a_secret_may_be_named_errors(load):
    assert load(TESTS.format("Errors,yes,yes,oily")).secret_count == 4
    counts = "Log,Lines,Files\nBoot,1,2\nErrors,2,1\nMail,1,1\n"
    with pytest.raises(AmbiguousError, match="errors=no"):
        load(counts)
    assert load(counts, ",errors=no").secret_count == 3


def test_the_stored_table_keeps_them(load):
    table = load(CASE.replace("Open case,\n", "Open case; Lamp=off,\n"), ",errors=1%").table_rules.table
    stored = table_of(json.loads(json.dumps(contents_of(table))))
    assert (stored.columns, stored.steps) == (table.columns, table.steps) and table.columns[1].conditions


@pytest.mark.parametrize(
    "damage",
    [
        {"steps": [7]},
        {"error": "3/2"},
        {"chances": "1/2 1 1 1"},
        {"conditions": [{"column": 0, "values": [0]}]},
        {"conditions": [{"column": 9, "values": [0]}]},
        {"conditions": [{"column": 1, "values": []}]},
    ],
)
def test_damaged_rules_are_refused(load, damage):
    contents = contents_of(load(CASE).table_rules.table)
    contents["columns"][0] |= damage
    with pytest.raises(InputError, match="damaged"):
        table_of(contents)


def case_key(game):
    smell = Node("Smell", {"yes": Leaf("Coil"), "no": Leaf("Switch")})
    fuse = Node("Fuse whole", {"no": Leaf("Fuse"), "yes": smell})
    return Strategy(game, "determine", Node("Lamp", {"on": Leaf("Motor"), "off": fuse}))


def test_a_step_is_paid_once(load):
    score = unriddle.verify(case_key(load(CASE)))
    assert (score.cost, score.worst_cost) == (Fraction(4 + 16 + 18 + 18, 4), 18)


@pytest.mark.parametrize("suffix", ["md", "html", "svg", "dot"])
def test_a_key_says_where_to_open_the_case(load, tmp_path, suffix):
    unriddle.save_strategy(case_key(load(CASE)), tmp_path / f"key.{suffix}")
    text = (tmp_path / f"key.{suffix}").read_text()
    assert text.count("First: Unplug") == 1 and text.index("Lamp") < text.index("First") < text.index("Fuse whole")


def test_a_key_may_not_skip_a_condition(load):
    legs = {"6": Leaf("Ant or Bee"), "8": Leaf("Spider")}
    tree = Node("Wing colour", {"clear": Node("Legs", legs), "brown": Node("Legs", legs)})
    with pytest.raises(InvalidStrategyError, match="without the reply that this needs"):
        unriddle.verify(Strategy(load(BUGS.format("Wings=yes")), "determine", tree))


def test_play_is_over_where_no_question_can_be_reached(load):
    rules = load("Animal,Wings,Wing colour\nNeeds,,Wings=yes\nAnt,yes or no,clear\nTermite,?,brown\n").table_rules
    assert not rules.start().is_settled and not rules.after([("Wings", "yes")]).is_settled
    assert rules.after([("Wings", "no")]).is_settled and rules.after([("Wings", "?")]).is_settled


def test_a_reply_shows_that_its_conditions_hold(load):
    rules = load(BUGS.format("Wings=yes")).table_rules
    assert rules.after([("Wing colour", "clear")]).names == ("Bee",)
    assert not rules.after([("Wings", "no"), ("Wing colour", "clear")]).names


def test_advice_names_the_steps(load, capsys):
    game = load(CASE)
    assert unriddle.advise(game, ["Lamp=off"]).steps == ("Unplug", "Open case")
    assert unriddle.advise(game, ["Lamp=off", "Fuse whole=yes"]).steps == ()
    assert main(["advise", game.spec, "Lamp=off"]) == 0 and "Unplug, then Open case" in capsys.readouterr().out


def test_a_player_cannot_ask_out_of_turn(load):
    match = unriddle.Match(load(BUGS.format("Wings=yes")), secret="Bee")
    with pytest.raises(InputError, match="needs 'Wings=yes' first"):
        match.guess("Wing colour")
    assert (match.guess("Wings"), match.guess("Wing colour")) == ("yes", "clear")
