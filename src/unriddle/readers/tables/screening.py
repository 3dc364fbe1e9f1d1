"""Cells that a spreadsheet has spoilt: errors, dates that were typed as ranges, and control characters."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import accumulate

from unriddle.errors import InputError, Place
from unriddle.files import CONTROL
from unriddle.readers.grid import Address
from unriddle.readers.measures import starts_with_number
from unriddle.readers.spellings import DITTOS, is_error
from unriddle.readers.tables.columns import Role
from unriddle.readers.tables.layout import Layout
from unriddle.readers.tables.question import Cells

_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_DATE = re.compile(rf"^(?:\d\d?[- ]{_MONTH}|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d|\d\d?/\d\d?/\d{{4}})\b", re.I | re.M)


def check_rows(layout: Layout, rows: Iterable[int | None], used: Collection[int]) -> None:
    """Refuse spoilt cells in the header and in the row of costs."""
    for row, column in ((row, column) for row in rows if row is not None for column in sorted(used)):
        cell = layout.rows[row][column]
        _refuse_control(cell, layout.place(row, column))
        if cause := layout.grid.errors.get(layout.address(row, column)) or _error(cell):
            raise InputError(f"the cell {cause}. Mend it and save again.", place=layout.place(row, column))


def screened(cells: Cells, role: Role, has_dittos: bool = True) -> Cells:
    """In a question, the option `misfits` lets such cells allow any reply. A ditto becomes the cell above it."""
    dittos = [text for text in cells.texts if text in DITTOS] if any(map(cells.tidied.__contains__, DITTOS)) else []
    is_name = role == "names" and dittos == ["Ditto"]  # a Pokemon
    if has_dittos and dittos and not is_name:
        cells = replace(cells, texts=[*accumulate(cells.texts, _repeated)])
    layout, everything = cells.layout, "\n".join(cells.distinct.values())
    for cell in cells.distinct.values() if CONTROL.search(everything) else ():
        if CONTROL.search(cell):
            _refuse_control(cell, cells.place(cell))
    errors = {cell: layout.grid.errors[address] for cell, address in _cells_at(cells, layout.grid.errors).items()}
    if "#" in everything or "Err:" in everything:
        errors = {cell: cause for cell in cells.distinct.values() if (cause := _error(cell))} | errors
    is_question = role not in ("names", "weights", "notes")
    if errors and not (is_question and layout.options.choice("misfits", ("unknown",))):
        cell, cause = next(iter(errors.items()))
        remedy = "Mend it and save again."
        if role != "names":
            remedy += f" To leave its column out, add ,ignore={layout.column_labels.reference(cells.at)}"
            remedy += " or, to let such cells allow any reply, ,misfits=unknown." if is_question else "."
        raise InputError(f"the cell {cause}. {remedy}", place=cells.place(cell))
    dates = _stray_dates(cells, everything) if is_question and role != "questions" else []
    cells.ask_about_misfits(dates, "a date among numbers, as a spreadsheet makes of a typed 1-2")
    return replace(cells, unknown=frozenset([*errors, *dates])) if errors or dates else cells


def _repeated(above: str, text: str) -> str:
    return above if text in DITTOS else text


def _stray_dates(cells: Cells, everything: str) -> list[str]:
    dates = [*_cells_at(cells, cells.layout.grid.dates)]
    if _DATE.search(everything):
        dates += [cell for cell in cells.distinct.values() if _DATE.match(cell) and cell not in dates]
    has_numbers = bool(dates) and any(map(starts_with_number, {*cells.distinct.values()}.difference(dates)))
    return dates if has_numbers else []


def _cells_at(cells: Cells, addresses: Collection[Address]) -> dict[str, Address]:
    """The tidy cells of the column that lie at some of the grid's addresses."""
    located = ((text, cells.layout.address(row, cells.at)) for row, text in zip(cells.rows, cells.texts, strict=True))
    found = {cells.distinct[text]: address for text, address in located if address in addresses} if addresses else {}
    return {cell: address for cell, address in found.items() if cell != "?"}


def _error(cell: str) -> str | None:
    return f"holds the error {cell[:40]}" if is_error(cell) else None


def _refuse_control(cell: str, place: Place) -> None:
    if found := CONTROL.search(cell):
        raise InputError(f"the cell holds the control character {found[0]!r}. Remove it.", place=place)
