"""Columns that together list each row's signs, as Symptom 1 and Symptom 2 do. Each sign is a question."""

import re
from collections.abc import Iterator, Sequence

from unriddle import limits
from unriddle.errors import TooLargeError
from unriddle.readers import headings
from unriddle.readers.spellings import NO, TRUTHS, YES, is_dash, is_not_applicable, is_unknown, reply_key, tidy
from unriddle.readers.tables.question import Cells, Question

_SEPARATOR = re.compile(r" ?[,;|] ?(?![^(]*\))")
_NUMBERED = re.compile(r"(.*?)[ _#]*(?:\d+|\((\d+)\))?")
_WORD = re.compile(r"[^\W\d_]{3}|[^\0-\x7f]")
_SAMPLED_ROWS = 500


def stem(heading: str) -> str:
    """`Sign` of `Sign 2`."""
    found = _NUMBERED.fullmatch(heading[:200])
    return headings.plain(found[1]) if found else heading


def are_lists(columns: Sequence[Cells]) -> bool:
    """Whether a word may stand in any of the columns, and no row has one twice. Replies to questions would repeat."""
    rows = [
        [key for cell in row for key in map(reply_key, _signs(tidy(cell)))]
        for row in zip(*(cells.texts[:_SAMPLED_ROWS] for cells in columns), strict=True)
    ]
    signs = {key for row in rows for key in row}
    words = [key for key in signs if _WORD.match(key) and key not in TRUTHS]
    if len(rows) < 3 or 2 * len(words) <= len(signs) or 4 * sum(len({*row}) < len(row) for row in rows) > len(rows):
        return False
    if len(columns) == 1:
        return any(len(row) > 1 for row in rows)
    by_column = [
        {reply_key(sign) for cell in cells.texts[:_SAMPLED_ROWS] for sign in _signs(tidy(cell))} for cells in columns
    ]
    return sum(map(len, by_column)) > len(signs)


def read_signs(columns: Sequence[Cells]) -> Iterator[Question]:
    """A row that has an unknown cell may have any further sign."""
    row_count, spellings = len(columns[0].texts), dict[str, str]()
    having: dict[str, set[int]] = {}
    unsure: set[int] = set()
    for cells in columns:
        listed = {text: [(reply_key(sign), sign) for sign in _signs(tidy(text))] for text in cells.distinct}
        unknown = {text for text in cells.distinct if is_unknown(tidy(text))}
        for row, text in enumerate(cells.texts):
            if text in unknown:
                unsure.add(row)
            for key, sign in listed[text]:
                spellings.setdefault(key, sign)
                having.setdefault(key, set()).add(row)
    if len(having) * row_count > limits.MAX_TABLE_CELLS:
        source = columns[0].layout.grid.source
        raise TooLargeError(
            f"{source} has {len(having):,} signs, too many for its {row_count:,} rows. Split the table."
        )
    absent = [(0, 1) if row in unsure else (1,) for row in range(row_count)]
    for key, rows in having.items():
        allowed: list[tuple[int, ...]] = [*absent]
        for row in rows:
            allowed[row] = (0,)
        yield Question(spellings[key], "signs", tuple(cells.at for cells in columns), (YES, NO), tuple(allowed))


def _signs(cell: str) -> list[str]:
    parts = (part for part in _SEPARATOR.split(cell) if part and part.casefold() != "none")
    return [part for part in parts if not (is_unknown(part) or is_dash(part) or is_not_applicable(part))]
