"""The kinds of game, and the one function that picks among them. A kind's modules are imported on first use."""

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Protocol, cast

from unriddle import limits
from unriddle.budget import Budget
from unriddle.errors import ContradictionError
from unriddle.games.arrays import History
from unriddle.games.game import Game, rich_table
from unriddle.games.history import TypedHistory, read_rows
from unriddle.games.pegs.peg_game import PegGame
from unriddle.games.rules import Rules
from unriddle.games.words.commutative import CommutativeGame
from unriddle.games.words.fibble import FibbleGame
from unriddle.games.words.word_game import WordGame
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Strategy

if TYPE_CHECKING:
    from unriddle.kinds.position import Position

_FEW_COLOURS = 12


class Verifier(Protocol):
    """A module that replays strategies and imports no search. strategy/replay.py describes the arguments."""

    def replay(
        self,
        strategy: Strategy,
        weights: Sequence[int] | None = None,
        candidates: Sequence[str] | None = None,
        history: History = (),
    ) -> Score: ...

    def guesses_needed(self, strategy: Strategy) -> list[int]:
        """Only the analyses that follow each secret call it."""


@dataclass(frozen=True)
class Kind:
    """The name of a module that starts with a dot is relative to this package."""

    suits: Callable[[Game], object]
    position: str
    """`module:Class`, a subclass of `Position`. Its method `search` is the kind's search."""
    verifier: str = "unriddle.strategy.replay"
    """A module that is a `Verifier`. The default serves every kind whose replies are true and certain."""


def _has_many_colours(game: Game) -> bool:
    if not isinstance(game, PegGame) or not game.is_plain:
        return False
    return game.length <= limits.MAX_FORMULA_PEGS and len(game.symbols) > _FEW_COLOURS


KINDS = [
    Kind(lambda game: game.number_ranges, ".ranges.range_position:RangePosition", ".ranges.range_verifier"),
    Kind(lambda game: game.traits.has_risk, ".diagnosis.noisy_position:NoisyPosition", ".diagnosis.noisy_verifier"),
    Kind(rich_table, ".diagnosis.table_position:TablePosition", ".diagnosis.key_verifier"),
    Kind(lambda game: game.table_rules, ".diagnosis.plain_position:PlainTablePosition"),
    Kind(lambda game: game.boards, ".boards.boards_position:BoardsPosition"),
    Kind(lambda game: isinstance(game, FibbleGame), ".lies.fibble_position:FibblePosition"),
    Kind(lambda game: isinstance(game, CommutativeGame), ".commutative.commutative_position:CommutativePosition"),
    Kind(lambda game: game.lies, ".lies.lying_position:LyingPosition", ".lies.lying_verifier"),
    Kind(_has_many_colours, ".patterns.pattern_position:PatternPosition"),
    Kind(lambda game: game.sat_reasoner, ".logic.sat_position:SatPosition"),
    Kind(lambda game: isinstance(game, WordGame), ".words.word_position:WordPosition"),
    Kind(lambda game: True, ".listed.listed_position:ListedPosition"),
]
"""The first that suits a game is its kind."""


def kind_of(game: Game) -> Kind:
    return next(kind for kind in KINDS if kind.suits(game))


def position_class(game: Game) -> "type[Position]":
    module, name = kind_of(game).position.split(":")
    return cast("type[Position]", getattr(importlib.import_module(module, __package__), name))


def verifier_of(game: Game) -> Verifier:
    return cast(Verifier, importlib.import_module(kind_of(game).verifier, __package__))


def start(rules: Rules, budget: Budget | None = None) -> "Position":
    """The position before the first guess. `budget` is for listing the secrets."""
    return position_class(rules.game).whole(rules, budget)


def locate(rules: Rules, history: TypedHistory, budget: Budget | None = None) -> "Position":
    """The position after the rows that a player typed."""
    return start(rules, budget).after(read_rows(rules.game, history))


def after_or_nearest(position: "Position", rows: History) -> "Position":
    """As `Position.after`, but a table goes on with its nearest rows if none fits. The result is only for advice."""
    try:
        return position.after(rows)
    except ContradictionError:
        from unriddle.kinds.diagnosis.nearest import nearest_position

        if nearest := nearest_position(position.rules, (*position.history, *rows), start):
            return nearest
        raise


def among_familiar(position: "Position") -> "Position":
    """The position with only the candidates that a player would know, if it has any."""
    if (game := position.game.familiar) is position.game:
        return position
    try:
        return start(replace(position.rules, game=game, given_weights=None)).after(position.history)
    except ContradictionError:
        return position
