"""The next guess of a listed position, where the search of a whole tree would not fit into the time.

One guess of each symmetric class is scored on growing samples. With few candidates, the best are then played out.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from unriddle import clock, limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import cannot_finish
from unriddle.games.arrays import WIN, Array
from unriddle.games.game import generates
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.numbering import Numbering
from unriddle.search.counting import counting_bounds, weighted_bound
from unriddle.search.listed_search import require_legal
from unriddle.search.one_move import Candidates, best_guesses, representatives
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.value import Value
from unriddle.strategy.replay import replay
from unriddle.strategy.tree import Node, Strategy

# The work that a first rough tree takes.
_PER_REPLY, _PER_CANDIDATE, _PER_GUESS = 3, 100_000, 5_000
_ALWAYS_ALLOWED = 5 * 10**8
_PER_COUNTED = 200  # work for each candidate, kept back to count the replies to the advice
_PER_PLAYED, _PER_SCORED = 200_000, 20  # work of a node that is played out, and of each reply that it scores
_PLAYED_OUT_UP_TO = 2_000  # candidates
_LEAST_WORK = 5 * 10**7  # a few candidates are played out whatever the budget
_TRIED = 128  # guesses at each later node
_LEAST_WEIGHT = 1e-3  # a candidate that weighs nothing must still be told apart


def tree_fits(problem: Problem, resources: Resources) -> bool:
    if not resources.budget.is_limited:
        return True
    count, guesses = len(problem.candidates), problem.game.guess_count
    work = _PER_REPLY * count * guesses + _PER_CANDIDATE * count + _PER_GUESS * guesses
    return count <= limits.MAX_SEARCHED and work <= max(0.7 * resources.budget.size, _ALWAYS_ALLOWED)


def needs_estimate(problem: Problem, numbering: Numbering, options: Options, resources: Resources) -> bool:
    """Estimate first if naming the candidates would take long, since the estimate may settle the position."""
    game = problem.game
    if not resources.budget.is_limited or options.method != "exact":
        return False
    if generates(game) or game.guess_count > limits.MAX_LISTED:
        return False
    if not numbering.avoids_lists and (tree_fits(problem, resources) or problem.is_partial):
        return False
    return game.winning_reply is None or bool(numbering.own_guesses(problem.candidates).min() >= 0)


def estimate(problem: Problem, numbering: Numbering, options: Options, resources: Resources) -> Evaluation:
    """The candidates must have different answers, and be legal guesses if the game has a winning reply.

    With few candidates the best guesses are played out, and the result has the figures of the best such strategy.
    Otherwise it is an estimate, which has only the counting bound.
    """
    work = (0.1 if tree_fits(problem, resources) else 0.6) * resources.budget.left
    budget = resources.budget.within(work - _PER_COUNTED * len(problem.candidates))
    began, game, objective, limit = clock.now(), problem.game, options.objective, options.max_guesses
    total, worst = counting_bounds(game, problem.goal, len(problem.candidates))
    if problem.weights is not None:
        total = weighted_bound(game, problem.goal, problem.weights)
    own = numbering.own_guesses(problem.candidates)
    candidates = Candidates(game, problem.candidates, problem.weight_array.astype(float).clip(min=_LEAST_WEIGHT), own)
    forced = None if options.first is None else _legal_opening(problem, numbering, own, options.first)
    if limit is not None and worst > limit:
        raise cannot_finish(limit, options.first)

    plays_out = problem.goal == "reveal" and len(candidates) <= _PLAYED_OUT_UP_TO
    if forced is not None:
        finalists = np.array([forced])
    elif plays_out and len(obvious := _separating(candidates)):
        finalists = obvious[:1]
    else:
        legal = _legal_guesses(problem, numbering, own)
        finalists = best_guesses(candidates, legal, budget.share(0.5 if plays_out else 1))

    played: list[Evaluation] = []
    with suppress(OutOfBudgetError):
        budget = budget.at_least(_LEAST_WORK)
        for guess in finalists.tolist() if plays_out else ():
            tree = _play_out(candidates, guess, numbering, budget)
            names = list(numbering.secret_names(problem.candidates))
            score = replay(Strategy(game, problem.goal, tree), problem.weights, names, problem.history)
            if limit is None or score.worst <= limit:
                played.append(Evaluation((tree.guess,), Value.of(score)))
    lower, seconds = objective.value(total, worst), clock.now() - began
    if not played:
        guesses = (numbering.guess_name(int(finalists[0])),)
        return Evaluation(guesses, Value(lower=lower), is_estimate=True, seconds=seconds)
    best = min(played, key=lambda found: objective.order(found.value))
    proved = objective.upper(best.value) == lower and (best.value.worst == worst or not objective.minimises_worst)
    return replace(best, value=replace(best.value, lower=lower, proved=proved), seconds=seconds)


def _legal_opening(problem: Problem, numbering: Numbering, own: Array, text: str) -> int:
    guess = problem.game.parse_guess(text)
    number = numbering.guess_number(guess)
    require_legal(problem.game, problem.history, guess, problem.consistent and number not in own)
    return number


def _legal_guesses(problem: Problem, numbering: Numbering, own: Array) -> Array:
    game = problem.game
    if problem.revealed is not None:
        return problem.legal_guesses()
    guesses: Array = np.arange(game.guess_count)
    if game.symmetries is not None and not problem.is_weighted:
        played = np.array([numbering.guess_number(guess) for guess, _ in problem.history], np.int64)
        guesses = representatives(game.symmetries, played)
    if not problem.consistent:
        return guesses
    guesses = guesses[np.isin(guesses, own, kind="table")]
    return guesses if len(guesses) else own


def _separating(candidates: Candidates) -> Array:
    """The guesses of the heaviest candidates that tell all others apart. No guess does better."""
    matrix, own = candidates.game.reply_matrix, candidates.own[candidates.weights == candidates.weights.max()]
    if len(candidates) > matrix.label_count:
        return np.zeros(0, np.int64)
    labels = np.sort(matrix.labels(candidates.numbers, own), axis=0)
    separating: Array = own[(labels[1:] != labels[:-1]).all(axis=0)]
    return separating


def _play_out(candidates: Candidates, guess: int, numbering: Numbering, budget: Budget) -> Node:
    """After `guess`, always the candidate that tells most. A candidate is legal under every rule of play."""
    budget.check(_PER_PLAYED + _PER_SCORED * len(candidates) * min(len(candidates), _TRIED))
    game, name, children = candidates.game, numbering.guess_name(guess), {}
    labels = game.reply_matrix.labels(candidates.numbers, np.array([guess]))[:, 0]
    for label in set(labels.tolist()) - {WIN}:
        cell = candidates.part(np.flatnonzero(labels == label))
        reply = game.unchecked_reply(name, next(numbering.secret_names(cell.numbers[:1])))
        if len(cell) == 1:
            children[reply] = Node(numbering.guess_name(int(cell.own[0])))
        else:
            tried = cell.own[:: len(cell) // _TRIED + 1]
            children[reply] = _play_out(cell, int(tried[cell.scores(tried).argmax()]), numbering, budget)
    return Node(name, dict(children))
