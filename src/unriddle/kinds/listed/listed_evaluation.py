"""The evaluation of a listed position, from the cache or by search."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.errors import NoStrategyError, NotFoundError
from unriddle.games.arrays import Array
from unriddle.games.rules import Rules
from unriddle.kinds.best_known import BestKnown, merged
from unriddle.kinds.evaluation import Best, Cache, Evaluation
from unriddle.kinds.fingerprint import Fingerprint
from unriddle.kinds.listed.searches import search_problem
from unriddle.kinds.words.within_turns import evaluate_chance
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.solution import Solution

_UNFINISHED = "-unfinished"
"""Ends the fingerprint of work that was cut short, so that it never replaces a proof."""


def evaluate_by_search(
    rules: Rules, problem: Problem, options: Options, resources: Resources, cache: Cache, with_ties: bool = True
) -> Evaluation:
    """An exact search that was cut short is kept too, and is run again only with a longer time limit."""
    if options.objective.within is not None:
        return evaluate_chance(problem, options, resources, cache)
    if problem.is_settled:
        solution = search_problem(problem, options, resources).solve()
        best = _opening(solution)
        return Evaluation(best, solution.value, True, best.guesses, best if solution.worst == 1 else None)
    if len(problem.candidates) > limits.MAX_SEARCHED:
        problem.game.reply_matrix.check_method(options.method)
    with cache.workspace(rules, resources) as workspace:
        search = search_problem(problem, options, resources, workspace)
        exact = search if isinstance(search, MatrixSearch) and options.method == "exact" else None
        fingerprint = _fingerprint(problem, search.first, options, cache, with_ties) if exact else None
        known = _fetch(fingerprint, cache) if fingerprint else None
        if known and known.suffices_for(resources.time_limit):
            return known.found
        try:
            solution = search.solve()
        except NotFoundError:
            if known is None:
                raise
            found = replace(known.found, source="search")
        else:
            found = Evaluation(_opening(solution), solution.lower_bound, solution.optimal)
            if exact and solution.optimal:
                with suppress(OutOfBudgetError):
                    for fuller in _with_ties(exact, resources.budget, solution) if with_ties else ():
                        found = fuller
                    if fingerprint:
                        cache.keep(fingerprint.digest, _pack(fingerprint, found))
                    return replace(found, seconds=search.seconds)
        if known:
            found = merged(known.found, found, options.objective)
        if fingerprint and resources.time_limit is not None:
            unfinished = {"optimal": found.optimal, "spent": resources.time_limit}
            cache.keep(fingerprint.digest + _UNFINISHED, _pack(fingerprint, found) | unfinished)
        return replace(found, seconds=search.seconds)


def recall(problem: Problem, options: Options, time_limit: float, cache: Cache) -> Evaluation | None:
    """What an earlier exact search left in the cache, if it had at least this much time."""
    first = None if options.first is None else problem.game.parse_guess(options.first)
    fingerprint = _fingerprint(problem, first, options, cache)
    known = _fetch(fingerprint, cache) if fingerprint else None
    return known.found if known and known.suffices_for(time_limit) else None


def _fingerprint(
    problem: Problem, first: str | None, options: Options, cache: Cache, with_ties: bool = True
) -> Fingerprint | None:
    if not cache.remembers or problem.game.provenance.identity is None:
        return None
    limit = None if options.max_guesses is None else min(int(options.max_guesses), len(problem.candidates) + 1)
    return Fingerprint(problem, first, [options.objective.name, limit, with_ties])


def _fetch(fingerprint: Fingerprint, cache: Cache) -> BestKnown | None:
    if entry := cache.fetch(fingerprint.digest):
        return BestKnown(_unpack(fingerprint, entry), math.inf)
    if entry := cache.fetch(fingerprint.digest + _UNFINISHED):
        return BestKnown(replace(_unpack(fingerprint, entry), optimal=entry["optimal"]), entry["spent"])
    return None


def _with_ties(search: MatrixSearch, budget: Budget, solution: Solution) -> Iterator[Evaluation]:
    """First with the tied guesses, and then with the best candidate too."""
    budget.check()
    from unriddle.engine.ties import find_ties

    problem = search.problem

    def named(guesses: Array) -> tuple[str, ...]:
        return tuple(problem.game.guesses[guess] for guess in guesses.tolist())

    def best_and_tied(solution: Solution, openings: Array | None) -> tuple[Best, tuple[str, ...]]:
        ties = find_ties(search, budget, solution, openings)
        if not search.objective.minimises_cost:  # the total is that of one tree, and so belongs to its opening alone
            return _opening(solution), named(ties.tied)
        return Best(named(ties.best), solution.total, ties.solution.worst), named(ties.tied)

    best, tied = best_and_tied(solution, search.openings)
    found = Evaluation(best, solution.lower_bound, True, tied)
    own, names = problem.game.reply_matrix.own_guess[problem.candidates], set(problem.names)
    candidates = np.sort(own[own >= 0])
    winning = tuple(guess for guess in best.guesses if guess in names)
    if winning and len(candidates):
        yield replace(found, winning=replace(best, guesses=winning))
        return
    yield found
    if search.first is None and len(candidates):
        with suppress(NoStrategyError):
            solution = search.verified(search.runs_among(candidates, budget).exact())
            yield replace(found, winning=best_and_tied(solution, candidates)[0])


def _opening(solution: Solution) -> Best:
    assert solution.first is not None
    return Best((solution.first,), solution.total, solution.worst)


def _pack(fingerprint: Fingerprint, found: Evaluation) -> dict[str, Any]:
    def pack(best: Best | None) -> object:
        return best and [fingerprint.encode(best.guesses), best.total, best.worst]

    tied = fingerprint.encode(found.tied)
    return {"best": pack(found.best), "value": found.lower_bound, "tied": tied, "winning": pack(found.winning)}


def _unpack(fingerprint: Fingerprint, entry: dict[str, Any]) -> Evaluation:
    best, winning = (
        part and Best(fingerprint.decode(part[0]), *part[1:]) for part in (entry["best"], entry["winning"])
    )
    return Evaluation(best, entry["value"], True, fingerprint.decode(entry["tied"]), winning, "cache")
