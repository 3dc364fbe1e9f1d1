"""The cells of a file as they look on screen, before any of them has a meaning."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeAlias

Address: TypeAlias = tuple[int, int]
"""An index into `Grid.rows`, and one into that row."""


class Frame(Protocol):
    """A data frame of any library that narwhals knows."""

    @property
    def columns(self) -> Any: ...


TableData: TypeAlias = Frame | Iterable[Mapping[Any, Any]]
"""A table that a program holds. records.py makes a grid of it."""


class Block(NamedTuple):
    """A rectangle of cells, by the indices of its first and last rows and columns."""

    top: int
    left: int
    bottom: int
    right: int


@dataclass(frozen=True)
class Grid:
    source: str
    """The file, for messages."""
    rows: Sequence[Sequence[str]]
    """The rows that are not blank, from the first column to their last cell that is not empty."""
    lines: Sequence[int]
    """[row]: its number as the user sees it, from 1: the line of a text, or the row of a sheet."""
    decimal_mark: str | None = None
    """The mark with which a workbook's numbers were written out."""
    merged: Sequence[Block] = ()
    """The merged cells. Only the first cell of each block holds the text."""
    errors: Mapping[Address, str] = field(default_factory=dict)
    """The cells without a value, each with the cause, such as `holds the error #REF!`. Their text is not empty."""
    dates: Set[Address] = frozenset()
    """The cells that a workbook holds as dates. A spreadsheet makes one of a typed `1-2`."""
    hidden_rows: Set[int] = frozenset()
    hidden_columns: Set[int] = frozenset()
    delimiter: str = ""
    """The delimiter, if the file is a text."""
    sheet: str | None = None
    sheets: Sequence[str] = ()
    """The names of all the visible sheets of a workbook."""
    has_records: bool = False
    """Whether it comes from a data frame or records. Then the first row is the header, and has the number 0."""
    categories: Set[int] = frozenset()
    """The columns that a data frame holds as categories. Their numbers are replies."""
