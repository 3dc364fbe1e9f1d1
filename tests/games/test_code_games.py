import contextlib
import itertools
from random import Random

import numpy as np
import pytest
import reference

from unriddle import Game, InputError, TooLargeError, load_game, solve, verify
from unriddle.games.lies import LyingGame
from unriddle.games.numbers import NumberGame


@pytest.mark.parametrize("seed", range(60))
def test_both_views_agree_with_the_reference(seed):
    spec, rules = reference.random_peg_game(Random(seed), most_secrets=130, most_guesses=260)
    game = load_game(spec)
    assert (list(game.secrets), list(game.guesses)) == (rules.secrets, rules.guesses)
    assert (game.secret_count, game.guess_count) == (len(rules.secrets), len(rules.guesses))
    assert load_game(game.spec).spec == game.spec
    assert load_game(game.spec).guesses == game.guesses

    labels = game.reply_matrix.labels(np.arange(game.secret_count, dtype=np.int32))
    assert labels.max() < game.reply_matrix.label_count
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


@pytest.mark.parametrize(
    ("spec", "guess", "secret", "reply"),
    [
        ("mastermind", "1 1 2 2", "1,2,1,3", "1A2B"),
        ("mastermind:symbols=RGBYOP", "rrgg", "red green red blue", "1A2B"),
        ("mastermind,lies=1", "1 1 2 2", "1213 ", "1A2B"),
        ("number:100", "007", " 7", "="),
        ("number:100", 50, 42, ">"),
        ("ulam:10", "1..3, 7", "07", "yes"),
    ],
)
def test_reply_takes_the_usual_spellings(spec, guess, secret, reply):
    game = load_game(spec)
    assert game.reply(guess, secret) == game.reply(guess, secret) == reply


@pytest.mark.parametrize(
    ("spec", "guess", "secret"),
    [
        ("mastermind", "123456", "1234"),
        ("mastermind", "1234", "123"),
        ("mastermind", "1237", "1237"),
        ("mastermind", "", ""),
        ("mastermind,lies=1", "123456", "1234"),
        ("ab:4x10,guess-repeats=yes", "1122", "1122"),
        ("number:100", "101", "101"),
        ("number:100", "5", "five"),
        ("ulam:10", "1-3", "11"),
    ],
)
def test_reply_refuses_what_the_game_does_not_have(spec, guess, secret):
    game = load_game(spec)
    for _ in range(2):
        with pytest.raises(InputError):
            game.reply(guess, secret)


def test_reply_checks_the_names_of_a_table(tmp_path):
    (tmp_path / "pets.csv").write_text("name,Barks?\nDog,yes\nCat,no\n")
    game = load_game(str(tmp_path / "pets.csv"))
    assert game.reply("barks", "DOG") == "yes"
    with pytest.raises(InputError, match="not a secret"):
        game.reply("Barks?", "Fish")


def test_the_verifier_does_not_parse_secrets(monkeypatch):
    solution = solve("mastermind:2x3")
    monkeypatch.setattr(type(solution.game), "parse_secret", None)
    assert verify(solution.strategy).total == solution.total


class Parity(Game):
    """A user's own game: it defines `reply` and knows nothing of `_apply_rules`."""

    spec, goal, winning_reply = "parity", "reveal", "="
    secrets = guesses = ("1", "2", "3")
    parse_guess = parse_reply = staticmethod(str)

    def reply(self, guess, secret):
        return "=" if guess == secret else "odd" if int(secret) % 2 else "even"


class InWords(NumberGame):
    def reply(self, guess, secret):
        return {"<": "low", ">": "high", "=": "="}[super().reply(guess, secret)]


@pytest.mark.parametrize(("game", "replies"), [(Parity(), {"odd", "even"}), (InWords(3), {"low", "high"})])
def test_a_subclass_that_overrides_reply_is_obeyed(game, replies):
    solution = solve(game)
    assert verify(solution.strategy).total == 5
    assert set(solution.strategy.tree.next) == replies
    assert LyingGame(game, 1).reply("1", "2") == game.reply("1", "2")


@pytest.mark.parametrize(
    "spec", ["mastermind:1x5", "mastermind:4x3", "mastermind:7x2", "ab:3x4,guess-repeats=yes,spare=1"]
)
def test_the_replies_of_a_replay_are_the_plain_ones(spec):
    game = load_game(spec)
    quick = game.reply_rule(())
    assert all(quick(guess, secret) == game.reply(guess, secret) for guess in game.guesses for secret in game.secrets)


@pytest.mark.parametrize("spec", ["mastermind:3x3", "ab:3x4", "ab:3x4,guess-leading-zero=no,leading-zero=no,spare=1"])
def test_exactly_the_guesses_parse_as_themselves(spec):
    game, parsed = load_game(spec), set()
    for text in ("".join(code) for length in (2, 3, 4) for code in itertools.product("012345\n", repeat=length)):
        with contextlib.suppress(InputError):
            if game.parse_guess(text) == text:
                parsed.add(text)
    assert parsed == set(game.guesses)
