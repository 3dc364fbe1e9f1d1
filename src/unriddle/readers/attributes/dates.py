"""Columns of dates, in the usual forms."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from unriddle.errors import InputError
from unriddle.readers.tables.question import Cells

_TIME_OF_DAY = re.compile(r"(?<=\d)[T ]\d\d?:\d\d.*")
_DATE_SIGNS = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b|[-/., ]+")
_DATE_FORMS = "%Y %m %d", "%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y", "%B %Y", "%b %Y"
_MONTH_OF_YEAR = re.compile(r"\d{4}-(?:0[1-9]|1[0-2])")
_DAY_AND_MONTH = {"day": "%d %m %Y", "month": "%m %d %Y"}
_NUMBER = re.compile(r"[\d ,]+|\d+\.\d+")
_SHORT_YEAR = re.compile(r"(\d\d?([-/. ])(?:\d\d?|[a-z]{3,9})\2|[a-z]{3,9} \d\d?, )(\d\d)", re.IGNORECASE)
_USUAL_FIRST_YEAR = 1940


def read_dates(cells: Cells, known: Sequence[str], only_years: bool) -> dict[str, datetime]:
    """Empty unless most cells are dates. It asks where the day may as well be the month."""
    layout = cells.layout
    dated = {cell: cell for cell in known if re.search(r"\d{4}", cell) and not _NUMBER.fullmatch(cell)}
    dated |= _with_centuries(cells, known)
    if 2 * len(dated) < len(known):
        return {}
    first = layout.options.choice("date-starts", [*_DAY_AND_MONTH])
    forms = [_DAY_AND_MONTH[first]] if first else _DAY_AND_MONTH.values()
    readings = [{cell: date for cell, text in dated.items() if (date := _date(text, form))} for form in forms]
    best, other = max(readings, key=len), min(reversed(readings), key=len)
    is_unclear = best != other and len(best) == len(other) and not only_years
    if is_unclear and sorted(best, key=best.__getitem__) != sorted(other, key=other.__getitem__):
        cell = next(cell for cell in best if best[cell] != other.get(cell))
        layout.ask(
            cells.place(cell),
            f"the date {cell[:40]!r} may start with the day or with the month.",
            *(("date-starts", part, f"the {part} comes first") for part in _DAY_AND_MONTH),
        )
    return best if 2 * len(best) >= len(known) else {}


def _date(cell: str, day_and_month: str) -> datetime | None:
    text = " ".join(_DATE_SIGNS.sub(" ", _TIME_OF_DAY.sub("", cell)).split())
    for form in ("%Y %m",) if _MONTH_OF_YEAR.fullmatch(cell) else (*_DATE_FORMS, day_and_month):
        with suppress(ValueError):
            return datetime.strptime(text, form)
    return None


def _with_centuries(cells: Cells, known: Sequence[str]) -> dict[str, str]:
    """The dates whose years have two digits, with four. It asks if they may lie in two centuries."""
    layout, found = cells.layout, [match for cell in known if (match := _SHORT_YEAR.fullmatch(cell))]
    given = layout.options.get("first-year")
    if given and not re.fullmatch("[12][0-9]{3}", given):
        raise InputError(f"first-year= takes a year such as 1950, not {given[:40]!r}.")
    first = int(given or _USUAL_FIRST_YEAR)
    years = [first + (int(match[3]) - first) % 100 for match in found]
    if not given and len({year // 100 for year in years}) > 1:
        layout.ask(
            cells.place(found[0][0]),
            f"dates such as {found[0][0]!r} do not give their century.",
            *(("first-year", year, f"the years run from {year} to {year + 99}") for year in (first, 1900)),
        )
    return {match[0]: f"{match[1]}{year}" for match, year in zip(found, years, strict=True)}
