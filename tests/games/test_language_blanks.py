"""Outcomes whose names hold blanks."""

import pytest

import unriddle
from unriddle import InputError
from unriddle.games.logic.parser import parse
from unriddle.games.logic.writer import write

TEXT = """
VARIABLES left, middle, right
CONSTRAINT AtMost-1(left, middle, right)
EXPERIMENT 'glance'
  OUTCOME 'o  ' left
  OUTCOME ' o ' middle
  OUTCOME ' far  right' right
  OUTCOME '   ' !Or(left, middle, right)
"""


@pytest.fixture
def game(tmp_path):
    (tmp_path / "windows.game").write_text(TEXT)
    return unriddle.load_game(str(tmp_path / "windows.game"))


def test_the_writer_keeps_the_blanks():
    outcomes = parse(write(parse(TEXT, "first")), "second").experiments[0].outcomes
    assert [outcome.name for outcome in outcomes] == ["o  ", " o ", " far  right", "   "]


@pytest.mark.parametrize(
    ("typed", "secret"),
    [("o  ", "left"), (" o ", "middle"), ("' o '", "middle"), (' "   " ', "-"), ("   ", "-"), ("Far right", "right")],
)
def test_typed_replies(game, typed, secret):
    assert list(unriddle.advise(game, [f"glance={typed}"], cache=False).candidates) == [secret]


@pytest.mark.parametrize("typed", ["o", " o", "", "' '"])
def test_an_unclear_reply_is_refused(game, typed):
    with pytest.raises(InputError, match="Choose from: 'o  ', ' o ', "):
        game.parse_reply(typed)


@pytest.mark.parametrize("notation", ["json", "paths"])
def test_a_saved_strategy_reads_back(game, notation, tmp_path):
    solution = unriddle.solve(game)
    assert solution.total == 4
    unriddle.save_strategy(solution.strategy, tmp_path / f"tree.{notation}")
    assert unriddle.load_strategy(tmp_path / f"tree.{notation}", game).tree == solution.strategy.tree


def test_dot_keeps_the_blanks(game, tmp_path):
    unriddle.save_strategy(unriddle.solve(game).strategy, tmp_path / "tree.dot")
    assert 'label=" o "' in (tmp_path / "tree.dot").read_text()
