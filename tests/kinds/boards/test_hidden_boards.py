"""A question mark for tiles that the player cannot see, and the figures of many boards."""

import json
import re

import pytest

import unriddle

WORDS = "bumpy\ndumpy\njumpy\njibed\ncrane\nslate\n"


@pytest.fixture
def game(load_words):
    return load_words(WORDS, ",boards=2")


def test_hidden_tiles_rule_out_nothing_and_advice_promises_nothing(game):
    advice = unriddle.advise(game, ["bumpy=BGGGG/?"])
    assert advice.boards == (("dumpy", "jumpy"), tuple(game.single.secrets))
    assert (advice.estimate, advice.optimal, advice.guess in advice.boards[0]) == (True, False, True)
    assert advice.lower_bound == advice.count  # both boards may hold the same word


def test_advice_is_exact_again_once_the_board_shows(game):
    advice = unriddle.advise(game, ["bumpy=BGGGG/?????", "crane=BBBBB/BBBBB"])
    assert advice.boards == (("dumpy", "jumpy"), ("bumpy", "dumpy", "jumpy"))
    # With dumpy first, the six pairs take 1, 2 and 3 guesses beside dumpy, and 2, 2 and 3 beside jumpy.
    assert (advice.total, advice.optimal) == (13, True)


def test_a_secret_agrees_with_hidden_tiles(game):
    rows = ["dumpy=GGGGG/?", "crane=-/GGGGG"]
    assert unriddle.grade(game, rows, secret="dumpy/crane").finished
    with pytest.raises(unriddle.InputError, match="not BGGGG/"):
        unriddle.grade(game, ["dumpy=BGGGG/?"], secret="dumpy/crane")


def test_a_suspect_counts_hidden_rows_and_has_every_boards_tiles(game):
    with pytest.raises(unriddle.ContradictionError, match="On board 2, Row 3") as caught:
        unriddle.advise(game, ["crane=BBBBB/?", "slate=BBBBB/BBBBB", "bumpy=BGGGG/YYYYY"])
    [suspect] = caught.value.suspects
    assert (suspect.row, suspect.replies) == (3, ("BGGGG/BGGGG", "BGGGG/GGGGG"))


def test_octordle():
    game = unriddle.load_game("octordle")
    assert (game.boards.count, game.traits.turns) == (8, 13)


ROW = "bumpy=" + "/".join(["BGGGG", "BBBBB"] * 20)


@pytest.mark.parametrize(
    "line", ["info GAME", "advise GAME", "advise GAME ROW", "grade GAME ROW", "rank GAME --guess crane"]
)
def test_no_command_shows_a_huge_figure(line, run, tmp_path):
    (tmp_path / "words.txt").write_text(WORDS)
    line = line.replace("GAME", "wordle:guesses=words.txt,boards=40").replace("ROW", ROW)
    for form in "", " --json":
        code, out, _ = run(line + form)
        assert code == 0 and not re.search(r"(?<![\d.])\d{20}", out), out
    assert json.loads(out)


def test_no_notebook_shows_a_huge_figure(load_words):
    game = load_words(WORDS, ",boards=40")
    for result in unriddle.advise(game), unriddle.grade(game, [ROW]), unriddle.rank(game, guess="crane"):
        shown = repr(result) + result._repr_html_()
        assert "1.34e+31" in shown and not re.search(r"\d{20}", shown)
