"""Selby's notation for Wordle: a line for each secret, `salet BBBBB1 courd GGGGG2`, blank where it repeats the last."""

import re
from dataclasses import dataclass
from functools import partial

from unriddle.errors import InputError, InvalidStrategyError
from unriddle.games.game import Game, Goal
from unriddle.readers.words.letters import letters
from unriddle.strategy.cells import Cell, unfold
from unriddle.strategy.nesting import Nested, descend
from unriddle.strategy.notations.source import Draft, Source
from unriddle.strategy.tree import Node, Strategy

_GUESS = r'[^\s()\[\]{},;:#"]+'  # an equation has * and =
OPENING = rf"{_GUESS}[^\S\n]+(?i:[BGY]+1(?!\S)(?:[^\S\n]+{_GUESS}[^\S\n]+[BGY]+2(?!\S)|(?<=G1)[^\S\n]*(?:\n|$)))"
_REPLY = re.compile(r"([BGY]+)(\d{1,9})", re.IGNORECASE)
_LINE = re.compile(r"\S.*")
_TOKEN = re.compile(r"\S+")


@dataclass(frozen=True, slots=True)
class _Move:
    position: int
    guess: str
    reply: str


def objection(game: Game, goal: Goal) -> str | None:
    if not game.traits.has_average or game.code_format is None or not game.code_format.has_tiles:
        return "it needs replies in tiles, such as GYBBB"
    return None if goal == "reveal" else "it ends every game with a winning guess"


def read(source: Source, game: Game | None) -> Draft:
    """The number after a reply gives its depth, so the width of the blanks does not matter."""
    lines: list[list[_Move]] = []
    for line in _LINE.finditer(source.text, source.at):
        tokens = list(_TOKEN.finditer(source.text, *line.span()))
        above = lines[-1] if lines else []
        moves: list[_Move] = []
        # A line that starts at a reply keeps the guess above.
        guesses = [None] * (len(tokens) % 2) + tokens[len(tokens) % 2 :: 2]
        for guess, token in zip(guesses, tokens[1 - len(tokens) % 2 :: 2], strict=True):
            reply = _REPLY.fullmatch(token[0])
            if not reply:
                source.move_to(token.start())
                raise source.expected("a reply and its number, such as GYBBB1, in a line that ends with one")
            depth = int(reply[2]) - 1
            source.check_depth(depth, token.start())
            if not (depth == len(moves) if moves else 0 <= depth < len(above) + bool(guess)):
                fault = f"The number of {token[0]} does not follow from the guesses before it."
                raise source.blame(token.start(), InputError(fault))
            moves = moves or above[:depth]
            moves.append(_Move(token.start(), guess[0] if guess else above[depth].guess, reply[1]))
        lines.append(moves)
    return Draft(partial(_tree, source, lines))


def _tree(source: Source, lines: list[list[_Move]], game: Game, goal: Goal) -> Node:
    top: dict[str, Node] = {}
    for moves in lines:
        siblings, reply = top, ""
        for move in moves:
            if reply == game.winning_reply:
                raise source.blame(move.position, InputError("The line goes on after a win."))
            try:
                guess, next_reply = game.parse_guess(move.guess), game.parse_reply(move.reply)
            except InputError as error:
                raise source.blame(move.position, InvalidStrategyError(str(error))) from None
            node = siblings.setdefault(reply, Node(guess, {}))
            if node.guess != guess:
                fault = f"The line plays {guess} where, on the same replies, an earlier one plays {node.guess}."
                raise source.blame(move.position, InvalidStrategyError(fault))
            assert isinstance(node.next, dict)
            siblings, reply = node.next, next_reply
    wins = sum(moves[-1].reply.upper() == game.winning_reply for moves in lines)
    if wins != game.secret_count:
        source.notes.append(
            (source.at, f"The file has {wins} winning lines, and the game {game.secret_count} secrets.")
        )
    return top[""]


def write(strategy: Strategy) -> str:
    """A gap is a line that ends without a win."""
    game = strategy.game
    assert game.winning_reply
    win = game.winning_reply
    words: list[str] = []

    def write_cell(cell: Cell, indent: int) -> Nested[None]:
        words.append(f"{cell.guess} ")
        indent += len(letters(cell.guess or "")) + 1
        for number, reply in enumerate(sorted([*cell.next, win] if cell.wins else cell.next)):
            tiles = f"{reply}{len(cell.history) + 1}"
            words.append(tiles if number == 0 else " " * indent + tiles)
            if reply != win and cell.next[reply].guess:
                words.append(" ")
                yield write_cell(cell.next[reply], indent + len(tiles) + 1)
            else:
                words.append("\n")

    descend(write_cell(unfold(strategy), 0))
    return "".join(words)
