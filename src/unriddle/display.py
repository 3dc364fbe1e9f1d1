"""How results show in Python: a short `repr`, and a table in a notebook."""

import dataclasses
import html
import reprlib
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from unriddle.names import without_overrides

_MOST_ROWS = 50
_MOST_LETTERS = 300


class _Short(reprlib.Repr):
    def __init__(self) -> None:
        super().__init__()
        self.maxlevel, self.maxtuple, self.maxlist, self.maxdict, self.maxother = 2, 3, 3, 3, 60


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
    lines = [_row("td", row) for row in rows]
    if len(lines) > _MOST_ROWS:
        lines[_MOST_ROWS:] = [_row("td", [f"and {len(lines) - _MOST_ROWS} more"])]
    table = f"<table><caption>{html.escape(caption)}</caption>{_row('th', header)}{''.join(lines)}</table>"
    return without_overrides(table)


def _row(tag: str, cells: Sequence[object]) -> str:
    return "<tr>" + "".join(f"<{tag}>{html.escape(_text(cell))}</{tag}>" for cell in cells) + "</tr>"


def _text(value: object) -> str:
    if isinstance(value, Fraction | float):
        return f"{float(value):.4f}".rstrip("0").rstrip(".")
    return "" if value is None else str(value)
