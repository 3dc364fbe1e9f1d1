"""The public face of the verifier."""

import dataclasses

from unriddle.files import FilePath
from unriddle.games.game import Game
from unriddle.games.load import load_game
from unriddle.games.weights import Weights, load_weights
from unriddle.strategy.storage import load_strategy
from unriddle.strategy.tree import Strategy
from unriddle.strategy.verifier import Score, replay


def verify(strategy: Strategy | FilePath, game: str | Game | None = None, weights: Weights | None = None) -> Score:
    """Play a strategy, or the one in a file, against every secret. `game` replaces the strategy's own.

    Raises `InvalidStrategyError` for the first secret on which it fails.
    """
    if not isinstance(strategy, Strategy):
        strategy = load_strategy(strategy, game)
    elif game is not None:
        strategy = dataclasses.replace(strategy, game=load_game(game))
    return replay(strategy, load_weights(strategy.game, weights))
