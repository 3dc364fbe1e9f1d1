"""Head-to-head play: each player has a random secret to find, and the fewer guesses wins.

Needing a k-th guess turns a win into a draw where the opponent needs k guesses, and a draw into a loss where the
opponent needs k - 1. So the k-th guess has a price, the number of such secrets, and the exact search minimises the sum
of prices in place of the number of guesses.
"""

import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction

import numpy as np

from unriddle import stopping
from unriddle.budget import OutOfBudgetError
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.errors import InputError, TooLargeError, refuted
from unriddle.files import FilePath
from unriddle.games.game import Goal, has_matrix, require_plain
from unriddle.games.listing import list_in_time
from unriddle.games.load import GameLike
from unriddle.games.rules import Rules, require_plain_win
from unriddle.games.weights import Weights
from unriddle.results import Displayed
from unriddle.search.memory import plan
from unriddle.search.objective import Objective
from unriddle.search.options import Options, Resources
from unriddle.search.paths import tree_from_paths
from unriddle.search.problem import Problem
from unriddle.search.solution import Callback
from unriddle.strategy.replay import Score, guesses_needed, replay
from unriddle.strategy.storage import as_strategy
from unriddle.strategy.tree import Strategy, weights_of, with_weights

_MAX_COST = 1 << 50  # well below the engine's infinity
_BRANCHINGS = 4, 32  # good trees first: they are the answer if time runs out, and they narrow the proof


@dataclass(frozen=True, repr=False)
class Duel(Displayed):
    """The chances of the first player."""

    win: Fraction
    draw: Fraction
    loss: Fraction
    strategies: tuple[Strategy, Strategy]
    scores: tuple[Score, Score]


@dataclass(frozen=True, repr=False)
class BestReply(Displayed):
    strategy: Strategy
    duel: Duel
    """With this strategy as the first player."""
    optimal: bool
    """Whether it is proved that no strategy has a greater chance of a win less that of a loss."""
    seconds: float = field(compare=False)


def duel(
    first: Strategy | FilePath,
    second: Strategy | FilePath,
    *,
    game: GameLike | None = None,
    goal: Goal | None = None,
    weights: Weights | None = None,
) -> Duel:
    """The exact chances when each draws a secret of its own game, by its own weights unless others are given.

    Both are verified.
    """
    one, other = (_entrant(strategy, game, goal, weights) for strategy in (first, second))
    ours, theirs = _lengths(one), _lengths(other)
    outcomes = Counter[int]()
    for own, weight in ours.items():
        for rival, rival_weight in theirs.items():
            outcomes[(own > rival) - (own < rival)] += weight * rival_weight
    win, draw, loss = (Fraction(outcomes[sign], outcomes.total()) for sign in (-1, 0, 1))
    scores = replay(one, weights_of(one)), replay(other, weights_of(other))
    return Duel(win, draw, loss, (one, other), scores)


def best_reply(
    rival: Strategy | FilePath,
    *,
    game: GameLike | None = None,
    goal: Goal | None = None,
    weights: Weights | None = None,
    time_limit: float | None = None,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callback = None,
) -> BestReply:
    """The strategy with the greatest chance of a win, less that of a loss, against `rival`: Tanaka's objective.

    After `time_limit` seconds the best so far is returned, which is never worse than `rival` itself.
    """
    resources = Resources(threads, memory, time_limit, progress)
    rival = _entrant(rival, game, goal, weights)
    game = rival.game
    require_plain(game, "A best reply")
    require_plain_win(game, "A best reply")
    list_in_time(game, resources.budget)
    if not has_matrix(game) or (game.reply_matrix.is_charged and not game.reply_matrix.ends_by_guessing):
        raise InputError(f"A best reply needs a reply matrix, which {game.spec} does not have. Try a smaller game.")
    plan(game, game.secret_count, resources.thread_count, memory)
    lengths = _lengths(rival)
    # One more guess turns a win into a draw, and a draw into a loss, against the rival's games of these two lengths.
    prices = [lengths[guess - 1] + lengths[guess] for guess in range(1, max(lengths) + 2)]
    unit = math.gcd(*prices)
    prices = [price // unit for price in prices]
    if lengths.total() * sum(prices) > _MAX_COST:
        raise TooLargeError("These weights are too large for a best reply. Scale them to a sum below ten million.")

    objective = Objective("duel", prices=prices)

    def cost_of(lengths: Counter[int]) -> int:
        return objective.cost(np.array([*lengths], np.int64), np.array([*lengths.values()]))

    search = MatrixSearch(
        Problem.whole(Rules.of(game, rival.goal, weights=rival.weights)), Options(objective), resources
    )
    strategy, best, known = rival, search.best, cost_of(lengths)
    proved = search.problem.is_settled or _find_cheapest(search, known)
    if best.paths is not None and best.cost < known:
        strategy = Strategy(game, rival.goal, tree_from_paths(search.problem, best.paths), rival.weights)
        if (cost := cost_of(_lengths(strategy))) != best.cost:
            raise refuted(f"a cost of {best.cost}", cost)
    return BestReply(strategy, duel(strategy, rival), proved, search.seconds)


def _find_cheapest(search: MatrixSearch, known: int) -> bool:
    """Some strategy has the cost `known`. Leaves the best tree in `search.best`, and says whether the proof ended."""
    search.bounds.narrow("cost", upper=known)
    with suppress(OutOfBudgetError), stopping.as_time_limit(), stopping.stoppable():
        runs = search.runs(search.resources.budget)
        for branching in _BRANCHINGS:
            search.best.offer(runs.two_phase(branching).paths)
        search.best.offer(runs.exact(min(known, search.best.cost)).paths)
        return True
    return False


def _entrant(
    strategy: Strategy | FilePath, game: GameLike | None, goal: Goal | None, weights: Weights | None
) -> Strategy:
    strategy = as_strategy(strategy, game, goal)
    if not strategy.game.traits.has_average:
        raise InputError(f"A duel needs the chance of each length of game, and {strategy.game.spec} defines none.")
    return with_weights(strategy, weights)


def _lengths(strategy: Strategy) -> Counter[int]:
    """From a number of guesses to the weight of the secrets that need it."""
    needed, lengths = guesses_needed(strategy), Counter[int]()
    for count, weight in zip(needed, weights_of(strategy) or [1] * len(needed), strict=True):
        lengths[count] += weight
    return lengths
