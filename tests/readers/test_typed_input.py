"""Lists, weights, moves and trees in the forms that people have them in."""

import json
import logging
import re
from fractions import Fraction
from functools import cache

import numpy as np
import pytest

import unriddle
from unriddle import InputError, files, load_game
from unriddle.cli import main
from unriddle.games.history import narrow, parse_rows
from unriddle.games.weights import load_weights
from unriddle.readers.numerals import parse_amount

THREE = ("catch", "hatch", "match")
NAMED = "mastermind:3x4,symbols=red+blue+black+blank"
TWO_ARRAYS = 'export const SHORT: string[] = ["catch", "hatch"];\nconst more = {\n  valid: ["match"],\n};'


def words(text, name="w.txt", pick=""):
    with files.only_uploads({name: text.encode()}):
        return load_game(f"words:answers={name}{pick}")


def weights(text):
    game = words(" ".join(THREE))
    with files.only_uploads({"f": text.encode()}):
        return load_weights(game, "f")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("w.js", 'const WORDS = ["catch", "hatch", "match"];'),
        ("w.txt", "var words=['catch','hatch','match'],quote=/['\"]/g,first=words['other']"),
        ("w.ts", 'import x from "other"\n/* ["wrong"] */ export default [\n"catch", // "wrong"\n`hatch`, "MATCH",]'),
        ("w.ts", 'const words: readonly string[] = new Set(["catch", "hatch", "\\u006datch"]); log("hello", "there")'),
        ("w.py", '"""Don\'t edit."""\nWORDS = (\n  "catch",  # "wrong"\n  "hatch", "match")\nprint("hello", "there")'),
        ("w.py", "WORDS = frozenset({'catch', 'hatch', 'match'})"),
        ("w.py", 'WORDS = """\ncatch hatch\nmatch""".split()'),
        ("w.json", '{"title": "hello", "words": ["catch", "hatch", "match"]}'),
        ("w.json", '[{"word": "catch", "n": 1}, {"word": "hatch"}, {"word": "match"}]'),
        ("w.json", '[["catch", 1], ["hatch", 2], ["match", 3]]'),
        ("w.json", '{"catch": 1, "hatch": 0.5, "match": 3}'),
        ("w.csv", "Words,Count\ncatch,12\nhatch,5\nmatch,7\n"),
        ("w.csv", "Words,Count\ncatch,n/a\nhatch,about 5\nmatch,7\n"),
        ("w.csv", "Entry,Times\ncatch,12\nhatch,5\nmatch,7\n"),
        ("a#b", "catch hatch match"),
    ],
)
def test_lists(name, text):
    assert words(text, name).secrets == THREE


def test_the_ways_to_pick_an_array_work():
    with pytest.raises(InputError, match=r"SHORT \(2 words\).*valid \(1 word\)") as caught:
        words(TWO_ARRAYS, "w.ts")
    one, both = re.findall(r"w\.ts(#[\w+]+)", str(caught.value))
    assert words(TWO_ARRAYS, "w.ts", one).secrets == THREE[:2]
    assert words(TWO_ARRAYS, "w.ts", both).secrets == THREE
    with pytest.raises(InputError, match=r"no array 'other'.*SHORT"):
        words(TWO_ARRAYS, "w.ts", "#other")


def test_an_array_that_is_spread_into_another_counts():
    text = 'const some = ["catch", "hatch"];\nconst all = [...some, "match"];'
    assert words(text, "w.js", "#all").secrets == THREE
    with pytest.raises(InputError, match="line 2: the array takes words from 'other'"):
        words('import other from "./o"\nconst all = [...other, "match"];', "w.js")


def test_a_list_that_is_cut_off_is_refused():
    with pytest.raises(InputError, match=r"line 2.*never closed"):
        words('\nconst w = ["catch", "hatch",', "w.js")


@pytest.mark.parametrize(
    "text",
    [
        "catch 0.0000008\nhatch 1e-7\nmatch .0000003\n",
        "catch;40%\nhatch;5 %\nmatch;15,0%\n",
        "catch;3,200\nhatch;0,4\nmatch;1,200\n",
        "catch,2/3\nhatch,1/12\nmatch,1/4\n",
        '{"catch": 1.600, "hatch": 0.2, "MATCH": "0.6", "latch": 9}',
        '[["catch", 8], ["hatch", 1], ["match", 3]]',
        '[{"word": "catch", "count": 8}, {"word": "hatch", "count": 1}, {"word": "match", "count": 3}]',
        "rank,word,count\n1,the,900\n2,catch,8\n3,match,3\n4,hatch,1\n",
        "900 the\n  8 catch\n  3 match\n  1 hatch\n",
        "catch 5\nCatch 3\nhatch 1\nmatch 3\n",
    ],
)
def test_weights(text):
    assert weights(text) == (8, 1, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("catch,40%\nhatch,5\n", "line 2.*among percentages"),
        ("latch,4\n", "lists no secret"),
        ('{"catch": 1, "catch": 2}', "twice"),
        ('{"catch": NaN}', "entry 1"),
        ('{"catch": 1e99999}', "not a number"),
        ("catch,0.0\nhatch,0%\nmatch,0\n", "every weight is 0"),
    ],
)
def test_bad_weights(text, message):
    with pytest.raises(InputError, match=message):
        weights(text)


def test_what_is_done_to_weights_is_said(caplog):
    caplog.set_level(logging.INFO, "unriddle")
    assert weights("catch 0.004\nhatch 0.002\nlatch 0.5\n") == (2, 1, 1)
    assert "outside the game, such as 'latch'" in caplog.text
    assert "rounded" not in caplog.text
    catch, hatch, match = weights("catch 0.6666666666666666\nhatch 1e-30\nmatch 0.3333333333333333\n")
    assert "is for the rounded weights" in caplog.text
    assert hatch == 1
    assert abs(catch - 2 * match) < 4
    assert 10**11 < catch + hatch + match <= 10**12


def test_numbers_in_the_library():
    given = {"catch": 0.8, "hatch": Fraction(1, 10), "match": np.float32(0.3)}
    assert load_weights(words(" ".join(THREE)), given) == (8, 1, 3)
    assert unriddle.game_from([1, 2], max, weights=[0.75, 0.25]).weights == (3, 1)


def test_both_fixes_for_an_unclear_number_work():
    with pytest.raises(InputError) as caught:
        parse_amount("1,200", "cost")
    fixes = re.search(r"Write (\S+) or (\S+)\.", str(caught.value)).groups()
    assert [parse_amount(fix, "cost") for fix in fixes] == [1200, Fraction(6, 5)]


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


@pytest.mark.parametrize(
    "text",
    [
        '{"guess": "catch", "map": {"02222": {"guess": "hatch", "map": {"02222": "match", "22222": "hatch"}}}}',
        'export default {\n guess: "catch", map: {"02222": {guess: "hatch", map: {BGGGG: "match",}, depth: 1}}};',
        json.dumps({"CATCH": {"⬛🟩🟩🟩🟩": {"HATCH": {"bgggg": {"MATCH": {}}}}}}),
        '{"word": "catch", "BGGGG": {"word": "hatch", "children": {"BGGGG": ["match"]}}}',
    ],
)
def test_trees_of_other_programs(text):
    game = words(" ".join(THREE))
    with files.only_uploads({"t": text.encode(), "gap": re.sub("(?i)match", "catch", text).encode()}):
        assert unriddle.verify("t", game=game).total == 6
        with pytest.raises(unriddle.InvalidStrategyError):
            unriddle.verify("gap", game=game)
        with pytest.raises(InputError, match="names no game"):
            unriddle.verify("t")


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
