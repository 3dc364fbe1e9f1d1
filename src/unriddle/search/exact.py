"""The three objectives, each as one or more runs of the engine."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from unriddle.errors import NoStrategyError
from unriddle.games.game import Array
from unriddle.search.context import EVEN, FREE, INF, WEIGHTED
from unriddle.search.solution import Objective, Progress
from unriddle.search.solver import Solver


@dataclass(frozen=True)
class Found:
    paths: Array
    value: int
    """Of the objective: a total, or under `worst` a number of guesses."""
    max_guesses: int | None


def search_exactly(
    solver: Solver,
    objective: Objective,
    max_guesses: int | None,
    first: int | None,
    progress: Callable[[Progress], None],
) -> Found:
    began, weights = time.perf_counter(), solver.problem.weights

    def fits(guesses: int | None, proved: int, paths: bool = False) -> tuple[bool, Array | None]:
        def watch(*_: int | None) -> None:
            progress(Progress("worst", proved, None, solver.nodes, time.perf_counter() - began))

        outcome = solver.search(FREE, guesses, first, paths=paths, watch=watch)
        return outcome.value < INF, outcome.paths

    if (max_guesses is not None or solver.problem.has_dead_ends) and not fits(max_guesses, 1)[0]:
        opening = "" if first is None else f" that opens with {solver.problem.game.guesses[first]}"
        limit = "" if max_guesses is None else f" within {max_guesses} guesses"
        raise NoStrategyError(f"No strategy{opening} always finishes{limit}.")
    if objective != "average":
        max_guesses = 1
        while not (fit := fits(max_guesses, max_guesses, paths=objective == "worst"))[0]:
            max_guesses += 1
        if fit[1] is not None:
            return Found(fit[1], max_guesses, max_guesses)

    # Equal weights only scale the total, and the bounds for them are sharper and cheaper.
    costing, scale = (WEIGHTED, 1) if weights and len(set(weights)) > 1 else (EVEN, weights[0] if weights else 1)

    def watch(lower: int, upper: int | None) -> None:
        elapsed = time.perf_counter() - began
        progress(Progress("total", scale * lower, upper and scale * upper, solver.nodes, elapsed))

    outcome = solver.search(costing, max_guesses, first, paths=True, watch=watch)
    assert outcome.paths is not None
    return Found(outcome.paths, scale * outcome.value, max_guesses)
