import functools
from random import Random

import pytest
import reference

from unriddle import InputError, info


def test_counts_and_bounds():
    result = info("ab")
    assert (result.secrets, result.guesses, result.well_formed) == (5040, 5040, True)
    assert (result.lower_bound, result.worst_lower_bound) == (1 + 2 * 13 + 3 * 169 + 4 * 2197 + 5 * 2660, 5)


def test_any_size():
    assert info("mastermind:64x9999").secrets == 9999**64
    assert info("mastermind:1x1", "determine").lower_bound == 0
    assert info("ab:1x10000").lower_bound == 10000 * 10001 // 2


def test_unknown_goal():
    with pytest.raises(InputError, match="Did you mean 'reveal'"):
        info("ab", "revel")


@pytest.mark.parametrize("goal", ["reveal", "determine"])
@pytest.mark.parametrize("seed", range(25))
def test_bounds_hold(seed, goal):
    spec, rules = reference.random_peg_game(Random(seed))
    if least := reference.optimum(rules, "average", goal):
        assert info(spec, goal).lower_bound <= least["total"]
        assert info(spec, goal).worst_lower_bound <= reference.optimum(rules, "worst", goal)["worst"]


@pytest.mark.parametrize("colours", range(2, 9))
def test_determine_bound_is_the_best_tree_of_any_shape(colours):
    @functools.cache
    def least(n):  # with two pegs and black replies, a guess wins on one secret and splits the rest in two
        return n + min(least(k) + least(n - 1 - k) for k in range(n)) if n > 1 else 0

    assert info(f"mastermind:2x{colours},reply=black", "determine").lower_bound == least(colours**2)
