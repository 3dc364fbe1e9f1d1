"""The option twins=merge of a .game file."""

import re
from pathlib import Path

import pytest

import unriddle
from unriddle.games.logic import twins

ONE_OF_FOUR = "VARIABLES a, b, c, d CONSTRAINT Exactly-1(a, b, c, d) ALPHABET 'a', 'b' MAPPING 'Is' a, b "
ASK = "EXPERIMENT 'ask' 1 OUTCOME 'yes' Is$1 OUTCOME 'no' !Is$1"
CHARGED = ASK.replace("OUTCOME 'no'", "OUTCOMEX 'no'")


@pytest.fixture(autouse=True, params=["listed", "generated"])
def setting(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if request.param == "generated":
        monkeypatch.setattr(twins, "_LISTED_UP_TO", 0)


@pytest.mark.parametrize(("experiment", "total"), [(ASK, 7), (CHARGED, 9)])
def test_the_suggestion_of_the_refusal_works(experiment, total):
    Path("four.game").write_text(ONE_OF_FOUR + experiment)
    with pytest.raises(unriddle.NoStrategyError) as refusal:
        unriddle.solve("four.game")
    solution = unriddle.solve(re.search(r"as in (\S+)", str(refusal.value))[1])
    assert (solution.total, solution.optimal) == (total, True)
    assert sorted(map(solution.game.answer, solution.game.secrets)) in (
        ["a", "b", answer, answer] for answer in ("c or d", "d or c")
    )
    unriddle.save_strategy(solution.strategy, "s.json")
    Path("four.game").unlink()
    assert unriddle.verify("s.json").total == total


def test_twins_are_named_by_the_target():
    Path("x.game").write_text("VARIABLES a, b, c TARGET a EXPERIMENT 'both' OUTCOME 'yes' a & b OUTCOME 'no' !(a & b)")
    game = unriddle.load_game("x.game,twins=merge")
    assert game.answer("a b") == game.answer("a b c") == "a"
    assert set(game.answer("b").split(" or ")) == {"a", "-"}
    assert unriddle.solve(game).total == 8


def test_with_a_lie():
    Path("four.game").write_text(ONE_OF_FOUR + ASK)
    with pytest.raises(unriddle.NoStrategyError, match="twins=merge"):
        unriddle.solve("four.game,lies=1")
    assert unriddle.solve("four.game,lies=1,twins=merge").optimal
