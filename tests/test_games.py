from random import Random

import numpy as np
import pytest
import reference

from unriddle import InputError, TooLargeError, load_game


@pytest.mark.parametrize("seed", range(60))
def test_both_views_agree_with_the_reference(seed):
    spec, rules = reference.random_peg_game(Random(seed), most_secrets=130, most_guesses=260)
    game = load_game(spec)
    assert (list(game.secrets), list(game.guesses)) == (rules.secrets, rules.guesses)
    assert (game.secret_count, game.guess_count) == (len(rules.secrets), len(rules.guesses))
    assert load_game(game.spec).spec == game.spec
    assert load_game(game.spec).guesses == game.guesses

    labels = game._labels(np.arange(game.secret_count, dtype=np.int32))
    assert labels.max() < game._label_count
    for guess, column in zip(game.guesses, labels.T.tolist(), strict=True):
        replies = [rules.reply(guess, secret) for secret in rules.secrets]
        assert [game.reply(guess, secret) for secret in game.secrets] == replies
        assert len(set(zip(column, replies, strict=True))) == len(set(column)) == len(set(replies))
        assert [label == 0 for label in column] == [secret == guess for secret in game.secrets]


@pytest.mark.parametrize(
    ("typed", "spec"),
    [
        ("mastermind", "mastermind:4x6"),
        ("bulls", "ab:4x10"),
        (" AB:3X12 ", "ab:3x12"),
        ("mastermind:symbols=RGB", "mastermind:4x3,symbols=RGB"),
        ("ab,leading_zero=no,reply=pegs", "ab:4x10,leading-zero=no"),
    ],
)
def test_specs_have_one_spelling(typed, spec):
    assert load_game(typed).spec == spec


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("mastremind", "Did you mean 'mastermind'"),
        ("ab:5x3", "ab:3x5"),
        ("ab:4", "not a size"),
        ("ab:0x3", "at least one peg"),
        ("ab,replay=black", "Did you mean 'reply'"),
        ("ab,spare=-1", "whole number"),
        ("ab,spare=1,spare=2", "twice"),
        ("mastermind:2x3,symbols=Rr1", "twice"),
        ("mastermind,leading-zero=no", "symbol 0"),
    ],
)
def test_bad_specs(spec, message):
    with pytest.raises(InputError, match=message):
        load_game(spec)


def test_typed_codes_and_replies():
    game = load_game("mastermind:symbols=RGBYOP")
    assert game.parse_guess(" r g b y ") == "RGBY"
    assert game.parse_reply("1a2b") == "1A2B"
    for parse, text in (game.parse_guess, "RGB"), (game.parse_guess, "RGBX"), (game.parse_reply, "3A1B"):
        with pytest.raises(InputError):
            parse(text)


def test_many_colours_are_written_with_dots():
    game = load_game("ab:3x100")
    assert game.reply(game.parse_guess("12 0 97"), "12.97.5") == "1A1B"


def test_a_huge_game_is_counted_but_not_listed():
    game = load_game("mastermind:20x20")
    assert game.secret_count == 20**20
    with pytest.raises(TooLargeError):
        len(game.secrets)
