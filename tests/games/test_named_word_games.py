"""The named games, and the options for letters."""

import itertools
import re
from fractions import Fraction

import pytest

import unriddle
from unriddle import InputError, advise, load_game, solve

LISTS = {
    "accents.txt": "élire élite écrit mètre",
    "equations.txt": "3*8=24 8*3=24 4*7=28 11-2=9 9+8=17",
    "words.txt": "drill frill grill bumpy dumpy jumpy",
}


@pytest.fixture(autouse=True)
def lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, words in LISTS.items():
        (tmp_path / name).write_text(words.replace(" ", "\n"), encoding="utf-8")


@pytest.mark.parametrize(
    ("spec", "secrets", "turns"),
    [("nerdle", 17723, 6), ("nerdle:6", 206, 6), ("primel", 8363, 6), ("fallout:answers=words.txt", 6, 4)],
)
def test_sizes_and_turns(spec, secrets, turns):
    game = load_game(spec)
    assert (game.secret_count, game.traits.turns) == (secrets, turns)


def test_short_names():
    assert load_game("super-mastermind") == load_game("mastermind:5x8")
    assert load_game("dordle:answers=words.txt,guesses=words.txt").traits.turns == 7
    assert load_game("quordle:answers=words.txt,guesses=words.txt").traits.turns == 9


def test_the_equations_are_those_that_python_finds_true():
    true = set()
    for left in ("".join(text) for size in (3, 4) for text in itertools.product("0123456789+-*/", repeat=size)):
        if re.fullmatch(r"[1-9]\d*([-+*/][1-9]\d*)+", left):
            true.add(f"{left}={eval(re.sub('([0-9]+)', lambda n: f'F({n[0]})', left), {'F': Fraction})}")
    assert set(load_game("nerdle:6").secrets) == {text for text in true if re.fullmatch(r"(?=.{6}$).*=\d+", text)}


def test_mini_nerdle_totals_544():
    solution = solve("nerdle:6")
    assert (solution.total, solution.optimal) == (544, True)


@pytest.mark.parametrize(("items", "tests"), [(6, 5), pytest.param(15, 7, marks=pytest.mark.slow)])
def test_two_bad_items(items, tests):
    solution = solve(f"group-testing:{items},bad=2", objective="worst")
    assert (solution.worst, solution.optimal) == (tests, True)


@pytest.mark.parametrize(
    ("spec", "row", "left"),
    [
        ("words:answers=accents.txt,accents=fold", "elire=GGGBG", ("élite",)),
        ("words:answers=equations.txt,punctuation=yes", "4*7=28=YGBGGY", ("3*8=24", "8*3=24")),
        ("words:answers=words.txt,pattern=D....", "frill=BBBBB", ("dumpy",)),
    ],
)
def test_options_for_letters(spec, row, left):
    assert advise(spec, [row]).candidates == left


@pytest.mark.parametrize(
    "spec",
    [
        "wordle:answers=words.txt,guesses=words.txt,hard=yes",
        "dordle:answers=words.txt,guesses=words.txt",
        "words:answers=accents.txt,accents=fold",
        "words:answers=accents.txt,accents=fold,boards=2",
        "words:answers=equations.txt,punctuation=yes,boards=2",
        "words:answers=words.txt,pattern=d....",
        "fallout:answers=words.txt",
        "nerdle:5",
        "primel:2",
        "primel:1,boards=3",
        "group-testing:5,bad=2",
    ],
)
def test_strategies_reopen_without_the_lists(spec, tmp_path):
    solution = solve(spec)
    unriddle.save_strategy(solution.strategy, "saved.json")
    for name in LISTS:
        (tmp_path / name).unlink()
    assert unriddle.load_strategy("saved.json").game == solution.game
    assert unriddle.verify("saved.json").total == solution.total


@pytest.mark.parametrize(
    "spec",
    ["nerdle:4", "nerdle:x", "primel:8", "fallout", "wordle:boards=0", "wordle:pattern=", "group-testing:3,bad=3"],
)
def test_bad_specs(spec):
    with pytest.raises(InputError):
        load_game(spec)
