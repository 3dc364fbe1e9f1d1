"""How a game looks. Colour only repeats what the text says."""

from collections.abc import Sequence

from rich.text import Text

from unriddle.analysis.codemakers import false_rows
from unriddle.cli.output import guess_words, listing
from unriddle.games.codes import CodeGame
from unriddle.games.colours import named_colours
from unriddle.games.game import Game, History
from unriddle.games.lies import without_lies
from unriddle.games.logic.game import LogicGame
from unriddle.games.pegs import PegGame
from unriddle.games.ulam import UlamGame

_SHOWN = 40
_SHOWN_KINDS = 8
_TILES = {"G": "bold black on green", "Y": "bold black on yellow", "B": "bold bright_white on bright_black"}
_COLOURS = {"red": 203, "green": 77, "blue": 75, "yellow": 227, "orange": 214, "purple": 141, "cyan": 87}
_COLOURS |= {"white": 255, "pink": 218, "brown": 137, "black": 244, "grey": 250, "magenta": 201, "lime": 154}
"""Terminal colours on which black can be read."""
_BY_TILE = "a letter for each place: G in place, Y misplaced, B absent"
_LEGENDS = {
    "pegs": "written as 1A2B for 1 in place and 2 more misplaced",
    "black": "written as 1A for 1 in place",
    "jotto": "the number of letters in common, or win",
    "slots": _BY_TILE,
    "tiles": _BY_TILE,
}


def count(game: Game, guesses: int) -> str:
    return f"{guesses} {guess_words(game)[guesses != 1]}"


def length(game: Game, history: History) -> str:
    """Of a finished game."""
    extra = game.surcharge(*history[-1]) if history else 0
    return count(game, len(history) + extra) + f", counting {extra:d} charged for the last outcome" * bool(extra)


def has_experiments(game: Game) -> bool:
    """Whether moves are typed as a name and symbols, and so need no numbered list."""
    return isinstance(without_lies(game), LogicGame)


def has_questions(game: Game) -> bool:
    """Whether a move is something other than a guess at the secret."""
    return without_lies(game).winning_reply is None


def has_numbered_questions(game: Game) -> bool:
    return has_questions(game) and not has_experiments(game) and not isinstance(game, UlamGame)


def secret(game: Game, name: str) -> Text:
    """Variables outside the target are no part of what was asked."""
    return code(game, game.answer(name) if has_experiments(game) else name)


def remaining(candidates: Sequence[str]) -> str:
    return f"{len(candidates):,} candidate{'s' * (len(candidates) != 1)}: {listing(candidates, _SHOWN)}"


def lies(game: Game, history: History, secret: str, maker: str) -> str:
    """Where `maker` lied, if the secret is this one."""
    rows = [f"row {row}, where the truth was {truth}" for row, truth in false_rows(game, history, secret).items()]
    return f"{maker} lied in {', and in '.join(rows)}." if rows else f"{maker} told no lie."


def rules(game: Game) -> list[str]:
    """What a secret and a reply look like."""
    lines = _true_rules(without_lies(game))
    if game.lies:
        some = "One reply may be a lie" if game.lies == 1 else f"Up to {game.lies} replies may be lies"
        winning = "" if has_questions(game) else ", even a winning one"
        lines.append(f"{some}{winning}. The game ends when one answer remains.")
    return lines


def _true_rules(game: Game) -> list[str]:
    if isinstance(game, UlamGame):
        return [
            f"The secret is a number from 1 to {game.secret_count}. A question is a set, such as 1-3,7: is it in there?"
        ]
    if isinstance(game, LogicGame):
        return _experiment_rules(game)
    if game.winning_reply is None:
        return [f"The secrets are {listing(game.secrets, _SHOWN)}."]
    size = game.secret_count
    lines = [f"There are {size:,} secrets, from {game._secret_at(0)} to {game._secret_at(size - 1)}."]
    if not isinstance(game, CodeGame):
        return [*lines, "A reply is < if the guess is too low, > if it is too high, and = if it is right."]
    if len(game.symbols) <= _SHOWN and (isinstance(game, PegGame) or game._symmetry is not None):
        lines.append(f"A guess is {game.length} of the symbols {' '.join(game.symbols)}.")
    return [*lines, f"A reply is {_LEGENDS[game.rule]}."]


def _experiment_rules(game: LogicGame) -> list[str]:
    secrets, experiments = game.secrets, game.description.experiments
    example = game.answer(secrets[len(secrets) // 2])
    lines = [f"There are {len(secrets):,} secrets. An answer names the variables that are true, as in: {example}"]
    if any(experiment.arity for experiment in experiments):
        lines.append(f"The symbols are {listing(game.description.alphabet, _SHOWN)}.")
        lines.append("An experiment is its name, then its symbols:")
    plain = [experiment.name for experiment in experiments if not experiment.arity]
    kinds = [experiment for experiment in experiments if experiment.arity]
    for kind in kinds[:_SHOWN_KINDS]:
        outcomes = listing([outcome.name for outcome in kind.outcomes], 2 * _SHOWN_KINDS)
        lines.append(f"  {kind.name} and {kind.arity} symbol{'s' * (kind.arity > 1)}. Outcomes: {outcomes}")
    if rest := [kind.name for kind in kinds[_SHOWN_KINDS:]]:
        lines.append(f"  Also {listing(rest, _SHOWN)}")
    if plain:
        lines.append(f"{'These need no symbol' if kinds else 'The experiments are'}: {listing(plain, _SHOWN)}.")
    return lines


def code(game: Game, guess: str) -> Text:
    """A guess or a secret, with each peg in its colour where there are colours enough."""
    game = without_lies(game)
    if not isinstance(game, CodeGame) or len(game.symbols) > len(_COLOURS) or game._symmetry is None:
        return Text(guess, "bold")
    if named := named_colours(game.symbols):
        colours = {game.symbols[named[name]]: _COLOURS[name] for name in reversed(_COLOURS) if name in named}
    else:
        colours = dict(zip(game.symbols, _COLOURS.values(), strict=False))
    return Text.assemble(*((peg, f"black on color({colours[peg]})" if peg in colours else "bold") for peg in guess))


def row(game: Game, number: int, guess: str, reply: str) -> Text:
    style = "bold green" if reply == game.winning_reply else "bold cyan"
    game, shown = without_lies(game), code(game, guess)
    if isinstance(game, CodeGame) and _LEGENDS[game.rule] == _BY_TILE:
        tiles = zip(game._split(guess), reply, strict=True)
        shown = Text.assemble(*((f" {symbol} ", _TILES[tile]) for symbol, tile in tiles))
    return Text.assemble((f"{number:>3}  ", "dim"), shown, "  ", (reply, style))
