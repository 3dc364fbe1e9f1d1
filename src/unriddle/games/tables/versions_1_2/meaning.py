"""From the rows of version 1 or 2, and the options in the spec, to the table that they meant.

Version 1 has one reply in each cell, the names in the first column, no costs, and weights only under "Weight".
"""

import math
import re
import unicodedata
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from unriddle import limits
from unriddle.errors import InputError
from unriddle.games.spec import Spec
from unriddle.games.tables.contents import contents_of, table_of
from unriddle.games.tables.model import Column, Table
from unriddle.readers.intervals import Interval

_SPEC = re.compile(r"(.*?\.(?:[ct]sv|(xlsx?|ods)))\s*(,[^,=]*=.*)?", re.IGNORECASE | re.DOTALL)
_NAME_HEADING = re.compile(
    r"(?:\w+[ _.-])?names?|species|taxon|taxa|faults?|failure|cause|diagnosis|disease|secret|animal|character|person"
    r"|class|variety|label"
)
_WEIGHT_HEADING = re.compile(r"(?:weights?|probabilit(?:y|ies)|priors?|frequenc(?:y|ies)|counts?)(?: ?(?:\(%\)|%))?")
_NOTES_HEADING = re.compile(r"(?:note|remark|comment|description)s?")
_COST_NAME = re.compile(r"costs?(?![^\W\d_])")
_COST_UNIT = re.compile(r"^[$\u00a3\u00a5\u20ac] ?|(?<=\d) ?(?:[$\u00a3\u00a5\u20ac]|[^\W\d_]{1,9}\.?)$")

_YES_OR_NO = dict.fromkeys(("yes", "y", "true"), "yes") | dict.fromkeys(("no", "n", "false"), "no")
_TRUTHS = _YES_OR_NO | dict.fromkeys("1\u2713\u2714", "yes") | dict.fromkeys("0\u2717\u2718", "no")
_TICKS = {"yes", "y", "true", "1", "x", "\u2713", "\u2714", "\u2611"}
_ONE_PHRASE = re.compile(
    r"n/a|#n/a|w/o|.*\bmore or less\b.*|(?:.*\d.*|one|two|three|four|five|six|seven|eight|nine|ten) or "
    r"(?:more|less|fewer|so|above|below|over|under|greater|higher|lower|longer|shorter|larger|smaller|older|younger"
    r"|later|earlier|newer)\b.*"
)
_RANGE = re.compile(r"([-\u2212]?[\d.,]+) ?(?:-|\u2013|to) ?([-\u2212]?[\d.,]+)")
_NUMBER = re.compile(r"[-+\u2212]?(?:\d*[.,]?\d+|\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:\.\d{3})+(?:,\d+)?|\d+/\d+)%?")
_DECIMAL = re.compile(r"([-\u2212]?)(0|[1-9][0-9]*|(?=[.,]))(?:[.,]([0-9]+))?")
_AMOUNT_BY_MARK = {
    mark: re.compile(
        rf"\+?(?=[{mark}]?\d)(?P<whole>\d*|\d{{1,3}}(?:[\s'\u2019_]\d{{3}})+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)"
        rf"(?:[{mark}](?P<part>\d+))?(?:[eE](?P<power>[-+]?\d{{1,3}}))?\s*(?P<percent>%)?"
    )
    for mark, group in (".,", ",.")
}
_LONGEST = 400  # a longer cell is neither a list nor a number
_TOTAL_WEIGHT = 10**12


def parse_spec(spec: str) -> tuple[str, bool, Spec]:
    """The path, whether it is a workbook, and the options."""
    if not (found := _SPEC.fullmatch(spec)):
        raise InputError(f"{spec[:200]!r} is not the path of a table, followed by its options.")
    return found[1], bool(found[2]), Spec.parse(f"tables{found[3] or ''}")


def table_of_rows(spec: str, contents: Mapping[str, Any]) -> Table:
    version, rows = contents.get("version", 1), contents.get("rows")
    if not (isinstance(rows, list) and all(isinstance(row, list) and set(map(type, row)) == {str} for row in rows)):
        raise _damaged('"rows" should be a list of lists of strings')
    _, is_workbook, options = parse_spec(spec)
    added = ("names", "notes", "numbers", "ignore", "costs", "header", "transpose", "sheet", "cells")
    options.allow(("weights", "empty", *(added if version == 2 else ())))
    layout = _Layout(rows, options, version)
    is_literal = version == 1 or options.choice("cells", ("several", "literal")) == "literal"
    table = _table(layout, _Cells(is_literal, is_workbook, _tidy(options.options.get("empty", ""))))
    # The checks of the present version catch what is left, such as a blank name or a control character.
    return table_of(contents_of(table))


def _table(layout: "_Layout", reader: "_Cells") -> Table:
    asked = [at for at in layout.columns("question", "numbers") if layout.headings[at]]
    costs = reader.costs([layout.cost_row[at] for at in asked]) if layout.cost_row else [Fraction(1)] * len(asked)
    columns = tuple(
        replace(column, cost=cost)
        for at, cost in zip(asked, costs, strict=True)
        if (column := reader.column(layout.headings[at], layout.cells(at), layout.roles[at] == "numbers"))
    )
    spellings: dict[str, str] = {}
    names = tuple(spellings.setdefault(_fold(name), name) for name in layout.cells(layout.names_at))
    weights = next((_whole(reader.amounts(layout.cells(at))) for at in layout.columns("weights")), None)
    noted = layout.columns("notes")
    notes = tuple("; ".join(row[at] for at in noted if row[at]) for row in layout.rows)
    subject = layout.headings[layout.names_at] if layout.has_header else ""
    return Table(names, columns, weights, notes if any(notes) else None, bool(layout.cost_row), subject)


class _Layout:
    """The role of each column. `rows` has one for each secret, whichever way the file lay."""

    def __init__(self, rows: Sequence[Sequence[str]], options: Spec, version: int) -> None:
        self._options, self._version, self.has_header = options.options, version, options.switch("header", True)
        width = max(map(len, rows), default=0)
        if not 0 < width * len(rows) <= limits.MAX_TABLE_CELLS:
            raise _damaged("it has no cells, or too many")
        grid = [(*map(_tidy, row), *[""] * (width - len(row))) for row in rows]
        if options.switch("transpose", False):
            grid = list(zip(*grid, strict=True))
        if not self.has_header:
            columns = enumerate(zip(*grid, strict=True), 1)
            grid.insert(0, tuple(f"Column {number}" if any(cells) else "" for number, cells in columns))
        self.headings, self.rows = grid[0], [row for row in grid[1:] if any(row)]
        self.roles: dict[int, str] = {}
        self._follow_options()
        self.names_at = self._find_names()
        self.roles[self.names_at] = "names"
        self.cost_row = self._find_costs(grid) if version == 2 else None
        self.rows = [row for row in self.rows if row is not self.cost_row]
        if "weights" not in self._options:
            self._find_weights()
        for at in self._free():
            is_notes = _NOTES_HEADING.fullmatch(_fold(self.headings[at]))
            self.roles[at] = "notes" if is_notes and self._options.get("notes", "").lower() != "no" else "question"

    def cells(self, at: int) -> list[str]:
        return [row[at] for row in self.rows]

    def columns(self, *roles: str) -> list[int]:
        return sorted(at for at, role in self.roles.items() if role in roles)

    def _free(self) -> list[int]:
        return [at for at in range(len(self.headings)) if at not in self.roles]

    def _follow_options(self) -> None:
        for role in ("names", "weights", "notes", "numbers", "ignore"):
            if (value := self._options.get(role)) is None:
                continue
            listed = [] if _fold(value) == "no" else value.split("+")
            names = listed if self._find(value) is None else [value]
            for name in names:
                if (at := self._find(name)) is None:
                    raise _damaged(f"no column is named {name[:80]!r}")
                self.roles.setdefault(at, role)

    def _find(self, name: str) -> int | None:
        """A column by its heading, with or without a question mark, or else by its number from 1."""
        keys, key = [_fold(heading) for heading in self.headings], _fold(name)
        if self._version == 1:
            keys[0] = ""
        for names, wanted in ((keys, key), (keys, f"{key}?"), ([str(at + 1) for at in range(len(keys))], key)):
            if key and wanted in names:
                return names.index(wanted)
        return None

    def _find_names(self) -> int:
        """The first column, unless it has gaps or repeats as replies do, and another looks more like names."""
        if given := self.columns("names"):
            return given[0]
        filled = [at for at in self._free() if any(self.cells(at))]
        if self._version == 1 or not filled:
            return 0
        first = filled[0] if 0 in self.roles else 0
        others = [at for at in filled if at != first]
        rows = [row for row in self.rows if not any(_COST_NAME.match(_fold(cell)) for cell in row)]
        keys = {at: {_fold(row[at]) for row in rows} for at in (first, *others)}
        headed = [at for at in others if _NAME_HEADING.fullmatch(_fold(self.headings[at]))]

        def are_replies(at: int) -> bool:
            return all(key in _TRUTHS or key in ("", "?") or _is_number(key) for key in keys[at])

        if _NAME_HEADING.fullmatch(_fold(self.headings[first])):
            return first
        if headed and not all(self.cells(first)):
            return headed[0]
        if len(keys[first]) == len(rows):
            return first
        if are_replies(first):
            worded = [at for at in others if not are_replies(at)]
            likely = headed or [at for at in worded if at == others[-1] or len(keys[at]) == len(rows)]
            return max(likely, key=lambda at: len(keys[at]), default=first)
        return next((at for at in headed if len(keys[at]) > len(keys[first])), first)

    def _find_costs(self, grid: Sequence[tuple[str, ...]]) -> tuple[str, ...] | None:
        if (wanted := self._options.get("costs")) is None:
            found = [row for row in self.rows if _COST_NAME.match(_fold(row[self.names_at]))]
        else:
            found = [row for row in self.rows if _fold(row[self.names_at]) == _fold(wanted)]
            found += [row for at, row in enumerate(grid) if at and any(row) and str(at + self.has_header) == wanted]
        return found[0] if found else None

    def _is_whole(self, at: int) -> bool:
        """Version 1 took only whole weights. Beside a column Weight, a column Weights could be a question."""
        try:
            return all(amount.denominator == 1 for amount in _Cells(True, False, "").amounts(self.cells(at)))
        except InputError:
            return False

    def _find_weights(self) -> None:
        found = {
            _fold(self.headings[at]): at
            for at in self._free()
            if _WEIGHT_HEADING.fullmatch(_fold(self.headings[at])) and re.search(r"\d", "".join(self.cells(at)))
        }
        for heading in ("weight", "weights", *(found if self._version == 2 else ())):
            if heading in found and (self._version == 2 or self._is_whole(found[heading])):
                self.roles[found[heading]] = "weights"
                return


class _Cells:
    """From cells to replies and numbers."""

    def __init__(self, is_literal: bool, is_workbook: bool, empty: str) -> None:
        self._is_literal, self._is_workbook, self._empty = is_literal, is_workbook, empty
        self._spellings = {"yes": "yes", "no": "no"}  # one for each reply in the whole table

    def column(self, name: str, cells: Sequence[str], is_measured: bool) -> Column | None:
        """None if every cell is unknown."""
        cells = self._filled(cells)
        known = [cell for cell in dict.fromkeys(cells) if not self._is_unknown(cell)]
        if not known:
            return None
        alone = {self._meaning(cell) for cell in known}
        parts = {cell: self._parts(cell, alone) for cell in known}
        bands = None
        if is_measured:
            values, places, bands = self._measurement(parts)
        else:
            values, places = self._replies(parts)
        every = tuple(range(len(values)))
        allowed = tuple(places.get(cell, every) for cell in cells)
        return Column(name, values, allowed, bands=bands, pays_each_threshold=is_measured)

    def _is_unknown(self, cell: str) -> bool:
        return not self._is_literal and (cell in ("?", "NA", "na") or _fold(cell) == "unknown")

    def _key(self, reply: str) -> str:
        """Equal for 12, 12.0 and 12,0, unless cells are literal."""
        text = _fold(reply)
        if self._is_literal or text in (".", ",") or not (found := _DECIMAL.fullmatch(text)):
            return text
        sign, whole, part = found[1], found[2] or "0", found[3] or ""
        if len(part) == 3 and whole != "0" and len(whole) <= 3:
            return text
        number = f"{whole}.{part}".rstrip("0").rstrip(".")
        return f"-{number}" if sign and number != "0" else number

    def _meaning(self, reply: str) -> str:
        return _YES_OR_NO.get(key := self._key(reply), key)

    def _filled(self, cells: Sequence[str]) -> Sequence[str]:
        if "" not in cells or self._empty:
            return [cell or self._empty for cell in cells]
        if not all(self._key(cell) in _TICKS or self._is_unknown(cell) for cell in set(cells) if cell):
            raise _damaged("a cell is empty")
        return [cell if self._is_unknown(cell) else "yes" if cell else "no" for cell in cells]

    def _parts(self, cell: str, alone: Collection[str]) -> list[str]:
        """The replies that a cell lists. `alone` has the meanings of the column's whole cells."""
        if self._is_literal or len(cell) > _LONGEST or _ONE_PHRASE.fullmatch(_fold(cell)):
            return [cell]
        either = re.split(r",? or ", cell, flags=re.IGNORECASE)
        if any(part.count("(") != part.count(")") for part in either):
            return [cell]
        parts = [piece for part in either for piece in _pieces(part)]
        if not any(self._meaning(part) in alone for part in parts):
            parts = either
        return parts if all(parts) and not any(map(self._is_unknown, parts)) else [cell]

    def _replies(self, parts: Mapping[str, list[str]]) -> tuple[tuple[str, ...], dict[str, tuple[int, ...]]]:
        keys = {part: self._key(part) for listed in parts.values() for part in listed}
        kinds = set(keys.values())
        if kinds <= _TRUTHS.keys() and not kinds <= {"0", "1"}:
            replies = {part: _TRUTHS[key] for part, key in keys.items()}
        else:
            firsts: dict[str, str] = {}
            replies = {
                part: firsts.setdefault(key, self._spellings.setdefault(_fold(part), part))
                for part, key in keys.items()
            }
        rank = {reply: place for place, reply in enumerate(dict.fromkeys(replies.values()))}
        places = {cell: tuple(sorted({rank[replies[part]] for part in listed})) for cell, listed in parts.items()}
        return tuple(rank), places

    def _measurement(
        self, parts: Mapping[str, list[str]]
    ) -> tuple[tuple[str, ...], dict[str, tuple[int, ...]], tuple[Interval, ...]]:
        """Each number of the column is a band. A range allows its ends, and the column's numbers between them."""
        spans = {cell: [self._ends(part) for part in listed] for cell, listed in parts.items()}
        texts = list(dict.fromkeys(end for listed in spans.values() for span in listed for end in span))
        is_negative = {text: text.startswith(("-", "\u2212")) for text in texts}
        sizes = self.amounts([text[1:] if is_negative[text] else text for text in texts])
        number = {text: -size if is_negative[text] else size for text, size in zip(texts, sizes, strict=True)}
        written = {number[text]: text for text in reversed(texts)}
        rank = {value: place for place, value in enumerate(sorted(written))}
        places, total = {}, 0
        for cell, listed in spans.items():
            allowed = {place for low, high in listed for place in range(rank[number[low]], rank[number[high]] + 1)}
            total += len(allowed)
            if not allowed or total > limits.MAX_TABLE_CELLS:
                raise _damaged(f"the range {cell[:40]!r} holds no numbers, or too many")
            places[cell] = tuple(sorted(allowed))
        return tuple(written[value] for value in rank), places, tuple(map(_point, rank))

    def _ends(self, part: str) -> tuple[str, str]:
        found = None if self._is_literal or len(part) > _LONGEST else _RANGE.fullmatch(part)
        return (found[1], found[2]) if found else (part, part)

    def costs(self, cells: Sequence[str]) -> list[Fraction]:
        return self.amounts([_COST_UNIT.sub("", cell) for cell in cells])

    def amounts(self, cells: Sequence[str]) -> list[Fraction]:
        """Numbers of 0 or more. The clear ones settle whether 1.200 has decimals. In a workbook, 1.125 has."""
        exact = {cell for cell in cells if self._is_workbook and re.fullmatch(r"[0-9]+\.[0-9]{2}[1-9]", cell)}
        marks = {fitting[0] for cell in set(cells) - exact if len(fitting := _marks(cell)) == 1}
        mark = marks.pop() if len(marks) == 1 else None
        return [_amount(cell.strip(), "." if cell in exact else mark) for cell in cells]


def _amount(text: str, mark: str | None) -> Fraction:
    if ratio := re.fullmatch(r"(\d{1,9})\s*/\s*([1-9]\d{0,8})", text):
        return Fraction(int(ratio[1]), int(ratio[2]))
    if (marks := _marks(text)) and not re.fullmatch(r"\+?[1-9]\d{0,2}[.,]\d{3}", text):
        mark = next((each for each in marks if each in text), marks[0])
    if not (marks and mark and (found := _AMOUNT_BY_MARK[mark].fullmatch(text))):
        raise _damaged(f"{text[:40]!r} is no clear number")
    part = found["part"] or ""
    power = int(found["power"] or 0) - len(part) - (2 if found["percent"] else 0)
    return int(re.sub(r"\D", "", found["whole"]) + part) * Fraction(10) ** power


def _marks(text: str) -> list[str]:
    """The decimal marks with which the text is a number."""
    return [mark for mark, pattern in _AMOUNT_BY_MARK.items() if len(text) <= _LONGEST and pattern.fullmatch(text)]


def _point(number: Fraction) -> Interval:
    """Exact, unless the decimals never end, as those of 1/3."""
    is_exact = 10**1500 % number.denominator == 0
    point = Context(prec=1500 if is_exact else 28).divide(Decimal(number.numerator), number.denominator)
    return Interval.closed(point, point)


def _whole(weights: Sequence[Fraction]) -> tuple[int, ...]:
    """Whole numbers in the same ratios, rounded up where the fractions are too fine."""
    if not any(weights):
        raise _damaged("every weight is 0")
    scale = 1
    for weight in weights:
        if (scale := math.lcm(scale, weight.denominator)) > 10**1200:
            break
    else:
        whole = tuple(int(weight * scale) for weight in weights)
        if scale == 1:
            return whole
        if sum(whole := _reduced(whole)) <= _TOTAL_WEIGHT:
            return whole
    largest = max(weights)
    shares = [math.ceil(weight / largest * _TOTAL_WEIGHT) for weight in weights]
    factor = Fraction(_TOTAL_WEIGHT - len(shares), sum(shares))
    return _reduced([math.ceil(share * factor) for share in shares])


def _reduced(weights: Sequence[int]) -> tuple[int, ...]:
    common = math.gcd(*weights)
    return tuple(weight // common for weight in weights)


def _pieces(text: str) -> list[str]:
    """Cut at slashes and commas, but never inside a number."""
    if (_is_number(text) and text not in ("0/1", "1/0")) or "(" in text or _fold(text) == "n/a":
        return [text]
    for separator in "/,":
        if all(map(_is_number, pieces := [piece.strip() for piece in text.split(separator)])):
            return pieces
    return [piece.strip() for piece in re.split(r"(?<!\d)[/,]|[/,](?!\d)", text)]


def _is_number(text: str) -> bool:
    return len(text) <= 60 and bool(_NUMBER.fullmatch(text))


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text.replace("\u200b", "")).split())


def _fold(text: str) -> str:
    return _tidy(text).casefold()


def _damaged(cause: str) -> InputError:
    return InputError(f"The stored table is damaged: {cause}.")
