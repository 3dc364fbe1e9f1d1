"""Exact totals without a tree, which spare a grade most of its searches.

At most one of n equally likely candidates is found by the next guess, so their total is at least 2n - 1. A guess
attains that exactly if it is a candidate and gives each candidate another reply. Every rule of play allows a candidate.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from unriddle.budget import OutOfBudgetError
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.games.game import Game
from unriddle.kinds.cache import Cache
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

_AT_ONCE = 10**8  # work
_MOST_CANDIDATES = 60
_MOST_GUESSES = 3
"""The longest line of a strategy that `by_counting` values."""


def by_counting(position: Position, first: str | None) -> Evaluation | None:
    """The least total with no limit on guesses, perhaps after the legal guess `first`. None if it needs a search."""
    game = position.game
    has_time = position.turns_left is None or position.turns_left >= _MOST_GUESSES
    if not (_is_plain(position) and has_time and position.count <= _MOST_CANDIDATES):
        return None
    names, numbers = list(position.names()), game.reply_matrix.guess_numbers
    if any(name not in numbers for name in names):
        return None
    if first is None:
        guesses = tuple(sorted((name for name in names if _separates(game, name, names)), key=numbers.__getitem__))
        total = 2 * len(names) - 1
    else:
        cells = defaultdict[str, list[str]](list)
        for name in names:
            cells[game.unchecked_reply(first, name)].append(name)
        rest = [cell for reply, cell in cells.items() if reply != game.winning_reply]
        is_settled = all(any(_separates(game, name, cell) for name in cell) for cell in rest)
        guesses, total = (first,) if is_settled else (), len(names) + sum(2 * len(cell) - 1 for cell in rest)
    return Evaluation(guesses, Value(total, lower=total, proved=True), tied=guesses) if guesses else None


def by_engine(position: Position, first: str, resources: Resources, cache: Cache) -> Evaluation | None:
    """The least total after the legal guess `first`, if the game's kept workspace finds it at once."""
    game = position.game
    if not _is_plain(position) or position.turns_left is not None or first not in game.reply_matrix.guess_numbers:
        return None
    with cache.workspace(position.rules, resources) as workspace, suppress(OutOfBudgetError):
        if workspace:
            search = MatrixSearch(position.problem, Options(first=first), resources, workspace)
            total = search.runs(resources.budget.within(_AT_ONCE)).least_cost()
            return Evaluation((first,), Value(total, lower=total, proved=True), tied=(first,))
    return None


def _is_plain(position: Position) -> bool:
    game, rules = position.game, position.rules
    if rules.goal != "reveal" or rules.weights is not None:
        return False
    return position.basis is None and game.code_format is not None and game.winning_reply is not None


def _separates(game: Game, guess: str, names: Sequence[str]) -> bool:
    seen = set()
    for name in names:
        if (reply := game.unchecked_reply(guess, name)) in seen:
            return False
        seen.add(reply)
    return True
