"""The evaluation of a listed position, by search."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.errors import NoStrategyError
from unriddle.games.arrays import Array
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.listed.searches import search_problem
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.solution import Solution
from unriddle.search.value import Value


def evaluate_by_search(
    rules: Rules, problem: Problem, options: Options, resources: Resources, cache: Cache, with_ties: bool = True
) -> Evaluation:
    if options.objective.within is not None:
        solution = search_problem(problem, options, resources).solve()
        # The total is not proved, and is improved only while there is time.
        is_final = solution.optimal and resources.budget.left >= resources.budget.size * 0.6
        return replace(_opening(solution), seconds=solution.seconds, is_final=is_final)
    if problem.is_settled:
        found = _opening(search_problem(problem, options, resources).solve())
        return replace(found, tied=found.guesses, winning=found if found.value.worst == 1 else None)
    if len(problem.candidates) > limits.MAX_SEARCHED:
        problem.game.reply_matrix.check_method(options.method)
    with cache.workspace(rules, resources) as workspace:
        search = search_problem(problem, options, resources, workspace)
        solution = search.solve()
        found = _opening(solution)
        if isinstance(search, MatrixSearch) and options.method == "exact" and solution.optimal:
            with suppress(OutOfBudgetError):
                for fuller in _with_ties(search, resources.budget, solution) if with_ties else ():
                    found = fuller
                found = replace(found, is_final=True)
        return replace(found, seconds=search.seconds)


def _with_ties(search: MatrixSearch, budget: Budget, solution: Solution) -> Iterator[Evaluation]:
    """First with the tied guesses, and then with the best candidate too."""
    budget.check()
    from unriddle.engine.ties import find_ties

    problem = search.problem

    def named(guesses: Array) -> tuple[str, ...]:
        return tuple(problem.game.guesses[guess] for guess in guesses.tolist())

    def with_ties(solution: Solution, openings: Array | None) -> Evaluation:
        ties = find_ties(search, budget, solution, openings)
        found = replace(_opening(solution), tied=named(ties.tied))
        if not search.objective.minimises_cost:  # the total is that of one tree, and so belongs to its opening alone
            return found
        return replace(found, guesses=named(ties.best), value=replace(found.value, worst=ties.solution.worst))

    found = with_ties(solution, search.openings)
    own, names = problem.game.reply_matrix.own_guess[problem.candidates], set(problem.names)
    candidates = np.sort(own[own >= 0])
    winning = tuple(guess for guess in found.guesses if guess in names)
    if winning and len(candidates):
        yield replace(found, winning=Evaluation(winning, found.value))
        return
    yield found
    if search.first is None and len(candidates):
        with suppress(NoStrategyError):
            solution = search.verified(search.runs_among(candidates, budget).exact())
            yield replace(found, winning=replace(with_ties(solution, candidates), tied=()))


def _opening(solution: Solution) -> Evaluation:
    assert solution.first is not None
    value = Value.of(solution.score, solution.lower_bound, solution.optimal)
    return Evaluation((solution.first,), replace(value, misses=solution.misses))
