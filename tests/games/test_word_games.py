"""The rules of word games, their specs and their lists."""

import logging
import unicodedata

import pytest
from word_reference import word_spec

import unriddle
from unriddle import InputError, TooLargeError, load_game

WORDS = "cigar", "humph", "rebut", "sissy"


@pytest.fixture
def load(tmp_path):
    def load(text, options="", encoding="utf-8", length=""):
        (tmp_path / "list.txt").write_bytes(text.encode(encoding))
        return load_game(f"words:{length},answers={tmp_path / 'list.txt'}{options}")

    return load


@pytest.mark.parametrize(
    ("rule", "guess", "secret", "reply"),
    [
        ("tiles", "error", "elder", "GBBBG"),
        ("tiles", "alley", "knoll", "BYYBB"),
        ("black", "error", "elder", "2A"),
        ("jotto", "speed", "erase", "3"),
        ("jotto", "least", "stale", "5"),
        ("jotto", "least", "least", "win"),
    ],
)
def test_replies(load, rule, guess, secret, reply):
    assert load(f"{guess}\n{secret}", f",reply={rule}").reply(guess, secret) == reply


def test_hard_mode_is_not_consistent_play(load):
    game = load("alley\nslows\nfalls\nknoll", ",hard=yes")
    assert game.guesses_after([("alley", "BYYBB")]) == ["alley", "falls", "knoll"]
    assert [word for word in game.secrets if game.reply("alley", word) == "BYYBB"] == ["knoll"]
    assert "l 2 times" in game.objection("slows", [("alley", "BYYBB")])
    assert "letter 2 must be l" in game.objection("knoll", [("alley", "BGBBB")])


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
def test_layouts(load, text):
    assert load(text).secrets == WORDS


def test_a_list_need_not_be_valid_csv(load):
    assert load("sword cigar " * 12_000).secrets == load('"sword\ncigar').secrets == ("cigar", "sword")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(load, encoding):
    assert load("SEÑOR\nniños", encoding=encoding).secrets == ("niños", "señor")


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
def test_one_letter_is_one_grapheme(load, text, typed, word, length):
    game = load(text)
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
def test_faults_name_their_line(load, text, message):
    with pytest.raises(InputError, match=message):
        load(text)


def test_a_heading_that_could_be_a_word_is_asked_about(load):
    with pytest.raises(InputError, match=r"(?s)line 1: 'guess' may be a heading.*#header=1.*#header=no"):
        load("guess\ncigar")
    assert load("guess\ncigar", "#header=no").secrets == ("cigar", "guess")
    assert load("guess\ncigar", "#header=1").secrets == ("cigar",)
    assert load("guess\nhumph\nrebut\nsissy").secret_count == 4


def test_one_column_of_a_table_is_picked(load):
    text = "English,French,Seen\ncigar,arbre,3\nrebut,fleur,4\n"
    with pytest.raises(InputError, match=r"(?s)several columns.*#column=english.*#column=french"):
        load(text)
    assert load(text, "#column=french").secrets == ("arbre", "fleur")


@pytest.mark.parametrize("heading", ["", "word,count\n"])
def test_a_sum_is_no_word(load, heading):
    assert load(f"{heading}cigar,3\nrebut,4\nTotal,7").secrets == ("cigar", "rebut")
    assert load(f"{heading}cigar,3\nrebut,4\ntotal,2").secrets == ("cigar", "rebut", "total")


def test_a_length_picks_from_a_dictionary(load, caplog):
    assert load("a\ncan't\ncigar\nlonger\nrebut", length=5).secrets == ("cigar", "rebut")
    assert "line 1: 'a' has 1 letter, not 5, and 2 more" in caplog.text
    with pytest.raises(InputError, match="no word of 7 letters"):
        load("cigar", length=7)


def test_answers_are_allowed_and_set_the_length(tmp_path):
    game = load_game(word_spec(tmp_path, ["cigar"], ["salet"], ",HARD=yes,reply=tiles"))
    assert game.guesses == load_game(game.spec).guesses == ("cigar", "salet")
    with pytest.raises(InputError, match=r"guesses\.txt, line 1: 'sale' has 4"):
        load_game(word_spec(tmp_path, ["cigar"], ["sale"]))


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("words:5,reply=jotto,hard=yes", "needs reply=tiles"),
        ("words:list.txt", "answers=FILE"),
        ("words:0", "not a word length"),
        ("words:41", "at most 40 letters"),
        ("words:35", "No common English word"),
        ("words:answers=", "takes a file"),
        ("words:answer=list.txt", "Did you mean 'answers'"),
        ("words:answers=missing.txt", "Cannot read missing.txt"),
    ],
)
def test_bad_specs(spec, message):
    with pytest.raises(InputError, match=message):
        load_game(spec)


def test_tiles_limit_the_length(load):
    assert load("a" * 41, ",reply=black").winning_reply == "41A"
    with pytest.raises(TooLargeError):
        load("a" * 41)


def test_without_a_list_common_english_is_taken(caplog):
    caplog.set_level(logging.INFO, "unriddle")
    game = load_game("words")
    assert game.spec == "words:5"
    assert "not any game's own list" in caplog.text
    assert {"about", "crane", "glass"} <= set(game.secrets)
    assert {"words", "boxes", "flies"} <= set(game.guesses) - set(game.secrets)
    assert not {"james", "paris", "https", "didnt"} & set(game.guesses)


def test_offensive_words_are_guesses_but_no_answers():
    game, former = load_game("words:5"), load_game("words:5,offensive=yes")
    assert {"whore", "bitch", "negro"} <= set(former.secrets) - set(game.secrets)
    assert game.guesses == former.guesses


def test_a_strategy_for_the_list_with_offensive_words_still_opens(tmp_path):
    """The digest is the one that was written for words:5 while they were among its answers."""
    (tmp_path / "old.tree").write_text("# game: words:5\n# digest: 7ccc2a0f03a2ce97\nwhore GGGGG1\n")
    assert unriddle.load_strategy(tmp_path / "old.tree").game.spec == "words:5,offensive=yes"


@pytest.mark.parametrize("options", ["", ",lies=1", ",fibble=yes"])
def test_reply_checks_its_words(load, options):
    game = load("crane\nreact", options)
    assert game.reply("CRANE", " Crane") == "GGGGG"
    assert game.reply("zzzzz", "crane") == "BBBBB"  # a guess that was played counts, listed or not
    for guess, secret in ("cranes", "crane"), ("zz?zz", "crane"), ("crane", "zzzzz"):
        with pytest.raises(InputError):
            game.reply(guess, secret)


def test_a_first_line_with_one_mistyped_word_is_no_title(tmp_path):
    (tmp_path / "w.txt").write_text("crane slate trac brick\nbumpy\n")
    with pytest.raises(unriddle.InputError, match=r"line 1: 'trac' has 4 letters"):
        unriddle.load_game(f"words:answers={tmp_path / 'w.txt'}")
    (tmp_path / "w.txt").write_text("Valid words list\nbumpy\ndumpy\n")
    assert unriddle.load_game(f"words:answers={tmp_path / 'w.txt'}").secret_count == 2
