"""The public face of the verifier."""

from unriddle.files import FilePath
from unriddle.games.game import Game, Goal
from unriddle.games.weights import Weights
from unriddle.strategy.storage import as_strategy
from unriddle.strategy.tree import Strategy, weights_of, with_weights
from unriddle.strategy.verifier.replay import Score, replay


def verify(
    strategy: Strategy | FilePath,
    game: str | Game | None = None,
    weights: Weights | None = None,
    *,
    goal: Goal | None = None,
) -> Score:
    """Play a strategy, or the one in a file, against every secret.

    `game`, `goal` and `weights` replace the strategy's own.
    Raises `InvalidStrategyError` for the first secret on which it fails.
    """
    strategy = with_weights(as_strategy(strategy, game, goal), weights)
    return replay(strategy, weights_of(strategy))
