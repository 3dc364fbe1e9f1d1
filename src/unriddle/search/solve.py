"""`solve`: check the request, run a search, and have the verifier replay what it found."""

import dataclasses
from collections.abc import Callable

import numpy as np

from unriddle.errors import InputError, NoStrategyError, NotFoundError
from unriddle.games.game import Game, Goal
from unriddle.games.load import load_game
from unriddle.games.weights import Weights, load_weights
from unriddle.search.memory import plan
from unriddle.search.options import Heuristic, Method, Objective, Options, Scoring, check_choice
from unriddle.search.paths import tree_from_paths
from unriddle.search.problem import Problem
from unriddle.search.reporter import Reporter
from unriddle.search.solution import Progress, Solution
from unriddle.strategy.tree import Leaf, Node, Strategy
from unriddle.strategy.verifier import Score, replay

Callback = Callable[[Progress], None] | None


def solve(
    game: str | Game,
    *,
    objective: Objective = "average",
    goal: Goal | None = None,
    max_guesses: int | None = None,
    consistent: bool = False,
    first: str | None = None,
    weights: Weights | None = None,
    method: Method | Scoring = "exact",
    heuristic: Heuristic | None = None,
    branching: int | None = None,
    depth: int | None = None,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callback = None,
) -> Solution:
    """A strategy for `game`. The method `exact` finds the best of those that obey the options, and proves it best.

    `consistent` allows only guesses that could be the secret. `first` fixes the opening. `method` may be a function
    that scores a guess by the sizes of its cells. Under `two-phase`, the first `depth` guesses are each chosen among
    the `branching` best by `heuristic`. `memory` is in bytes. `progress` is called several times a second.
    The tree does not depend on `threads` or `memory`.

    Raises `NoStrategyError` if no strategy obeys the options, and `NotFoundError` if an inexact method found none.
    """
    game = load_game(game)
    goal = goal or game.goal
    check_choice("goal", goal, Goal)
    game._check_rules(goal, consistent)
    options = Options(objective, method, max_guesses, first, heuristic, branching, depth, threads, memory)
    game._check_size(method)
    if method in ("exact", "two-phase"):
        plan(game, game.secret_count, options.thread_count, memory)  # refuse before anything is listed
    candidates = np.arange(len(game.secrets))
    return solve_problem(Problem(game, goal, consistent, candidates, load_weights(game, weights)), options, progress)


def solve_problem(problem: Problem, options: Options, progress: Callback = None) -> Solution:
    """As `solve`, from any position. Guesses are counted from there."""
    if options.first is not None:
        options = dataclasses.replace(options, first=_legal_opening(problem, options.first))
    problem.check()
    if problem.is_settled:
        return _without_search(problem, options)
    first = None if options.first is None else problem.game._guess_numbers[options.first]
    if options.method == "exact" or options.method == "two-phase":
        return _by_engine(problem, options, first, progress)
    return _by_heuristic(problem, options, options.method, first, progress)


def _legal_opening(problem: Problem, text: str) -> str:
    guess = problem.game.parse_guess(text)
    if objection := problem.game.objection(guess, problem.history):
        raise InputError(f"The guess {guess} is not allowed here: {objection}.")
    if problem.consistent and guess not in problem.names:
        raise InputError(f"The guess {guess} cannot be the secret, so it is not consistent play.")
    return guess


def _by_engine(problem: Problem, options: Options, first: int | None, progress: Callback) -> Solution:
    layout = plan(problem.game, len(problem.candidates), options.thread_count, options.memory)

    from unriddle.search.campaign import Campaign
    from unriddle.search.solver import Solver

    solver = Solver(problem, layout, options.least_first)
    reporter = Reporter(progress, lambda: solver.nodes)
    _start_from_counting(reporter, problem, options.objective)
    campaign = Campaign(solver, options, first, reporter)
    found = campaign.exact() if options.method == "exact" else campaign.two_phase()
    strategy, score = _replayed(problem, tree_from_paths(problem, found.paths))
    value = _value(score, options.objective)
    if (
        value < found.lower
        or (found.proved and value > found.lower)
        or score.worst > (found.max_guesses or score.worst)
    ):
        raise RuntimeError(f"The search claims {found.lower}, but its strategy scores {score}. Please report this.")
    return Solution(strategy, score, options.objective, found.lower, found.proved, solver.seconds, solver.nodes)


def _by_heuristic(
    problem: Problem, options: Options, heuristic: Heuristic | Scoring, first: int | None, progress: Callback
) -> Solution:
    from unriddle.search.greedy import Greedy

    greedy = Greedy(problem, heuristic)
    reporter = Reporter(progress, lambda: greedy.nodes)
    lower = _start_from_counting(reporter, problem, options.objective)
    paths = greedy.paths(first, options.thread_count, reporter.tick)
    strategy, score = _replayed(problem, tree_from_paths(problem, paths))
    if options.max_guesses is not None and score.worst > options.max_guesses:
        raise NotFoundError(
            f"This heuristic needs up to {score.worst} guesses, not {options.max_guesses}. "
            "A strategy within the limit may still exist: try the method two-phase or exact."
        )
    return Solution(strategy, score, options.objective, lower, False, greedy.seconds, greedy.nodes)


def _without_search(problem: Problem, options: Options) -> Solution:
    """The answer is known. Only `reveal` calls for a guess, and only a fixed opening for one before it."""
    game, secret, first = problem.game, problem.names[0], options.first
    tree: Node | Leaf = Node(secret)
    if problem.goal == "determine":
        tree = Leaf(game.answer(secret))
    elif first is not None and first != secret:
        tree = Node(first, {game.reply(first, secret): tree})
    strategy, score = _replayed(problem, tree)
    if options.max_guesses is not None and score.worst > options.max_guesses:
        raise NoStrategyError(f"No strategy always finishes within {options.max_guesses} guesses.")
    return Solution(strategy, score, options.objective, _value(score, options.objective), True, 0.0, 0)


def _start_from_counting(reporter: Reporter, problem: Problem, objective: Objective) -> int:
    total, worst = problem.counting_bounds()
    reporter.narrow("total", total)
    if objective == "worst":
        reporter.narrow("worst", worst)
    return worst if objective == "worst" else total


def _replayed(problem: Problem, tree: Node | Leaf) -> tuple[Strategy, Score]:
    strategy = Strategy(problem.game, problem.goal, tree)
    return strategy, replay(strategy, problem.weights, problem.names, problem.history)


def _value(score: Score, objective: Objective) -> int:
    return score.worst if objective == "worst" else score.total
