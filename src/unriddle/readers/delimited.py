"""From text with delimiters to its cells: CSV, TSV and tables in Markdown."""

import csv
import io
import itertools
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from unriddle.errors import InputError, Place
from unriddle.readers.grid import Grid

_DELIMITERS = "\t;|,"
"""Ties go to the earliest, because a comma beside another delimiter is a decimal comma."""
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n|$)', re.IGNORECASE)
_RULE = re.compile(r":?-{3,}:?|:-+:?|-+:")
_END = "\uffff"
"""Unicode reserves this as a non-character, so it can mark the end of a text."""
_SAMPLED_ROWS, _SAMPLED_CHARACTERS, _RULE_WITHIN = 200, 1 << 20, 12


def split_text(text: str, source: str, most_rows: int | None = None) -> Grid:
    if declared := _DECLARED.match(text):
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(_DELIMITERS, key=lambda delimiter: _evenness(text, delimiter))
    found = list(itertools.islice(_rows(text, delimiter, source), most_rows))
    found[:_RULE_WITHIN] = [(line, cells) for line, cells in found[:_RULE_WITHIN] if not _is_rule(cells)]
    return Grid(source, [cells for _, cells in found], [line for line, _ in found], delimiter=delimiter)


def _is_rule(cells: list[str]) -> bool:
    """Whether these are the dashes under the header of a table in Markdown."""
    return all(_RULE.fullmatch(cell) for cell in cells if cell)


def _evenness(text: str, delimiter: str) -> tuple[int, int]:
    """How many of the first rows the delimiter splits at all, and how many into the same number of cells."""
    widths: Counter[int] = Counter()
    reader = csv.reader(io.StringIO(text[:_SAMPLED_CHARACTERS]), delimiter=delimiter, skipinitialspace=True)
    with suppress(csv.Error):
        widths.update(len(row) for row in itertools.islice(reader, _SAMPLED_ROWS) if len(row) > 1)
    even = max(widths.values(), default=0)
    return even + widths.total(), even


def _rows(text: str, delimiter: str, source: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with the line on which it starts."""
    reader = csv.reader(io.StringIO(f"{text}\n{_END}"), delimiter=delimiter, skipinitialspace=True)
    clean = _without_formula if '="' in text else str.strip
    line = 1
    try:
        for raw in reader:
            if raw == [_END]:
                return
            if raw and raw[-1].endswith(_END):  # the open quote swallowed the end mark
                raise csv.Error("a quoted cell runs to the end of the file")
            cells = list(map(clean, raw))
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{error}. Is a closing quote missing?", place=Place(source, line)) from None


def _without_formula(cell: str) -> str:
    """Spreadsheets write ="0123" to keep a leading zero."""
    cell = cell.strip()
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell
