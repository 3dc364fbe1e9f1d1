"""Advice and grades against brute force."""

import dataclasses
import json
import math
from fractions import Fraction
from random import Random

import pytest
import reference

import unriddle
from unriddle.cli import main

EXAMPLE = ["1234=1A1B", "1356=2A0B"]


def test_the_example():
    advice = unriddle.advise("mastermind", EXAMPLE)
    assert (len(advice.candidates), advice.guess, advice.total, advice.worst, advice.optimal) == (
        19,
        "4151",
        47,
        3,
        True,
    )
    assert advice.candidate.total == 48
    assert advice.candidate.guess in advice.reason


def test_a_tie_goes_to_the_better_worst_case(tmp_path):
    (tmp_path / "a.txt").write_text("bumpy\ndumpy\njumpy\n")
    (tmp_path / "g.txt").write_text("jibed\n")
    advice = unriddle.advise(f"words:answers={tmp_path / 'a.txt'},guesses={tmp_path / 'g.txt'}")
    assert (advice.guess, advice.total, advice.worst, advice.ties) == ("jibed", 6, 2, 4)
    assert advice.candidate == unriddle.Choice("bumpy", 6, 3)


def draw(seed, most=12):
    """A game, a random history that leaves a few candidates, and the rules from there."""
    random = Random(seed)
    while True:
        spec, rules = reference.random_peg_game(random, most_secrets=64, most_guesses=64)
        secret, history, left = random.choice(rules.secrets), [], rules.secrets
        while len(left) > most or random.random() < 0.3:
            guess = random.choice(rules.guesses)
            history.append((guess, rules.reply(guess, secret)))
            left = [other for other in left if rules.reply(guess, other) == history[-1][1]]
            if len(history) > 5:
                break
        if 1 < len(left) <= most and set(rules.secrets) <= set(rules.guesses):
            options = {"goal": random.choice(["reveal", "determine"]), "consistent": random.random() < 0.25}
            if random.random() < 0.3:
                options["weights"] = {secret: random.randint(1, 4) for secret in rules.secrets}
            return random, spec, history, dataclasses.replace(rules, secrets=left), options


def worth(rules, guess, objective, limit, options):
    """How the guess fares by the objective, then by the tie-break; None if it is useless or breaks the options."""
    found = reference.optimum(rules, objective, max_guesses=limit, first=guess, **options)
    if not found or len({rules.reply(guess, secret) for secret in rules.secrets}) < 2:
        return None
    if objective != "average":
        return (found["worst"], found.get("total")), found["worst"]
    within = (reference.optimum(rules, max_guesses=n, first=guess, **options) for n in range(1, 20))
    return found["total"], next(n for n, limited in enumerate(within, 1) if limited == found)


@pytest.mark.parametrize("objective", ["average", "worst", "worst-then-average"])
@pytest.mark.parametrize("seed", range(20))
def test_advice_agrees_with_brute_force(seed, objective):
    random, spec, history, rules, options = draw(f"{seed} {objective}", most=8)
    limit = random.choice([None, reference.optimum(rules, "worst", **options)["worst"]])
    worths = {guess: w for guess in rules.guesses if (w := worth(rules, guess, objective, limit, options))}
    best = min(worths, key=lambda guess: (worths[guess], guess not in rules.secrets))
    arguments = {"objective": objective, "max_guesses": limit and limit + len(history), **options}

    advice = unriddle.advise(spec, history, **arguments)
    assert advice.optimal
    assert advice.candidates == tuple(rules.secrets)
    assert advice.tied == tuple(guess for guess in worths if worths[guess][0] == worths[best][0])
    assert advice.worst == worths[best][1]
    if objective != "worst":
        assert advice.guess == best
        assert advice.total == (worths[best][0] if objective == "average" else worths[best][0][1])
        winning = min((guess for guess in worths if guess in rules.secrets), key=worths.get, default=None)
        assert (advice.candidate and advice.candidate.guess) == winning
    again = unriddle.advise(spec, history, **arguments)
    assert (again, again.source) == (advice, "cache")


@pytest.mark.parametrize("seed", range(25))
def test_regret_agrees_with_brute_force(seed):
    random, spec, history, rules, options = draw(f"grade {seed}")
    options["consistent"], secret, guess = False, random.choice(rules.secrets), random.choice(rules.guesses)
    move = unriddle.grade(spec, [*history, (guess, rules.reply(guess, secret))], **options).moves[-1]
    own, best = (reference.optimum(rules, first=first, **options)["total"] for first in (guess, None))
    assert (move.candidates, move.regret, move.proved) == (len(rules.secrets), own - best, True)


def test_the_example_of_regret():
    start = ["1111=3A0B", "1112=3A0B"]
    regrets = {
        guess: unriddle.grade("mastermind", [*start, (guess, reference.pegs(guess, "1116"))]).moves[-1].regret
        for guess in ("1134", "1113", "1114", "1115", "1116")
    }
    assert regrets == {"1134": 0, "1113": 1, "1114": 1, "1115": 1, "1116": 1}


def test_a_games_length_is_par_less_skill_and_luck():
    history = [(guess, reference.pegs(guess, "3632")) for guess in ("1122", "1344", "3526", "1462", "3632")]
    result = unriddle.grade("mastermind", history)
    assert (result.finished, result.par) == (True, Fraction(5625, 1296))
    assert result.par - sum(move.skill + move.luck for move in result.moves) == 5
    assert sum(move.information for move in result.moves) == pytest.approx(math.log2(1296))


def test_equal_guesses_get_equal_grades():
    one, other = (unriddle.grade("mastermind", [row], cache=False).moves[0] for row in ("1122=1A0B", "6446=1A0B"))
    assert dataclasses.replace(one, guess="6446") == other


def test_a_strategy_is_followed_until_the_player_leaves_it():
    knuth = unriddle.solve("mastermind", method="minimax").strategy
    followed = unriddle.advise("mastermind", ["1122=1A0B"], strategy=knuth)
    assert (followed.guess, followed.source, followed.optimal) == ("1344", "strategy", False)
    assert unriddle.advise("mastermind", EXAMPLE, strategy=knuth) == unriddle.advise("mastermind", EXAMPLE)


def test_the_last_moves():
    assert unriddle.advise("mastermind:2x2", ["12=0A2B"]).guess == "21"
    assert unriddle.advise("mastermind:2x2", ["12=0A2B"], goal="determine").guess is None
    assert unriddle.advise("mastermind:2x2", ["12=2A0B"]).guess is None


@pytest.mark.parametrize("objective", ["average", "worst", "worst-then-average"])
@pytest.mark.parametrize("time_limit", [1e-6, 0.03, 0.3, 60])
def test_any_time_limit_gives_a_tree_and_a_true_bound(objective, time_limit):
    exact = unriddle.solve("mastermind:4x7", objective=objective)
    solution = unriddle.solve("mastermind:4x7", objective=objective, time_limit=time_limit)
    assert solution.lower_bound <= exact.value
    assert solution.optimal <= (solution.lower_bound == solution.value == exact.value)
    assert solution.optimal or time_limit < 60


def test_the_commands(capsys):
    assert main(["advise", "mastermind", *EXAMPLE, "--json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert [fields[key] for key in ("candidates", "guess", "total", "worst", "optimal", "ties")] == [
        19,
        "4151",
        47,
        3,
        True,
        1,
    ]
    assert main(["grade", "mastermind", *EXAMPLE, "--json"]) == 0
    assert [move["candidates"] for move in json.loads(capsys.readouterr().out)["moves"]] == [1296, 252]
    assert main(["grade", "mastermind", *EXAMPLE]) == 0
    assert "Best play averages 4.34" in capsys.readouterr().out
    assert main(["advise", "mastermind", "1234=3A1B"]) == 2
    assert main(["advise", "ab", "1234=0A0B", "5678=0A1B", "7890=1A2B", "--json"]) == 1
    assert [row["candidates"] for row in json.loads(capsys.readouterr().out)["suspects"]][:2] == [56, 72]


def test_ties_where_an_earlier_position_ruled_out_a_shorter_game():
    game = unriddle.load_game("mastermind:2x14")
    for secret in game.secrets[::15]:
        rows = []
        while (advice := unriddle.advise(game, rows, cache=False, threads=1)).guess is not None:
            assert advice.guess in advice.tied
            rows.append((advice.guess, game.reply(advice.guess, secret)))


def test_a_row_may_follow_a_contradiction_in_a_logic_game():
    game = unriddle.load_game("coins:3")
    guess = game.guesses[0]
    replies = sorted({game.reply(guess, secret) for secret in game.secrets})
    with pytest.raises(unriddle.ContradictionError, match="Row 2"):
        unriddle.advise(game, [(guess, reply) for reply in replies])
