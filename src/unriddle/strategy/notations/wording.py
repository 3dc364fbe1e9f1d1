"""What the key, the page and the chart say, and how they colour a code. All text here is still unescaped."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import PureWindowsPath

from unriddle.games.game import one_board
from unriddle.games.pegs.colours import named_colours
from unriddle.names import without_overrides
from unriddle.strategy.cells import stated_accuracy
from unriddle.strategy.notations.steps import Step
from unriddle.strategy.tree import Strategy

# The explorer's colours. Symbols that name no colour take them in this order.
_HUES = {
    "red": "#f4735f",
    "yellow": "#f5c945",
    "green": "#55c088",
    "blue": "#5fa8f5",
    "purple": "#b592f0",
    "orange": "#f89c42",
    "pink": "#f7a3c9",
    "cyan": "#62d6dd",
    "lime": "#b7d957",
    "brown": "#c0946f",
    "white": "#f6f4ee",
    "grey": "#aeb0b8",
    "magenta": "#e878dd",
    "teal": "#45b5aa",
    "silver": "#cfd3da",
    "violet": "#c9a2f5",
    "turquoise": "#58dbc0",
    "gray": "#aeb0b8",
    "black": "#2a2b33",
}
_PALETTE = list(_HUES.values())[:14]
_TILES = {"G": "#22794b", "Y": "#f2c744", "B": "#dcd9d1"}
_DARK = {_HUES["black"], _TILES["G"]}
_BLANKS = re.compile(r"[\x00-\x20\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")


@dataclass(frozen=True)
class Piece:
    """A peg or a tile. It bears its symbol, so that it also reads in black and white."""

    symbol: str
    fill: str
    is_tile: bool

    @property
    def ink(self) -> str:
        return "#fff" if self.fill in _DARK else "#17171f"


def plain(text: str) -> str:
    """On one line, without the characters that XML forbids and those that reverse text."""
    return _BLANKS.sub(" ", without_overrides(text)).strip()


def shown_reply(reply: str) -> str:
    """Replies of a game in the language may differ only in the blanks around them. Those are made visible."""
    return plain(reply if reply == reply.strip() else reply.replace(" ", "␣"))


def preparations(steps: Sequence[tuple[str, Fraction]]) -> str:
    """Such as "First: Open case (cost 10)." Empty if there are none."""
    return f"First: {', then '.join(f'{name} ({_cost(cost)})' for name, cost in steps)}." if steps else ""


def _cost(cost: Fraction) -> str:
    return f"cost {float(cost):.12g}"


class Wording:
    def __init__(self, strategy: Strategy) -> None:
        game, self.accuracy = strategy.game, stated_accuracy(strategy)
        self.game, self.codes = game, one_board(game).code_format
        # Whoever is handed a table's key has no use for its folder and its options.
        name = PureWindowsPath(re.split(r",[\w -]+=", game.spec)[0]).stem if game.table_rules else game.spec
        self.title = plain(f"Key to {name}")
        symbols = () if self.codes is None or self.codes.is_words else self.codes.symbols
        self._hues = {symbol: _PALETTE[number % len(_PALETTE)] for number, symbol in enumerate(symbols)}
        for name, number in reversed(named_colours(symbols).items()):
            self._hues[symbols[number]] = _HUES.get(name, self._hues[symbols[number]])

    def instructions(self, steps: list[Step]) -> str:
        if not steps:
            return "There is nothing to ask."
        sentences = [f"Start with {self.game.traits.guess_words[0]} 1. Its reply leads to the next, or to the answer."]
        if any(step.win for step in steps):
            sentences.append("Stop when a guess is right.")
        if self.codes and self.codes.rule == "pegs":
            sentences.append("1A2B means one in place and two misplaced.")
        if self.codes and self.codes.has_tiles:
            sentences.append("G is in place, Y is misplaced, and B is neither.")
        if self.game.boards:
            sentences.append("A slash separates the boards, and a dash is a board that was solved before.")
        if {"<", ">"} <= {reply for replies in steps[0].leads.values() for reply in replies} and steps[0].win == "=":
            sentences.append("< means that the guess is too low, and > that it is too high.")
        if self.game.lies:
            sentences.append("Follow the reply as it was given, even if it may be a lie.")
        if self.accuracy:
            sentences.append("Each answer says how likely it is after the replies that lead there.")
        return " ".join(sentences)

    def cost(self, step: Step) -> str:
        """Such as "cost 2.5". Empty in a game without costs."""
        if not self.game.traits.has_costs or self.game.table_rules is None:
            return ""
        return _cost(self.game.table_rules.question(step.guess).cost)

    def code_pieces(self, text: str) -> list[Piece]:
        """A guess or an answer. Empty unless it is one code of the game."""
        symbols = self.codes.split(text) if self.codes else ()
        if not self.codes or len(symbols) != self.codes.length:
            return []
        if self.codes.is_words:
            return [Piece(plain(symbol), "#fff", True) for symbol in symbols]
        return [Piece(plain(s), self._hues[s], False) for s in symbols] if set(symbols) <= self._hues.keys() else []

    def reply_pieces(self, reply: str) -> list[Piece]:
        """Empty unless the reply is a row of tiles."""
        if not (self.codes and self.codes.has_tiles and set(reply) <= {*_TILES, "/", "-"}):
            return []
        return [Piece(mark, _TILES.get(mark, "#fff"), True) for mark in reply]
