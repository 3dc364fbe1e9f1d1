"""The rules of word games, and their specs."""

import logging

import pytest
from word_reference import word_spec

import unriddle
from unriddle import InputError, TooLargeError, load_game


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
def test_replies(load_words, rule, guess, secret, reply):
    assert load_words(f"{guess}\n{secret}", f",reply={rule}").reply(guess, secret) == reply


def test_hard_mode_is_not_consistent_play(load_words):
    game = load_words("alley\nslows\nfalls\nknoll", ",hard=yes")
    assert game.guesses_after([("alley", "BYYBB")]) == ["alley", "falls", "knoll"]
    assert [word for word in game.secrets if game.reply("alley", word) == "BYYBB"] == ["knoll"]
    assert "l 2 times" in game.objection("slows", [("alley", "BYYBB")])
    assert "letter 2 must be l" in game.objection("knoll", [("alley", "BGBBB")])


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


def test_tiles_limit_the_length(load_words):
    assert load_words("a" * 41, ",reply=black").winning_reply == "41A"
    with pytest.raises(TooLargeError):
        load_words("a" * 41)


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
def test_reply_checks_its_words(load_words, options):
    game = load_words("crane\nreact", options)
    assert game.reply("CRANE", " Crane") == "GGGGG"
    assert game.reply("zzzzz", "crane") == "BBBBB"  # a guess that was played counts, listed or not
    for guess, secret in ("cranes", "crane"), ("zz?zz", "crane"), ("crane", "zzzzz"):
        with pytest.raises(InputError):
            game.reply(guess, secret)
