"""Reading tables, and what the commands do with them."""

import json

import pytest
from paths import EXAMPLES
from random_tables import write_table

import unriddle
from unriddle import InputError, Node, Strategy, load_game
from unriddle.cli import main

EXAMPLE = EXAMPLES / "printer.csv"
AWKWARD = [
    ["", "x=1", "x", 'Say "a, b"', "Ada", "# of\nlegs"],
    ["Ada", "a=b", "1=c", "p", "yes", "2"],
    ["// B: (2)", "=", "1=c", "p", "no", "2"],
    ['C\\"', "=", "d", "p", "no", "2"],
    ["#é, è", "=", "d", "q & r", "no", "2"],
    ["5", "=", "d", "q & r", "no", "4"],
]


@pytest.fixture
def load(tmp_path):
    def load(text, options=""):
        (tmp_path / "a,b.CSV").write_text(text.replace("/ ", "\n"), encoding="utf-8")
        return load_game(f"{tmp_path}/a,b.CSV{options}")

    return load


@pytest.mark.parametrize(
    ("text", "options", "replies"),
    [
        ("Name,Q/ a,Dark  red/ b, dark RED/ c,blue", "", ["Dark red", "Dark red", "blue"]),
        ("Name,Q/ a,Y/ b,TRUE/ c,0/ d,No", "", ["yes", "yes", "no", "no"]),
        ("Name,Q/ a,1/ b,0", "", ["1", "0"]),
        ("Name,Q/ a,N/ b,S", "", ["N", "S"]),
        ("Name,Q/ a,x/ b,y", "", ["x", "y"]),
        ("Name,Q/ a,x/ b,/ c", "", ["yes", "no", "no"]),
        ("Name,Q/ a,red/ b,/ c,None", ",empty=none", ["red", "none", "none"]),
        ("Name,Q,Notes/ a,p,rare/ b,q", "", ["p", "q"]),
        (",Q/ a,p/ b,q", "", ["p", "q"]),
        ("\ufeffTitle;;;/ / ;Name;;Q/ ;a;;1,5/ ;;;/ ;b;;2", "", ["1,5", "2"]),
    ],
)
def test_replies(load, text, options, replies):
    game = load(text, options)
    assert game.guesses == ("Q",)
    assert [game.reply("Q", secret) for secret in game.secrets] == replies


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header row"),
        ("Name/ a/ b", "needs a header row"),
        ("a,yes/ b,no", "line 1: .*header missing"),
        ("Name,Q,R/ a,1,2/ ,2,3", "line 3: .* has no name"),
        ("Name,Q/ a,1/ b,2,3", "column 3 has no heading, but cells such as '3'"),
        ("Name,,Q/ a,7,1", "column 2 has no heading, but cells such as '7'"),
        ("Name,Q,R/ a,yes,p/ b,no,q/ c", "line 4: the row 'c' has a name and nothing else"),
        ("Name,Q/ a,1/ b,#REF!", "line 3, column 2: the cell holds the error #REF!"),
        ("Fault,Q,Weight/ a,1,2/ b,2,-5", "line 3, column 3: the weight '-5'"),
        ("Fault,Q,Weight/ a,1,0", "every weight is 0"),
        ("Fault,Weight/ a,1", "no question"),
    ],
)
def test_faults(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_the_weight_column(load):
    text = "Fault,Cases,WEIGHT/ a,1,3/ b,2,0"
    assert (load(text).guesses, load(text).weights) == (("Cases",), (3, 0))
    assert load(text, ",weights=cases").weights == (1, 2)
    assert load(text, ",weights=no").weights is None
    assert load("Name,Weight/ a,light/ b,heavy").guesses == ("Weight",)
    with pytest.raises(InputError, match="no column is named 'odds'"):
        load(text, ",weights=odds")


def test_secrets_that_nothing_tells_apart(load, capsys):
    game = load("Name,Q/ a,1/ b,2/ c,1")
    assert unriddle.info(game).confused == [["a", "c"]]
    assert (main(["info", game.spec]), main(["solve", game.spec])) == (0, 0)
    assert "a, c" in capsys.readouterr().out
    assert unriddle.advise(game, ["Q=1"]).answer == "a or c"


@pytest.mark.parametrize("option", ["--goal=reveal", "--consistent"])
def test_options_that_do_not_apply(option, capsys):
    assert main(["solve", str(EXAMPLE), option]) == 2
    assert "does not apply" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("row", "candidates"), [("x=1", 5), ("x=1==", 4), ("X=1=A=B", 1), ("x =1=c", 2), ("ada=N", 4), ("# of legs=4", 1)]
)
def test_histories(tmp_path, row, candidates):
    assert unriddle.classes(write_table(tmp_path / "t.csv", AWKWARD), [row], by="partition").candidates == candidates


def test_a_reply_to_another_question():
    with pytest.raises(InputError, match=r"Row 1: 'amber' is not a reply to 'Does it grind\?'"):
        unriddle.classes(load_game(EXAMPLE), ["does it grind=amber"], by="partition")


@pytest.mark.parametrize("first", AWKWARD[0][1:])
@pytest.mark.parametrize("notation", ["json", "paths"])
def test_round_trip(tmp_path, notation, first):
    weights = write_table(tmp_path / "w.csv", [[row[0], weight] for weight, row in enumerate(AWKWARD[1:])])
    solution = unriddle.solve(write_table(tmp_path / "t.csv", AWKWARD), first=first, weights=weights)
    unriddle.save_strategy(solution.strategy, tmp_path / "saved", notation)
    assert unriddle.load_strategy(tmp_path / "saved").tree == solution.strategy.tree
    assert unriddle.verify(tmp_path / "saved", weights=weights) == solution.score


def test_a_strategy_verifies_without_its_table(tmp_path):
    table, saved = tmp_path / "t.csv", tmp_path / "s.json"
    table.write_text(EXAMPLE.read_text())
    solution = unriddle.solve(load_game(table))
    unriddle.save_strategy(solution.strategy, saved)
    table.unlink()
    assert unriddle.verify(saved) == solution.score
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"contents": {"rows": [[1]]}}))
    with pytest.raises(InputError, match="lists of strings"):
        unriddle.verify(saved)


def test_completion():
    game = load_game(EXAMPLE)
    completion = unriddle.complete(Strategy(game, "determine", Node("Test page")))
    assert completion.score.total == unriddle.solve(game, first="test page").total
