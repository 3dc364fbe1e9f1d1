"""The one place that picks the kind of position for a game."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from unriddle.clock import Deadline
from unriddle.errors import ContradictionError
from unriddle.games.game import Game, Goal, as_goal, rich_table
from unriddle.games.history import TypedHistory, parse_played, read_rows
from unriddle.games.listing import list_in_time
from unriddle.games.rules import Rules, require_average
from unriddle.games.subgame import without
from unriddle.games.weights import Weighting, Weights
from unriddle.games.words.fibble import FibbleGame
from unriddle.kinds.boards.boards_position import BoardsPosition
from unriddle.kinds.diagnosis.table_position import TablePosition
from unriddle.kinds.lies.fibble_position import FibblePosition
from unriddle.kinds.lies.lying_position import LyingPosition
from unriddle.kinds.listed.listed_position import ListedPosition
from unriddle.kinds.logic.sat_position import SatPosition
from unriddle.kinds.numbering import numbering_for
from unriddle.kinds.patterns.pattern_position import PatternPosition, suits_patterns
from unriddle.kinds.position import Position
from unriddle.kinds.ranges.range_position import RangePosition


def start(rules: Rules, time_limit: float | None = None, *, by_sat: bool = False) -> Position:
    """The position before the first guess.

    Where the secrets can be neither listed nor described it raises `TooLargeError`, unless `by_sat` allows a SAT
    solver to stand in. `time_limit` is for listing the secrets, or for that solver.
    """
    game, deadline = rules.game, Deadline.after(time_limit)
    if game.number_ranges is not None:
        return RangePosition(rules, ())
    if rich_table(game):
        return TablePosition(rules, ())
    if game.boards is not None:
        return BoardsPosition.whole(rules)
    if suits_patterns(rules):
        return PatternPosition.whole(rules)
    if by_sat and game.sat_reasoner is not None and not game.sat_reasoner.is_listed_by(deadline.share(0.5)):
        return SatPosition.whole(rules, time_limit)
    list_in_time(game, deadline)
    numbers = numbering_for(game).all_secrets()
    if isinstance(game, FibbleGame):
        return FibblePosition(rules, (), numbers)
    if game.lies:
        return LyingPosition(rules, (), numbers, np.full(len(numbers), game.lies, np.int8))
    return ListedPosition(rules, (), numbers)


def locate(rules: Rules, history: TypedHistory, time_limit: float | None = None) -> Position:
    """The position after the rows that a player typed."""
    return start(rules, time_limit).after(read_rows(rules.game, history))


def among_familiar(position: Position) -> Position:
    """The position with only the candidates that a player would know, if it has any."""
    if (game := position.game.familiar) is position.game:
        return position
    try:
        return start(replace(position.rules, game=game, given_weights=None)).after(position.history)
    except ContradictionError:
        return position


def rules_for_advice(game: Game, goal: Goal | None, consistent: bool, weights: Weights | None) -> Rules:
    """As `Rules.of`, but for Fibble too, which has positions though no search takes it."""
    if not isinstance(game, FibbleGame):
        return Rules.of(game, goal, consistent, weights)
    if weights is not None:
        require_average(game, "Weights apply only to the objective average. ")
    return Rules(game, as_goal(goal or game.goal), consistent)


def read_excluded(game: Game, exclude: Iterable[str]) -> set[str]:
    return {parse_played(game, guess) for guess in ([exclude] if isinstance(exclude, str) else exclude)}


def excluding(rules: Rules, guesses: set[str]) -> Rules:
    """The rules of the game in which these are neither guesses nor secrets."""
    if not guesses:
        return rules
    game = without(rules.game, guesses)
    if rules.given_weights is None or rules.weights is None:
        return replace(rules, game=game)
    weights = dict(zip(rules.game.secrets, rules.weights, strict=True))
    return replace(rules, game=game, given_weights=Weighting(weights, rules.weight_flags["weights_rounded"]))
