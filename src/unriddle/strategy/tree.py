"""The one tree type."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction

from unriddle.games.game import Game, Goal
from unriddle.games.rules import Number, check_rules, read_miss_cost, require_average
from unriddle.games.weights import Weighting, Weights, load_weights, weighting_of


@dataclass(frozen=True, slots=True)
class Node:
    """A guess, and what to do after each reply. The winning reply has no entry."""

    guess: str
    next: Mapping[str, "Node | Leaf"] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Leaf:
    """Under `determine`, the end of a line of play: the secret, or as much of it as the game asks for."""

    answer: str


@dataclass(frozen=True)
class Strategy:
    game: Game
    goal: Goal
    tree: Node | Leaf = field(repr=False)
    weights: Weighting | None = field(default=None, repr=False)
    """Those that it was made for. None where they are the game's own."""
    miss_cost: Fraction | None = field(default=None, repr=False)
    """In a game with a risk: the one that it was made for. None for the game's default."""

    def __post_init__(self) -> None:
        check_rules(self.game, self.goal)


def with_weights(strategy: Strategy, weights: Weights | None) -> Strategy:
    """With `weights` in place of its own, if they are given."""
    if weights is None:
        return strategy
    require_average(strategy.game, "Weights apply only to the objective average. ")
    return replace(strategy, weights=weighting_of(strategy.game, load_weights(strategy.game, weights)))


def with_miss_cost(strategy: Strategy, miss_cost: Number | None) -> Strategy:
    """With `miss_cost` in place of its own, if it is given."""
    return strategy if miss_cost is None else replace(strategy, miss_cost=read_miss_cost(strategy.game, miss_cost))


def weights_of(strategy: Strategy) -> tuple[int, ...] | None:
    """One for each secret of its game, or None where all are equally likely."""
    return load_weights(strategy.game, strategy.weights)
