"""A table as it lies in its file: which way round, under which headings, and where each cell is for a message."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations, zip_longest

from unriddle import limits
from unriddle.errors import Ambiguity, InputError, Place, TooLargeError
from unriddle.readers import headings
from unriddle.readers.grid import Address, Block, Grid
from unriddle.readers.header import filled, find_header, first_cell, kind_of
from unriddle.readers.options import Labels, ReadingOptions
from unriddle.readers.spellings import fold, is_unknown, tidy, told_apart
from unriddle.readers.units import is_unit

_SAMPLED = 20
"""Rows and columns that show which way round a table lies."""
_ABBREVIATED_SPECIES = re.compile(r"[A-Z]\. ?[a-z]{4,}")
_NO_OPTIONS = ReadingOptions("", ())


class Layout:
    """`rows` has a row for each secret, whichever way the file lies. All are equally long, and have no left margin."""

    def __init__(self, grid: Grid, options: ReadingOptions) -> None:
        self.grid, self.options = grid, options
        self.is_transposed = options.choice("transpose", ("yes", "no")) == "yes"
        self.ambiguities: list[Ambiguity] = []
        width = max(map(len, grid.rows), default=0)
        if width * len(grid.rows) > limits.MAX_TABLE_CELLS:
            raise TooLargeError(f"{grid.source} spans more than {limits.MAX_TABLE_CELLS:,} cells, the most of a table.")
        self.row_origins: Sequence[int] = range(len(grid.rows))
        self.column_origins: Sequence[int] = range(width)
        """The indices in the grid, of rows and columns or the other way round."""
        self.rows: list[Sequence[str]] = list(grid.rows)
        if self.is_transposed:
            self._turn()
        self.numbers = [at + 1 if self.is_transposed else grid.lines[at] for at in self.row_origins]
        """[row]: the number by which the user knows it."""
        self.header = self._find_header()
        self._square()
        self.banners = self._spread_merged_cells()
        """The rows that are one merged cell."""
        self.own_headings, self.headings = self._read_headings()
        """Without and with the heading of their group."""
        self.column_labels = Labels(self.headings, range(1, self.width + 1), self.own_headings)

    @property
    def width(self) -> int:
        return len(self.column_origins)

    @property
    def body(self) -> range:
        return range(self.header.stop, len(self.rows))

    def first_cell(self, row: int) -> str:
        """A title may stand outside the table's columns."""
        cells = self.rows[row] if self.is_transposed else self.grid.rows[row]
        return tidy(first_cell(cells))

    def address(self, row: int, column: int) -> Address:
        """Where a cell is in the grid."""
        down, across = self.row_origins[row], self.column_origins[column]
        return (across, down) if self.is_transposed else (down, across)

    def place(self, row: int, column: int | None = None) -> Place:
        down, across = self.address(row, column or 0)
        has_column = column is not None or self.is_transposed
        line, number = self.grid.lines[down], across + 1 if has_column else None
        if self.grid.has_records:
            return Place(self.grid.source, column=number, row=line or None)
        return Place(self.grid.source, line, number)

    def heading_place(self, column: int) -> Place:
        return self.place(max(self.header.stop - 1, 0), column)

    def shown(self, column: int) -> str:
        """How a message names a column."""
        return repr(self.headings[column][:80]) if self.headings[column] else f"column {column + 1}"

    def ask(self, place: Place, cause: str, *readings: tuple[str, object, str]) -> None:
        self.ambiguities.append(self.options.ambiguity(place, cause, *readings))

    def ask_about_columns(self, columns: Sequence[int], cause: str, **meanings: str) -> None:
        """Each keyword is an option that can be given these columns."""
        reference = self.column_labels.reference(*columns)
        self.ask(self.heading_place(columns[0]), cause, *((key, reference, text) for key, text in meanings.items()))

    def follows_gap(self, row: int) -> bool:
        """Whether a blank row lies above it. In a text, a cell may take several lines."""
        skipped = self.numbers[row] - self.numbers[row - 1] - 1
        if not skipped or self.is_transposed or not self.grid.delimiter:
            return skipped > 0
        return skipped > sum(cell.count("\n") for cell in self.rows[row - 1])

    def hidden(self) -> tuple[set[int], set[int]]:
        """The hidden rows of the body, and the hidden columns."""
        down, across = self.grid.hidden_rows, self.grid.hidden_columns
        if self.is_transposed:
            down, across = across, down
        rows = {row for row in self.body if self.row_origins[row] in down} if down else set()
        return rows, {column for column, origin in enumerate(self.column_origins) if origin in across}

    @cached_property
    def _indices(self) -> tuple[dict[int, int], dict[int, int]]:
        rows = {origin: at for at, origin in enumerate(self.row_origins)}
        return rows, {origin: at for at, origin in enumerate(self.column_origins)}

    def position(self, address: Address) -> tuple[int, int] | None:
        """The row and the column of a cell of the grid, if it is in the table."""
        down, across = reversed(address) if self.is_transposed else address
        rows, columns = self._indices
        return (rows[down], columns[across]) if down in rows and across in columns else None

    def _turn(self) -> None:
        """Transpose the table, leaving out its titles."""
        top = 0 if self.grid.has_records else find_header(self.rows, self.grid.lines, _NO_OPTIONS).rows.start
        full = next((at for at in range(top) if filled(self.rows[at]) > max(2, len(self.rows[top]) / 2)), top)
        if full < top:  # the names stand below some questions, and the first of those may have few ticks
            top, lines = full, self.grid.lines
            while top and filled(self.rows[top - 1]) > 1 and lines[top - 1] + 1 == lines[top]:
                top -= 1
        turned = list(zip_longest(*self.rows[top:], fillvalue=""))
        self.column_origins = range(top, len(self.rows))
        self.row_origins = [at for at, row in enumerate(turned) if any(row)]
        self.rows = [turned[at] for at in self.row_origins]

    def _find_header(self) -> range:
        if self.grid.has_records:
            return range(1)
        is_open = self.is_transposed and "header" not in self.options
        if is_open and (at := _naming_questions([row[0] for row in self.rows[:-1]])) is not None:
            return range(at, at + 1)
        found = find_header(self.rows, self.numbers, self.options).rows
        return found[:1] if len(found) > 1 and self.has_given_role(found[1]) else found

    def has_given_role(self, row: int) -> bool:
        """Whether an option names the row as in `#3`. Then it is no second row of headings."""
        labels = Labels([""], [self.numbers[row]])
        values = (value for key in ("skip", "keep", "costs", "needs", "errors") for value in self.options.every(key))
        return any(found for value in values for part, found in labels.listed(value) if part.startswith("#"))

    def _square(self) -> None:
        """Cut the rows to the table's columns. Titles may be wider than the table, or start further left."""
        table = self.rows[self.header.start :]
        width = max(map(len, table), default=0)
        margin = next((at for at in range(width) if any(len(row) > at and row[at] for row in table)), 0)
        self.column_origins = self.column_origins[margin:width]
        self.rows = [
            row if not margin and len(row) == width else [*row, *[""] * (width - len(row))][margin:width]
            for row in self.rows
        ]

    def _merged_blocks(self) -> Iterator[Block]:
        for block in self.grid.merged:
            if first := self.position((block.top, block.left)):
                last_row, last_column = (
                    (block.right, block.bottom) if self.is_transposed else (block.bottom, block.right)
                )
                bottom = bisect_right(self.row_origins, last_row) - 1
                yield Block(*first, bottom, bisect_right(self.column_origins, last_column) - 1)

    def _spread_merged_cells(self) -> set[int]:
        blocks = list(self._merged_blocks())
        banners = {top for top, left, _, right in blocks if right > left and filled(self.rows[top]) == 1}
        self._merged_rows = {block.top for block in blocks if block.right > block.left}
        for top, left, bottom, right in blocks:
            if top not in banners or (left > 0 and top < self.header.stop):
                for row in range(top, bottom + 1):
                    cells = self.rows[row]
                    self.rows[row] = [*cells[:left], *[self.rows[top][left]] * (right + 1 - left), *cells[right + 1 :]]
        return banners

    def _read_headings(self) -> tuple[list[str], list[str]]:
        if not self.header or not self.rows:
            own = [f"Column {at + 1}" for at in range(self.width)]
            return own, own
        if len(self.header) == 1 and self._has_groups():
            self.header = range(self.header.start - 1, self.header.stop)
        lower = [tidy(cell) for cell in self.rows[self.header[-1]]]
        if len(self.header) == 1:
            return lower, told_apart(lower)
        upper, group = [tidy(cell) for cell in self.rows[self.header[0]]], ""
        own, whole = [], []
        for at, (above, below) in enumerate(zip(upper, lower, strict=True)):
            # Text has no merged cells, so there a group reaches to the next one.
            group = above or (group if below and at > 1 and self.header[0] not in self._merged_rows else "")
            is_least = at + 1 < len(lower) and fold(lower[at + 1]).startswith("max")  # min is no minute here
            if group and is_unit(unit := below.strip("()[]")) and not is_least:
                group, below = "", f"{group} ({unit})"
            own.append(below or group)
            whole.append(f"{group}: {below}" if group and below and fold(group) != fold(below) else own[-1])
        return own, told_apart(whole)

    def _has_groups(self) -> bool:
        """Whether the row just above the header has the headings of groups of columns."""
        above = self.header.start - 1
        if above < 0 or self.follows_gap(above + 1) or self.has_given_role(above):
            return False
        groups, header = self.rows[above], self.rows[above + 1]
        has_corner = not groups[0] or groups[0] == header[0]
        return has_corner and filled(groups) > 1 and (len(set(groups) - {""}) > 1 or "" in groups[1:])

    def check_orientation(self) -> None:
        """Ask if the header may be missing, or the table may lie the other way round."""
        if len(self.rows) < 2 or self.width < 2 or not self.body:
            raise InputError(
                f"{self.grid.source} needs a header row of questions, such as Name,Hat,Glasses, and below it a row for "
                "each secret, such as Ada,yes,no."
            )
        if not self.header and "header" not in self.options:
            row = self.body[0]
            self.ask(
                self.place(row),
                f"{self.rows[row][0][:80]!r} and the cells beside it look like a secret and its replies. "
                "Is the header missing?",
                ("header", "no", "there is no header"),
                ("header", self.numbers[row], "this is the header"),
            )
        if "transpose" not in self.options and self.header and self._may_be_transposed():
            self.ask(
                self.place(self.header[-1]),
                "the headings may be the secrets, with a row for each question.",
                ("transpose", "yes", "each column is a secret"),
                ("transpose", "no", "each row is a secret"),
            )

    def _may_be_transposed(self) -> bool:
        corner, *others = self.own_headings
        sample = [self.rows[at] for at in self.body[:_SAMPLED] if filled(self.rows[at]) > 1]
        if (at := _naming_questions(self.own_headings)) is not None:
            # A chart of symptoms, causes and remedies starts alike. People in a guessing game are characters too.
            later = self.own_headings[at + 1 :]
            is_chart = any(headings.says(headings.NAMES, heading) for heading in later) or any(
                headings.says(kind, heading) for kind in (headings.NOTES, headings.LIKE_NOTES) for heading in later[-1:]
            )
            are_different = len({row[at] for row in sample}) > len(sample) / 2
            if are_different and not is_chart and (at > 0 or fold(corner) != "character"):
                return True
        if not sample or any(headings.says(headings.NAMES, heading) for heading in others):
            return False
        if headings.says(headings.NAMES, corner) and fold(corner) != "character":
            return False
        if len(others) > 1 and all(headings.says(headings.NUMBERED_FAULT, heading) for heading in others):
            return True
        if len(others) > 1 and 2 * sum(map(bool, map(_ABBREVIATED_SPECIES.fullmatch, others))) > len(others):
            return True
        if any(headings.says(headings.CHANCES, row[0]) for row in sample):
            return True
        if len({re.sub(r"\d+", "", heading) for heading in others}) == 1 and headings.SIGNS.match(fold(others[0])):
            return False
        secrets = [row[1 : _SAMPLED + 1] for row in sample if not headings.says(headings.LIKE_COSTS, row[0])]
        kinds = [[kind_of(cell) if cell and not is_unknown(cell) else "" for cell in row] for row in secrets]
        by_row, by_column = _sameness(kinds), _sameness([*zip(*kinds, strict=True)])
        only_rows_repeat = by_row > max(5 * by_column, 0.15) and min(len(kinds), len(others)) > 2
        return len(kinds) > 1 and len(others) > 1 and (only_rows_repeat or by_row > max(by_column + 0.3, 0.4))


def _naming_questions(labels: Sequence[str]) -> int | None:
    """The place of a label such as Trait. Others, such as Id and Group, may stand before it.

    A corner such as `Symptom / Cause` names both the rows and the columns, in either order.
    """
    for at, label in enumerate(labels):
        if (
            any(headings.says(headings.QUESTIONS, part) for part in re.split(r"[/\\]", label[:200]))
            or fold(label) == "character"
        ):
            return at
        if not headings.is_about_columns(label):
            break
    return None


def _sameness(lines: Sequence[Sequence[str]]) -> float:
    """The chance that two cells of one line are of the same kind."""
    pairs = [one == other for line in lines for one, other in combinations(filter(None, line), 2)]
    return sum(pairs) / len(pairs) if pairs else 1.0
