"""Table games from data that a program holds: a data frame, or records."""

import re
from collections.abc import Iterable

from unriddle.errors import InputError
from unriddle.games.game import Game
from unriddle.games.tables.loader import RECORD_OPTIONS, description_of, game_from_description
from unriddle.readers.grid import TableData
from unriddle.readers.options import ReadingOptions
from unriddle.readers.records import read_records
from unriddle.readers.spellings import NO, YES

_NAME = "table"


def table_from(data: TableData, **options: object) -> Game:
    """The table game in a data frame of pandas, polars or pyarrow, or in a list of dicts.

    The options are those that follow the path of a table, as in `names="type", ignore=["id", "photo"], errors=0.05`.
    A strategy that is saved as JSON holds the game, so it opens without the data.
    """
    given = _Keywords("", RECORD_OPTIONS)
    for key, value in options.items():
        values = [*value] if isinstance(value, Iterable) and not isinstance(value, str) else [value]
        texts = [(YES if each else NO) if isinstance(each, bool) else str(each) for each in values if each is not None]
        for text in ["+".join(texts)] if key == "names" and texts else texts:
            given.add(key, text)
    grid, index_width = read_records(data, _NAME)
    if index_width and "names" not in given:
        given.add("names", f"#1-{index_width}")
    try:
        return game_from_description(_NAME, description_of(grid, given))
    except InputError as error:  # the reader words its remedies for a file
        cause = re.sub(r"to (?:the|its) path", "to the call of table_from", error.cause)
        error.args = (re.sub(r" ,(?=[a-z]+=)", " ", cause).replace("The file ", "The data "),)
        raise


class _Keywords(ReadingOptions):
    def written(self, key: str, value: object) -> str:
        return f"{key}={str(value)!r}"
