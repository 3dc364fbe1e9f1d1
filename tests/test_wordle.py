"""The published totals of Wordle's first words."""

from pathlib import Path

import pytest

import unriddle

DATA = Path(__file__).parents[2] / "shared" / "data" / "wordle"
GAME = f"words:answers={DATA / 'answers.txt'},guesses={DATA / 'guesses.txt'}"

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the word lists are in ../shared, which is absent")


@pytest.mark.parametrize(("name", "option"), [("first-words.txt", ""), ("first-words-hard.txt", ",hard=yes")])
@pytest.mark.parametrize("rows", [slice(0, None, 20), pytest.param(slice(None), marks=pytest.mark.slow)])
def test_first_words(name, option, rows):
    game, lines = unriddle.load_game(GAME + option), (DATA / name).read_text().splitlines()[rows]
    assert len(lines) >= 6
    for word, total in map(str.split, lines):
        solution = unriddle.solve(game, first=word, max_guesses=6)
        assert (word, solution.total, solution.optimal) == (word, int(total), True)


def test_hard_mode_within_five():
    game = unriddle.load_game(GAME + ",hard=yes")
    assert unriddle.solve(game, first="palet", max_guesses=5).total == 8206
    with pytest.raises(unriddle.NoStrategyError):
        unriddle.solve(game, first="salet", max_guesses=5)


def test_two_phase_finds_the_optimum_unaided():
    solution = unriddle.solve(GAME, method="two-phase", max_guesses=6)
    assert (solution.first, solution.total) == ("salet", 7920)
