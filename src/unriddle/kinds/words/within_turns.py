"""The guess with the best chance to win within a game's own turns or a given number, and then the least average.

The engine searches with a high price on the first guess past the turns. A large position is searched on its likeliest
candidates only, which gives an estimate.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from unriddle import clock
from unriddle.budget import OutOfBudgetError
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.games.arrays import WIN, Array
from unriddle.games.subgame import Subgame
from unriddle.kinds.evaluation import Evaluation
from unriddle.search.objective import Objective, turns_first
from unriddle.search.one_move import Candidates, tally
from unriddle.search.options import Options, Resources
from unriddle.search.paths import tree_from_paths
from unriddle.search.problem import Problem
from unriddle.search.value import Value
from unriddle.strategy.replay import replay
from unriddle.strategy.tree import Strategy

_ALL_SEARCHED, _MOST_SEARCHED = 300, 4_000  # candidates
_LIGHTEST = 0.01  # of the heaviest candidate: a large position is searched without lighter ones
_PROVED_UP_TO = 60  # candidates, under a prior
_BRANCHING = 10
_ONE_MOVE_FROM = 600  # likely candidates: a tree for so many takes more than a second
_FINALISTS = 200
_LEAST_WORK = 5 * 10**7


def among_recommended(problem: Problem, first: str | None, members: Array | None = None) -> Problem:
    """The problem, or some of its candidates, with only the recommended guesses, those candidates and `first`."""
    matrix, members = problem.game.reply_matrix, np.arange(len(problem.candidates)) if members is None else members
    kept = np.ones(problem.game.guess_count, bool) if matrix.recommended is None else matrix.recommended.copy()
    kept[matrix.own_guess[problem.candidates[members]]] = True
    if first is not None:
        kept[matrix.guess_numbers[first]] = True
    game = Subgame(problem.game, problem.candidates[members], np.flatnonzero(kept))
    weights = problem.weights and [problem.weights[member] for member in members.tolist()]
    return replace(problem, game=game, candidates=np.arange(len(members)), weights=weights)


def for_turns(whole: Problem, left: int, first: str | None) -> tuple[Problem, Objective]:
    """What the engine searches for a win within `left` turns. Under a prior that is the likeliest candidates only."""
    has_prior = whole.game.reply_matrix.recommended is not None
    problem = among_recommended(whole, first, _likeliest_members(whole)) if has_prior else whole
    return problem, turns_first(left, problem.weight, has_prior=has_prior)


def best_chance(whole: Problem, left: int, first: str | None, resources: Resources) -> Evaluation:
    """`left` turns remain. An estimate has the total that its likeliest candidates suggest."""
    began, found = clock.now(), _search(whole, left, first, resources)
    return replace(found, seconds=clock.now() - began)


def _search(whole: Problem, left: int, first: str | None, resources: Resources) -> Evaluation:
    has_prior = whole.game.reply_matrix.recommended is not None
    problem, objective = for_turns(whole, left, first)
    count, lower = len(problem.candidates), whole.counting_bounds()[0]
    resources = replace(resources.keeping(0.2), progress=None)  # the bounds are in prices, which tell a user nothing
    options = Options(objective, "two-phase", first=first, branching=_BRANCHING)
    search = MatrixSearch(problem, options, resources)
    openings = advisable_openings(problem, left) if search.openings is None else search.openings
    if has_prior and count >= _ONE_MOVE_FROM:
        return replace(_look_one_ahead(problem, openings, whole.weight, lower), is_final=True)
    paths, is_proved, is_final = None, False, False
    with suppress(OutOfBudgetError):
        runs = search.runs_among(openings, resources.budget.at_least(_LEAST_WORK))
        paths = runs.two_phase().paths
        if count <= _PROVED_UP_TO or not has_prior:
            paths, is_proved = runs.exact().paths, True
        is_final = True
    if paths is None:
        return _look_one_ahead(problem, openings, whole.weight, lower)

    guess, lengths = problem.game.guesses[paths[0, 0]], (paths >= 0).sum(axis=1)
    weights = problem.weight_array
    if count < len(whole.candidates):
        total = int(lengths @ weights) * whole.weight // problem.weight
        return Evaluation((guess,), Value(total, lower=lower), is_estimate=True, is_final=is_final)
    strategy = Strategy(problem.game, problem.goal, tree_from_paths(problem, paths))
    score = replay(strategy, problem.weights, problem.names, problem.history)
    # A cheapest strategy that never misses has the least total of all that never miss, whatever a miss costs.
    # Under a prior the price of a miss is part of the question, and the position's `basis` states it.
    optimal = is_proved and (has_prior or score.worst <= left or left == 1 or not objective.takes_risks)
    value = Value.of(score, score.whole_total if optimal else lower, optimal)
    return Evaluation((guess,), replace(value, misses=objective.appraise(lengths, weights).misses), is_final=is_final)


def _look_one_ahead(problem: Problem, openings: Array, weight: int, lower: int) -> Evaluation:
    """A good guess without a tree, with the total that its cells suggest for `weight`.

    Of the guesses that tell most about a sample, it has the greatest sum of the square roots of its cells' chances.
    That measure lies between entropy and the number of cells, and foretells the length of a game better than entropy.
    """
    matrix = problem.game.reply_matrix
    shares = (problem.weight_array / problem.weight).clip(min=1e-12)
    candidates = Candidates(problem.game, problem.candidates, shares, matrix.own_guess[problem.candidates])
    finalists = openings[np.argsort(-next(candidates.samples()).scores(openings), kind="stable")[:_FINALISTS]]
    labels = matrix.labels(problem.candidates, finalists)
    best = int(np.sqrt(tally(labels, shares, matrix.label_count)).sum(axis=1).round(9).argmax())
    cells, misses = candidates.typical_cells(labels[:, best])
    average = 2 - cells[WIN] + cells @ misses
    total = max(round(average * weight), lower)
    return Evaluation((problem.game.guesses[finalists[best]],), Value(total, lower=lower), is_estimate=True)


def _likeliest_members(problem: Problem) -> Array:
    weights = problem.weight_array
    count = np.clip(np.count_nonzero(weights >= _LIGHTEST * weights.max()), _ALL_SEARCHED, _MOST_SEARCHED)
    return np.sort(np.argsort(-weights, kind="stable")[:count])


def advisable_openings(problem: Problem, left: int) -> Array:
    """The legal, useful guesses that may be advised.

    A word that is not recommended may be refused or may offend. It is advised only if it is more likely the secret
    than not, or if the turns are running out.
    """
    game = problem.game
    matrix, recommended = game.reply_matrix, None
    if isinstance(game, Subgame) and (safe := game.whole.reply_matrix.recommended) is not None:
        recommended = safe[game.kept_guesses]
    own, is_legal = matrix.own_guess[problem.candidates], np.zeros(game.guess_count, bool)
    is_legal[problem.legal_guesses()] = True
    if recommended is not None:
        is_legal &= recommended
    labels = matrix.labels(problem.candidates[:: len(own) // _ALL_SEARCHED + 1])
    is_fit = is_legal & ((labels != labels[0]).any(axis=0) | (labels[0] == WIN))
    weights = problem.weight_array
    is_fit[own] = True if recommended is None else recommended[own] | (2 * weights > weights.sum())
    if left <= 2 or not is_fit.any():
        is_fit[own] = True
    return np.flatnonzero(is_fit)
