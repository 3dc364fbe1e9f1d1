"""`play` and `grade` on games of the language, and the random breaker."""

import io
import re

import pytest

import unriddle
from unriddle.cli import main


@pytest.fixture
def play(monkeypatch, capsys):
    def run(arguments, *lines, code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        assert main(["play", *arguments.split()]) == code
        return "".join(capsys.readouterr())

    return run


def test_breaker_names_the_answer_in_any_order(play):
    game = unriddle.load_game("coins:3")
    secret = unriddle.draw_secret(game, seed=1)
    moves = ["weigh1 1 2", "weigh1 1 3"]
    out = play("coins:3 --seed 1", "weigh1 1", *moves, "heavy", " ".join(reversed(secret.split())))
    assert "takes 2 of the symbols" in out
    assert "That is not the answer" in out
    assert "Solved in 2 experiments." in out


def test_experiments_that_cannot_be_listed(play):
    out = play("coins:39 --as spectator --random --seed 3")
    assert f"The secret was {unriddle.draw_secret('coins:39', seed=3)}." in out
    left = [int(count) for count in re.findall(r"\((\d+) left\)", out)]
    assert left == sorted(set(left), reverse=True)
    assert left[-1] == 1
    assert "There are 39 coins" in play("coins:39", "board", "quit")


def test_maker(play):
    out = play("coins:3,direction=light --as maker", "sideways", "level", "yes")
    assert "Outcome (left, level, right)" in out
    assert "Found in 1 experiment." in out


def test_the_devil_forces_the_worst_case(play):
    assert "Found in 3 experiments." in play("coins:4 --as spectator --devil --objective worst")


def test_the_surcharge_is_counted(play):
    spec = "string-matching:1x2 --devil"
    out = play(spec, "guess 1", "guess 2")
    assert "costs one more move" in out
    assert "Solved in 2 experiments" in out
    assert "This game took 2" in out
    assert "You are out of" in play(f"{spec} --max-guesses 1", "guess 1")


@pytest.mark.parametrize("spec", ["string-matching:2x3", "ask-mastermind:2x3,ask=both", "coins:5", "bags:3,coins=2"])
@pytest.mark.parametrize("seed", range(3))
def test_length_is_par_less_skill_and_luck(spec, seed):
    game, history = unriddle.load_game(spec), []
    secret = unriddle.draw_secret(game, seed=seed)
    while guess := unriddle.random_guess(game, history, seed=seed):
        history.append((guess, game.reply(guess, secret)))
    grade = unriddle.grade(game, history, time_limit=None)
    assert grade.finished
    assert grade.length == len(history) + game.surcharge(*history[-1])
    assert grade.length == grade.par - sum(move.skill + move.luck for move in grade.moves)


def test_random_moves_in_other_games(play):
    out = play("mastermind:3x3 --as spectator --random --seed 2")
    assert "3A0B" in out
    assert out == play("mastermind:3x3 --as spectator --random --seed 2")
    assert "Solved in" in play("number:3 --seed 1", *["random"] * 3)
    assert "Not found in 1 " in play("number:9 --as spectator --random --devil --max-guesses 1")
    assert "Think of a secret" in play("coins:5 --as maker --random --seed 1")


def test_the_random_breaker_stops_where_nothing_helps():
    with pytest.raises(unriddle.NoStrategyError):
        unriddle.random_guess("coins:2", ["weigh1 1 2=left"])


@pytest.mark.parametrize("options", ["--random", "--as maker --random --method entropy"])
def test_options_that_clash(play, options):
    assert "--random" in play(f"coins:4 {options}", code=2)
