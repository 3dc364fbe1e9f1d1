"""What a NEXUS file or a DELTA data set says, before the options choose its rows and characters."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.files import CONTROL, place_in
from unriddle.readers.intervals import Interval
from unriddle.readers.opening import open_text
from unriddle.readers.options import ReadingOptions

INAPPLICABLE = -1
Cell: TypeAlias = frozenset[int | Interval] | None
"""The places of states, or intervals, and perhaps `INAPPLICABLE`. None allows any reply."""
NUMBER = r"-?(?:[0-9]{1,40}\.?[0-9]{0,40}|\.[0-9]{1,40})"
"""Both formats write a decimal point, and no groups."""


@dataclass
class Character:
    name: str
    """It may be empty."""
    cells: list[Cell]
    """[row]"""
    states: Sequence[str] | None = None
    """None in a measurement."""
    unit: str = ""
    is_integer: bool = False
    texts: Sequence[str] | None = None
    """[row], in a character that holds text and is no question."""
    short_name: str = ""
    """An option may give this in place of the name."""
    needs: Mapping[int, frozenset[int]] = field(default_factory=dict)
    """It applies only where each of these characters has one of these states. Those that they need are listed too."""
    is_eliminated: bool = False


@dataclass
class Matrix:
    source: str
    names: Sequence[str]
    characters: Sequence[Character]
    reading: list[str]
    """Sentences about the file as a whole."""
    weights: Sequence[Fraction] | None = None


def rules_out(cell: Cell, states: frozenset[int]) -> bool:
    """Whether a controlling character surely has none of the states that another needs."""
    return cell is not None and cell.isdisjoint(states)


def check_size(source: str, cells: int) -> None:
    if cells > limits.MAX_MATRIX_CELLS:
        raise TooLargeError(
            f"{source} has more than {limits.MAX_MATRIX_CELLS:,} cells, the most of a matrix of characters. "
            "Export fewer taxa or characters."
        )


class Text:
    """A file of either format."""

    def __init__(self, path: str, options: ReadingOptions) -> None:
        self.path, self.text = path, open_text(path, options)
        if len(self.text) > limits.MAX_MATRIX_BYTES:
            raise TooLargeError(
                f"{path} is larger than {limits.MAX_MATRIX_BYTES >> 20} MiB, the most of a NEXUS or DELTA file. "
                "Export the characters alone, without trees."
            )
        if found := CONTROL.search(self.text):
            raise self.error(found.start(), f"this is the control character {found[0]!r}. Remove it.")

    def error(self, position: int, cause: str) -> InputError:
        return InputError(cause, place=place_in(self.path, self.text, position))
