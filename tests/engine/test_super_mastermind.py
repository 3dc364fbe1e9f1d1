"""A seeded sample of what is settled about `mastermind:5x8`, searched again without the rules that are new."""

import json
from random import Random

import numpy as np
import pytest
from paths import EXAMPLES

import unriddle
from unriddle.engine.cellwise import parts_of
from unriddle.engine.kernels.context import BOUND_ONLY, EVEN, FEASIBILITY, INF
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.games.rules import Rules
from unriddle.search.options import Options, Resources
from unriddle.search.paths import split_rows
from unriddle.search.problem import Problem

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def solver():
    options, resources = Options(without=["anagrams"]), Resources(threads=1, memory=3 << 30)
    return MatrixSearch(Problem.whole(Rules.of("mastermind:5x8")), options, resources).solver


def recorded_cells():
    openings = json.loads((EXAMPLES / "super-mastermind" / "bounds.json").read_text())["openings"]
    return [(guess, reply, cell) for guess, opening in openings.items() for reply, cell in opening["cells"].items()]


@pytest.mark.parametrize("seed", range(4))
def test_a_recorded_cell(solver, seed):
    guess, reply, cell = Random(seed).choice(
        [each for each in recorded_cells() if each[2]["exact"] and 300 < each[2]["candidates"] < 2500]
    )
    part = parts_of(solver, solver.problem.game.reply_matrix.guess_numbers[guess])[reply]
    assert solver.search(EVEN, None, None, cutoff=cell["lower"] + 1, part=part).value == cell["lower"]


@pytest.mark.parametrize("seed", range(6))
def test_a_second_guess_in_a_large_cell(solver, seed):
    """It costs at least the cell's recorded bound."""
    random, numbers = Random(seed), solver.problem.game.reply_matrix.guess_numbers
    first, reply, cell = random.choice([each for each in recorded_cells() if each[2]["candidates"] > 4000])
    second, part = np.array([random.randrange(len(numbers))]), parts_of(solver, numbers[first])[reply]
    assert solver.search(EVEN, None, second, cutoff=cell["lower"], part=part).value >= cell["lower"]


@pytest.mark.parametrize("seed", range(4))
def test_a_position_that_six_guesses_cannot_finish(solver, seed):
    """The largest cell after a good opening, and after one of the hundred best second guesses."""
    problem, random = solver.problem, Random(seed)
    first = problem.game.reply_matrix.guess_numbers[random.choice(["11223", "11234", "12345"])]
    rows = max(split_rows(problem, np.arange(len(problem.candidates)), first), key=len)
    ranked = solver.search(FEASIBILITY, 5, None, task=BOUND_ONLY, part=solver.part(rows, [first])).guesses
    second = random.choice(ranked[:100].tolist())
    rows = max(split_rows(problem, rows, second), key=len)
    assert solver.search(FEASIBILITY, 4, None, part=solver.part(rows, [first, second])).value >= INF


def test_the_strategy_meets_the_least_bound_of_any_opening():
    score = unriddle.verify(EXAMPLES / "super-mastermind" / "best.txt", game="mastermind:5x8")
    assert (score.total, score.worst) == (178292, 7)
    bounds = {}
    for guess, _, cell in recorded_cells():
        bounds[guess] = bounds.get(guess, 0) + cell["candidates"] + cell["lower"]
    assert sorted(bounds) == ["11111", "11112", "11122", "11123", "11223", "11234", "12345"]
    assert bounds.pop("11234") == score.total < min(bounds.values())
