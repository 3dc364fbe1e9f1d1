"""Wordle in other languages than English, and the letters that folding keeps."""

import json

import pytest
from word_reference import word_spec

import unriddle
from unriddle import InputError, Match
from unriddle.games.words.spec import earlier_words

# A word as typed, as the game writes it, and an offensive one.
WORDS = {
    "es": ("ARBOL", "árbol", "zorra"),
    "pt": ("forca", "força", "porra"),
    "fr": ("Cœur", "coeur", "merde"),
    "de": ("Höhe", "hoehe", "huren"),
    "it": ("citta", "città", "cazzo"),
    "nl": ("ijzer", "ijzer", "hoers"),
}


@pytest.mark.parametrize("code", WORDS)
def test_a_language_is_played_with_its_own_words(code):
    typed, written, offensive = WORDS[code]
    game = unriddle.load_game(f"wordle:language={code}")
    assert game.parse_secret(typed) == written
    assert game.settings.recommended.isdisjoint({offensive, "melts", "house", "james"})
    assert 300 < len(game.familiar.secrets) < len(game.settings.recommended)
    match = Match(game, secret=typed)
    with pytest.raises(InputError, match="not a word"):
        match.guess("xqzvk")
    while not match.is_over:
        match.guess(unriddle.advise(game, match.history, effort=0.02).guess)
    assert match.won


def test_the_language_sets_the_accents_and_an_option_replaces_them():
    assert unriddle.load_game("wordle:language=es").reply("senal", "señal") == "GGBGG"
    assert unriddle.load_game("wordle:language=es").reply("razon", "razón") == "GGGGG"
    assert unriddle.load_game("wordle:language=es,letters=").reply("senal", "señal") == "GGGGG"
    assert unriddle.load_game("wordle:language=es,accents=keep").reply("razon", "razón") == "GGGBG"
    assert "hände" in unriddle.load_game("wordle:language=de,accents=keep").secrets


@pytest.mark.parametrize(
    ("spec", "full"),
    [
        ("wordle:language=Spanish,accents=fold,letters=Ñ", "wordle:5,language=es"),
        ("wordle:language=es,letters=", "wordle:5,language=es,letters="),
        ("wordle:language=en", "wordle:5"),
        ("quordle:language=pt", "wordle:5,language=pt,boards=4"),
    ],
)
def test_a_spec_names_only_what_differs_from_the_language(spec, full):
    assert unriddle.load_game(spec).spec == unriddle.load_game(full).spec == full


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("wordle:language=xx", "language"),
        ("wordle:letters=ñ", "Add accents=fold"),
        ("wordle:language=es,letters=3", "single letters"),
        ("wordle:language=es,accents=spell", "accents"),
    ],
)
def test_bad_options_are_refused(spec, message):
    with pytest.raises(InputError, match=message):
        unriddle.load_game(spec)


def test_folding_keeps_the_named_letters(tmp_path):
    spec = word_spec(tmp_path, ["señal", "senil", "cañón", "canon", "cajón"], options=",accents=fold,letters=ñ")
    assert unriddle.advise(spec, ["canon=GGBGG"]).candidates == ("cajón", "cañón")


def test_a_list_without_accents_gets_the_weights_of_the_language(tmp_path):
    (tmp_path / "list.txt").write_text("RAZON\nZARZO\n", encoding="utf-8")
    advice = unriddle.advise(f"wordle:language=es,guesses={tmp_path / 'list.txt'}")
    assert (advice.guess, advice.likely) == ("razon", 1)


def test_a_saved_strategy_keeps_its_words_when_the_packages_change(tmp_path):
    path = tmp_path / "saved.json"
    unriddle.save_strategy(unriddle.solve("wordle:language=es,pattern=razo.").strategy, path)
    saved = json.loads(path.read_text(encoding="utf-8"))
    saved["contents"]["guesses"].append("zzzzz")
    path.write_text(json.dumps(saved), encoding="utf-8")
    assert "zzzzz" in unriddle.load_strategy(path).game.guesses
    assert unriddle.verify(path).secrets == len(saved["contents"]["answers"])


def test_a_checkpoint_goes_on_with_the_prior_that_it_began_with(tmp_path):
    (tmp_path / "list.txt").write_text("cried\ndried\ntried\ndonut\npinky\n", encoding="utf-8")
    spec, folder = f"wordle:guesses={tmp_path / 'list.txt'}", tmp_path / "checkpoint"
    began = unriddle.solve(earlier_words(unriddle.load_game(spec)), checkpoint=folder)
    assert unriddle.solve(spec, checkpoint=folder).value == began.value != unriddle.solve(spec).value
