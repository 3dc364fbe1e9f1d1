"""The rules of play that a user chooses beside the game. They are checked once, here."""

from dataclasses import dataclass, replace
from functools import cached_property

from unriddle.errors import InputError
from unriddle.files import FilePath
from unriddle.games.game import Game, Goal, as_goal, one_board
from unriddle.games.lies import NO_AVERAGE, LyingGame
from unriddle.games.load import load_game
from unriddle.games.subgame import without
from unriddle.games.weights import Weighting, Weights, load_weights, weighting_of
from unriddle.games.words.boards import BoardsGame
from unriddle.games.words.fibble import FibbleGame
from unriddle.results import Flags, flags_of


@dataclass(frozen=True, eq=False)
class Rules:
    """Build one with `Rules.of`."""

    game: Game
    goal: Goal
    consistent: bool = False
    """Whether only candidates may be guessed."""
    given_weights: Weights | None = None

    @classmethod
    def of(
        cls, game: FilePath | Game, goal: Goal | None = None, consistent: bool = False, weights: Weights | None = None
    ) -> "Rules":
        game = load_game(game)
        goal = as_goal(goal or game.goal)
        check_rules(game, goal, consistent)
        if weights is not None:
            require_average(game, "Weights apply only to the objective average. ")
            require_one_board(game, "A list of weights")
        return cls(game, goal, bool(consistent), weights)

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


def check_rules(game: Game, goal: Goal, consistent: bool = False) -> None:
    """Refuse the ways of playing that do not apply to the game."""
    if isinstance(game, FibbleGame):
        game.refuse()
    if goal == "determine" or consistent:
        require_one_board(game, "Consistent play" if consistent else "The goal determine")
    if isinstance(game, LyingGame) and goal == "reveal":
        raise InputError("With lies even a winning reply may be false, so the goal is determine, not reveal.")
    if isinstance(game, LyingGame) and consistent:
        raise InputError("Consistent play does not apply to a game with lies.")
    if game.winning_reply is None and (goal == "reveal" or consistent):
        rule = "the goal reveal" if goal == "reveal" else "consistent play"
        raise InputError(f"In {game.spec} one asks questions and never guesses a secret, so {rule} does not apply.")


def require_one_board(game: Game, what: str) -> None:
    if isinstance(game, BoardsGame):
        game.refuse(what)


def require_average(game: Game, preamble: str = "") -> None:
    if not game.traits.has_average:
        is_plain_ulam = game.number_ranges is not None and not game.lies
        raise InputError(preamble + ("ulam is solved only for the objective worst." if is_plain_ulam else NO_AVERAGE))


def rules_for_advice(game: Game, goal: Goal | None, consistent: bool, weights: Weights | None) -> Rules:
    """As `Rules.of`, but for Fibble too, which has positions though no search takes it."""
    if not isinstance(game, FibbleGame):
        return Rules.of(game, goal, consistent, weights)
    if weights is not None:
        require_average(game, "Weights apply only to the objective average. ")
    return Rules(game, as_goal(goal or game.goal), consistent)


def excluding(rules: Rules, guesses: set[str]) -> Rules:
    """The rules of the game in which these are neither guesses nor secrets."""
    if not guesses:
        return rules
    game = without(rules.game, guesses)
    if rules.given_weights is None or rules.weights is None:
        return replace(rules, game=game)
    weights = dict(zip(rules.game.secrets, rules.weights, strict=True))
    return replace(rules, game=game, given_weights=Weighting(weights, rules.weight_flags["weights_rounded"]))
