"""`verify` and `convert`: a strategy is replayed by the verifier of its kind of game."""

from unriddle.files import FilePath
from unriddle.games.game import Goal
from unriddle.games.load import GameLike
from unriddle.games.rules import Number
from unriddle.games.weights import Weights
from unriddle.kinds.registry import verifier_of
from unriddle.strategy.replay import Score
from unriddle.strategy.storage import as_strategy, save_strategy
from unriddle.strategy.tree import Strategy, weights_of, with_miss_cost, with_weights


def verify(
    strategy: Strategy | FilePath,
    game: GameLike | None = None,
    weights: Weights | None = None,
    *,
    goal: Goal | None = None,
    miss_cost: Number | None = None,
) -> Score:
    """Play a strategy, or the one in a file, against every secret.

    `game`, `goal`, `weights` and `miss_cost` replace the strategy's own.
    Raises `InvalidStrategyError` for the first secret on which it fails.
    """
    strategy = with_miss_cost(with_weights(as_strategy(strategy, game, goal), weights), miss_cost)
    return verifier_of(strategy.game).replay(strategy, weights_of(strategy))


def convert(
    strategy: Strategy | FilePath,
    output: FilePath,
    *,
    to: str | None = None,
    game: GameLike | None = None,
    goal: Goal | None = None,
    weights: Weights | None = None,
) -> Score:
    """Verify a strategy, or the one in a file, and write it as `save_strategy` does. An invalid one is not written."""
    strategy = with_weights(as_strategy(strategy, game, goal), weights)
    score = verify(strategy)
    save_strategy(strategy, output, to)
    return score
