"""Files as people type and paste them are read aright, or the ambiguity is told."""

import pytest

import unriddle
from unriddle import InputError, files
from unriddle.errors import Place
from unriddle.games.weights import load_weights


def load(spec, text, encoding="utf-8"):
    with files.only_uploads({spec.rpartition("=")[2]: text.encode(encoding)}):
        return unriddle.load_game(spec)


def weights(text, options=""):
    with files.only_uploads({"w.csv": text.encode()}):
        return load_weights(unriddle.load_game("ab:2x2"), f"w.csv{options}")


@pytest.mark.parametrize(
    "text",
    [
        "```csv\nName,Hat\nAda,yes\nBob,no\n```\n",
        "| Name | Hat |\n|:---|---:|\n| Ada | yes |\n| Bob | no |\n",
        'Name,Hat\n"Ada","yes"\n"Bob","no"',
    ],
)
def test_pasted_tables(text, caplog):
    game = load("t.csv", text)
    assert {secret: game.reply("Hat", secret) for secret in game.secrets} == {"Ada": "yes", "Bob": "no"}
    assert not caplog.text


def test_an_unclosed_quote_does_not_swallow_rows():
    with pytest.raises(InputError, match=r"line 3: .*closing quote"):
        load("t.csv", 'Name,Hair\nAda,red\nBob,"dark\nCy,fair\n')


@pytest.mark.parametrize(
    "text",
    ['```json\n["crane", "slate"]\n```', "- crane\n* slate\n", "| word | n |\n|---|---|\n| crane | 1 |\n| slate | 2 |"],
)
def test_pasted_lists(text):
    assert load("words:answers=w.txt", text).secrets == ("crane", "slate")


def test_another_code_page():
    assert load("words:answers=w.txt", "\n".join(["замок", "кошка"]), "cp1251").secrets == ("замок", "кошка")


def test_rich_text_is_refused():
    with pytest.raises(InputError, match="formatted document"):
        load("words:5,answers=w.txt", "{\\rtf1\\ansi crane\\\nslate}")


@pytest.mark.parametrize(
    "text", ["01 4\n10 7\n", "secret weight\n01: 4\n10=7\n", "01,4\n# rarer\n10,7\n", "count,code\n4,01\n7,10\n"]
)
def test_typed_weights(text):
    assert weights(text) == (4, 7)


def test_the_column_of_weights_is_found_or_asked_for():
    assert weights("code,rank,count\n01,2,4\n10,1,7\n") == weights("code,rank,seen\n01,2,4\n10,1,7\n") == (4, 7)
    text = "code,spring,autumn\n01,2,4\n10,1,7\n"
    with pytest.raises(InputError, match=r"(?s)several columns.*,weights=spring.*,weights=autumn"):
        weights(text)
    assert weights(text, options=",weights=autumn") == (4, 7)
    assert weights("01;1.200\n10;600\n", options=",decimal=comma") == (1200, 600)


def test_a_pasted_strategy(small_strategy, tmp_path):
    path = tmp_path / "s.json"
    unriddle.save_strategy(small_strategy, path)
    path.write_text(f"```json\n// mine\n{path.read_text().replace('reveal', 'Reveal')}```\n")
    assert unriddle.load_strategy(path) == small_strategy


@pytest.mark.parametrize(
    ("read", "place"),
    [
        (lambda: load("t.csv", "Name,Hat\nAda,yes\nBob,#REF!\n"), Place("t.csv", 3, 2)),
        (lambda: load("words:answers=w.txt", "word,n\ncrane,1\n\nslates,2\nslate,3"), Place("w.txt", 4)),
        (lambda: load("g.game", "VARIABLES a\nCONSTRAINT b\nEXPERIMENT 'e'\nOUTCOME 'o' a"), Place("g.game", 2, 12)),
        (lambda: weights("01,4\n10,many\n"), Place("w.csv", 2)),
    ],
)
def test_a_fault_carries_its_place(read, place):
    with pytest.raises(InputError) as caught:
        read()
    assert caught.value.place == place
    assert place.file not in caught.value.cause


@pytest.mark.parametrize("text", ["crane - a large bird\nslate - grey stone\n", "Monday: crane\nFriday: slate\n"])
def test_a_glossary_gives_its_words(text):
    assert [*load("words:5,answers=w.txt", text).secrets] == ["crane", "slate"]
