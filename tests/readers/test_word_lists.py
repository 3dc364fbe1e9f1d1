"""Lists of words, in the layouts that people have them in."""

import re
import unicodedata

import pytest
from word_lists import THREE, words

import unriddle
from unriddle import InputError

WORDS = "cigar", "humph", "rebut", "sissy"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffCIGAR\r\n\r\n Rebut \r\nsissy\rhumph\ncigar\n",
        "cigar rebut\nsissy\thumph",
        "cigar, rebut; sissy,humph,",
        '["cigar", "rebut",\n "sissy", "\\u0068umph"]',
        "[\n'cigar',\n'rebut',\n'sissy',\n'humph'\n]",
        "# answers\ncigar  # the first\n// more\nrebut\nsissy\nhumph",
        "My list of Wordle answers, 2022\n-----\ncigar\nrebut\nsissy\nhumph",
        "Answers:\ncigar rebut\nsissy humph",
        "word\ncigar\nrebut\nsissy\nhumph",
        "sep=;\nword;count\ncigar;1 200\nrebut;0,5\nsissy;1.2E-05\nhumph;3",
        'id,word,note\n1,cigar,"smoke, brown"\n2,rebut,argue\n3,sissy,\n4,humph,NaN',
        '#;word;note\n1;cigar;"a, b # c"\n# later\n2;rebut;\n3;sissy;x\n4;humph;y',
        "words\ncigar 4\nrebut 3\nsissy 2\nhumph 1",
        "1. cigar\n2. rebut\n3. sissy\n4. humph\u200b",
    ],
)
def test_layouts(load_words, text):
    assert load_words(text).secrets == WORDS


def test_a_list_need_not_be_valid_csv(load_words):
    assert load_words("sword cigar " * 12_000).secrets == load_words('"sword\ncigar').secrets == ("cigar", "sword")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(load_words, encoding):
    assert load_words("SEÑOR\nniños", encoding=encoding).secrets == ("niños", "señor")


@pytest.mark.parametrize(
    ("text", "typed", "word", "length"),
    [
        (unicodedata.normalize("NFD", "SEÑOR\n") + "señor", "sen\u0303or", "señor", 5),
        ("Größe\nGRÖẞE", "GRÖẞE", "größe", 5),
        ("KİRLİ\nkirli", "KİRLİ", "kirli", 5),
        ("IŞIK\n\u0131ş\u0131k", "IŞIK", "\u0131ş\u0131k", 4),
        ("ΦΩΣ\nφως", "φως", "φωσ", 3),
        ("E\u0323\u0300KO", "\u1eb9\u0300ko", "\u1eb9\u0300ko", 3),
        ("किताब", "किताब", "किताब", 3),
        ("10007", "10007", "10007", 5),
    ],
)
def test_one_letter_is_one_grapheme(load_words, text, typed, word, length):
    game = load_words(text)
    assert game.secrets == (word,)
    assert game.reply(game.parse_guess(typed), word) == "G" * length


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cigar\n\nrebuts\nsissy", "line 3: 'rebuts' has 6 letters, not 5"),
        ("ciga\nrebut\nsissy", "line 1: 'ciga' has 4 letters, not 5"),
        ("cigar rebu sissy\nhumph awake blush", "line 1: 'rebu'"),
        ("cigar\nrebut\nsome prose\nsissy", "line 3: 'some'"),
        ("cigar\ncan't\nsissy", "line 2: .* is no letter"),
        ("word,count\nno good,1\ncigar,2\nrebut,3", "line 2: 'no'"),
        ("# nothing\n", "lists no word"),
        ('{"answers": "cigar"}', "no array"),
    ],
)
def test_faults_name_their_line(load_words, text, message):
    with pytest.raises(InputError, match=message):
        load_words(text)


def test_a_heading_that_could_be_a_word_is_asked_about(load_words):
    with pytest.raises(InputError, match=r"(?s)line 1: 'guess' may be a heading.*#header=1.*#header=no"):
        load_words("guess\ncigar")
    assert load_words("guess\ncigar", "#header=no").secrets == ("cigar", "guess")
    assert load_words("guess\ncigar", "#header=1").secrets == ("cigar",)
    assert load_words("guess\nhumph\nrebut\nsissy").secret_count == 4


def test_one_column_of_a_table_is_picked(load_words):
    text = "English,French,Seen\ncigar,arbre,3\nrebut,fleur,4\n"
    with pytest.raises(InputError, match=r"(?s)several columns.*#column=english.*#column=french"):
        load_words(text)
    assert load_words(text, "#column=french").secrets == ("arbre", "fleur")


@pytest.mark.parametrize("heading", ["", "word,count\n"])
def test_a_sum_is_no_word(load_words, heading):
    assert load_words(f"{heading}cigar,3\nrebut,4\nTotal,7").secrets == ("cigar", "rebut")
    assert load_words(f"{heading}cigar,3\nrebut,4\ntotal,2").secrets == ("cigar", "rebut", "total")


def test_a_length_picks_from_a_dictionary(load_words, caplog):
    assert load_words("a\ncan't\ncigar\nlonger\nrebut", length=5).secrets == ("cigar", "rebut")
    assert "line 1: 'a' has 1 letter, not 5, and 2 more" in caplog.text
    with pytest.raises(InputError, match="no word of 7 letters"):
        load_words("cigar", length=7)


def test_a_first_line_with_one_mistyped_word_is_no_title(tmp_path):
    (tmp_path / "w.txt").write_text("crane slate trac brick\nbumpy\n")
    with pytest.raises(unriddle.InputError, match=r"line 1: 'trac' has 4 letters"):
        unriddle.load_game(f"words:answers={tmp_path / 'w.txt'}")
    (tmp_path / "w.txt").write_text("Valid words list\nbumpy\ndumpy\n")
    assert unriddle.load_game(f"words:answers={tmp_path / 'w.txt'}").secret_count == 2


TWO_ARRAYS = 'export const SHORT: string[] = ["catch", "hatch"];\nconst more = {\n  valid: ["match"],\n};'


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
