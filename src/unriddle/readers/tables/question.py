"""A column once it has a type: the replies, and those that each row allows."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Literal, TypeAlias, TypeVar

from unriddle.errors import Place
from unriddle.readers.intervals import Interval
from unriddle.readers.spellings import fold, tidy
from unriddle.readers.tables.layout import Layout

QuestionType: TypeAlias = Literal["yes/no", "choice", "measurement", "chances", "signs"]
_T = TypeVar("_T")


@dataclass(frozen=True)
class Question:
    name: str
    type: QuestionType
    columns: tuple[int, ...]
    """The columns of the layout that the question was read from."""
    replies: tuple[str, ...]
    """In a measurement they are its bands in words."""
    allowed: tuple[tuple[int, ...], ...]
    """[row]: the places in `replies` that it allows, in rising order."""
    bands: tuple[Interval, ...] | None = None
    unit: str = ""
    chances: tuple[tuple[Fraction, ...], ...] | None = None
    """[row]: the chance of each reply that it allows. Without them, those are equally likely."""
    error: Fraction = Fraction(0)
    """The chance of a false reply."""
    steps: tuple[int, ...] = ()
    """The columns of the steps that must come first, in order."""
    conditions: tuple[tuple[int, frozenset[int]], ...] = ()
    """The place of each question that must come first, and the places of its replies that will do."""


@dataclass(frozen=True)
class Cells:
    """The secrets' cells in one column, as they stand in the file."""

    layout: Layout
    at: int
    rows: Sequence[int]
    texts: Sequence[str]
    unknown: frozenset[str] = frozenset()
    """Tidy cells that allow any reply, whatever they say."""

    @property
    def heading(self) -> str:
        return self.layout.headings[self.at] or f"Column {self.at + 1}"

    @cached_property
    def tidied(self) -> dict[str, str]:
        """From each different text to its tidy form."""
        return {text: tidy(text) for text in dict.fromkeys(self.texts)}

    @cached_property
    def distinct(self) -> dict[str, str]:
        """As `tidied`, but with the options `empty` and `unknown` applied."""
        options = self.layout.options
        empty = tidy(options.get("empty"))
        if not empty and not self.unknown and "unknown" not in options:
            return self.tidied
        return {
            text: "?" if cell in self.unknown or (cell and options.lists("unknown", fold(cell))) else cell or empty
            for text, cell in self.tidied.items()
        }

    def place(self, cell: str) -> Place:
        """The place of the first row with this tidy cell."""
        text = next(text for text, own in self.distinct.items() if own == cell)
        return self.layout.place(self.rows[self.texts.index(text)], self.at)

    def by_row(self, meanings: dict[str, tuple[_T, ...]], otherwise: tuple[_T, ...]) -> tuple[tuple[_T, ...], ...]:
        """`meanings` go by the tidy cell."""
        by_text = {text: meanings.get(cell, otherwise) for text, cell in self.distinct.items()}
        return tuple(map(by_text.__getitem__, self.texts))

    def ask_about_misfits(self, misfits: Sequence[str], cause: str, may_be_replies: bool = True) -> None:
        """A cell that does not fit its column's type is never a new reply, unless an option says so."""
        layout = self.layout
        if not misfits or layout.options.choice("misfits", ("unknown",)):
            return
        more = f" So is {misfits[1][:40]!r}, of {len(misfits)} in all." if len(misfits) > 1 else ""
        reference = layout.column_labels.reference(self.at)
        readings = [("misfits", "unknown", "a cell that does not fit its column allows any reply")]
        if may_be_replies:
            readings.append(("questions", reference, "each spelling in this column is a reply of its own"))
            readings.append(("ignore", reference, "leave the column out"))
        layout.ask(
            self.place(misfits[0]), f"{misfits[0][:40]!r} under {self.heading[:80]!r} is {cause}.{more}", *readings
        )
