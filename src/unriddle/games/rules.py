"""The rules of play that a user chooses beside the game. They are checked once, here."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from unriddle import limits
from unriddle.errors import InputError, Remedy, TooLargeError
from unriddle.games.game import Game, Goal, as_goal, one_board
from unriddle.games.lies import NO_AVERAGE, LyingGame
from unriddle.games.load import GameLike, load_game
from unriddle.games.subgame import without
from unriddle.games.weights import Weighting, Weights, load_weights, weighting_of
from unriddle.games.words.boards import BoardsGame
from unriddle.games.words.commutative import CommutativeGame
from unriddle.games.words.fibble import FibbleGame
from unriddle.results import Flags, flags_of

Number: TypeAlias = float | Fraction | str
"""As a number, or as a person writes one, such as `"97%"`."""


@dataclass(frozen=True, eq=False)
class Rules:
    """Build one with `Rules.of`."""

    game: Game
    goal: Goal
    consistent: bool = False
    """Whether only candidates may be guessed."""
    given_weights: Weights | None = None
    miss_cost: Fraction | None = None
    """What a wrong name costs, in a game with a risk. None for its default."""
    accuracy: Fraction | None = None
    """How often the name must be right. The miss cost is then found by the search."""

    @classmethod
    def of(
        cls,
        game: GameLike,
        goal: Goal | None = None,
        consistent: bool = False,
        weights: Weights | None = None,
        miss_cost: Number | None = None,
        accuracy: Number | None = None,
    ) -> "Rules":
        game = load_game(game)
        goal = as_goal(goal or game.goal)
        if not isinstance(game, FibbleGame):  # it has positions, though no strategies
            check_rules(game, goal, consistent)
        if weights is not None:
            require_average(game, "Weights apply only to the objective average. ")
            require_plain_win(game, "A list of weights")
        if miss_cost is not None and accuracy is not None:
            remedy = Remedy("Give {} or {}, not both.", "miss_cost", "accuracy")
            raise InputError("A wanted accuracy decides the miss cost.", remedy=remedy)
        return cls(
            game, goal, bool(consistent), weights, read_miss_cost(game, miss_cost), _read_accuracy(game, accuracy)
        )

    @cached_property
    def weights(self) -> tuple[int, ...] | None:
        """One for each secret. They are read on first use, since that lists the secrets."""
        return load_weights(self.game, self.given_weights)

    @property
    def weighting(self) -> Weighting | None:
        """What a strategy for these rules has to keep."""
        return None if self.given_weights is None else weighting_of(self.game, self.weights)

    @property
    def weight_flags(self) -> Flags:
        """For a result. It lists no secrets: several boards have their weights from a single one."""
        if self.given_weights is not None:
            return flags_of(self.weights)
        return flags_of(one_board(self.game).weights)


def read_miss_cost(game: Game, given: Number | None) -> Fraction | None:
    if given is None:
        return None
    cost = _stake(game, given, "miss cost")
    if cost > limits.MAX_COST or 0 < cost * limits.MAX_COST < 1:
        raise TooLargeError(f"The miss cost may be at most {limits.MAX_COST:,}, and have 18 decimals.")
    return cost


def _read_accuracy(game: Game, given: Number | None) -> Fraction | None:
    if given is None:
        return None
    if (accuracy := _stake(game, given, "accuracy")) > 1:
        raise InputError(f"The accuracy {str(given)[:40]} is more than 1. Write a chance, such as 0.97 or 97%.")
    return accuracy


def _stake(game: Game, given: Number, what: str) -> Fraction:
    from unriddle.readers.numerals import parse_amount

    if not game.traits.has_risk:
        hint = " To allow false replies, add a rate to its path, such as ,errors=5%." if game.table_rules else ""
        raise InputError(f"The {what} applies only to a table with errors or chances, which {game.spec} is not.{hint}")
    # 0.975 is clear. Only a miss cost such as 1.500 could have thousands.
    try:
        return parse_amount(given, what, "." if what == "accuracy" else None)
    except InputError as error:
        raise type(error)(error.cause[0].upper() + error.cause[1:]) from None


def check_rules(game: Game, goal: Goal, consistent: bool = False) -> None:
    """Refuse the ways of playing that do not apply to the game."""
    if isinstance(game, FibbleGame):
        game.refuse()
    if goal == "determine" or consistent:
        require_plain_win(game, "Consistent play" if consistent else "The goal determine")
    if isinstance(game, LyingGame) and goal == "reveal":
        raise InputError("With lies even a winning reply may be false, so the goal is determine, not reveal.")
    if isinstance(game, LyingGame) and consistent:
        raise InputError("Consistent play does not apply to a game with lies.")
    if game.winning_reply is None and (goal == "reveal" or consistent):
        rule = "the goal reveal" if goal == "reveal" else "consistent play"
        raise InputError(f"In {game.spec} one asks questions and never guesses a secret, so {rule} does not apply.")


def require_plain_win(game: Game, what: str) -> None:
    """Refuse a game that is won otherwise than by guessing its one secret."""
    if isinstance(game, BoardsGame | CommutativeGame):
        game.refuse(what)


def require_sure(game: Game, what: str) -> None:
    """For a match that has no way to end by naming a name."""
    if game.traits.has_risk:
        raise InputError(
            f"{what} cannot play {game.spec}: with errors or chances, a match ends when the player names a name. "
            "Use the command `play`, or `Match`."
        )


def require_average(game: Game, preamble: str = "") -> None:
    if not game.traits.has_average:
        is_plain_ulam = game.number_ranges is not None and not game.lies
        raise InputError(preamble + ("ulam is solved only for the objective worst." if is_plain_ulam else NO_AVERAGE))


def excluding(rules: Rules, guesses: set[str]) -> Rules:
    """The rules of the game in which these are neither guesses nor secrets."""
    if not guesses:
        return rules
    game = without(rules.game, guesses)
    if rules.given_weights is None or rules.weights is None:
        return replace(rules, game=game)
    weights = dict(zip(rules.game.secrets, rules.weights, strict=True))
    return replace(rules, game=game, given_weights=Weighting(weights, rules.weight_flags["weights_rounded"]))
