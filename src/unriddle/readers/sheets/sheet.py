"""What the formats of workbooks share: a sheet that collects cells within the limits, and becomes a `Grid`."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.readers.grid import Address, Block, Grid

_MOST_COLUMNS = 1 << 14
"""The most columns that any spreadsheet program allows."""


class Tab(NamedTuple):
    name: str
    is_visible: bool


class Book(Protocol):
    tabs: list[Tab]
    """The sheets with cells, in order. Charts are left out."""

    def fill(self, index: int, sheet: "Sheet") -> None:
        """Put the cells of `tabs[index]` into the sheet."""


def too_large(source: str, cause: str) -> TooLargeError:
    return TooLargeError(
        f"{source} is too large to read: {cause}. Copy the table alone into a new workbook, or save it as CSV."
    )


def has_password(source: str) -> InputError:
    return InputError(f"{source} has a password. Save a copy without one.")


def cell_name(row: int, column: int) -> str:
    """(0, 27) is AB1."""
    letters = ""
    while column >= 0:
        column, letter = divmod(column, 26)
        letters, column = chr(ord("A") + letter) + letters, column - 1
    return f"{letters}{row + 1}"


class Sheet:
    """Rows and columns count from 0 here, and blank rows count too."""

    def __init__(self, source: str, name: str) -> None:
        self.source, self.name = source, name
        self.decimal_mark: str | None = "."
        self.dates: set[Address] = set()
        self._rows: dict[int, list[str]] = {}
        self._errors: dict[Address, str] = {}
        self._merged: list[Block] = []
        self._hidden_rows: list[range] = []
        self._hidden_columns: set[int] = set()
        self._height = self._width = self._characters = 0

    def put(self, row: int, column: int, text: str) -> None:
        """The text is stripped, and is not empty."""
        if row >= self._height or column >= self._width:
            self._grow(row, column)
        # A workbook stores a repeated text once, so a small file can hold more text than any CSV.
        self._characters += len(text)
        if self._characters > limits.MAX_FILE_BYTES:
            raise too_large(self.source, f"its cells hold over {limits.MAX_FILE_BYTES:,} characters")
        cells = self._rows.get(row)
        if cells is None:
            cells = self._rows[row] = []
        if column == len(cells):
            cells.append(text)
        else:
            cells.extend([""] * (column + 1 - len(cells)))
            cells[column] = text

    def put_error(self, row: int, column: int, code: str) -> None:
        self.put(row, column, code)
        self._errors[row, column] = f"holds the error {code}"

    def put_unsaved_formula(self, row: int, column: int) -> None:
        self.put(row, column, "#FORMULA!")
        self._errors[row, column] = "holds a formula with no saved value"

    def merge(self, block: Block) -> None:
        self._merged.append(block)
        if len(self._merged) > limits.MAX_SHEET_CELLS // 2:
            raise too_large(self.source, f"the sheet {self.name!r} has too many merged cells")

    def hide_rows(self, first: int, count: int = 1) -> None:
        if self._hidden_rows and self._hidden_rows[-1].stop == first:
            self._hidden_rows[-1] = range(self._hidden_rows[-1].start, first + count)
        else:
            self._hidden_rows.append(range(first, first + count))

    def hide_columns(self, first: int, count: int = 1) -> None:
        self._hidden_columns.update(range(max(first, 0), min(first + count, _MOST_COLUMNS)))

    def to_grid(self, sheets: Sequence[str]) -> Grid:
        merged = self._clear_covered_cells()
        numbers = sorted(row for row, cells in self._rows.items() if cells)
        rows = [self._rows[row] for row in numbers]
        indices = {row: index for index, row in enumerate(numbers)}
        width = max(map(len, rows), default=0)
        return Grid(
            self.source,
            rows,
            [row + 1 for row in numbers],
            self.decimal_mark,
            merged=[
                Block(indices[top], left, bisect_right(numbers, bottom) - 1, min(right, width - 1))
                for top, left, bottom, right in merged
            ],
            errors={(indices[at[0]], at[1]): cause for at, cause in self._errors.items() if self._has_text(*at)},
            dates={(indices[row], column) for row, column in self.dates if self._has_text(row, column)},
            hidden_rows={
                index
                for span in self._hidden_rows
                for index in range(bisect_left(numbers, span.start), bisect_left(numbers, span.stop))
            },
            hidden_columns={column for column in self._hidden_columns if column < width},
            sheet=self.name,
            sheets=sheets,
        )

    def _has_text(self, row: int, column: int) -> bool:
        cells = self._rows.get(row, ())
        return column < len(cells) and bool(cells[column])

    def _grow(self, row: int, column: int) -> None:
        self._height, self._width = max(self._height, row + 1), max(self._width, column + 1)
        if self._height * self._width > limits.MAX_SHEET_CELLS:
            raise TooLargeError(
                f"{self.source}: with the cell {cell_name(row, column)}, the sheet {self.name!r} spans more than "
                f"{limits.MAX_SHEET_CELLS:,} cells. Delete that cell if it is a stray, or save the sheet as CSV."
            )

    def _clear_covered_cells(self) -> list[Block]:
        """A merged cell can hide old values under it. Gives the merged blocks that show a text."""
        numbers = sorted(self._rows)
        area = 0
        for top, left, bottom, right in self._merged:
            covered = numbers[bisect_left(numbers, top) : bisect_right(numbers, bottom)]
            area += len(covered) * max(1, min(right + 1, self._width) - left)
            if area > 2 * limits.MAX_SHEET_CELLS:
                raise ValueError("The merged cells overlap.")
            for row in covered:
                cells = self._rows[row]
                first = left + 1 if row == top else left
                cells[first : right + 1] = [""] * len(cells[first : right + 1])
                while cells and not cells[-1]:
                    cells.pop()
        return sorted(block for block in self._merged if self._has_text(block.top, block.left))
