"""Advice with lies is a good guess even where there is no effort to prove it."""

from collections import Counter
from itertools import combinations
from random import Random

import numpy as np
import pytest

import unriddle
from unriddle import load_game
from unriddle.kinds.lies.lying_search import LyingSearch
from unriddle.search.objective import WORST
from unriddle.search.options import Options, Resources

NO_EFFORT = 1e-9


def unsplit_pairs(game, guess):
    cells = Counter(game.reply(guess, secret) for secret in game.secrets)
    return sum(size * (size - 1) // 2 for size in cells.values())


@pytest.mark.parametrize(
    ("spec", "best"),
    [
        ("mastermind:4x10,lies=1", "1234"),
        ("mastermind:4x10,lies=2", "1234"),
        ("number:9000,lies=1", "4500"),
        pytest.param("mastermind:5x8,lies=1", "11234", marks=pytest.mark.slow),
    ],
)
def test_a_large_position_gets_the_most_even_guess(spec, best):
    game = load_game(spec)
    advice = unriddle.advise(game, [], effort=NO_EFFORT, cache=False)
    assert not advice.optimal
    assert unsplit_pairs(game, advice.guess) == unsplit_pairs(game, best)


def test_a_large_position_after_a_poor_guess_gets_a_good_one():
    advice = unriddle.advise("mastermind:4x10,lies=1", ["1111=0A0B"], effort=NO_EFFORT, cache=False)
    assert len(set(advice.guess)) == 4


@pytest.mark.parametrize("seed", range(8))
def test_pairs_that_share_an_answer_do_not_count(seed, tmp_path):
    """Some variables are no part of the answer, and the position is too large to be scored pair by pair."""
    chance, variables = Random(seed), list("abcdefg")
    lines = [
        f"VARIABLES {', '.join(variables)}",
        "CONSTRAINT a | !a",
        f"TARGET {', '.join(chance.sample(variables, 2))}",
    ]
    for number in range(12):
        formula = chance.choice([" & ", " | "]).join(chance.sample(variables, chance.randint(1, 3)))
        lines += [f"EXPERIMENT 'mixed{number}'", f"OUTCOME 'yes' {formula}", f"OUTCOME 'no' !({formula})"]
    for name in variables:
        lines += [f"EXPERIMENT 'is_{name}'", f"OUTCOME 'yes' {name}", f"OUTCOME 'no' !{name}"]
    (tmp_path / "part.game").write_text("\n".join(lines))
    game = load_game(f"{tmp_path / 'part.game'},lies=1")

    def confused_pairs(guess):
        seen = [(game.reply(guess, secret), game.answer(secret)) for secret in game.secrets]
        return sum(one[0] == two[0] and one[1] != two[1] for one, two in combinations(seen, 2))

    first = LyingSearch(game, [], np.full(game.secret_count, 1), Options(WORST), Resources())._solver.best_guess(6)
    assert first == np.argmin([confused_pairs(guess) for guess in game.guesses])
    assert unriddle.solve(game, objective="worst").worst == unriddle.advise(game, [], cache=False).worst
