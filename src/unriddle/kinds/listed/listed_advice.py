"""The next guess of a listed position in time: by the search of a tree where that fits, and by estimate otherwise."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from unriddle import limits
from unriddle.errors import NotFoundError, TooLargeError
from unriddle.games.game import generates
from unriddle.games.rules import Rules
from unriddle.kinds.best_known import BestKnown, merged
from unriddle.kinds.evaluation import Best, Cache, Evaluation, fingerprint_for
from unriddle.kinds.listed.estimate import estimate
from unriddle.kinds.listed.listed_evaluation import evaluate_by_search, recall
from unriddle.kinds.numbering import Numbering
from unriddle.search.objective import AVERAGE
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem

# Seconds that a first rough tree takes.
_PER_REPLY, _PER_CANDIDATE, _PER_GUESS = 3e-9, 1e-4, 5e-6
_ALWAYS_ALLOWED = 0.5
_PER_COUNTED = 200  # work for each candidate, kept back to count the replies to the advice


def recommend(
    rules: Rules, problem: Problem, numbering: Numbering, options: Options, resources: Resources, cache: Cache
) -> Evaluation:
    time_limit = resources.time_limit
    if time_limit is None or not _needs_estimate(problem, numbering, options, time_limit):
        return evaluate_by_search(rules, problem, options, resources, cache)
    if options.objective.within is not None:
        if _tree_fits(problem, time_limit):
            return evaluate_by_search(rules, problem, options, resources, cache)
        found = recommend(rules, problem, numbering, replace(options, objective=AVERAGE), resources, cache)
        return Evaluation(Best(found.preferred[:1]), 0, is_estimate=True, seconds=found.seconds)
    if not numbering.avoids_lists and (searched := recall(problem, options, time_limit, cache)):
        return searched
    fingerprint = _fingerprint(problem, options, cache)
    known = BestKnown.fetch(cache, fingerprint)
    if known and known.suffices_for(time_limit):
        return known.found

    if problem.game.winning_reply is None:
        problem.check()
    has_tree = _tree_fits(problem, time_limit)
    work = (0.1 if has_tree else 0.6) * resources.budget.left - _PER_COUNTED * len(problem.candidates)
    found = estimate(problem, numbering, options, resources.budget.within(work))
    if has_tree and not found.optimal:
        with suppress(NotFoundError, TooLargeError):
            searched = evaluate_by_search(rules, problem, options, resources.keeping(0.2), cache)
            found = merged(found, replace(searched, seconds=found.seconds + searched.seconds), options.objective)
    if known:
        found = merged(known.found, found, options.objective)
    BestKnown(found, time_limit).keep(cache, fingerprint)
    return found


def _tree_fits(problem: Problem, time_limit: float) -> bool:
    count, guesses = len(problem.candidates), problem.game.guess_count
    seconds = _PER_REPLY * count * guesses + _PER_CANDIDATE * count + _PER_GUESS * guesses
    return count <= limits.MAX_SEARCHED and seconds <= max(0.7 * time_limit, _ALWAYS_ALLOWED)


def _needs_estimate(problem: Problem, numbering: Numbering, options: Options, time_limit: float) -> bool:
    """Where even the list of names is dear the estimate goes first, since it may settle the position."""
    game = problem.game
    if options.method != "exact" or generates(game) or game.guess_count > limits.MAX_LISTED:
        return False
    if not numbering.avoids_lists and (_tree_fits(problem, time_limit) or problem.is_partial):
        return False
    return game.winning_reply is None or bool(numbering.own_guesses(problem.candidates).min() >= 0)


def _fingerprint(problem: Problem, options: Options, cache: Cache) -> str | None:
    """Unlike a `Fingerprint` it needs no names and no sorting, and is not shared by symmetric positions."""
    limit = None if options.max_guesses is None else int(options.max_guesses)
    rules = problem.game.provenance.identity, problem.goal, problem.consistent, options.objective.name, limit
    described = ["one move", *rules, options.first, problem.history]
    return fingerprint_for(cache, problem.game, described, np.array(problem.weights or (), "<i8").tobytes())
