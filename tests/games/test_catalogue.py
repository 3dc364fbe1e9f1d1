"""Each game of the catalogue against a plain simulator that knows nothing of formulas."""

import itertools
import json
import math
import random
import re
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from paths import ROOT

import unriddle
from unriddle.cli import main
from unriddle.games import load


def compare(game, simulate, pairs=600):
    """All pairs of a small game, and a seeded sample of a larger one. Both views of the game are checked."""
    chance = random.Random(0)
    guesses = chance.sample(game.guesses, min(game.guess_count, 40))
    count = game.secret_count
    for guess in guesses:
        numbers = sorted(chance.sample(range(count), min(count, pairs // len(guesses) + 1)))
        for reply, cell in game.reply_matrix.cells(guess, np.array(numbers)).items():
            for secret in (game.secrets[number] for number in cell):
                assert game.reply(guess, secret) == reply == simulate(guess, secret), (guess, secret)


def weigh(guess, secret, direction, pans):
    name, *coins = guess.split()
    excess = 1 if "heavy" in (direction, *secret.split()) else -1
    masses, readings = iter(1000 + excess * (f"fake{coin}" in secret.split()) for coin in coins), []
    for each in map(int, name.removeprefix("weigh").split("+")):
        loads = [sum(itertools.islice(masses, each)) for _ in range(pans)]
        if len(set(loads)) == 1:
            readings.append("level")
        elif pans == 2:
            readings.append("left" if loads[0] > loads[1] else "right")
        else:
            odd = min(loads, key=loads.count)
            readings.append(f"{loads.index(odd) + 1} {'down' if odd == max(loads) else 'up'}")
    return "/".join(readings)


@pytest.mark.parametrize(
    ("spec", "secrets", "answers"),
    [
        ("6", 12, 12),
        ("6,direction=light", 6, 6),
        ("6,direction=heavy", 6, 6),
        ("6,name-direction=no", 12, 6),
        ("4,genuine=2", 8, 8),
        ("6,fakes=2", 30, 30),
        ("6,fakes=3,direction=light", 20, 20),
        ("6,at-most=2", 43, 43),
        ("6,at-most=1,pans=3", 13, 13),
        ("5,fakes=any,direction=heavy,genuine=1", 32, 32),
        ("4,fakes=any,name-direction=no", 31, 16),
        ("7,pans=3", 14, 14),
        ("5,pans=4,direction=light", 5, 5),
        ("6,balances=2,fakes=2", 30, 30),
        ("6,balances=3", 12, 12),
        ("6,balances=2,pans=3", 12, 12),
    ],
)
def test_coins(spec, secrets, answers):
    game, options = unriddle.load_game(f"coins:{spec}"), dict(item.split("=") for item in spec.split(",")[1:])
    assert (game.secret_count, len(set(map(game.answer, game.secrets)))) == (secrets, answers)
    compare(game, lambda guess, secret: weigh(guess, secret, options.get("direction"), int(options.get("pans", 2))))


def shoot(guess, secret, side):
    """The ray enters a square, then looks at the three squares in front of it."""
    marbles = {(ord(name[0]) - ord("a"), int(name[1]) - 1) for name in secret.split()}
    edge, label = guess.split()
    at = int(label) - 1 if label.isdigit() else ord(label) - ord("a")
    starts = {"top": (at, -1, 0, 1), "bottom": (at, side, 0, -1), "left": (-1, at, 1, 0), "right": (side, at, -1, 0)}
    x, y, dx, dy = starts[edge]
    if (x + dx, y + dy) in marbles:
        return "hit"
    if marbles & {(x + dx + dy, y + dy + dx), (x + dx - dy, y + dy - dx)}:
        return "reflected"
    x, y = x + dx, y + dy
    while 0 <= x < side and 0 <= y < side:
        if (x + dx, y + dy) in marbles:
            return "hit"
        near = [(sx, sy) for sx, sy in ((dy, dx), (-dy, -dx)) if (x + dx + sx, y + dy + sy) in marbles]
        if near:
            dx, dy = (-dx, -dy) if len(near) == 2 else (-near[0][0], -near[0][1])
        x, y = x + dx, y + dy
    if 0 <= x < side:
        out = f"{'top' if y < 0 else 'bottom'} {chr(ord('a') + x)}"
    else:
        out = f"{'left' if x < 0 else 'right'} {y + 1}"
    return "reflected" if out == guess else out


@pytest.mark.parametrize(("spec", "side", "marbles"), [("blackbox", 6, 3), ("blackbox:4,marbles=4", 4, 4)])
def test_black_box(spec, side, marbles):
    game = unriddle.load_game(spec)
    assert (game.secret_count, game.guess_count) == (math.comb(side * side, marbles), 4 * side)
    for guess in game.guesses:
        for reply, cell in game.reply_matrix.cells(guess, np.arange(game.secret_count)).items():
            assert {shoot(guess, game.secrets[number], side) for number in cell} == {reply}
            assert {game.reply(guess, game.secrets[number]) for number in cell[::50]} == {reply}


def test_layouts_that_no_ray_tells_apart_share_an_answer():
    game, strict = unriddle.load_game("blackbox:4"), unriddle.load_game("blackbox:4,twins=apart")
    signatures = {secret: tuple(shoot(ray, secret, 4) for ray in game.guesses) for secret in game.secrets}
    pairs = {(game.answer(secret), signature) for secret, signature in signatures.items()}
    assert len(pairs) == len(set(signatures.values())) == len(set(map(game.answer, game.secrets))) < game.secret_count
    assert unriddle.verify(unriddle.solve(game, method="entropy").strategy).secrets == game.secret_count
    assert (unriddle.info(game).distinguishable, unriddle.info(strict).distinguishable) == (True, False)
    with pytest.raises(unriddle.NoStrategyError):
        unriddle.solve(strict, method="entropy")


def test_code_777():
    def hand(secret):
        return re.findall(r"([a-z]+)_([a-z]+)", secret)

    def more(guess, secret):
        held = Counter(kind for colour, number in hand(secret) for kind in (colour, number, f"{colour}_{number}"))
        _, first, second = guess.split()
        return "yes" if held[first] > held[second] else "no"

    game = unriddle.load_game("code777")
    assert game.secret_count == len({tuple(sorted(hand(secret))) for secret in game.secrets}) == 165
    compare(game, more, 3000)
    plain = unriddle.load_game("code777:3,cards=no")
    assert plain.guess_count == 30
    compare(plain, more)


def test_bags():
    game = unriddle.load_game("bags")
    assert (game.secret_count, game.guess_count) == (1024, math.comb(15, 5) - 1)
    compare(game, lambda guess, secret: str(sum(f"fake{bag}" in secret.split() for bag in guess.split()[1:])))


def pegs(secret):
    return re.findall(r"is(\d)", secret)


def in_place(guess, secret):
    return sum(a == b for a, b in zip(guess.split()[1:], pegs(secret), strict=True))


def test_string_matching():
    compare(unriddle.load_game("string-matching"), lambda guess, secret: f"{in_place(guess, secret)}A")


@pytest.mark.parametrize(("spec", "each"), [("3x3", 2), ("2x4", 3), ("3x4,colours=2", 2)])
def test_sets_of_colours(spec, each):
    def score(guess, secret):
        colours = guess.split()[1:]
        return f"{sum(peg in colours[at * each : (at + 1) * each] for at, peg in enumerate(pegs(secret)))}A"

    compare(unriddle.load_game(f"set-mastermind:{spec}"), score)


@pytest.mark.parametrize(("spec", "guesses"), [("4x4", 260), ("3x3,ask=both", 33), ("2x4,ask=place", 20)])
def test_mastermind_with_questions(spec, guesses):
    def score(guess, secret):
        code, words = pegs(secret), guess.split()
        if words[0] == "colour":
            return code[int(words[-1]) - 1]
        if words[0] == "where":
            return " ".join(str(at) for at, peg in enumerate(code, 1) if peg == words[-1]) or "nowhere"
        black = in_place(guess, secret)
        return f"{black}A{(Counter(code) & Counter(words[1:])).total() - black}B"

    game = unriddle.load_game(f"ask-mastermind:{spec}")
    assert game.guess_count == guesses
    compare(game, score, 1000)


@pytest.mark.parametrize(
    "spec",
    [
        "coins:0",
        "coins:many",
        "coins:1",
        "coins:5,fakes=6",
        "coins:5,fakes=2,at-most=2",
        "coins:9,pans=3,fakes=2",
        "coins:5,direction=up",
        "coins:5,symmetry=maybe",
        "bags:3,coins=0",
        "blackbox:9",
        "code777:3,suits=4",
        "string-matching:4",
        "set-mastermind:3x3,colours=4",
    ],
)
def test_bad_specs(spec):
    with pytest.raises(unriddle.InputError):
        unriddle.load_game(spec)


@pytest.mark.parametrize("family", unriddle.list_games(), ids=lambda family: family.name)
def test_each_example_loads(family, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert unriddle.load_game(family.example).secret_count > 1


@pytest.mark.parametrize("family", [f for f in unriddle.list_games() if f.options], ids=lambda family: family.name)
def test_the_listed_options_are_the_accepted_ones(family, monkeypatch):
    class AskedError(Exception):
        pass

    def allow(spec, keys):
        raise AskedError(set(keys))

    monkeypatch.chdir(ROOT)
    monkeypatch.setattr(load.Spec, "allow", allow)
    monkeypatch.setattr("unriddle.games.tables.loader.ReadingOptions", allow)
    with pytest.raises(AskedError) as asked:
        unriddle.load_game(family.example)
    tables = [*unriddle.list_games("table"), *unriddle.list_games("attributes")]  # one reader takes the options of both
    listed = {option.name for each in (tables if family in tables else [family]) for option in each.options}
    unasked = {"symmetry", "lies", "block", "gaps"}
    assert asked.value.args[0] - unasked == listed - unasked


def test_listing_builds_nothing():
    script = "import sys, unriddle; unriddle.list_games(); unriddle.list_games('coins'); print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_the_command(capsys):
    assert main(["games"]) == 0
    assert "blackbox:4,marbles=2" in capsys.readouterr().out
    assert main(["games", "coins"]) == 0
    assert "direction=unknown|light|heavy" in capsys.readouterr().out
    assert main(["games", "bags", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["games"][0]["options"][0]["name"] == "coins"
    assert main(["games", "coinz"]) == 2
    assert "coins" in capsys.readouterr().err


def test_a_mistyped_option_is_matched_with_all_of_the_family():
    with pytest.raises(unriddle.InputError, match="Did you mean 'symmetry'"):
        unriddle.load_game("coins:12,symetry=no")
