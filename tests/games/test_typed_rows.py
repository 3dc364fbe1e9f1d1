"""Guesses and replies in the forms that people have them in."""

import re
from functools import cache

import numpy as np
import pytest

import unriddle
from unriddle import InputError, load_game
from unriddle.cli import main
from unriddle.games.history import narrow, parse_rows

NAMED = "mastermind:3x4,symbols=red+blue+black+blank"


@pytest.mark.parametrize(
    ("spec", "row", "expected"),
    [
        *(
            ("ab", f"1234={marks}", ("1234", "1A2B"))
            for marks in ("bcc", "WBW", "+--", "⚫⚪⚪", "bww-", "+--.", "(1, 2)")
        ),
        ("ab", "[1, 2, 3, 4]=black white", ("1234", "1A1B")),
        ("ab", "(1234)=--", ("1234", "0A2B")),
        ("ab", ([1, 2, 3, 4], (1, 2)), ("1234", "1A2B")),
        ("mastermind:2x40,lies=1", (np.array([12, 3]), "0/0"), ("12.3", "0A0B")),
        ("mastermind:2x3,reply=tiles", ((1, 2), [2, 0]), ("12", "GB")),
        ("mastermind:2x4,symbols=RGBY", "['red', 'G']=b", ("RG", "1A0B")),
        (NAMED, "Red, blu, empty=bb", ("red.blue.blank", "2A0B")),
        (NAMED, "🔴⚫_=0", ("red.black.blank", "0A0B")),
        ("mastermind:3x2,symbols=red+green", "rgr=0", ("red.green.red", "0A0B")),
        ("coins:12", "weigh4 5 6 7 8 1 2 3 4=left", ("weigh4 1 2 3 4 5 6 7 8", "right")),
        ("coins:4,lies=1", "weigh1 2 1=level", ("weigh1 1 2", "level")),
        ("coins:6,pans=3", "weigh1 3 1 2=1 down", ("weigh1 1 2 3", "3 down")),
        ("coins:6,balances=2", "weigh1+1 2 1 3 4=left/left", ("weigh1+1 1 2 3 4", "right/left")),
    ],
)
def test_rows(spec, row, expected):
    assert parse_rows(load_game(spec), [row]) == [expected]


@pytest.mark.parametrize(
    ("spec", "row", "message"),
    [
        ("ab", "1234=----", "ambiguous"),
        ("ab", "1234=bbbww", "cannot occur"),
        ("ab", "1234=b-", "not a reply"),
        (NAMED, "red b red=0", "could be blue or black"),
    ],
)
def test_refused_rows(spec, row, message):
    with pytest.raises(InputError, match=message):
        parse_rows(load_game(spec), [row])


@pytest.mark.parametrize(
    ("spec", "rows"),
    [
        ("mastermind:2x4,symbols=RGBY", ["black,red=1/0", "blue,green=0/0"]),
        ("mastermind:2x4", ["white teal=1/0"]),
    ],
)
def test_the_suggested_names_work(spec, rows):
    with pytest.raises(InputError) as caught:
        parse_rows(load_game(spec), rows)
    named = load_game("mastermind:2x4," + re.search(r"symbols=\w+\+[\w+]+", str(caught.value))[0])
    assert [guess for guess, _ in parse_rows(named, rows)] == [re.sub("[ ,]", ".", row[:-4]) for row in rows]
    assert load_game(named.spec).secrets == named.secrets


@pytest.mark.parametrize(
    ("spec", "row", "left"), [("mastermind", "1112=3/1", 15), ("mastermind:reply=tiles", "1111=GGGY", 5)]
)
def test_the_suggested_rule_works(spec, row, left):
    with pytest.raises(InputError) as caught:
        parse_rows(load_game(spec), [row])
    game = load_game(re.search(r"the game is (\S+)\.", str(caught.value))[1])
    guess, reply = parse_rows(game, [row])[0]
    assert len(narrow(game, [(guess, reply)])) == sum(game.reply(guess, s) == reply for s in game.secrets) == left


def test_slot_counts():
    game = load_game("mastermind:reply=slot-counts")
    assert len(narrow(game, parse_rows(game, ["1111=1/3"]))) == 500
    game = load_game("mastermind:3x3,reply=slot-counts,spare=1")
    pairs = set()
    for secret, labels in zip(game.secrets, game.reply_matrix.labels(np.arange(27)), strict=True):
        for guess, label in zip(game.guesses, labels, strict=True):
            black = sum(g == s for g, s in zip(guess, secret, strict=True))
            reply = f"{black}A{sum(g in secret for g in guess) - black}B"
            assert game.reply(guess, secret) == reply
            pairs.add((reply, int(label)))
    assert len(pairs) == len(dict(pairs)) == len(set(dict(pairs).values()))
    assert dict(pairs)["3A0B"] == 0


@pytest.mark.parametrize("spec", ["mastermind:3x3,reply=slot-counts", "mastermind:2x3,symbols=red+green+blank"])
def test_new_peg_games_are_solved_and_certified(spec, tmp_path):
    game = load_game(spec)

    @cache
    def least(candidates):
        totals = []
        for guess in game.guesses:
            cells = [
                tuple(s for s in candidates if s != guess and game.reply(guess, s) == r) for r in game.replies_to(guess)
            ]
            if candidates not in cells:
                totals.append(len(candidates) + sum(map(least, filter(None, cells))))
        return min(totals)

    assert unriddle.solve(game).total == least(tuple(game.secrets))
    assert main(["solve", spec, "--certificate", str(tmp_path / "c")]) == 0
    assert main(["check", str(tmp_path / "c")]) == 0
