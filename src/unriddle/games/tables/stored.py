"""Tables that were stored earlier, or only as a digest, against their files as those are read now."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeAlias

from unriddle.errors import InputError
from unriddle.games.game import Game
from unriddle.games.lies import LyingGame
from unriddle.games.load import load_game, restore_game

if TYPE_CHECKING:
    from unriddle.games.tables.model import Table

Fits: TypeAlias = Callable[[Game, Mapping[str, Any] | None], bool]
"""Whether a game, stored with these contents, has the digest that is wanted."""


def load_by_digest(spec: str, fits: Fits) -> tuple[Game, bool]:
    """The game of `spec`, and whether it is a table in an earlier reading, because only that fits.

    The file may well be one that is refused today.
    """
    try:
        game = load_game(spec)
    except InputError:
        if earlier := earlier_reading(spec, fits):
            return earlier, True
        raise
    if fits(game, game.provenance.contents):
        return game, False
    earlier = earlier_reading(spec, fits)
    return (earlier, True) if earlier and not plays_alike(earlier, game) else (game, False)


def earlier_reading(spec: str, fits: Fits) -> Game | None:
    """The game that version 1 or 2 made of a table's file, if one fits. It may have been stored again since."""
    from unriddle.games.tables.versions_1_2.file_rows import rows_of

    try:
        rows = rows_of(spec)
    except InputError:
        return None
    forms: list[dict[str, Any]] = [{"rows": rows}, {"version": 2, "rows": rows}]
    for contents in forms:
        with suppress(InputError):
            game = restore_game(spec, contents)
            if fits(game, contents) or fits(game, game.provenance.contents):
                return game
    return None


def warn_of_earlier_reading(spec: object, contents: object, game: Game) -> None:
    """A strategy of version 1 or 2 is used on `game`. It may not fit even though nobody has changed the file."""
    if game.table_rules and isinstance(spec, str) and isinstance(contents, Mapping) and "rows" in contents:
        with suppress(InputError):
            if not plays_alike(restore_game(spec, contents), game):
                logging.getLogger("unriddle").warning(
                    "This strategy holds a table of version 1 or 2 of the format, which differs from %s as it is read "
                    "now. If the strategy does not fit, solve the table again.",
                    game.spec,
                )


def plays_alike(one: Game, other: Game) -> bool:
    """Whether both are tables with the same rows, questions, replies, costs and weights, in the same order."""
    rules, other_rules = ((game.truthful if isinstance(game, LyingGame) else game).table_rules for game in (one, other))
    return rules is not None and other_rules is not None and _play(rules.table) == _play(other_rules.table)


def _play(table: "Table") -> list[object]:
    parts: list[object] = [table.names, table.weights]
    for column in table.columns:
        replies = {cell: {column.values[place] for place in cell} for cell in set(column.allowed)}
        parts += column.name, column.cost, column.bands, [replies[cell] for cell in column.allowed]
        parts.append(column.pays_each_threshold)
    return parts
