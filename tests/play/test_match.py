"""A match between a player and a codemaker."""

import runpy

import pytest
from paths import EXAMPLES

import unriddle
from unriddle import Match

SMALL = "mastermind:3x3"


def test_a_match_refuses_a_guess_with_its_row_and_goes_on():
    match = unriddle.Match(SMALL, secret="123", max_guesses=2)
    assert match.guess("111") == "1A0B"
    with pytest.raises(unriddle.InputError) as caught:
        match.guess("nonsense")
    assert caught.value.place.row == 2
    assert (match.guess("123"), match.is_over, match.won, len(match.history)) == ("3A0B", True, True, 2)


def test_the_example_plays_and_grades(capsys):
    runpy.run_path(str(EXAMPLES / "benchmark.py"))
    assert capsys.readouterr().out.startswith("Won 20 of 20")


@pytest.mark.parametrize("spec", ["mastermind:2x3", "mastermind:2x20", "mastermind:2x3,lies=1", "ulam:20,lies=1"])
def test_a_match_ends_with_its_secret(spec):
    match = Match(spec, seed=3)
    while not match.is_over:
        match.guess(unriddle.advise(spec, match.history).guess)
    assert match.won
    assert match.position.answer == match.secret == unriddle.draw_secret(spec, seed=3)


def test_a_match_is_lost_when_its_guesses_are_used_up():
    match = Match("mastermind:2x3", secret="33", max_guesses=1)
    assert match.guess("13") == "1A0B"
    assert (match.is_over, match.won) == (True, False)
    with pytest.raises(unriddle.InputError, match="The game is over"):
        match.guess("33")
