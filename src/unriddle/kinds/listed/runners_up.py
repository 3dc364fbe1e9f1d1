"""The next best guesses, which `advise` adds where they come cheaply."""

import numpy as np

from unriddle.engine.matrix_search import MatrixSearch
from unriddle.games.arrays import distinct
from unriddle.games.game import generates
from unriddle.kinds.cache import Cache
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position
from unriddle.search.objective import AVERAGE
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

_SHOWN = 3
_MOST_ENTRIES = 1 << 21  # candidates times guesses
_MOST_CANDIDATES = 99
_WORK = 10**8


def runners_up(
    position: Position, best: Evaluation, options: Options, resources: Resources, cache: Cache
) -> tuple[Evaluation, ...]:
    """The best of the guesses that are not tied with the best, one for each class of equivalent guesses."""
    game, is_plain = position.game, options.objective is AVERAGE and options.first is None
    if not (is_plain and best.tied and best.value.proved) or generates(game):
        return ()
    if position.count > _MOST_CANDIDATES or position.count * game.guess_count > _MOST_ENTRIES:
        return ()
    if position.turns_left is not None or position.problem.is_settled:
        return ()
    options = options.after(len(position.history))
    entry = position.entry("alternatives", options, cache)
    found = entry and entry.recall(resources)
    if not found:
        if best.source != "search" or resources.budget.left < 2 * _WORK:
            return ()
        found = Evaluation((), Value(), runners_up=_search(position, best, options, resources, cache), is_final=True)
        if entry and found.runners_up:
            entry.keep(found, resources)
    return found.runners_up


def _search(
    position: Position, best: Evaluation, options: Options, resources: Resources, cache: Cache
) -> tuple[Evaluation, ...]:
    from unriddle.engine.guess_values import GuessValues

    game = position.game
    with cache.workspace(position.rules, resources) as workspace:
        values = GuessValues(MatrixSearch(position.problem, options, resources, workspace))
        classes, tied = values.classes, [game.reply_matrix.guess_numbers[guess] for guess in best.tied]
        leaders = distinct(classes.leader[classes.legal])
        others = np.setdiff1d(leaders, distinct(classes.leader[tied]), assume_unique=True)
        others = others[classes.is_useful[others]]
        if not values.solve_best(others, _SHOWN, resources.budget.extra(_WORK), with_ties=False):
            return ()
    proved = [(guess, value) for guess, value in sorted(values.known.items()) if value.total is not None]
    proved.sort(key=lambda pair: options.objective.order(pair[1]))
    return tuple(Evaluation((game.guesses[guess],), value) for guess, value in proved[:_SHOWN])
