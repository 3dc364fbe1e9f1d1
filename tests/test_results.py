"""Results in Python: their JSON, pickles, reprs and notebook tables."""

import json
import pickle

import pytest

import unriddle
from unriddle import errors
from unriddle.cli import main
from unriddle.search.objective import AVERAGE, WORST, WORST_THEN_AVERAGE, chance_within

GAME, ROWS = "mastermind:3x4", ["112=1A0B", "233=0A1B"]
RESULTS = {
    f"solve {GAME} -o s.json": lambda: unriddle.solve(GAME),
    f"advise {GAME} --no-cache": lambda: unriddle.advise(GAME, cache=False),
    f"rank {GAME} {ROWS[0]} --all": lambda: unriddle.rank(GAME, ROWS[:1], all=True),
    f"grade {GAME} {' '.join(ROWS)}": lambda: unriddle.grade(GAME, ROWS),
    f"info {GAME}": lambda: unriddle.info(GAME),
    f"classes {GAME}": lambda: unriddle.classes(GAME),
    f"puzzle make {GAME} --seed 1": lambda: unriddle.make_puzzle(GAME, seed=1),
    "static mastermind:2x3": lambda: unriddle.static("mastermind:2x3"),
    "static mastermind:2x2 11 12": lambda: unriddle.check_static("mastermind:2x2", ["11", "12"]),
    "static mastermind:2x2 11=2A0B": lambda: unriddle.decode_static("mastermind:2x2", ["11=2A0B"]),
    "formula ab --pegs 2": lambda: unriddle.formula("ab", 2),
    "equilibrium mastermind:2x3": lambda: unriddle.equilibrium("mastermind:2x3"),
    "codemaker s.json": lambda: unriddle.codemaker("s.json"),
    "complete s.json": lambda: unriddle.complete("s.json"),
    "duel s.json s.json": lambda: unriddle.duel("s.json", "s.json"),
    "duel s.json --best-reply": lambda: unriddle.best_reply("s.json"),
}


def steady(text):
    return {key: value for key, value in json.loads(text).items() if key not in ("seconds", "nodes", "file", "source")}


@pytest.mark.parametrize("command", RESULTS)
def test_a_result_is_what_the_command_prints_and_pickles(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    unriddle.save_strategy(unriddle.solve(GAME).strategy, "s.json")
    result = RESULTS[command]()
    assert main([*command.split(), "--json"]) == 0
    assert steady(unriddle.to_json(result)) == steady(capsys.readouterr().out)
    assert unriddle.to_json(pickle.loads(pickle.dumps(result))) == unriddle.to_json(result)
    assert repr(result).startswith(type(result).__name__) and len(repr(result)) < 400


def test_errors_have_json_and_other_objects_do_not():
    with pytest.raises(unriddle.ContradictionError) as caught:
        unriddle.advise(GAME, ["111=0A0B", "111=1A0B"])
    assert json.loads(unriddle.to_json(caught.value))["candidates"] == 0
    with pytest.raises(unriddle.InputError, match="not a str"):
        unriddle.to_json("text")


def test_an_error_in_a_history_has_its_row():
    with pytest.raises(unriddle.InputError) as caught:
        unriddle.advise(GAME, ["111=0A0B", "99=1A0B"])
    assert json.loads(unriddle.to_json(caught.value))["row"] == 2


def test_an_objective_survives_a_pickle():
    for objective in AVERAGE, WORST, WORST_THEN_AVERAGE:
        assert pickle.loads(pickle.dumps(objective)) is objective
    assert pickle.loads(pickle.dumps(chance_within(3))) == chance_within(3)


def test_notebook_tables_keep_text_as_text():
    game = unriddle.game_from(["<a>", "<b>", "<c>"], lambda guess, secret: guess < secret, name="<i>")
    results = unriddle.solve(game), unriddle.advise(game), unriddle.rank(game), unriddle.grade(game, ["<b>=True"])
    for result in results:
        page = result._repr_html_()
        assert "<table>" in page and "&lt;" in page
        assert not any(tag in page for tag in ("<a>", "<b>", "<c>", "<i>"))


@pytest.mark.parametrize(
    ("spec", "rows"),
    [
        ("mastermind:3x3", ["111=2A0B", "222=2A0B"]),
        ("mastermind:3x3,reply=tiles", ["111=GGB", "111=BBB"]),
        ("words:answers={words}", ["crane=BBBBB", "slate=BBBBB"]),
        ("number:9", ["3=<", "2=>"]),
        ("coins:3", None),
    ],
)
def test_games_results_and_errors_pickle_after_a_contradiction(spec, rows, tmp_path):
    (tmp_path / "words.txt").write_text("crane\nslate\nplant\n")
    game = unriddle.load_game(spec.format(words=tmp_path / "words.txt"))
    if rows is None:
        guess = game.guesses[0]
        rows = [(guess, reply) for reply in sorted({game.reply(guess, secret) for secret in game.secrets})[:2]]
    with pytest.raises(unriddle.ContradictionError) as caught:
        unriddle.advise(game, rows)
    solution = unriddle.solve(game)
    copy, result, error = pickle.loads(pickle.dumps((game, solution, caught.value)))
    assert copy == game and unriddle.solve(copy).total == unriddle.verify(result.strategy).total == solution.total
    assert (str(error), vars(error)) == (str(caught.value), vars(caught.value))


def test_every_error_pickles_with_its_data():
    kinds = [kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, Exception)]
    suspect, variant = errors.Suspect(1, 2, ("1A0B",)), errors.Variant("a rule", None, 1, ("12",))
    data = {errors.ContradictionError: ([suspect], [variant]), errors.InvalidStrategyError: ("1234",)}
    assert data.keys() < set(kinds)
    for kind in kinds:
        error = kind("The cause.", *data.get(kind, ()))
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), vars(copy)) == (kind, "The cause.", vars(error))


def test_an_interruption_pickles_with_its_solution():
    error = unriddle.Interrupted(unriddle.solve("mastermind:2x3"))
    assert pickle.loads(pickle.dumps(error)).solution.total == error.solution.total
