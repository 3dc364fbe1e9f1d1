"""Advice and play where replies may be false, against brute force."""

import io
import json
import random
import re
from collections import Counter
from functools import cache

import pytest
from paths import EXAMPLES

import unriddle
from unriddle.cli import main

PRINTER = str(EXAMPLES / "printer.csv")
SMALL = ["mastermind:2x2,lies=1", "mastermind:2x2,lies=2", "mastermind:2x3,lies=1", "number:6,lies=1"]


def after(game, spare, guess, reply):
    return tuple(
        max(s - (game.reply(guess, secret) != reply), -1) for s, secret in zip(spare, game.secrets, strict=True)
    )


@cache
def fits(game, spare, left):
    if sum(s >= 0 for s in spare) < 2:
        return True
    return left > 0 and any(fits_with(game, spare, left, guess) for guess in game.guesses)


def fits_with(game, spare, left, guess):
    replies = {game.reply(guess, secret) for secret in game.secrets}
    return all(fits(game, after(game, spare, guess, reply), left - 1) for reply in replies)


def least(game, spare):
    return next(left for left in range(99) if fits(game, spare, left))


def random_position(game, chance):
    secret, history, spare = chance.choice(game.secrets), [], (game.lies,) * game.secret_count
    for _ in range(chance.randrange(4)):
        guess = chance.choice(game.guesses)
        may_lie = spare[game.secrets.index(secret)] > 0
        history.append((guess, game.reply(guess, chance.choice(game.secrets) if may_lie else secret)))
        spare = after(game, spare, *history[-1])
    return history, spare


@pytest.mark.parametrize("spec", SMALL)
def test_advice_and_the_devil_agree_with_brute_force(spec):
    game, chance = unriddle.load_game(spec), random.Random(1)
    assert unriddle.info(game).worst_lower_bound <= least(game, (game.lies,) * game.secret_count)
    for _ in range(6):
        history, spare = random_position(game, chance)
        advice, worst = unriddle.advise(game, history), least(game, spare)
        assert (advice.lower_bound, advice.worst, advice.optimal, advice.total) == (worst, worst, True, None)
        assert advice.guess is None if worst == 0 else fits_with(game, spare, worst, advice.guess)
        assert advice == unriddle.advise(game, history)
        for lies, layer in enumerate(advice.layers):
            assert list(layer.candidates) == [
                name for name, s in zip(game.secrets, spare, strict=True) if s == game.lies - lies
            ]
        for doubt, (guess, reply) in zip(advice.doubts, history, strict=True):
            assert doubt.candidates == sum(game.reply(guess, secret) != reply for secret in advice.candidates)

        guess = chance.choice(game.guesses)
        lengths = {reply: least(game, after(game, spare, guess, reply)) for reply in game.replies_to(guess)}
        assert lengths[unriddle.devil_reply(game, history, guess)] == max(lengths.values())


def test_advice_keeps_to_a_limit_and_follows_a_strategy():
    game = unriddle.load_game("mastermind:2x2,lies=2")
    assert unriddle.advise(game, ["11=1A0B"], max_guesses=9).optimal
    with pytest.raises(unriddle.NoStrategyError, match="After 1 of 3"):
        unriddle.advise(game, ["11=1A0B"], max_guesses=3)
    solution = unriddle.solve(game)
    advice = unriddle.advise(game, strategy=solution.strategy)
    assert (advice.source, advice.guess, advice.worst) == ("strategy", solution.first, 6)


def test_advice_names_the_suspect_rows(capsys):
    rows = ["5=<", "5=>", "8=>"]
    assert main(["advise", "number:10,lies=1", *rows, "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert fields["total"] is None
    assert [layer["remaining"] for layer in fields["layers"]] == [[], ["1", "2", "3", "4", "6", "7"]]
    assert [(d["candidates"], d["verdict"]) for d in fields["doubts"]] == [(4, "open"), (2, "open"), (0, "true")]
    assert main(["advise", "number:10,lies=1", *rows, "5=<"]) == 0
    assert re.search(r"2  5=>  must be a lie\n  3  8=>  must be true", capsys.readouterr().out)


def test_too_many_lies_are_a_contradiction(capsys):
    assert main(["advise", "number:10,lies=1", "5=<", "5=<", "5=>", "5=>", "--json"]) == 1
    suspects = json.loads(capsys.readouterr().out)["suspects"]
    assert [(each["row"], each["candidates"], each["replies"]) for each in suspects] == [
        (1, 4, [">"]),
        (2, 4, [">"]),
        (3, 5, ["<"]),
        (4, 5, ["<"]),
    ]


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("advise ab:2x3,lies=1 --objective average", "no average is defined"),
        ("play ab:2x3,lies=1 --objective average", "no average is defined"),
        ("grade ab:2x3,lies=1 01=0A1B", "compares averages"),
        ("classes ab:2x3,lies=1", "every reply for true"),
        ("puzzle make ab:2x3,lies=1", "every clue for true"),
        ("puzzle check ab:2x3,lies=1 01=0A1B", "every clue for true"),
        *((f"{name} FIBBLE", "Only `advise`") for name in ("solve", "info", "classes", "puzzle make")),
        ("advise FIBBLE,lies=1", "lies of its own"),
        ("advise FIBBLE,hard=yes", "Leave out one"),
        ("advise FIBBLE,reply=jotto", "shows no tiles"),
        ("advise FIBBLE --max-guesses 9", "one heuristic"),
    ],
)
def test_what_does_not_apply_says_why(command, cause, fibble, capsys):
    assert main([word.replace("FIBBLE", fibble.spec) for word in command.split()]) == 2
    assert cause in capsys.readouterr().err


def test_complete_refuses_lies():
    with pytest.raises(unriddle.InputError, match="true replies"):
        unriddle.complete(unriddle.Strategy(unriddle.load_game("number:3,lies=1"), "determine", unriddle.Node("2")))


def play(monkeypatch, capsys, lines, *arguments):
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
    assert main(["play", *arguments]) == 0
    return capsys.readouterr().out


def test_the_program_owns_up_to_its_lies(monkeypatch, capsys):
    game, told = unriddle.load_game("number:9,lies=2"), Counter()
    for seed in range(12):
        secret = unriddle.draw_secret(game, seed=seed)
        seen = play(monkeypatch, capsys, [secret] * 9, game.spec, "--seed", str(seed))
        false = [row for row, reply in re.findall(r"(?m)^ +(\d)  \d  (.)$", seen) if reply != "="]
        assert "Solved in" in seen and f"The secret was {secret}." in seen
        assert re.findall(r"row (\d), where the truth was =", seen) == false
        told[len(false)] += 1
    assert set(told) == {0, 1, 2}


def test_the_devil_holds_out_for_the_optimal_worst_case(monkeypatch, capsys):
    assert "Found in 6 guesses" in play(
        monkeypatch, capsys, [], "mastermind:2x2,lies=2", "--as", "spectator", "--devil"
    )
    seen = play(monkeypatch, capsys, ["?", "11", "quit"], "mastermind:2x2,lies=2", "--devil")
    assert "6 guesses at worst." in seen and "The devil told no lie" in seen


@pytest.mark.parametrize("spec", [f"{PRINTER},lies=1", "coins:3,lies=1", "ab:2x4,lies=2"])
def test_random_play_with_lies_ends_on_the_secret(spec, monkeypatch, capsys):
    seen = play(monkeypatch, capsys, [], spec, "--as", "spectator", "--random", "--seed", "3")
    assert "Found in" in seen and re.search("The maker (lied|told no lie)", seen)


def test_the_maker_may_lie(monkeypatch, capsys):
    game, history = unriddle.load_game("mastermind:2x3,lies=1"), []
    while guess := unriddle.advise(game, history).guess:
        truth = game.reply(guess, "23")
        history.append((guess, truth if history else "0A0B" if truth == "2A0B" else "2A0B"))
    seen = play(monkeypatch, capsys, [*(reply for _, reply in history), "yes"], game.spec, "--as", "maker")
    assert "Your secret is 23.\nYou lied in row 1," in seen
