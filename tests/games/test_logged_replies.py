"""Replies as games and logs write them, and share texts."""

import io
import json

import pytest

import unriddle
from unriddle import InputError, load_game
from unriddle.games.history import parse_rows

WORDS = "bumpy dumpy jumpy crane slate drill daily score skill".replace(" ", "\n")
SQUARES = str.maketrans("GYB", "🟩🟨⬜")


@pytest.fixture
def words(load_words):
    return load_words(WORDS)


@pytest.mark.parametrize(
    "row",
    [
        "slate=🟩🟪⬛️⬛️🟪",
        "slate=🟩🟨🟥🟥🟨",
        "slate=🟧🟦⬜⬜🟦",
        "slate=green purple black grey purple",
        "slate=correct,present,absent,absent,present",
        "slate=s<green> l<yellow> a<red> t<red> e<yellow>",
        "slate=<green>s</green><yellow>l</yellow><gray>a</gray><gray>t</gray><yellow>e</yellow>",
        "slate=S(✓) L(-) A(x) T(x) E(-)",
        "s l a t e=<g><y><b><b><y>",
        "slate=:large_green_square::large_yellow_square::black_large_square::black_large_square::large_yellow_square:",
        "[slate]=\nS L A T E\nG Y X X Y\nYou have 5 guesses left.",
        "[GAME] You submitted [slate].\nFeedback:\nS L A T E\nG Y X X Y\nYou have 5 guesses left.",
    ],
)
def test_tiles(words, row):
    assert parse_rows(words, [row]) == [("slate", "GYBBY")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["slate=🟩🟥⬛⬛🟥"], "red is ambiguous beside black and green"),
        (["slate=🟩🟥🟥🟥🟥", "crane=⬛⬛⬛⬛⬛"], "red is ambiguous"),
        (["slate=🟥🟡🟦🟦🟦"], "red is ambiguous"),
        (["slate=🟩🟧⬛⬛⬛"], "orange is ambiguous"),
        (["slate=🟧⬛⬛⬛⬛", "crane=⬛⬛🟩⬛⬛"], "orange is ambiguous"),
        (["slate=🟩🟨🟦🟦🟦"], "blue is ambiguous"),
        (["slate=🟩🟨🟪⬛⬛"], "purple is ambiguous"),
        (["slate=c<green> r<red> a<red> n<red> e<red>"], "for crane, not for slate"),
        (["slate=C R A N E\nG X X X X"], "for crane, not for slate"),
    ],
)
def test_tiles_that_could_mean_two_things(words, rows, cause):
    with pytest.raises(InputError, match=cause):
        parse_rows(words, rows)


def test_red_needs_yellow_beside_it_only_in_nerdle(words):
    assert parse_rows(words, "slate=🟩🟥🟥🟥🟥") == [("slate", "GBBBB")]
    assert parse_rows(load_game("nerdle:5"), "1+2=3=🟨🟥🟥🟩🟥") == [("1+2=3", "YBBGB")]
    with pytest.raises(InputError, match="in Nerdle"):
        parse_rows(load_game("nerdle:5"), "1+2=3=🟥🟩🟥🟩🟩")


@pytest.mark.parametrize(
    ("spec", "row", "read"),
    [
        ("mastermind", "1234=1 black peg(s)", "1234=1A0B"),
        ("mastermind", "1234=2 white pegs and 1 black peg.", "1234=1A2B"),
        ("mastermind", "Submitted [1 2 3 4]. Feedback: 1 black peg(s), 2 white peg(s).", "1234=1A2B"),
        ("mastermind", "1234= 🎯 ⚪ ⚪ ▫️", "1234=1A2B"),
        (
            "mastermind:2x3,symbols=red+blue+green",
            "Guess: RED BLUE | Correct color and position: 0 | Correct color, wrong position: 1",
            "red.blue=0A1B",
        ),
        ("mastermind:4x10", "[1, 10, 3, 10]=0", "1A3A=0A0B"),
        ("mastermind:1x10", "10=0", "A=0A0B"),
        ("ab:2x12", "10 11=0", "AB=0A0B"),
        ("ab:2x12", "10=0", "10=0A0B"),
        ("mastermind:4x6,reply=black", "1234=1 black peg(s)", "1234=1A"),
        ("mastermind:4x6,reply=black", "1234=Likeness=2", "1234=2A"),
        ("mastermind:4x6,reply=black", "1234=>Entry denied.\n>Likeness=2", "1234=2A"),
        ("mastermind:4x6,reply=black", "1234=2/4 correct.", "1234=2A"),
        ("mastermind:4x6,reply=black", "1234=Exact match!", "1234=4A"),
    ],
)
def test_pegs(spec, row, read):
    assert ["=".join(row) for row in parse_rows(load_game(spec), row)] == [read]


@pytest.mark.parametrize(
    ("spec", "row"), [("ab", "1 10 3 4"), ("mastermind:4x10", "11034"), ("mastermind", "1 10 3 4")]
)
def test_a_ten_that_is_no_colour(spec, row):
    with pytest.raises(InputError, match="10"):
        parse_rows(load_game(spec), row)


@pytest.mark.parametrize("paste", [lambda text: [text], str.split, str.splitlines])
def test_share_texts_of_one_board(words, paste):
    wordle = "Wordle 1,234 🎉 2/6*\n\n⬛🟩🟩🟩🟩\n🟩🟩🟩🟩🟩\n\nWordleBot\nSkill 99/99\nLuck 50/99"
    assert parse_rows(words, ["bumpy", "dumpy", *paste(wordle)]) == [("bumpy", "BGGGG"), ("dumpy", "GGGGG")]
    nerdle = "mini nerdlegame 24 2/6\n\n🟪🟩🟪🟩🟩🟩\n🟩🟩🟩🟩🟩🟩\n\nhttps://nerdlegame.com #nerdle"
    rows = parse_rows(load_game("nerdle:6"), ["4*7=28", "7*4=28", *paste(nerdle)])
    assert rows == [("4*7=28", "YGYGGG"), ("7*4=28", "GGGGGG")]
    with pytest.raises(InputError, match="Give a guess for each, not 1: dumpy"):
        parse_rows(words, ["bumpi!", "dumpy", *paste(wordle)])


def quordle_share(game, guesses, secret, heading):
    """Two boards stand side by side until both are solved. A solved board is black."""
    words, text = secret.split("/"), heading
    for pair in words[:2], words[2:]:
        for turn, guess in enumerate(guesses):
            if not set(pair) <= set(guesses[:turn]):
                tiles = ("⬛" * 5 if word in guesses[:turn] else game.single.reply(guess, word) for word in pair)
                text += "\n" + " ".join(tiles).translate(SQUARES)
        text += "\n"
    return text


@pytest.mark.parametrize("paste", [lambda text: [text], str.split])
@pytest.mark.parametrize("secret", ["dumpy/crane/drill/slate", "drill/jumpy/crane/slate", "jumpy/bumpy/daily/crane"])
@pytest.mark.parametrize(
    "heading",
    [
        "🙂 Daily Quordle 1449\n2️⃣🟥\n🟥🟥\nm-w.com/games/quordle/",
        "Quordle Practice\n6️⃣4️⃣ DUMPY - CRANE\n8️⃣7️⃣ DRILL - SLATE\nquordle.com",
    ],
)
def test_share_texts_of_quordle(words, paste, secret, heading):
    game, guesses = load_game(f"{words.spec},boards=4"), ["crane", "slate", "dumpy", "drill"]
    share, rows = paste(quordle_share(game, guesses, secret, heading)), []
    for guess in guesses:
        rows.append((guess, game.reply_after(guess, secret, rows)))
    assert parse_rows(game, [*guesses, *share]) == rows
    for wrong in guesses[1:], [*guesses, "score"]:
        with pytest.raises(InputError, match="The grid"):
            parse_rows(game, [*wrong, *share])
    with pytest.raises(InputError, match="no tiles"):
        parse_rows(game, [*guesses, heading])


def test_a_share_text_in_a_file_on_standard_input_and_in_a_batch(words, run, tmp_path, monkeypatch):
    share = "Wordle 987 X/6\r\n\r\n⬛🟩🟩🟩🟩\r\n"
    (tmp_path / "share.txt").write_text(share, "utf-16")
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(share.encode())))
    for command, file in ("advise", "share.txt"), ("rank", "-"):
        code, out, _ = run(f"{command} {words.spec} bumpy --history {file} --json")
        assert (code, json.loads(out)["candidates"]) == (0, 2)
    (tmp_path / "games").write_text(json.dumps({"history": ["bumpy", share]}))
    graded = json.loads(run(f"grade {words.spec} --batch games --threads 1")[1])
    assert graded["moves"][0]["reply"] == unriddle.grade(words, ["bumpy", share]).moves[0].reply == "BGGGG"
