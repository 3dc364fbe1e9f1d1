"""The program as a codebreaker that plays at random, but never wastes a move."""

import random

from unriddle.errors import NoStrategyError
from unriddle.games.game import Goal
from unriddle.games.history import TypedHistory
from unriddle.games.load import GameLike
from unriddle.games.rules import Rules
from unriddle.kinds.position import Position
from unriddle.kinds.registry import locate


def random_guess(
    game: GameLike,
    history: TypedHistory = (),
    *,
    goal: Goal | None = None,
    consistent: bool = False,
    seed: int | None = None,
) -> str | None:
    """A random legal guess that splits the candidates or wins, or None once the game is over.

    Where guesses are generated up to symmetry, it is drawn from those. The same seed gives the same guess.
    """
    return random_guess_at(locate(Rules.of(game, goal, consistent), history), random.Random(seed))


def random_guess_at(position: Position, chance: random.Random) -> str | None:
    if position.is_over:
        return None
    if (guess := position.draw_guess(chance)) is None:
        raise NoStrategyError(f"No move tells the remaining {position.count} candidates apart.")
    return guess
