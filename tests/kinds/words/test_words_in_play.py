"""The words that the program chooses are familiar, and a match takes the guesses that the real game takes."""

import io
import itertools
import random

import pytest
from paths import WORDLE

import unriddle
from unriddle.cli import main
from unriddle.games.rules import Rules
from unriddle.games.words.generated import equations, is_true_equation
from unriddle.games.words.priors import prior_of
from unriddle.kinds.cache import Cache
from unriddle.kinds.registry import start
from unriddle.play.codemakers import Devil
from unriddle.play.match import StagedMatch
from unriddle.search.options import Resources

needs_lists = pytest.mark.skipif(not WORDLE.exists(), reason="Wordle's lists are absent")


def against_devil(game):
    devil = Devil(Resources(threads=1, effort=0.05), Cache(False))
    return StagedMatch(start(Rules.of(game)), devil=devil, max_guesses=30)


@pytest.mark.parametrize("spec", ["wordle", "wordle:hard=yes", "wordle,lies=1", "quordle"])
def test_drawn_secrets_are_familiar(spec):
    game = unriddle.load_game(spec)
    for seed in range(50):
        words = unriddle.draw_secret(game, seed=seed).split("/")
        assert len(prior_of(5).familiar.intersection(words)) == len(words)


@pytest.mark.parametrize("spec", ["wordle", "wordle:hard=yes", "quordle"])
def test_the_devil_owns_up_to_familiar_words(spec):
    match = against_devil(spec)
    for guess in "crane", None:
        words = match.secret.split("/")
        assert len(prior_of(5).familiar.intersection(words)) == len(words)
        match.guess(guess or words[0])
    assert all(match.game.reply(guess, match.secret) == reply for guess, reply in match.history)


def test_the_devil_follows_a_history_that_only_rare_words_fit():
    assert unriddle.devil_reply("wordle", ["kogel=GGGGB"], "crane", effort=0.05) != "GGGGG"


def test_puzzles_and_random_moves_are_familiar():
    game, familiar = unriddle.load_game("wordle"), prior_of(5).familiar
    for seed in range(10, 15):
        puzzle = unriddle.make_puzzle(game, seed=seed)
        [answer] = unriddle.check_puzzle(game, puzzle.clues).answers
        assert {answer, *dict(puzzle.clues), unriddle.random_guess(game, seed=seed)} <= familiar


@pytest.mark.parametrize("size", [4, 5, 9])
def test_each_board_has_a_word_of_its_own(tmp_path, size):
    words = [letter + "ill" for letter in "bdfghkmpw"[:size]]
    (path := tmp_path / "words.txt").write_text("\n".join(words))
    game = unriddle.load_game(f"words:answers={path},boards=4")
    for seed in range(3):
        assert len({*unriddle.draw_secret(game, seed=seed).split("/")}) == 4
        match = against_devil(game)
        for word in random.Random(seed).sample(words, size):
            if not match.is_over:
                match.guess(word)
            assert len({*match.secret.split("/")}) == 4
        assert match.won


@pytest.mark.parametrize(
    ("spec", "refused", "taken"),
    [
        ("wordle", ["aaaaa", "zzzzz", "abcde", "aeiou", "qwert", "xqzvk", "bcdfg"], "roate"),
        ("wordle:hard=yes", ["aaaaa"], "salet"),
        ("wordle,lies=1", ["aaaaa"], "soare"),
        ("quordle", ["aaaaa"], "tarse"),
        ("words:5", ["crnae"], "crane"),
        ("nerdle:6", ["1+1=33", "123456", "1/0=00", "11=5+6"], "0+1=01"),
        ("primel:3", ["100", "007"], "101"),
    ],
)
def test_a_match_refuses_what_the_real_game_does(spec, refused, taken):
    match = unriddle.Match(spec, seed=1)
    for guess in refused:
        with pytest.raises(unriddle.InputError, match=" is not "):
            match.guess(guess)
    match.guess(taken)
    assert [guess for guess, _ in match.history] == [taken]


def test_a_chosen_secret_can_be_guessed():
    assert unriddle.Match("wordle", secret="aaaaa").guess("aaaaa") == "GGGGG"


def test_a_refused_word_costs_no_turn_in_the_terminal(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("aaaaa\n:quit\n"))
    assert main(["play", "wordle", "--seed", "1"]) == 0
    out = capsys.readouterr().out
    assert "aaaaa is not a word." in out and out.count("Guess 1 of 6") == 2


def test_a_row_of_a_history_is_a_fact():
    secret = "1+2=3"
    rows = [("1+1=3", unriddle.load_game("nerdle:5").reply("1+1=3", secret))]
    assert secret in unriddle.advise("nerdle:5", rows).candidates
    assert len(unriddle.grade("nerdle:5", rows).moves) == 1


def test_true_equations_are_those_of_the_list():
    forms = itertools.product("123456789", "+-*/", "123456789", "=", "0123456789")
    assert {*filter(is_true_equation, map("".join, forms))} == {*equations(5)}
    assert all(map(is_true_equation, [*equations(7), "0*-12=00", "3/2*4=6", "1-2*3=-5", "2--1=3"]))


@needs_lists
def test_every_word_of_the_real_game_is_taken():
    game, guesses = unriddle.load_game("wordle"), (WORDLE / "guesses.txt").read_text().split()
    assert [word for word in guesses if game.refusal(word)] == []
    familiar, answers = prior_of(5).familiar, (WORDLE / "answers.txt").read_text().split()
    assert len(familiar.intersection(answers)) > 0.9 * len(familiar) > 1000
