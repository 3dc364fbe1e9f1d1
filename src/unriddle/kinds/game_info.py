"""A game's size and its simple bounds, and how they are found where the secrets are listed."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from unriddle.games.game import Game, Goal
from unriddle.games.lies import without_lies
from unriddle.results import Displayed
from unriddle.search.counting import counting_bounds
from unriddle.search.problem import Problem

if TYPE_CHECKING:
    from unriddle.games.offers import Counterexample

VolumeCounter: TypeAlias = Callable[[Game], Mapping[str, int] | None]
"""Finds `Info.volumes` for a game with true replies."""


@dataclass(frozen=True)
class Group:
    """Names of a table that are all left after some replies to every question."""

    names: tuple[str, ...]
    chance: float
    """That just these are left, if no reply is false."""


@dataclass(frozen=True)
class Groups:
    likeliest: tuple[Group, ...]
    """Up to 20, the likeliest first. With vague cells a name can be in several."""
    count: int
    chance: float
    """That more than one name is left."""
    exact: bool
    """False if replies were sampled. The chances are then estimates, and there may be more groups."""


@dataclass(frozen=True, repr=False)
class Info(Displayed):
    game: Game
    goal: Goal
    secrets: int
    guesses: int | None
    """None for `ulam`, where any set is a question."""
    lower_bound: int | None
    """No strategy has a smaller total, with every secret counted once. None with lies, and for `ulam`."""
    worst_lower_bound: int
    """No strategy has a smaller worst case."""
    well_formed: bool | None
    """Every guess gets exactly one reply from every secret. None if the time ran out."""
    volumes: Mapping[str, int] | None
    """For each reply, the most secrets that give it to any one guess. None where the game is too large."""
    confused: Sequence[Sequence[str]] | None
    """The groups of secrets that no question tells apart; in a game of the language, one such pair.
    In a table such a group is one answer, and where cells are vague there may be more groups.

    None in a game whose secrets can be guessed, and where it is unknown.
    """
    counterexample: "Counterexample | None" = None
    """Why the game is not well formed."""
    groups: Groups | None = None
    """In a table: those of `confused` with their chances. None if there are none."""

    @property
    def reading(self) -> tuple[str, ...]:
        """For a table: how each row and column was read, in sentences."""
        return without_lies(self.game).reading

    @property
    def distinguishable(self) -> bool | None:
        """Whether the guesses tell all answers apart. None where `confused` is."""
        return None if self.confused is None else not self.confused


def listed_info(game: Game, goal: Goal, count_volumes: VolumeCounter) -> tuple[Info, int]:
    """The facts of a game whose secrets are listed, and its number of answers."""
    answers = game.secret_count if goal == "reveal" else _answer_count(game)
    total, worst = counting_bounds(game, goal, answers)
    # A reply computed by a function is unique. Only games that list their replies as conditions can be ill formed.
    well_formed, confused = True, None
    if game.winning_reply is None:
        confused = Problem(game, goal, False, np.arange(game.secret_count), None).confused()
    volumes = count_volumes(game)
    return Info(game, goal, game.secret_count, game.guess_count, total, worst, well_formed, volumes, confused), answers


def _answer_count(game: Game) -> int:
    asks_all = type(game).answer is Game.answer
    return game.secret_count if asks_all else len(set(map(game.answer, game.secrets)))
