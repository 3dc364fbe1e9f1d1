"""Exact totals without a tree, which spare a grade most of its searches.

At most one of n equally likely candidates is found by the next guess, so their total is at least 2n - 1. A guess
attains that exactly if it is a candidate and gives each candidate another reply. Every rule of play allows a candidate.
"""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from unriddle.errors import NoStrategyError
from unriddle.games.game import Game, generates
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.position import Position
from unriddle.search.problem import Problem
from unriddle.search.value import Value

_MOST_SECRETS, _MOST_ENTRIES = 1 << 14, 1 << 27
_MOST_PRICED = 1 << 20  # total weight: with turns, a cost may reach its square times the candidates
_MOST_CANDIDATES = 60
_MOST_GUESSES = 3
"""The longest line of a strategy that `by_counting` values."""


def by_counting(position: Position, first: str | None) -> Evaluation | None:
    """The least total with no limit on guesses, perhaps after the legal guess `first`. None if it needs a search."""
    game = position.game
    has_time = position.turns_left is None or position.turns_left >= _MOST_GUESSES
    if not (_is_plain(position) and has_time and position.count <= _MOST_CANDIDATES):
        return None
    if first is None and position.count > game.reply_matrix.label_count:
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


def adds_up(position: Position) -> bool:
    """Whether a move's total follows from those of its cells, and the whole matrix is small enough to keep."""
    game, rules = position.game, position.rules
    if generates(game) or game.secret_count > _MOST_SECRETS or game.secret_count * game.guess_count > _MOST_ENTRIES:
        return False
    matrix, whole = game.reply_matrix, Problem.whole(rules)
    if matrix.recommended is not None or matrix.ends_by_guessing or game.traits.has_costs or whole.has_dead_ends:
        return False
    if rules.weights is not None and not all(rules.weights):  # a cell that weighs nothing is weighed afresh
        return False
    if position.turns_left is not None and whole.weight > _MOST_PRICED:
        return False
    with suppress(NoStrategyError):
        whole.check()
        return True
    return False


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
