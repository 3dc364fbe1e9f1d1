"""What all results share: what they say about their weights, a short `repr`, and a table in a notebook."""

import dataclasses
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypedDict

from unriddle.names import figure, without_overrides

_MOST_ROWS = 50
_MOST_LETTERS = 300


class RoundedWeights(tuple[int, ...]):
    """Whole weights that only approximate those that the user gave."""

    __slots__ = ()


@dataclass(frozen=True, repr=False, kw_only=True)
class Weighed:
    """A base for results that have totals or averages."""

    weighted: bool = field(default=False, compare=False, repr=False)
    """Whether each secret counts with its weight in totals, averages and bounds."""
    weights_rounded: bool = field(default=False, compare=False, repr=False)
    """Whether the weights had to be rounded. Every figure and proof then holds for the rounded ones."""


class Flags(TypedDict):
    weighted: bool
    weights_rounded: bool


def flags_of(weights: Sequence[int] | None) -> Flags:
    """The fields of `Weighed`."""
    is_weighted = weights is not None and any(weight != 1 for weight in weights)
    return Flags(weighted=is_weighted, weights_rounded=isinstance(weights, RoundedWeights))


def figure_name(result: Weighed, noun: str) -> str:
    """Such as "weighted total" for "total", or "Weighted total" for "Total"."""
    if not result.weighted:
        return noun
    return f"weighted {noun}" if noun.islower() else f"Weighted {noun.lower()}"


def qualified(result: Weighed, claim: str) -> str:
    """A claim such as "proved optimal", with the weights for which it holds."""
    return f"{claim} for the rounded weights" if result.weights_rounded else claim


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxtuple, self.maxlist, self.maxdict, self.maxother = 2, 3, 3, 3, 60

    def repr_int(self, number: int, level: int) -> str:
        return figure(number)


class Displayed:
    """A base for results. Declare the dataclass with `repr=False`."""

    _shown: Sequence[str] = ()
    """The attributes that `repr` shows. By default it shows the first fields."""

    def __repr__(self) -> str:
        this: Any = self
        names = self._shown or [field.name for field in dataclasses.fields(this) if field.repr]
        flags = [name for name in ("weighted", "weights_rounded") if getattr(self, name, False)]
        parts: list[str] = []
        for name in (*names, *flags):
            part = f"{name}={_Short().repr(getattr(self, name))}"
            if sum(map(len, parts)) + len(part) > _MOST_LETTERS:
                parts.append("...")
                break
            parts.append(part)
        return f"{type(self).__name__}({', '.join(parts)})"


def html_table(caption: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """For `_repr_html_`. A long table is cut, and says so."""
    from html import escape

    def row_of(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(_text(cell))}</{tag}>" for cell in cells) + "</tr>"

    lines = [row_of("td", row) for row in rows]
    if len(lines) > _MOST_ROWS:
        lines[_MOST_ROWS:] = [row_of("td", [f"and {len(lines) - _MOST_ROWS} more"])]
    table = f"<table><caption>{escape(caption)}</caption>{row_of('th', header)}{''.join(lines)}</table>"
    return without_overrides(table)


def _text(value: object) -> str:
    if isinstance(value, Fraction | float):
        return f"{float(value):.4f}".rstrip("0").rstrip(".")
    return "" if value is None else figure(value) if type(value) is int else str(value)
