"""From one notation to another, by way of the verifier."""

from unriddle.files import FilePath
from unriddle.games.game import Game, Goal
from unriddle.games.weights import Weights
from unriddle.strategy.storage import as_strategy, save_strategy
from unriddle.strategy.tree import Strategy, with_weights
from unriddle.strategy.verifier.replay import Score
from unriddle.strategy.verifier.verify import verify


def convert(
    strategy: Strategy | FilePath,
    output: FilePath,
    *,
    to: str | None = None,
    game: str | Game | None = None,
    goal: Goal | None = None,
    weights: Weights | None = None,
) -> Score:
    """Verify a strategy, or the one in a file, and write it as `save_strategy` does. An invalid one is not written."""
    strategy = with_weights(as_strategy(strategy, game, goal), weights)
    score = verify(strategy)
    save_strategy(strategy, output, to)
    return score
