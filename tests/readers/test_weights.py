import logging
import re
from fractions import Fraction

import numpy as np
import pytest
from word_lists import THREE, words

import unriddle
from unriddle import AmbiguousError, InputError, files, load_game
from unriddle.games.weights import load_weights

GAME = load_game("ab:2x3")  # 01 02 10 12 20 21


@pytest.fixture
def load(tmp_path):
    def load(text, options=",others=1"):
        path = tmp_path / "weights.csv"
        path.write_text(text)
        return load_weights(GAME, f"{path}{options}")

    return load


@pytest.mark.parametrize(
    "text",
    [
        "01,5000\n21,0\n",
        "secret,weight\n01,5.0E+03\n21,0\n",
        "Our club\nExported,today\n\nCode;Times\n1;5 000\n21;0,00\n",
        "Weight,Note,Secret\n5000.0,popular,01\n0,,21\n",
    ],
)
def test_files(load, text, caplog):
    assert load(text) == (5000, 1, 1, 1, 1, 0)
    assert not caplog.text


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "lists no secret"),
        ("secret,weight\n", "lists no secret"),
        ("09,5\n21,1\n", "line 1: '09' is not a secret"),
        ("01,five\n21,1\n", "line 1: the weight 'five'"),
        ("01\n21,1\n", "line 1: expected a secret and a weight"),
        ("21,1\n01,1,000\n", "line 2: expected a secret and a weight"),
        ("01,1\n\n1,2\n", "line 3: 01 is listed twice"),
        ("01,-1\n", "not a number"),
        ("01;1.000\n", "thousands or decimals"),
        ("01,1000000000000\n", "Scale them down"),
        ("01," + "9" * 5000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_unlisted_secrets_are_asked_about_and_each_option_settles_it(load):
    with pytest.raises(AmbiguousError, match="4 of the 6 secrets have no weight, such as 02") as asked:
        load("01,6\n21,3\n", "")
    found = [load("01,6\n21,3\n", reading.option) for reading in asked.value.ambiguities[0].readings]
    assert found == [(6, 0, 0, 0, 0, 3), (6, 1, 1, 1, 1, 3), (6, 3, 3, 3, 3, 3)]
    assert load("01,50%\n21,30%\n", ",others=5%") == (10, 1, 1, 1, 1, 6)
    for option in ",others=", ",others=-1", ",others=few":
        with pytest.raises(InputError, match="the others"):
            load("01,6\n", option)


def test_a_mapping_gives_the_others_under_an_ellipsis():
    with pytest.raises(AmbiguousError, match=r"\.\.\.: 0"):
        load_weights(GAME, {"01": 6})
    assert load_weights(GAME, {"01": 6, ...: 0}) == (6, 0, 0, 0, 0, 0)
    assert load_weights(GAME, {"01": 0.5, "02": 0.1, ...: "rarest"}) == (5, 1, 1, 1, 1, 1)


def test_mappings(caplog):
    assert load_weights(GAME, None) is None
    assert load_weights(GAME, dict(zip(GAME.secrets, range(6), strict=True))) == (0, 1, 2, 3, 4, 5)
    assert not caplog.text


@pytest.mark.parametrize(
    "weights", [{"01": -1}, {"01": float("nan")}, {"01": True}, {"11": 1}, dict.fromkeys(GAME.secrets, 0), [1] * 6]
)
def test_bad_mappings(weights):
    with pytest.raises(InputError):
        load_weights(GAME, weights)


def test_secrets_that_were_saved_as_decimals(tmp_path):
    (tmp_path / "w.csv").write_text("secret,weight\n12.0,5\n102.0,3\n")
    assert load_weights(load_game("ab:3x3"), f"{tmp_path}/w.csv,others=1") == (5, 1, 3, 1, 1, 1)


@pytest.mark.parametrize("heading", ["rank", "Zipf", "log frequency"])
def test_numbers_that_are_not_in_proportion_need_an_option(heading, tmp_path):
    (path := tmp_path / "w.csv").write_text(f"secret,{heading}\n01,1\n21,2\n")
    with pytest.raises(InputError, match="add ,weights=2 to"):
        load_weights(GAME, path)
    assert load_weights(GAME, f"{path},weights=2,others=1")[-1] == 2


def test_thousands_without_quotes_are_refused(load):
    with pytest.raises(InputError, match="line 1: expected a secret and a weight"):
        load("01,1,200\n21,950\n")


def weights(text):
    game = words(" ".join(THREE))
    with files.only_uploads({"f": text.encode()}):
        return load_weights(game, "f")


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
        load_weights(GAME, {"01": "1,200", ...: 1})
    fixes = re.search(r"Write (\S+) or (\S+)\.", str(caught.value)).groups()
    assert [load_weights(GAME, {"01": fix, ...: 1})[:2] for fix in fixes] == [(1200, 1), (6, 5)]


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
