"""A game's size and its simple bounds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np

from unriddle.analysis.volumes import reply_volumes
from unriddle.errors import unknown
from unriddle.games.game import Game, Goal
from unriddle.games.load import load_game
from unriddle.search.counting import counting_bounds
from unriddle.search.problem import Problem


@dataclass(frozen=True)
class Info:
    game: Game
    goal: Goal
    secrets: int
    guesses: int
    lower_bound: int
    """No strategy has a smaller total, with every secret counted once."""
    worst_lower_bound: int
    """No strategy has a smaller worst case."""
    well_formed: bool
    """Every guess gets exactly one reply from every secret. That does not promise that a strategy exists."""
    volumes: Mapping[str, int] | None
    """For each reply, the most secrets that give it to any one guess. None where the game is too large."""
    confused: Sequence[Sequence[str]] | None
    """The groups of secrets that no question tells apart. None in a game whose secrets can be guessed."""


def info(game: str | Game, goal: Goal | None = None) -> Info:
    """Counts, lower bounds and reply volumes. A large peg game is not listed, so any size is answered at once."""
    game = load_game(game)
    goal = game.goal if goal is None else goal
    if goal not in get_args(Goal):
        raise unknown("goal", str(goal), get_args(Goal))
    game._check_rules(goal)
    total, worst = counting_bounds(game, goal, game.secret_count if goal == "reveal" else _answer_count(game))
    # A reply computed by a function is unique. Only games that list their replies as conditions can be ill formed.
    well_formed, confused = True, None
    if game.winning_reply is None:
        confused = Problem(game, goal, False, np.arange(game.secret_count), None).confused()
    return Info(
        game, goal, game.secret_count, game.guess_count, total, worst, well_formed, reply_volumes(game), confused
    )


def _answer_count(game: Game) -> int:
    asks_all = type(game).answer is Game.answer
    return game.secret_count if asks_all else len(set(map(game.answer, game.secrets)))
