"""Tables with errors or chances, through the public functions and the commands."""

import io
import itertools
import json
import math
import pickle
import random
from decimal import Decimal
from fractions import Fraction

import pytest

import unriddle
from unriddle import InputError, InvalidStrategyError, Leaf, Node, NoStrategyError, Strategy
from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.games.tables.table_game import table_game
from unriddle.readers.intervals import Interval

PUMPS = """Fault,Prior,Hot,Loud,Leak,Remedy
Cost,,1,2,4,
Seal,50%,10%,20%,95%,Swap the seal
Bearing,30%,80%,90%,5%,Press in a new one
Coil,20%,95%,10%,0%,Rewind it
"""
CHANCES, ERRORS = "pumps.csv,chances=all", "lamps.csv,errors=10%"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pumps.csv").write_text(PUMPS)
    (tmp_path / "lamps.csv").write_text("Lamp,Red,Lit\nash,no,yes\nelm,no,no\nfir,yes,no\noak,yes,yes\n")


def random_game(chance):
    """It mixes errors, chances, vague cells, a measurement, weights, shared names, steps and conditions."""
    rows, columns = chance.randint(2, 5), []
    for at in range(chance.randint(2, 4)):
        count = chance.randint(2, 3)
        allowed = tuple(tuple(sorted(chance.sample(range(count), chance.choice([1, 1, 2])))) for _ in range(rows))
        parts = [[chance.randint(1, 4) for _ in cell] for cell in allowed]
        bands = tuple(Interval.closed(*[Decimal(10 * value)] * 2) for value in range(count))
        is_measured, earlier = chance.random() < 0.25, [place for place in range(at) if not columns[place].bands]
        columns.append(
            Column(
                f"Q{at}",
                tuple(str(10 * value) if is_measured else "pqr"[value] for value in range(count)),
                allowed,
                Fraction(chance.randint(0, 3)),
                bands if is_measured else None,
                chances=tuple(tuple(Fraction(p, sum(own)) for p in own) for own in parts) if at % 2 else None,
                error=Fraction(chance.choice([0, 1, 3]), 20),
                steps=chance.choice([(), (), (0,), (0, 1)]),
                conditions=(Condition(chance.choice(earlier), frozenset({0})),) if earlier and at == 2 else (),
            )
        )
    names, weights = [chance.choice("ABCD") for _ in range(rows)], [chance.randint(1, 5) for _ in range(rows)]
    steps = Step("Open", Fraction(2)), Step("Drain", Fraction(1, 2))
    return table_game("random.csv", Table(tuple(names), tuple(columns), tuple(weights), has_costs=True, steps=steps))


def play(game, node, row, values):
    """What a key costs on one case, and whether it is right."""
    rules, history = game.table_rules, []
    while isinstance(node, Node):
        at = rules.question(node.guess).column
        reply = rules.table.columns[at].values[values[at]]
        if scale := rules.scales.get(at):
            reply = next(each for each in node.next if scale.reading(each).meets(scale.bands[values[at]]))
        history.append((node.guess, reply))
        node = node.next[reply]
    return rules.paid(history), node.answer == rules.table.names[row]


def cases(table):
    for row, weight in enumerate(table.weights):
        for values in itertools.product(*(range(len(column.values)) for column in table.columns)):
            likelihoods = (column.likelihood(row, value) for column, value in zip(table.columns, values, strict=True))
            if chance := Fraction(weight, sum(table.weights)) * math.prod(likelihoods):
                yield row, values, chance


@pytest.mark.parametrize("seed", range(30))
def test_the_verifier_agrees_with_playing_every_case(seed):
    game = random_game(random.Random(seed))
    solution = unriddle.solve(game, miss_cost=60)
    played = [(chance, *play(game, solution.strategy.tree, *case)) for *case, chance in cases(game.table_rules.table)]
    cost, accuracy = (sum(each[0] * each[place] for each in played) for place in (1, 2))
    assert (solution.cost, solution.accuracy, solution.risk) == (cost, accuracy, cost + 60 * (1 - accuracy))
    assert solution.optimal and solution.lower_bound == solution.risk
    unriddle.save_strategy(solution.strategy, "key.json")
    assert unriddle.verify("key.json") == solution.score


@pytest.mark.parametrize("seed", range(15))
def test_the_chances_of_a_session_follow_bayes(seed):
    game = random_game(chance := random.Random(seed))
    table = game.table_rules.table
    _, seen, _ = chance.choice(every := [*cases(table)])
    weights = dict.fromkeys(table.names, 0)
    for row, values, share in every:
        weights[table.names[row]] += share * (values[:2] == seen[:2])
    history = [(column.name, column.values[value]) for column, value in zip(table.columns, seen[:2], strict=False)]
    advice = unriddle.advise(game, history, miss_cost=0)
    assert dict(advice.likeliest) == {name: float(w / sum(weights.values())) for name, w in weights.items() if w}


@pytest.mark.parametrize("spec", [CHANCES, ERRORS])
def test_a_simulation_agrees_with_the_stated_accuracy(spec):
    solution, count, right = unriddle.solve(spec), 2_000, 0
    for seed in range(count):
        match, node = unriddle.Match(solution.game, seed=seed), solution.strategy.tree
        while isinstance(node, Node):
            node = node.next[match.guess(node.guess)]
        right += match.name(node.answer)
    accuracy = float(solution.accuracy)
    assert abs(right / count - accuracy) < 4 * math.sqrt(accuracy * (1 - accuracy) / count)


def test_the_figures_of_a_key(run):
    found = json.loads(run(f"solve {ERRORS} --miss-cost 20 -o key.json --json")[1])
    figures = {"objective": "risk", "risk": 5.8, "accuracy": 0.81, "miss_cost": 20, "lower_bound": 5.8, "optimal": True}
    assert {name: found[name] for name in figures} == figures
    assert json.loads(run("verify key.json --json")[1])["risk"] == 5.8
    assert json.loads(run("verify key.json --miss-cost 100 --json")[1])["risk"] == 21
    assert unriddle.solve(ERRORS).miss_cost == 20 and unriddle.solve(CHANCES).miss_cost == 70
    assert unriddle.solve(ERRORS, miss_cost=1).strategy.tree == Leaf("ash")
    assert pickle.loads(pickle.dumps(solution := unriddle.solve(CHANCES))) == solution


@pytest.mark.parametrize("accuracy", [0.8, "80%", "0.800", Fraction(4, 5)])
def test_a_wanted_accuracy(accuracy):
    solution = unriddle.solve(CHANCES, accuracy=accuracy)
    assert Fraction(4, 5) <= solution.accuracy < unriddle.solve(CHANCES, miss_cost=10**4).accuracy
    assert 0 < solution.least_cost <= solution.cost
    assert unriddle.solve(CHANCES, miss_cost=solution.miss_cost).risk == solution.risk


def test_an_accuracy_that_is_just_reached_or_not():
    assert unriddle.solve(ERRORS, accuracy="81%").accuracy == Fraction(81, 100)
    for function in unriddle.solve, unriddle.advise:
        with pytest.raises(NoStrategyError, match=r"No key is right 82% of the time.* 81\.00%"):
            function(ERRORS, accuracy=0.82)


@pytest.mark.parametrize("stakes", [{"accuracy": "90%"}, {"miss_cost": 25}])
def test_a_session_does_what_the_key_does(stakes):
    solution = unriddle.solve(CHANCES, **stakes)
    assert (unriddle.advise(CHANCES, **stakes).risk, solution.worst > 1) == (solution.risk, True)
    pending = [(solution.strategy.tree, [])]
    for node, history in pending:
        expected = (None, node.answer) if isinstance(node, Leaf) else (node.guess, None)
        for options in stakes, {"strategy": solution.strategy}:
            advice = unriddle.advise(CHANCES, history, **options)
            assert (advice.guess, advice.answer, advice.miss_cost) == (*expected, solution.miss_cost)
        if isinstance(node, Node):
            pending += [(child, [*history, (node.guess, reply)]) for reply, child in node.next.items()]


def test_the_end_of_a_session(run):
    advice = unriddle.advise(CHANCES, ["Leak=yes"])
    assert (advice.answer, advice.accuracy, advice.notes) == ("Seal", Fraction(95, 98), ("Swap the seal",))
    assert advice.risk == 70 * Fraction(3, 98)
    out = run(f"advise {CHANCES} Leak=yes")[1]
    assert "Seal 96.9%, Bearing 3.1%" in out and "right 96.94% of the time" in out
    assert unriddle.advise(ERRORS, ["Red=?", "Lit=yes"]).accuracy == Fraction(45, 100)


@pytest.mark.parametrize(
    ("tree", "cause"),
    [
        (Node("Red", {"yes": Leaf("fir")}), "no entry"),
        (Node("Red", {"yes": Leaf("fir or oak"), "no": Leaf("ash")}), "not one name"),
        (Node("Red", {"yes": Node("Red", {"yes": Leaf("fir")}), "no": Leaf("ash")}), "a second time"),
    ],
)
def test_a_faulty_key_is_refused(tree, cause):
    with pytest.raises(InvalidStrategyError, match=cause):
        unriddle.verify(Strategy(unriddle.load_game(ERRORS), "determine", tree))


def test_a_key_must_keep_to_the_needs(tmp_path):
    (tmp_path / "needs.csv").write_text("Lamp,Red,Lit\nNeeds,,Red=yes\nelm,no,no\nfir,yes,no\noak,yes,yes\n")
    game, lit = (
        unriddle.load_game("needs.csv,errors=10%,transpose=no"),
        Node("Lit", {"yes": Leaf("oak"), "no": Leaf("fir")}),
    )
    score = unriddle.verify(Strategy(game, "determine", Node("Red", {"yes": lit, "no": Leaf("elm")})))
    assert score.accuracy == Fraction(90 + 81 + 81, 300)
    with pytest.raises(InvalidStrategyError, match="needs"):
        unriddle.verify(Strategy(game, "determine", Node("Red", {"yes": lit, "no": lit})))


@pytest.mark.parametrize("extension", ["md", "html", "svg", "dot"])
def test_a_printed_key_states_its_chances_under_its_own_weights(extension, tmp_path):
    solution = unriddle.solve(ERRORS, weights={"ash": 2, ...: 1}, miss_cost=100)
    unriddle.save_strategy(solution.strategy, f"key.{extension}")
    text = (tmp_path / f"key.{extension}").read_text()
    assert "This key is right 81.0% of the time." in text and "89.5% likely; else" in text and "elm 5.0%" in text


def test_the_plot(run, tmp_path):
    assert run(f"solve {CHANCES} --plot curve.svg")[0] == 0
    assert all(label in (tmp_path / "curve.svg").read_text() for label in ("Expected cost", "Accuracy", "This key"))


def test_ranks_and_grades_are_in_risks():
    best, ranking = unriddle.solve(CHANCES), unriddle.rank(CHANCES)
    risks = {guess: unriddle.solve(CHANCES, first=guess).risk for guess in ("Hot", "Loud", "Leak")} | {"(stop)": 35}
    assert [(row.guess, row.regret) for row in ranking.guesses] == [
        (guess, risks[guess] - best.risk) for guess in sorted(risks, key=risks.get)
    ]
    history = ["Leak=yes", "Loud=no", "Hot=no"]
    grade = unriddle.grade(CHANCES, history)
    assert (grade.moves[0].regret, grade.moves[1].best) == (risks["Leak"] - best.risk, ("(stop)",))
    assert grade.par - sum(move.skill + move.luck for move in grade.moves) == 7 + unriddle.advise(CHANCES, history).risk


@pytest.mark.parametrize(
    ("options", "typed", "shown"),
    [
        ("--as maker", "yes\nyes\nyes\n", ["I will be right 81.0% of the time", "oak, with a chance of 81.0%"]),
        ("--as maker --miss-cost 1", "yes\n", ["ash, with a chance of 25.0%"]),
        ("--as spectator --seed 1", "", ["had a chance of 81.0% after 2 questions"]),
        (
            "--seed 1",
            "Red\nRed\nhint\nname oak\n",
            ["asked before", "Hint: Lit", "oak had a chance of", "a risk of 5.8"],
        ),
        ("--seed 1 --accuracy 80%", "Red\nLit\nhint\nash\n", ["Hint: name", "ash had a chance of"]),
    ],
)
def test_play(options, typed, shown, run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    code, out, _ = run(f"play {ERRORS} {options}")
    assert code == 0 and all(text in out for text in shown), out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve mastermind --miss-cost 5", "only to a table with errors or chances"),
        ("solve lamps.csv --accuracy 90% --certificate proof", "errors=5%"),
        (f"solve {ERRORS} --accuracy 97", "0.97 or 97%"),
        (f"solve {ERRORS} --miss-cost much", "not a number"),
        (f"solve {ERRORS} --miss-cost 1e30", "at most"),
        (f"solve {ERRORS} --miss-cost 5 --accuracy 0.5", "not both"),
        (f"solve {ERRORS} --objective worst", "minimises its risk"),
        (f"advise {ERRORS} Red=yes Red=no", "at most once"),
        (f"play {ERRORS} --devil", "by chance"),
    ],
)
def test_refusals(line, cause, run):
    code, out, err = run(line)
    assert (code, out) == (2, "") and cause in err


def test_the_environment_refuses():
    from unriddle.gym import GameEnv

    with pytest.raises(InputError, match="names a name"):
        GameEnv(ERRORS)


def test_info_gives_no_bound_that_a_key_beats():
    facts = unriddle.info(ERRORS)
    assert facts.lower_bound == facts.worst_lower_bound == unriddle.solve(ERRORS, miss_cost=1).worst == 0


def test_a_large_table_is_advised_move_by_move(monkeypatch):
    monkeypatch.setattr("unriddle.kinds.diagnosis.noisy_position._MOST_CELLS", 0)
    advice = unriddle.advise(CHANCES)
    assert (advice.guess, advice.estimate) == (unriddle.solve(CHANCES).first, True)
    assert unriddle.rank(CHANCES).guesses[0].guess == advice.guess
    assert unriddle.advise(CHANCES, ["Leak=yes"], accuracy="96%").answer == "Seal"
    assert unriddle.advise(CHANCES, ["Leak=yes"], accuracy="99%").answer is None


def test_a_key_that_is_cut_short_neither_stops_at_once_nor_gives_its_figures(tmp_path, monkeypatch):
    """Among so many names no single question pays for itself, and the budget allows only one."""
    monkeypatch.setattr("unriddle.kinds.diagnosis.risk.planner._LEAST_GREEDY_WORK", 1)
    rows = [f"n{row},{','.join(f'{row:08b}')}".replace(",0", ",no").replace(",1", ",yes") for row in range(256)]
    (tmp_path / "wide.csv").write_text("\n".join(["Name,A,B,C,D,E,F,G,H", *rows]))
    with pytest.raises(unriddle.NotFoundError, match="pay for its questions"):
        unriddle.solve("wide.csv,errors=1%", effort=1e-6)
    advice = unriddle.advise("wide.csv,errors=1%", effort=1e-6)
    assert (advice.guess in "ABCDEFGH", advice.estimate, advice.accuracy) == (True, True, None)
    assert unriddle.solve("wide.csv,errors=1%", miss_cost=0.5, effort=1e-6).worst == 0


def test_a_reading_that_meets_several_ranges_leaves_the_key(tmp_path):
    (tmp_path / "birds.csv").write_text("Bird,Length (mm),Red\nwren,8-12,no\nrobin,11-15,yes\ncrow,45,no\n")
    key = unriddle.solve("birds.csv,errors=10%").strategy
    narrow, wide = (unriddle.advise(key.game, [f"Length={text}"], strategy=key) for text in ("11.5", "9-14"))
    assert (narrow.guess, narrow.source, wide.guess, wide.source) == ("Red", "strategy", "Red", "search")
    assert dict(wide.likeliest)["crow"] == pytest.approx(3 / 61)
