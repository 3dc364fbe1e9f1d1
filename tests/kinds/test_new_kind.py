"""A kind of game is one folder, here tests/intervals/, and one line in the registry."""

import io
import json

import pytest

import unriddle
from unriddle.cli import main
from unriddle.games.numbers import NumberGame
from unriddle.kinds import registry
from unriddle.kinds.listed.listed_position import ListedPosition
from unriddle.kinds.registry import Kind

GAME = "number:20"


def is_number(game):
    return isinstance(game, NumberGame)


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, typed="", code=0):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(arguments) == code
        return capsys.readouterr().out

    return run


@pytest.fixture
def register(monkeypatch):
    def add():
        kind = Kind(is_number, "intervals.interval_position:IntervalPosition", "intervals.interval_verifier")
        monkeypatch.setattr(registry, "KINDS", [kind, *registry.KINDS])
        monkeypatch.setattr(ListedPosition, "__init__", lambda *_: pytest.fail("The listed kind was used."))

    return add


@pytest.mark.parametrize(
    ("arguments", "figures"),
    [
        (["solve"], lambda found: [found[key] for key in ("total", "worst", "optimal", "distribution")]),
        (["solve", "--objective", "worst", "--first", "2"], lambda found: (found["worst"], found["optimal"])),
        (["advise", "5=<"], lambda found: [found[key] for key in ("candidates", "guess", "total", "optimal")]),
        (["rank", "5=<", "--all"], lambda found: {row["guess"]: row["regret"] for row in found["guesses"]}),
        (["grade", "2=<", "19=>", "7=="], lambda found: [(move["regret"], move["luck"]) for move in found["moves"]]),
    ],
)
def test_a_command_gets_from_the_new_kind_what_it_gets_from_the_listed_one(arguments, figures, command, register):
    line = arguments[0], GAME, *arguments[1:], "--json"
    expected = figures(json.loads(command(*line)))
    register()
    assert figures(json.loads(command(*line))) == expected


def test_verify_uses_the_verifier_of_the_new_kind(command, register):
    register()
    command("solve", GAME, "-o", "good.json")
    assert json.loads(command("verify", "good.json", "--json"))["total"] == 74
    with pytest.raises(unriddle.InvalidStrategyError, match="the interval verifier"):
        unriddle.verify(unriddle.Strategy(unriddle.load_game(GAME), "reveal", unriddle.Node("1")))


def test_play_takes_the_new_kind_in_either_role(command, register):
    register()
    assert "Found in 2 guesses" in command("play", GAME, "--as", "maker", typed="<\n=\ny\n")
    assert "The secret was 20" in command("play", GAME, "--devil", typed="".join(f"{n}\n" for n in range(1, 21)))
