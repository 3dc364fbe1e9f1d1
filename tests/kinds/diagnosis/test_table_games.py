"""Tables with costs, vague cells, shared names and thresholds, through the commands."""

import functools
import io
import itertools
import json
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import unriddle
from unriddle import Leaf, Match, Node, Strategy
from unriddle.cli import main
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.table_game import table_game
from unriddle.readers.intervals import Interval

FILES = {
    "vague.csv": "Moth,Wing,Body,Furry\nghost,pale,stout,no\nember,dark,stout,yes\n"
    "pepper,dark/pale,slim,no\nplume,?,slim,yes\n",
    "twins.csv": "Tool,sharp,powered,long\nknife,1,0,0\nchisel,1,0,0\njigsaw,1,1,0\n"
    "scythe,1,0,1\nblower,0,1,1\nsander,0,1,0\n",
    "costs.csv": "Fault,Smell,Touch,Dismantle\nCost,1,1,50\ncoil,burnt,cold,p\nfan,clean,cold,q\npump,clean,hot,r\n",
    "odds.csv": "Fault,Probability,Smell,Touch\ncoil,0.6,burnt,cold\nfan,0.3,clean,cold\npump,0.1,clean,hot\n",
    "boiler.csv": "Fault,Prior,Lamp,Flame,Warm,Pressure (psi),Bleeding helps,Fix\n"
    "Cost (min),,0.1,0.1,1,15,10,\n"
    "No power,0.05,off,off,no,0,no,Reset the fuse\n"
    "Leak,0.05,on or flashing,?,no,9.5,no,Seal the joint\n"
    "Air lock,0.40,on,off,no,12.1,yes,Bleed the pipes\n"
    "Igniter,0.10,on,off,no,12.0,no,Fit an igniter\n"
    "Valve,0.30,on,on,no,11.9,no,Free the valve\n"
    "Thermostat,0.10,on,on,yes,12.0,no,Turn it up\n",
    "last.csv": "red,round,Name\n1,1,apple\n1,0,chili\n0,1,lime\n0,0,leek\n",
    "across.csv": "Test,apple,chili,lime,leek\nred,yes,yes,no,no\nround,yes,no,yes,no\n",
    "bare.csv": "apple,red,round\nchili,red,long\nlime,green,round\nleek,green,long\n",
    "plain.csv": "Crop,red,round,big\napple,yes,yes,yes\nchili,yes,no,no\nlime,no,yes,no\nleek,no,no,yes\n",
    "eggs.csv": "Bird,Length,Spots\nwren,1.6,yes\nwren,1.8,no\nthrush,2.7,yes\nhen,5.5,no\nhen,6,no\n",
}
BOILER, EGGS = "boiler.csv,notes=Fix", "eggs.csv,numbers=Length"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


@pytest.fixture
def run(capsys, monkeypatch):
    def run(*words, typed="", code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main([*words]) == code, capsys.readouterr()
        out, err = capsys.readouterr()
        return json.loads(out) if "--json" in words else out + err

    return run


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["advise", "vague.csv", "wing=dark"], {"remaining": ["ember", "pepper", "plume"], "answer": None}),
        (["solve", "vague.csv"], {"average": 2, "worst": 2, "optimal": True}),
        (["solve", "twins.csv"], {"secrets": 6, "total": 14, "worst": 3, "lower_bound": 14}),
        (["advise", "twins.csv", "sharp=yes"], {"candidates": 4, "answer": None}),
        (["advise", "twins.csv", "sharp=y", "powered=no", "long=0"], {"answer": "knife or chisel"}),
        (["solve", "costs.csv"], {"secrets": 3, "cost": "5/3", "worst_cost": "2", "total": 5}),
        (["solve", "costs.csv", "--max-guesses", "1"], {"cost": "50", "first": "Dismantle"}),
        (["solve", "odds.csv"], {"average_exact": "7/5", "first": "Smell"}),
        (["solve", BOILER], {"secrets": 6, "cost": "2421/200", "optimal": True}),
        (["advise", BOILER, "Pressure (psi)=12"], {"remaining": ["Igniter", "Thermostat"]}),
        (["advise", BOILER, "lamp=off"], {"answer": "No power", "notes": ["Reset the fuse"], "cost": "0"}),
        (["solve", "last.csv"], {"total": 8}),
        (["solve", "across.csv,transpose=yes"], {"secrets": 4, "total": 8}),
        (["solve", "bare.csv,header=no"], {"secrets": 4}),
        (["advise", "plain.csv", "red=?"], {"candidates": 4, "guess": "round", "total": 8}),
        (["advise", "plain.csv", "red=?", "big=?", "round=yes"], {"answer": "apple or lime"}),
        (["advise", EGGS, "Length=2.5"], {"answer": "thrush"}),
        (["advise", EGGS, "length<=1.80=no"], {"remaining": ["thrush", "hen"]}),
        (["advise", EGGS, "Length <= 1.8=1.7"], {"answer": "wren"}),
        (["advise", EGGS, "Length=?"], {"guess": "Spots"}),
        (["info", "twins.csv"], {"confused": [["knife", "chisel"]], "lower_bound": 13, "worst_lower_bound": 3}),
    ],
)
def test_answers(run, words, expected):
    found = run(*words, "--json")
    assert {key: found[key] for key in expected} == expected


def test_ambiguous_layouts_do_not_pass_in_silence(capsys):
    for name, word in ("last.csv", "last column"), ("bare.csv", "header"):
        main(["solve", name])
        assert word in capsys.readouterr().err


@pytest.mark.parametrize("spec", ["vague.csv", "twins.csv", BOILER, EGGS])
def test_a_saved_key_is_reopened_and_followed(run, spec):
    solved = run("solve", spec, "-o", "key.json", "--json")
    verified = run("verify", "key.json", "--json")
    assert verified == {key: solved[key] for key in verified}
    assert run("advise", spec, "--strategy", "key.json", "--json")["guess"] == solved["first"]


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        (Node("Wing", {"pale": Leaf("ghost"), "dark": Leaf("ember")}), "concludes 'ghost'"),
        (Leaf("ghost or ember or pepper or plume"), "can still be ruled out"),
        (Node("Wing", {}), "no entry"),
    ],
)
def test_the_verifier_replays_every_allowed_reply(tree, cause):
    with pytest.raises(unriddle.InvalidStrategyError, match=cause):
        unriddle.verify(Strategy(unriddle.load_game("vague.csv"), "determine", tree))


def test_a_session(run):
    out = run("play", BOILER, "--as", "maker", "--first", "Lamp", typed="cannot tell\nundo\noff\nyes\n")
    for words in "find the fault", "Air lock 40.0%", "(cost 0.1)", "The fault is No power.", "Reset the fuse":
        assert words in out
    assert "secret" not in out.partition("Is that right")[0]


def test_a_session_asks_for_a_number_once(run):
    assert "The bird is thrush." in run("play", EGGS, "--as", "maker", "--first", "Length <= 1.8", typed="2.5\n")


def test_a_contradiction_names_its_suspects(run):
    found = run("rank", BOILER, "lamp=off", "warm=yes", "--json", code=1)
    assert [suspect["replies"] for suspect in found["suspects"]] == [["on"], ["no"]]


@pytest.mark.parametrize("rows", [["Dismantle=q"], ["Smell=?", "Touch=cold", "Dismantle=p"]])
def test_a_grade_accounts_for_the_cost(rows):
    found = unriddle.grade("costs.csv", rows)
    assert found.par == Fraction(5, 3)
    assert found.par - sum(move.skill + move.luck for move in found.moves) == 49 + len(rows)


def test_a_question_that_tells_nothing_is_graded():
    assert unriddle.grade("twins.csv", ["sharp=1", "sharp=1"]).moves[1].regret == 4


def test_a_vague_secret_gives_only_allowed_replies():
    replies = set()
    for seed in range(12):
        match = Match("vague.csv", secret="plume", seed=seed)
        replies.add(first := match.guess("Wing"))
        assert match.guess("Wing") == first
    assert replies == {"pale", "dark"}


@pytest.mark.parametrize("words", [["costs.csv", "--certificate", "proof"], ["costs.csv,lies=1"]])
def test_refusals(run, words):
    assert "needs a plain table" in run("solve", *words, code=2)


def test_an_equilibrium_is_refused_before_it_is_announced(run):
    message = run("play", "costs.csv", "--equilibrium", code=2)
    assert "An equilibrium needs a plain table" in message and "Finding" not in message


def random_table(chance):
    rows, columns = chance.randint(2, 5), []
    for at in range(chance.randint(1, 3)):
        values = range(chance.randint(2, 3))
        allowed = tuple(tuple(sorted(chance.sample(values, chance.choice([1, 1, 1, 2])))) for _ in range(rows))
        numbers = tuple(Interval.closed(Decimal(v), Decimal(v)) for v in values) if chance.random() < 0.3 else None
        cost = Fraction(chance.randint(0, 6), 2)
        columns.append(Column(f"q{at}", tuple(map(str, values)), allowed, cost, numbers, pays_each_threshold=True))
    names, weights = tuple(chance.choices("abcde", k=rows)), tuple(chance.choices([1, 2, 5], k=rows))
    return Table(names, tuple(columns), weights, has_costs=True)


def brute_force(table, spent):
    """The least expected and the least worst cost, over every reading of every row."""
    readings = []
    for row, name in enumerate(table.names):
        own = [*itertools.product(*(c.allowed[row] for at, c in enumerate(table.columns) if at not in spent))]
        readings += [(name, values, Fraction(table.weights[row], len(own))) for values in own]
    asked = [column for at, column in enumerate(table.columns) if at not in spent]

    @functools.cache
    def best(left):
        names = {frozenset(name for name, other, _ in left if other == values) for _, values, _ in left}
        if len(names) == 1:
            return 0, 0
        found = []
        for at, column in enumerate(asked):
            for bound in range(len(column.values)) if column.bands else [None]:
                cells = {}
                for each in left:
                    cells.setdefault(each[1][at] if bound is None else each[1][at] <= bound, []).append(each)
                if len(cells) > 1:
                    totals, worsts = zip(*(best(tuple(cell)) for cell in cells.values()), strict=True)
                    found.append((column.cost * sum(each[2] for each in left) + sum(totals), column.cost + max(worsts)))
        return tuple(map(min, zip(*found, strict=True)))

    total, worst = best(tuple(readings))
    return Fraction(total, sum(table.weights)), worst


@pytest.mark.parametrize("seed", range(40))
def test_against_brute_force(seed):
    table = random_table(random.Random(seed))
    game = table_game("random.csv", table)
    mean, worst = unriddle.solve(game), unriddle.solve(game, objective="worst")
    assert (mean.cost, worst.worst_cost) == brute_force(table, ()) == (mean.lower_bound, worst.lower_bound)
    assert unriddle.advise(game, ["q0=?"]).cost == brute_force(table, (0,))[0]
    bounds, counts = unriddle.info(game), unriddle.verify(mean.strategy, weights=dict.fromkeys(game.secrets, 1))
    assert bounds.lower_bound <= counts.total and bounds.worst_lower_bound <= counts.worst
