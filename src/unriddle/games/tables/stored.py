"""Table games from what was stored: the contents of any version, or a digest of them."""

from collections.abc import Mapping
from typing import Any

from unriddle.errors import InputError
from unriddle.games.game import Game
from unriddle.games.tables import released
from unriddle.games.tables.contents import VERSION, table_of
from unriddle.games.tables.game import table_game


def restore(spec: str, contents: Mapping[str, Any]) -> Game:
    """`contents` stand in for the file. Whatever their version, the game has contents of the present one."""
    version = contents.get("version", 1)
    if type(version) is not int or not 1 <= version <= VERSION:
        raise InputError(f"The stored table has a version other than 1 to {VERSION}. A newer unriddle may read it.")
    return table_game(spec, table_of(contents) if version == VERSION else released.table_of(spec, contents))
