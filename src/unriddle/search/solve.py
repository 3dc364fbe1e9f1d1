"""`solve`: check the request, run a search, and have the verifier replay what it found."""

import os
from collections.abc import Callable
from typing import get_args

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, NoStrategyError, unknown
from unriddle.games.game import Game, Goal
from unriddle.games.load import load_game
from unriddle.games.weights import Weights, load_weights
from unriddle.search.memory import plan
from unriddle.search.paths import tree_from_paths
from unriddle.search.problem import Problem
from unriddle.search.solution import Objective, Progress, Solution
from unriddle.strategy.tree import Leaf, Node, Strategy
from unriddle.strategy.verifier import replay


def solve(
    game: str | Game,
    *,
    objective: Objective = "average",
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    first: str | None = None,
    weights: Weights | None = None,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Solution:
    """The best strategy for `game`, proved best among those that obey the options.

    `consistent` allows only guesses that could be the secret. `first` fixes the opening. `memory` is in bytes.
    `progress` is called several times a second. The tree does not depend on `threads` or `memory`.
    Raises `NoStrategyError` if no strategy obeys the options.
    """
    game = load_game(game)
    goal = goal or game.goal
    for name, given, choices in ("objective", objective, get_args(Objective)), ("goal", goal, get_args(Goal)):
        if given not in choices:
            raise unknown(name, str(given), choices)
    _check_number("The limit on guesses", max_guesses, 0)
    _check_number("The number of threads", threads, 1, limits.MAX_THREADS)
    _check_number("The memory limit", memory, 1)
    first = None if first is None else game.parse_guess(first)
    layout = plan(game, game.secret_count, threads or _cores(), memory)
    problem = Problem(game, goal, consistent, np.arange(game.secret_count), load_weights(game, weights))
    if consistent and first is not None and first not in game._secret_numbers:
        raise InputError(f"The opening {first} cannot be the secret, so it is not consistent play.")
    problem.check()

    if problem.is_settled:
        strategy = Strategy(game, goal, _without_search(problem, first))
        score = replay(strategy, problem.weights)
        if max_guesses is not None and score.worst > max_guesses:
            raise NoStrategyError(f"No strategy finishes within {max_guesses} guesses.")
        return Solution(strategy, score, objective, score.worst if objective == "worst" else score.total, True, 0.0, 0)

    from unriddle.search.exact import search_exactly
    from unriddle.search.solver import Solver

    solver = Solver(problem, layout)
    opening = None if first is None else game._guess_numbers[first]
    found = search_exactly(solver, objective, max_guesses, opening, progress or (lambda _: None))
    strategy = Strategy(game, goal, tree_from_paths(problem, found.paths))
    score = replay(strategy, problem.weights)
    value = score.worst if objective == "worst" else score.total
    if value != found.value or score.worst > (found.max_guesses or score.worst):
        raise RuntimeError(f"The search claims {found.value}, but its strategy scores {score}. Please report this.")
    return Solution(strategy, score, objective, found.value, True, solver.seconds, solver.nodes)


def _without_search(problem: Problem, first: str | None) -> Node | Leaf:
    secret = problem.names[0]
    if problem.goal == "determine":
        return Leaf(problem.game.answer(secret))
    if first is None or first == secret:
        return Node(secret)
    return Node(first, {problem.game.reply(first, secret): Node(secret)})


def _check_number(what: str, value: int | None, least: int, most: int | None = None) -> None:
    if value is not None and (not isinstance(value, int | np.integer) or not least <= value <= (most or value)):
        span = f"from {least} to {most}" if most else f"of at least {least}"
        raise InputError(f"{what} must be a whole number {span}, not {value!r}.")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
