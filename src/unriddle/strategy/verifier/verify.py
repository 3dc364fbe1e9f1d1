"""The public face of the verifier."""

from unriddle.errors import InputError
from unriddle.files import FilePath
from unriddle.games.game import Game, Goal
from unriddle.games.lies import NO_AVERAGE
from unriddle.games.weights import Weights, load_weights
from unriddle.strategy.storage import as_strategy
from unriddle.strategy.tree import Strategy
from unriddle.strategy.verifier.replay import Score, replay


def verify(
    strategy: Strategy | FilePath,
    game: str | Game | None = None,
    weights: Weights | None = None,
    *,
    goal: Goal | None = None,
) -> Score:
    """Play a strategy, or the one in a file, against every secret. `game` and `goal` replace the strategy's own.

    Raises `InvalidStrategyError` for the first secret on which it fails.
    """
    strategy = as_strategy(strategy, game, goal)
    if weights is not None and strategy.game.lies:
        raise InputError("Weights apply only to the objective average. " + NO_AVERAGE)
    return replay(strategy, load_weights(strategy.game, weights))
