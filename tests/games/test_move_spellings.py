import json

import pytest

from unriddle import InputError, load_game
from unriddle.cli import main

TILES = "mastermind:5x6,reply=tiles"
COLOURS = "mastermind:symbols=RGBYOP"


@pytest.mark.parametrize(
    ("spec", "reply", "spellings"),
    [
        ("ab", "1A2B", ["1a2b", "2B1A", "1/2", "1,2", "1 2", "+1 -2", "-2+1", "+1 \u22122", "1b2c", "2C 1B", "1b2w"]),
        ("ab", "1A2B", ["1 bull, 2 cows", "1 black 2 white", " 1A 2B "]),
        ("ab", "0A2B", ["-2", "2c", "0b2c", "2 white"]),
        ("ab", "2A0B", ["+2", "2A", "2b0c", "2 bulls"]),
        ("ab", "0A0B", ["0", "0b", "none", "0/0"]),
        ("ab,reply=black", "2A", ["2", "2a", "+2", "2/4", "2 black"]),
        (TILES, "GYBBB", ["gybbb", "21000", "🟩🟨⬛⬛⬜", "🟧🟦⬜\ufe0f⬜\ufe0f⬛", "gy-_.", "G Y x x x"]),
        (TILES, "GYBBB", ["green yellow grey gray black"]),
        ("mastermind,reply=slots", "GGGY", ["2221"]),
    ],
)
def test_replies(spec, reply, spellings):
    assert [*map(load_game(spec).parse_reply, spellings)] == [reply] * len(spellings)


@pytest.mark.parametrize(
    ("spec", "text", "message"),
    [
        ("ab", "2B", "ambiguous.*0A2B.*2A0B"),
        ("ab", "3A1B", "cannot occur.*1A3B"),
        ("ab", "3/2", "cannot occur"),
        ("ab:4x6", "0A1B", "share 2"),
        *(("ab", text, "not a reply") for text in ("", "12", "1A1A", "1b1b", "1A2B3C", "1x2y", "1A2B!", "+1+2")),
        (TILES, "GGYGG", "cannot occur"),
        (TILES, "21003", "not a reply"),
        (TILES, "🟩🟩", "not a reply"),
        ("ab,reply=black", "2/5", "not a reply"),
    ],
)
def test_refused_replies(spec, text, message):
    with pytest.raises(InputError, match=message):
        load_game(spec).parse_reply(text)


@pytest.mark.parametrize("spec", ["ab:3x4", "ab:3x4,spare=1", "ab:3x3,guess-repeats=yes", "mastermind:3x3,reply=tiles"])
def test_no_true_reply_is_refused(spec):
    game = load_game(spec)
    replies = {game.reply(guess, secret) for guess in game.guesses for secret in game.secrets}
    assert set(map(game.parse_reply, replies)) == replies


@pytest.mark.parametrize(
    ("spec", "text", "guess"),
    [
        ("ab:3x10", "042", "042"),
        ("ab:3x10", "0-4-2", "042"),
        (COLOURS, "Red green,BLUE y", "RGBY"),
        (COLOURS, "purple-orange-red-red", "PORR"),
        (COLOURS, "🔴🟢🔵🟨", "RGBY"),
        ("mastermind:symbols=RGBYKW", "black blue white red", "KBWR"),
        ("mastermind:2x3,symbols=🔴🟢⚫", "black red", "⚫🔴"),
        ("mastermind:2x3,symbols=🔴🟢⚫", "⚫\ufe0f🔴", "⚫🔴"),
        ("mastermind:1x3,symbols=RGB", "green", "G"),
    ],
)
def test_guesses(spec, text, guess):
    assert load_game(spec).parse_guess(text) == guess


@pytest.mark.parametrize(
    ("spec", "text", "message"),
    [
        ("ab:3x10", "42", "needs 3 pegs"),
        ("mastermind:4x20", "blue green cyan blue", "no colour 'blue'"),
        (COLOURS, "red white red red", "'white' is not among"),
        (COLOURS, "blue black red red", "Both blue and black"),
    ],
)
def test_refused_guesses(spec, text, message):
    with pytest.raises(InputError, match=message):
        load_game(spec).parse_guess(text)


@pytest.mark.parametrize("row", [["1234=+1 -2"], ["1234=+1", "-2"], ["1234=-2", "+1"]])
def test_a_signed_reply_needs_no_quotes(row, capsys):
    assert main(["puzzle", "check", "ab", *row, "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["clues"] == ["1234=1A2B"]
