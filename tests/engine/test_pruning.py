"""No pruning rule changes a value or a tree, on games too large for brute force."""

from random import Random
from typing import get_args

import pytest
import reference
import word_reference
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import unriddle
from unriddle.bench.searches import SIGNATURE
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.games.rules import Rules
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem

RULES = get_args(unriddle.Pruning)


def outcome(spec, **options):
    try:
        solution = unriddle.solve(spec, **options)
    except unriddle.NoStrategyError:
        return None
    return solution.value, solution.worst, solution.strategy.tree


def dense_words(random, folder):
    """Few letters, so that families, nested cells and hard mode all matter."""
    words = random.sample(reference.codes("abcdef"[: random.randint(5, 6)], 3, True, True), random.randint(50, 110))
    options = random.choice(["", ",hard=yes", ",hard=yes", ",reply=jotto"])
    return word_reference.word_spec(folder, words[: random.randint(30, 50)], words, options)


@settings(max_examples=200, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck))
@given(seed=st.integers(0, 10**6), without=st.sets(st.sampled_from(RULES), min_size=1, max_size=3))
def test_rules_change_nothing(tmp_path_factory, seed, without):
    random = Random(seed)
    if seed % 2:
        spec = dense_words(random, tmp_path_factory.mktemp("words"))
    else:
        spec = f"{random.choice(['mastermind:3x4', 'mastermind:4x3', 'ab:3x5', 'ab:4x4', 'mastermind:2x7'])},"
        spec += random.choice(["", "", "reply=slots", "reply=tiles", "spare=1", "guess-repeats=yes"])
    game = unriddle.load_game(spec)
    options = {
        "objective": random.choice(["average", "average", "worst", "worst-then-average"]),
        "goal": random.choice(["reveal", "reveal", "determine"]),
        "consistent": random.random() < 0.2,
        "max_guesses": random.choice([None, None, 3, 4, 5]),
        "first": random.choice([None, random.choice(game.secrets)]),
        "weights": random.choice([None, None, {secret: random.randint(1, 3) for secret in game.secrets}]),
    }
    assert outcome(game, without=without, threads=random.randint(1, 2), **options) == outcome(game, **options)


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(("spec", "total"), [("mastermind:4x5", 2463), ("ab:4x7", 3639), ("ab:3x8", 1449)])
def test_known_totals_without_each_rule(spec, total, rule):
    assert unriddle.solve(spec, without=[rule]).total == total


def work(spec, without, **options):
    """Of one exact run: the nodes, the rows scanned, the columns of the submatrices, and whether it used anagrams."""
    search = MatrixSearch(Problem.whole(Rules.of(spec)), Options(without=without, **options), Resources(threads=1))
    search.improve()
    [context] = search.solver.space.contexts
    scans, columns = int(context.frames["scans"].sum()), int(context.submatrices["width"].sum())
    return search.nodes, scans, columns, bool(context.anagrams.is_ready.any())


@pytest.mark.parametrize("rule", RULES)
def test_a_switch_changes_the_work(rule, tmp_path):
    spec, options = "mastermind:4x6", {}
    others = ["anagrams"] if rule == "sheets" else []  # they leave few guesses for a submatrix to merge
    if rule in ("families", "subsets"):
        words = Random(1).sample(reference.codes("abcdefgh", 3, True, True), 300)
        spec, options = word_reference.word_spec(tmp_path, words, words, ",hard=yes"), {"max_guesses": 6}
    assert work(spec, [rule, *others], **options) != work(spec, others, **options)


def test_an_unknown_rule():
    with pytest.raises(unriddle.InputError, match="symmetry"):
        unriddle.solve("mastermind", without=["symetry"])


def test_the_signature():
    """A refactor keeps these values and nodes. A change to the pruning moves only the nodes."""
    solutions = {game: unriddle.solve(game, threads=1) for game in SIGNATURE}
    assert {game: (solution.value, solution.nodes) for game, solution in solutions.items()} == {
        "mastermind:3x8": (2359, 200),
        "mastermind:4x6": (5625, 536),
        "mastermind:5x3": (816, 43),
        "ab:3x10": (3575, 326),
        "ab:4x7": (3639, 190),
        "mastermind:3x4,reply=black": (280, 129),
    }
