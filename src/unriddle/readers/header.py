"""The one detector of titles and headers, for tables, word lists and weights."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from unriddle.errors import InputError
from unriddle.readers import headings
from unriddle.readers.measures import starts_with_number
from unriddle.readers.numerals import likely_mark, parse_number
from unriddle.readers.options import ReadingOptions
from unriddle.readers.spellings import PLAIN_TRUTHS, fold, is_dash
from unriddle.readers.units import is_unit

Rows: TypeAlias = Sequence[Sequence[str]]

_MAX_TITLES, _SAMPLED_ROWS = 30, 200


class Header(NamedTuple):
    """Titles stand above it, and the body below."""

    rows: range
    """The rows of headings. If there is none, the range is empty and lies where the body starts."""
    body: int
    """The first row of the body."""


def find_header(
    rows: Rows, numbers: Sequence[int], options: ReadingOptions, is_data: Callable[[int], bool] | None = None
) -> Header:
    """The option `header` overrides what is found. It gives a row by its entry in `numbers`.

    `is_data` tells a row of the body by its index. Without it, a row is one if it looks like those below it.
    """
    given = options.get("header").lower()
    if given not in ("", "yes", "no"):
        if not given.isdecimal() or len(given) > 9 or int(given) not in numbers:
            raise InputError(f"The option header takes yes, no, or the number of a row with cells, not {given[:40]!r}.")
        at = numbers.index(int(given))
        end = at + (1 if is_data else _depth(rows, at))
        return Header(range(at, end), end)
    first_rows = range(min(len(rows), _MAX_TITLES))
    body = next(filter(is_data or (lambda at: looks_like_data(rows, at)), first_rows), None)
    found = _best_header(rows, first_rows[:body])
    if found and given != "no":
        return Header(found, body if is_data and body else found.stop)
    if is_data is None or body is None:
        # The first row of a table may have values that no later row repeats.
        least = max(1, max(map(filled, rows[:_MAX_TITLES]), default=0) / 2) if not found and body else 1
        first = next((at for at in first_rows if filled(rows[at]) > least), 0)
        body = found.start if found else min(first, first if body is None else body)
    end = body + (given == "yes")
    return Header(range(body, end), end)


def count_footers(rows: Rows) -> int:
    """How many rows at the end of a list with numbers are notes, or the sum. The word `total` may be in a list too."""
    count = 0
    for row in reversed(rows[1:]):
        is_note = filled(row) == 1 and " " in first_cell(row) and filled(rows[0]) > 1
        if not is_note and not (headings.says(headings.TOTALS, first_cell(row)) and _is_sum(row, rows[: -count - 1])):
            break
        count += 1
    return count


def _is_sum(last: Sequence[str], rows: Rows) -> bool:
    for at, cell in enumerate(last):
        numbers = [parse_number(row[at], likely_mark(row[at])) for row in rows if at < len(row)]
        total = parse_number(cell, likely_mark(cell))
        if total and len(rows) > 1 and abs(sum(Fraction(each or 0) for each in numbers) / Fraction(total) - 1) < 0.02:
            return True
    return False


def filled(row: Sequence[str]) -> int:
    return len(row) - row.count("")


def first_cell(row: Sequence[str]) -> str:
    return next(filter(None, row), "")


def looks_like_data(rows: Rows, at: int) -> bool:
    """Whether many of the row's cells are of the kind that stands below them."""
    row = rows[at]
    if filled(row) < 2 or _is_numbering(row[1:]):
        return False
    if any(headings.says(headings.NAMES, cell) for cell in (*row[:2], row[-1])):
        return False
    share, count = likeness(row, [other for other in rows[at + 1 : at + _SAMPLED_ROWS] if other != row])
    return share >= 0.5 or (count > 1 and share >= 1 / 3)


def likeness(row: Sequence[str], others: Rows, names_at: int = 0) -> tuple[float, int]:
    """The share and the number of the row's cells whose kind is usual in their column. Names do not count."""
    cells = [(at, cell) for at, cell in enumerate(row[:_SAMPLED_ROWS]) if cell and at != names_at]
    count = 0
    for at, cell in cells:
        below = {other[at] for other in others if at < len(other)}
        count += kind_of(cell) in map(kind_of, below)
    return count / max(len(cells), 1), count


def kind_of(cell: str) -> str:
    """All numbers are of one kind, and so are yes and no. Any other reply is a kind of its own."""
    if starts_with_number(cell):
        return "1"
    key = fold(cell)
    return "yes" if key in PLAIN_TRUTHS or key == "+" or is_dash(key) else key


def _is_numbering(cells: Sequence[str]) -> bool:
    """Whether the cells count upwards, as headings that number the questions do."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) == len(cells) > 2 and all(later == earlier + 1 for earlier, later in pairwise(numbers))


def _best_header(rows: Rows, candidates: range) -> range:
    """The first candidate with headings over the most cells. Empty if each leaves over half of them without one."""
    sample = rows[candidates.stop : candidates.stop + _SAMPLED_ROWS] if len(rows) > 2 * len(candidates) else rows[1:]
    cells = Counter(at for row in sample for at, cell in enumerate(row) if cell)
    corner = min(cells, default=0)
    best, most = range(0), 0
    for at in candidates:
        found = range(at, at + _depth(rows, at))
        headed = {column for row in found for column, cell in enumerate(rows[row]) if cell}
        is_title = filled(rows[at]) == 1 and len(cells) > 1 and (len(cells) > 2 or corner in headed)
        if is_title or rows[at][0].startswith("# "):
            continue
        covered = sum(cells[column] for column in headed | {corner})
        if _heads_names(rows[at], corner) and (2 * covered > cells.total() or at == candidates[-1]):
            return found
        is_dated_title = len(headed) == 2 and corner in headed and len(cells) > 3
        if covered > most and 2 * covered > cells.total() and not is_dated_title:
            best, most = found, covered
    return best


def _heads_names(row: Sequence[str], corner: int) -> bool:
    """Whether the row has a heading for the names. A label such as `Name:` belongs to a title instead."""
    return len(row) > corner and headings.says(headings.NAMES, row[corner]) and not row[corner].endswith(":")


def _depth(rows: Rows, at: int) -> int:
    """The rows of the header: 2 if the next row has no name, though the header and the rows below have."""
    if at + 2 >= len(rows) or filled(rows[at]) < 2:
        return 1
    corner = rows[at].index(first_cell(rows[at]))
    is_nameless = not any(rows[at + 1][: corner + 1])
    are_named = all(any(row[: corner + 1]) for row in rows[at + 2 : at + 6])
    cells = [cell for cell in rows[at + 1][:_SAMPLED_ROWS] if cell]
    are_headings = (
        is_unit(cells[0].strip("()[]"))
        if len(cells) == 1
        else _is_numbering(cells) or not any(map(starts_with_number, cells))
    )
    return 2 if is_nameless and are_named and are_headings and not looks_like_data(rows, at + 1) else 1
