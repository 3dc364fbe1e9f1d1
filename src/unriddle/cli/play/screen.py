"""How a game looks. Colour only repeats what the text says."""

from itertools import islice

from rich.text import Text

from unriddle.cli.play.terminal import Terminal
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.history import false_rows
from unriddle.games.lies import without_lies
from unriddle.games.pegs.colours import named_colours
from unriddle.kinds.position import Position
from unriddle.names import counted, figure, join_names, listing, percent
from unriddle.play.match import Match

_SHOWN = 40
_TILES = {"G": "bold black on green", "Y": "bold black on yellow", "B": "bold bright_white on bright_black"}
_COLOURS = {"red": 203, "green": 77, "blue": 75, "yellow": 227, "orange": 214, "purple": 141, "cyan": 87}
_COLOURS |= {"white": 255, "pink": 218, "brown": 137, "black": 244, "grey": 250, "magenta": 201, "lime": 154}
"""Terminal colours on which black can be read."""


def count(game: Game, guesses: int) -> str:
    return counted(guesses, *game.traits.guess_words)


def length(position: Position) -> str:
    """The length of a finished game, in words."""
    extra = position.surcharge
    moves = count(position.game, len(position.history) + extra)
    return f"{moves}, counting {extra:d} charged for the last outcome" if extra else moves


def has_experiments(game: Game) -> bool:
    """Whether moves are typed as a name and symbols, and so need no numbered list."""
    return without_lies(game).sat_reasoner is not None


def has_questions(game: Game) -> bool:
    """Whether a move is something other than a guess at the secret."""
    return without_lies(game).winning_reply is None


def has_numbered_questions(game: Game) -> bool:
    return has_questions(game) and not has_experiments(game) and game.traits.has_lists


def secret(game: Game, name: str) -> Text:
    """The secret as shown, without the variables outside the target."""
    return code(game, game.answer(name) if has_experiments(game) or game.traits.shares_answers else name)


def candidates(position: Position) -> str:
    if position.likely is not None and position.likely < position.count:
        return f"{figure(position.likely, ',')} likely of {figure(position.count, ',')} candidates"
    return "1 candidate" if position.count == 1 else f"{figure(position.count, ',')} candidates"


def chances(position: Position, most: int) -> str:
    """The likeliest candidates, each with its chance."""
    shown = [f"{name} {percent(chance)}" for name, chance in position.chances(most)]
    return listing([*shown, *[""] * (position.count - len(shown))], most)


def named(match: Match) -> tuple[str, str]:
    """The verdict on the name that ended a match with a risk, and its style."""
    position = match.position
    chance = percent(float(position.final_value.accuracy or 0))
    verdict = f"{position.answer} had a chance of {chance} after {length(position)}, and is"
    return (f"{verdict} right.", "bold green") if match.won else (f"{verdict} wrong.", "bold red")


def remaining(position: Position) -> str:
    if position.game.traits.has_risk:
        return f"Possible: {chances(position, _SHOWN)}"
    more = f" and {figure(position.count - _SHOWN)} more" if position.count > _SHOWN else ""
    likeliest = [] if position.likely is None else [name for name, _ in position.likeliest(_SHOWN)]
    return f"{candidates(position)}: {join_names(likeliest or list(islice(position.names(), _SHOWN)))}{more}"


def print_rows(terminal: Terminal, game: Game, history: History) -> None:
    for number, move in enumerate(history, 1):
        terminal.say(row(game, number, *move))


def lies(game: Game, history: History, secret: str, maker: str) -> str:
    """Where `maker` lied, if the secret is this one."""
    rows = [f"row {row}, where the truth was {truth}" for row, truth in false_rows(game, history, secret).items()]
    return f"{maker} lied in {', and in '.join(rows)}." if rows else f"{maker} told no lie."


def code(game: Game, guess: str) -> Text:
    """A guess or a secret, with each peg in its colour where there are colours enough."""
    codes = game.code_format
    if codes is None or len(codes.symbols) > len(_COLOURS) or without_lies(game).symmetries is None:
        return Text(guess, "bold")
    if named := named_colours(codes.symbols):
        colours = {codes.symbols[named[name]]: _COLOURS[name] for name in reversed(_COLOURS) if name in named}
    else:
        colours = dict(zip(codes.symbols, _COLOURS.values(), strict=False))
    pegs = (Text(peg, f"black on color({colours[peg]})" if peg in colours else "bold") for peg in codes.split(guess))
    return Text(codes.separator).join(pegs)


def row(game: Game, number: int, guess: str, reply: str) -> Text:
    style = "bold green" if game.is_win(reply) else "bold cyan"
    shown, codes = code(game, guess), game.code_format
    if codes is not None and codes.has_tiles:
        tiles = zip(codes.split(guess), reply, strict=True)
        shown = Text.assemble(*((f" {symbol} ", _TILES[tile]) for symbol, tile in tiles))
    remark = game.remark(guess, reply)
    return Text.assemble((f"{number:>3}  ", "dim"), shown, "  ", (reply, style), (remark and f"  {remark}", "dim"))
