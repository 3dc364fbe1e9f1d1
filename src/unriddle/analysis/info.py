"""A game's size, and the bounds that follow from counting its replies.

A guess has at most one winning reply, which ends the game, and a limited number of others. No strategy beats the tree
that uses them all at every node and fills each level before the next.
"""

from dataclasses import dataclass
from typing import get_args

from unriddle.errors import unknown
from unriddle.games.game import Game, Goal
from unriddle.games.load import load_game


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


def info(game: str | Game, goal: Goal | None = None) -> Info:
    """Counts and simple lower bounds. A peg game is never listed, so any size is answered at once."""
    game = load_game(game)
    goal = game.goal if goal is None else goal
    if goal not in get_args(Goal):
        raise unknown("goal", str(goal), get_args(Goal))
    branches = max(game._label_count - 1, 1)
    if goal == "reveal":
        total, worst = _reveal_bounds(game.secret_count, branches)
    else:
        total, worst = _determine_bounds(_answer_count(game), branches, game.winning_reply is not None)
    # A reply computed by a function is unique. Only games that list their replies as conditions can be ill formed.
    return Info(game, goal, game.secret_count, game.guess_count, total, worst, well_formed=True)


def _answer_count(game: Game) -> int:
    asks_all = type(game).answer is Game.answer
    return game.secret_count if asks_all else len(set(map(game.answer, game.secrets)))


def _reveal_bounds(secrets: int, branches: int) -> tuple[int, int]:
    """Each node finds one secret: with 13 branches, 1 at the first guess, 13 at the second, 169 at the third."""
    total, depth, nodes = 0, 0, 1
    while secrets > 0:
        total += secrets
        secrets -= nodes
        depth, nodes = depth + 1, nodes * branches
    return total, depth


def _determine_bounds(answers: int, branches: int, can_win: bool) -> tuple[int, int]:
    """Each answer needs a leaf. A guess turns one leaf into several, a level down."""
    gain = max(branches + can_win - 1, 1)
    total, depth, nodes, missing = 0, 0, 1, answers - 1
    while missing > 0:
        added = min(missing, nodes * gain)
        guesses = -(-added // gain)
        depth, nodes, missing = depth + 1, nodes * branches, missing - added
        total += added * depth + guesses
    return total, depth
