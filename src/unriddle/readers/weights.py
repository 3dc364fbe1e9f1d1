"""Files of weights: a table with a secret and a number in each row, or JSON."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from statistics import median_low
from typing import Any, TypeAlias

from unriddle.errors import AmbiguousError, InputError, Place
from unriddle.readers import headings
from unriddle.readers.delimited import split_text
from unriddle.readers.grid import Grid
from unriddle.readers.header import count_footers, filled, find_header, first_cell
from unriddle.readers.numerals import decimal_mark, is_number, is_unclear, parse_number
from unriddle.readers.opening import is_workbook, open_grid, open_text
from unriddle.readers.options import Labels, ReadingOptions
from unriddle.readers.tables.names import is_numbering

Entry: TypeAlias = tuple[Place, str, Any]
"""A place for messages, a secret as typed, and its weight as given."""

_OPTIONS = "names", "weights", "header", "sheet", "encoding", "decimal", "others"
_WITH_OPTIONS = re.compile(rf"(.*?)((?:,(?:{'|'.join(_OPTIONS)})=[^,]*)*)", re.IGNORECASE | re.DOTALL)
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{])")
_COMMENTS = re.compile(r"\A(?:[ \t]*(?:(?://|# ).*)?\n)+")
_TYPED = re.compile(r"(.*[^\s:=])[\s:=]+([^\s:=]+)")
"""A line as people type it: `0123 40`, `0123: 40` or `0123=40`."""
_SAMPLED_ROWS = 200


def read_weights(given: str, is_secret: Callable[[str], bool], example: str) -> tuple[str, list[Entry], str | None]:
    """The path without its options, the entries, and the option `others`. `example` is a secret, for messages."""
    found = _WITH_OPTIONS.fullmatch(given)
    assert found
    path, options = found[1], ReadingOptions(found[2], _OPTIONS)
    others = options.get("others").lower() if "others" in options else None
    if is_workbook(path):
        return path, _WeightTable(open_grid(path, options), options, is_secret, example).entries(), others
    text = open_text(path, options)
    bare = _COMMENTS.sub(lambda comments: "\n" * comments[0].count("\n"), text)
    if _JSON.match(bare):
        return path, list(_read_json(path, bare)), others
    return path, _WeightTable(split_text(text, path), options, is_secret, example).entries(), others


def _read_json(path: str, text: str) -> Iterator[Entry]:
    """An object from secret to weight, or an array of pairs or of records."""
    try:
        # An object becomes a tuple of pairs, so that a secret that stands twice is seen.
        document = json.loads(text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON. {error.msg}.", place=Place(path, error.lineno, error.colno)) from None
    except (RecursionError, ArithmeticError):
        raise InputError(f"{path} nests too deeply, or holds a number that is too large.") from None
    for number, item in enumerate(document, 1):
        place = Place(f"{path}, entry {number}")
        if isinstance(document, list) and isinstance(item, tuple):
            secrets = [value for key, value in item if headings.says(headings.SECRETS, key)]
            item = secrets[:1] + [value for key, value in item if _heads_weights(key)]
        match item:
            case (str() | Decimal() as secret, str() | Decimal() as weight):
                yield place, str(secret), weight
            case _:
                raise InputError('expected a secret and a number, as in {"crane": 3, "slate": 0.5}.', place=place)


def _heads_weights(heading: str) -> bool:
    return headings.says(headings.WEIGHTS, heading) or headings.says(headings.CHANCES, heading)


class _WeightTable:
    def __init__(self, grid: Grid, options: ReadingOptions, is_secret: Callable[[str], bool], example: str) -> None:
        self._options, self._is_secret, self._example = options, is_secret, example
        self._grid = grid = self._without_comments(grid)
        header = find_header(grid.rows, grid.lines, options, self._is_data)
        start = header.body if header.body < len(grid.rows) or len(grid.rows) < 2 else 0
        self._body = range(start, len(grid.rows) - count_footers(grid.rows[start:]))
        self._sample = [grid.rows[at] for at in self._body[:_SAMPLED_ROWS]]
        self._headings = [*grid.rows[header.rows[-1]]] if header.rows else []
        self._width = max(len(self._headings), median_low(map(len, self._sample)) if self._sample else 0, 2)
        if len(self._headings) < self._width:  # it is not known which heading is missing
            self._headings = [""] * self._width
        self._labels = Labels(self._headings, range(1, self._width + 1))
        numbers = (cell for at in self._body for cell in grid.rows[at])
        self._mark = options.decimal_mark or decimal_mark(numbers) or grid.decimal_mark

    def _without_comments(self, grid: Grid) -> Grid:
        kept = [at for at, row in enumerate(grid.rows) if not row[0].startswith("# ") or self._is_secret(row[0])]
        rows = [grid.rows[at] for at in kept]
        if all(len(row) == 1 for row in rows):
            rows = [self._cut(row[0]) for row in rows]
        return replace(grid, rows=rows, lines=[grid.lines[at] for at in kept])

    def _cut(self, line: str) -> Sequence[str]:
        found = None if self._is_secret(line) else _TYPED.fullmatch(line)
        if found and len(parts := line.split()) > 2 and sum(not is_number(part.rstrip(".")) for part in parts) == 1:
            return parts if not self._is_secret(found[1]) else found.groups()
        return found.groups() if found else [line]

    def _is_data(self, at: int) -> bool:
        """A secret or a number is enough, so that a slip in the first row is reported, not skipped as a header."""
        row = self._grid.rows[at]
        if filled(row) > 1 and any(map(_heads_weights, row)) and not any(map(is_number, row)):
            return False
        is_title = " " in first_cell(row) and not self._is_secret(first_cell(row))
        return not is_title and any(self._is_secret(cell) or is_number(cell) for cell in row)

    def entries(self) -> list[Entry]:
        if not self._sample:
            return []
        grid, secrets_at = self._grid, self._secrets_column()
        weights_at, entries = self._weights_column(secrets_at), list[Entry]()
        for at in self._body:
            row, place = grid.rows[at], Place(grid.source, grid.lines[at])
            if not max(secrets_at, weights_at) < len(row) <= self._width:
                found = ",".join(row)[:60]
                raise InputError(
                    f"expected a secret and a weight, as in {self._example},3, not {found!r}.", place=place
                )
            entries.append((place, row[secrets_at], self._weight(row[weights_at], place)))
        return entries

    def _weight(self, cell: str, place: Place) -> object:
        """The weight in a cell. The whole table decides whether 1.200 has decimals."""
        if not is_unclear(cell):
            return cell
        if self._mark is None:
            cause = f"the weight {cell} may have thousands or decimals."
            readings = ("decimal", "point", "1.5 is one and a half"), ("decimal", "comma", "1,5 is one and a half")
            raise AmbiguousError.about(self._options.ambiguity(place, cause, *readings))
        return parse_number(cell, self._mark)

    def _cells(self, column: int) -> list[str]:
        return [row[column] for row in self._sample if column < len(row)]

    def _given(self, key: str) -> int | None:
        if not (name := self._options.get(key)):
            return None
        if not (found := self._labels.find(name)):
            raise InputError(f"{self._grid.source} has no column {name[:40]!r}, which {key}= asks for.")
        return found[0]

    def _secrets_column(self) -> int:
        if (given := self._given("names")) is not None:
            return given
        columns = [at for at in range(self._width) if any(self._cells(at)) and not _heads_weights(self._headings[at])]
        headed = [at for at in columns if headings.says(headings.SECRETS, self._headings[at])]
        unranked = [at for at in columns if not headings.says(headings.RANKING, self._headings[at])]

        def fit(at: int) -> tuple[bool, bool, bool]:
            cells = self._cells(at)
            is_worded = not all(is_number(cell.rstrip(".")) for cell in cells)
            is_first = at == 0 and bool(cells) and self._is_secret(cells[0])
            return is_first, any(map(self._is_secret, cells)), is_worded

        return max(headed or unranked or columns or [0], key=fit)

    def _weights_column(self, secrets_at: int) -> int:
        if (given := self._given("weights")) is not None:
            return given
        others = [at for at in range(self._width) if at != secrets_at and any(self._cells(at))]
        numeric = [at for at in others if 2 * sum(map(is_number, self._cells(at))) > len(self._cells(at))]
        unranked = [at for at in numeric if not self._is_ranking(at)]
        plain = [at for at in others if headings.plain(self._headings[at]) in ("weight", "weights")]
        headed = [at for at in others if _heads_weights(self._headings[at])]
        first, *rivals = plain or headed or unranked or numeric or others or [int(secrets_at == 0)]
        if any(not self._are_proportional(first, rival) for rival in rivals):
            names = [
                repr(self._headings[at][:40]) if self._headings[at] else f"column {at + 1}" for at in (first, *rivals)
            ]
            readings = [
                ("weights", self._labels.reference(at), f"{name} does")
                for at, name in zip((first, *rivals), names, strict=True)
            ]
            place = Place(self._grid.source, self._grid.lines[self._body[0]])
            raise AmbiguousError.about(
                self._options.ambiguity(place, "several columns may give the weights.", *readings)
            )
        if headings.says(headings.NO_WEIGHTS, heading := self._headings[first]):
            raise InputError(
                f"a number under {heading[:40]!r} is not in proportion to how likely a secret is. Give counts or "
                f"chances, or to take it as it stands, add {self._options.written('weights', first + 1)} to the path.",
                place=Place(self._grid.source, self._grid.lines[self._body[0]]),
            )
        return first

    def _is_ranking(self, column: int) -> bool:
        heading = self._headings[column]
        return headings.says(headings.RANKING, heading) or (not heading and is_numbering(self._cells(column)))

    def _are_proportional(self, one: int, other: int) -> bool:
        """Whether the columns are proportional, and so give the same weights."""
        columns = ([parse_number(cell, self._mark or ".") for cell in self._cells(at)] for at in (one, other))
        pairs = [(Fraction(first or 0), Fraction(second or 0)) for first, second in zip(*columns, strict=False)]
        top, other_top = max(pairs)
        return bool(top and other_top) and all(first * other_top == second * top for first, second in pairs)
