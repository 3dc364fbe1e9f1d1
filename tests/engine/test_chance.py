"""The objective `chance`, and the advice that comes with a limit that cannot be promised."""

import json
import math
import pickle
from fractions import Fraction
from functools import cache
from random import Random

import pytest
from reference import Rules, codes, pegs, random_peg_game, tiles

import unriddle
from unriddle.cli import main
from unriddle.kinds.listed import listed_position as listed


def most_wins(rules, within, goal="reveal", max_guesses=None, consistent=False, first=None, weights=None):
    """By brute force. It is -inf where no strategy finishes."""
    weight = dict.fromkeys(rules.secrets, 1) | (weights or {})

    reply_to = cache(rules.reply)

    @cache
    def best(candidates, depth, history):
        if goal == "determine" and len(candidates) == 1:
            return sum(map(weight.get, candidates)) * (depth <= within)
        if depth == max_guesses:
            return -math.inf
        values = [-math.inf]
        for guess in [first] if first and not depth else rules.guesses:
            if (consistent and guess not in candidates) or (rules.legal and not rules.legal(guess, history)):
                continue
            cells = {}
            for secret in candidates - {guess}:
                cells.setdefault(reply_to(guess, secret), set()).add(secret)
            if candidates not in cells.values() or (first and not depth):
                later = (
                    best(frozenset(cell), depth + 1, (*history, (guess, reply)) if rules.legal else ())
                    for reply, cell in cells.items()
                )
                values.append(sum(later) + (weight[guess] if guess in candidates and depth < within else 0))
        return max(values)

    return best(frozenset(rules.secrets), 0, ())


@pytest.mark.parametrize("seed", range(150))
def test_small_games_agree_with_brute_force(seed):
    random = Random(seed)
    spec, rules = random_peg_game(random)
    options = {
        "within": random.randint(1, 4),
        "goal": random.choice(["reveal", "determine"]),
        "max_guesses": random.choice([None, None, 3, 4]),
        "consistent": random.random() < 0.3,
        "weights": random.choice([None, {secret: random.randint(1, 9) for secret in rules.secrets}]),
    }
    if not options["consistent"] and random.random() < 0.3:
        options["first"] = random.choice(rules.guesses)
    expected = most_wins(rules, **options)
    if expected == -math.inf:
        with pytest.raises(unriddle.NoStrategyError):
            unriddle.solve(spec, objective="chance", threads=1, **options)
        return
    solution = unriddle.solve(spec, objective="chance", threads=1, **options)
    assert (solution.wins, solution.optimal, solution.lower_bound) == (expected, True, solution.value)
    assert solution.worst <= (options["max_guesses"] or math.inf)


@pytest.mark.parametrize("seed", range(60))
def test_the_proof_alone_agrees_with_brute_force(seed, monkeypatch):
    """The first trees of a small game are nearly always the best, which would leave the proof little to find."""
    from unriddle.engine.runs import Runs

    def fall_short(*_):
        raise unriddle.NotFoundError

    monkeypatch.setattr(Runs, "two_phase", fall_short)
    test_small_games_agree_with_brute_force(seed)


@pytest.mark.parametrize("seed", range(12))
def test_hard_mode_agrees_with_brute_force(seed, tmp_path):
    def uses_hints(guess, history):
        return all(
            (tile != "G" or guess[place] == old[place])
            and guess.count(old[place]) >= sum(a == old[place] and b != "B" for a, b in zip(old, reply, strict=True))
            for old, reply in history
            for place, tile in enumerate(reply)
        )

    random = Random(seed)
    words, within = random.sample([a + b + c for a in "abcdefg" for b in "ah" for c in "ai"], 10), random.randint(2, 3)
    (tmp_path / "words").write_text("\n".join(words))
    solution = unriddle.solve(f"words:answers={tmp_path / 'words'},hard=yes", objective="chance", within=within)
    assert (solution.wins, solution.optimal) == (most_wins(Rules(words, words, tiles, uses_hints), within), True)


@pytest.mark.parametrize(
    ("spec", "within", "limit", "wins"),
    [("mastermind:3x4", 2, None, 9), ("mastermind:3x4", 3, None, 43), ("mastermind", 4, 5, 757)],
)
def test_known_values(spec, within, limit, wins):
    solution = unriddle.solve(spec, objective="chance", within=within, max_guesses=limit, threads=1)
    assert (solution.wins, solution.chance, solution.optimal) == (wins, Fraction(wins, solution.secrets), True)
    assert solution.total <= 1.03 * unriddle.solve(spec, threads=1).total


@pytest.mark.parametrize("more", [{"method": "entropy"}, {"method": "two-phase", "branching": 1}, {"time_limit": 1e-3}])
def test_an_unproved_result_has_true_bounds(more):
    solution = unriddle.solve("mastermind:3x4", objective="chance", within=3, threads=1, **more)
    assert solution.lower_bound <= 64 - 43 <= solution.misses
    assert solution.optimal == (solution.lower_bound == solution.misses)


def test_advice_counts_the_history_and_caches_each_k_apart():
    everything = codes("123", 3, True, True)
    rules = Rules([code for code in everything if pegs("112", code) == pegs("112", "133")], everything, pegs)
    for source in ("search", "cache"):
        for within in (1, 2, 3, 4):
            advice = unriddle.advise("mastermind:3x3", ["112=1A0B"], objective="chance", within=within)
            assert (advice.wins, advice.turns_left) == (most_wins(rules, within - 1), within - 1)
            assert (advice.chance, advice.optimal) == (Fraction(advice.wins, advice.count), True)
            assert source == "search" or advice.source == source


def test_a_limit_that_cannot_be_promised_still_gives_a_move(capsys):
    with pytest.raises(unriddle.NoStrategyError) as caught:
        unriddle.advise("mastermind:3x4", max_guesses=3)
    advice = pickle.loads(pickle.dumps(caught.value)).advice
    assert (advice.wins, advice.chance) == (43, Fraction(43, 64))
    assert main(["advise", "mastermind:3x4", "--max-guesses", "3"]) == 1
    assert "67.2% within 3 guesses (43 of 64)" in capsys.readouterr().out
    assert main(["advise", "mastermind:3x4", "--max-guesses", "3", "--json"]) == 1
    fields = json.loads(capsys.readouterr().out)
    assert (fields["guess"], fields["wins"], fields["chance"]) == (advice.guess, 43, 43 / 64)
    assert "No strategy" in fields["error"]


def test_wordle_gives_a_move_when_the_time_shows_no_promise(monkeypatch):
    def run_out(*_):
        raise unriddle.NotFoundError

    monkeypatch.setattr(listed, "evaluate_by_search", run_out)
    advice = unriddle.advise("wordle", ["salet=BYBBY", "corni=BBBYY"], max_guesses=5, effort=1)
    assert advice.guess and advice.estimate and not advice.optimal


def test_the_turns_of_a_game_are_the_default():
    advice = unriddle.advise("wordle", ["salet=BYBBY", "corni=BBBYY"], objective="chance")
    assert (advice.within, advice.turns_left, advice.chance) == (6, 4, 1)


@pytest.mark.parametrize(
    "arguments",
    [
        "solve mastermind:2x3 --objective chance",
        "solve mastermind:2x3 --within 3",
        "solve mastermind:2x3 --objective chance --within 0",
        "solve mastermind:2x3,lies=1 --objective chance --within 3",
        "solve mastermind:2x3 --objective chance --within 3 --cluster local",
        "advise quordle --objective chance",
        "advise bags:40 --objective chance --within 3",
    ],
)
def test_refusals(arguments, capsys):
    assert main(arguments.split()) == 2
    assert capsys.readouterr().err.startswith("Error: ")
