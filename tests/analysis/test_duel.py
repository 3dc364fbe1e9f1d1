import json
from collections import defaultdict
from fractions import Fraction
from functools import cache
from random import Random

import pytest
from random_tables import random_table
from reference import random_peg_game

from unriddle import InputError, NoStrategyError, best_reply, duel, save_strategy, solve
from unriddle.cli import main
from unriddle.strategy.replay import guesses_needed


def best_margin(rules, goal, weights, rival):
    """The greatest chance of a win less that of a loss. `rival` has the guesses that it needs for each secret."""

    @cache
    def payoff(guesses):
        pairs = zip(rival, weights.values(), strict=True)
        return sum(weight * ((guesses < other) - (guesses > other)) for other, weight in pairs)

    @cache
    def best(candidates, made):
        if goal == "determine" and len(candidates) == 1:
            return weights[candidates[0]] * payoff(made)
        margins = []
        for guess in rules.guesses:
            cells = defaultdict(tuple)
            for secret in candidates:
                if secret != guess:
                    cells[rules.reply(guess, secret)] += (secret,)
            if candidates not in cells.values():
                won = weights[guess] * payoff(made + 1) if guess in candidates else 0
                margins.append(won + sum(best(cell, made + 1) for cell in cells.values()))
        return max(margins)

    return Fraction(best(tuple(rules.secrets), 0), sum(weights.values()) ** 2)


@pytest.mark.parametrize("seed", [*range(27), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(27, 80))])
def test_best_reply_agrees_with_brute_force(seed, tmp_path):
    random = Random(seed)
    if seed % 4:
        (spec, rules), goal = random_peg_game(random, 27, 40), random.choice(["reveal", "reveal", "determine"])
    else:
        (spec, rules), goal = random_table(random, tmp_path / "game.csv", 14, 7, [2, 3]), "determine"
    weights = {secret: random.randint(1, 9) if seed % 3 == 0 else 1 for secret in rules.secrets}
    given = weights if seed % 3 == 0 else None
    try:
        rival = solve(spec, goal=goal, method=random.choice(["first", "parts", "exact"])).strategy
    except NoStrategyError:  # some secret is no legal guess
        return test_best_reply_agrees_with_brute_force(seed + 1200, tmp_path)
    needed = dict(zip(rival.game.secrets, guesses_needed(rival), strict=True))
    reply = best_reply(rival, weights=given)
    assert reply.optimal
    assert reply.duel.win - reply.duel.loss == best_margin(rules, goal, weights, [needed[s] for s in weights])


def test_chances(small_strategy):
    """It needs 1, 2, 2 and 3 guesses."""
    result = duel(small_strategy, small_strategy)
    assert (result.win, result.draw, result.loss) == (Fraction(5, 16), Fraction(6, 16), Fraction(5, 16))
    result = duel(small_strategy, solve("number:1").strategy)
    assert (result.win, result.draw, result.loss) == (0, Fraction(1, 4), Fraction(3, 4))


@pytest.mark.parametrize("spec", ["mastermind:3x5", "ab:3x7", pytest.param("mastermind", marks=pytest.mark.slow)])
def test_a_best_reply_is_no_worse_than_the_rival_or_the_best_average(spec):
    best = solve(spec).strategy
    for rival in best, solve(spec, method="minimax").strategy:
        reply, plain = best_reply(rival).duel, duel(best, rival)
        assert reply.win - reply.loss >= max(plain.win - plain.loss, 0)


def test_out_of_time_it_claims_nothing():
    reply = best_reply(solve("ab", method="first").strategy, time_limit=0.001)
    assert not reply.optimal and reply.duel.win >= reply.duel.loss


def test_lies_are_refused():
    lying = solve("number:3,lies=1").strategy
    with pytest.raises(InputError, match="defines none"):
        duel(lying, lying)


def test_command(tmp_path, capsys):
    rival, reply = str(tmp_path / "rival.json"), str(tmp_path / "reply.json")
    save_strategy(solve("mastermind:3x4", method="first").strategy, rival)
    assert main(["duel", rival, "--best-reply", "-o", reply, "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert main(["duel", rival, reply, "--json"]) == 0
    replayed = json.loads(capsys.readouterr().out)
    assert found["optimal"] and (found["win"], found["loss"]) == (replayed["loss"], replayed["win"])
    assert sum(Fraction(found[key]) for key in ("win", "draw", "loss")) == 1
    assert main(["duel", rival]) == 2
