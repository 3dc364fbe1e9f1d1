"""Columns whose cells are higher or lower than each other: numbers, dates, and words on a scale."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from unriddle.errors import InputError
from unriddle.readers import headings
from unriddle.readers.attributes.attribute import Attribute, by_order
from unriddle.readers.attributes.dates import read_dates
from unriddle.readers.intervals import Interval
from unriddle.readers.spellings import fold, is_dash, is_unknown, reply_key
from unriddle.readers.tables.alternatives import SCALES
from unriddle.readers.tables.measurements import Measurements
from unriddle.readers.tables.question import Cells
from unriddle.readers.units import is_unit

_HEIGHTS = re.compile(r".*\b(?:height|ht|hgt|wingspan)\b.*")
_VERSIONS = re.compile(r".*\b(?:version|patch|update)\b.*")
_FEET = re.compile(r"""([1-9]) ?['\u2019\u2032] ?(1[01]|0?\d) ?(?:["\u201d\u2033]|'')?""")
_DASHED_FEET = re.compile(r"([3-8])-(1[01]|0?\d)")
_ORDINAL = re.compile(r"#(\d+)|(\d+)(?:st|nd|rd|th|\.)|(?:ad|ce) ?(\d+)|(\d+) ?(?:ad|ce)", re.IGNORECASE)
_BEFORE_OUR_ERA = re.compile(r"(\d+) ?b\.?c\.?(?:e\.?)?", re.IGNORECASE)
_CLOCK = re.compile(r"\d{1,9}(?::\d\d){1,2}")
_VERSION = re.compile(r"v?\d{1,9}(?:\.\d{1,9})*")
_LABELLED = re.compile(r"(\D*?)(\d{1,9})(?:st|nd|rd|th)?(\D*)")
_GAME_SCALES = (
    "i ii iii iv v vi vii viii ix x xi xii",
    "basic common uncommon rare epic legendary mythic",
    "xs s m l xl xxl",
)
_SCALES = [*SCALES, *([{word} for word in scale.split()] for scale in _GAME_SCALES)]
_AS_VALUES = "each cell is a value, which is equal or not"


def read_order(cells: Cells, given: str | None, mark: str | None) -> Attribute | None:
    """None if the cells have no order. `given` is the option that names the column, and `mark` the decimal mark."""
    known = [cell for cell in dict.fromkeys(cells.distinct.values()) if not _is_gap(cell)]
    if sizes := _on_given_scale(cells, known):
        return _attribute(cells, sizes)
    if sizes := _in_parts(cells, known):
        return _attribute(cells, sizes)
    if dates := read_dates(cells, known, given == "years"):
        return _by_date(cells, dates, given)
    if given in ("dates", "years") and not any(re.fullmatch(r"\d{4}", cell) for cell in known):
        cause = f"{cells.layout.shown(cells.at)} has no dates. Write them as in 2011-08-24, or leave out {given}=."
        raise InputError(cause, place=cells.layout.heading_place(cells.at))
    sizes = _numbers(cells, mark, with_ranges=bool(given))
    if 2 * len(sizes) >= len(known) > 0 or (sizes and given) or 2 * _rows_with(cells, sizes) > len(cells.texts):
        return _attribute(cells, sizes)
    labelled = _labelled(known)
    if given and not labelled:
        cause = f"{cells.layout.shown(cells.at)} has no numbers. Words get their order as in ,order=small+medium+large."
        raise InputError(cause, place=cells.layout.heading_place(cells.at))
    if given:
        return _attribute(cells, labelled)
    _ask_about_words(cells, known, bool(labelled))
    return None


def _is_gap(cell: str) -> bool:
    return not cell or is_dash(cell) or is_unknown(cell)


def _rows_with(cells: Cells, sizes: Mapping[str, Any]) -> int:
    return sum(cells.distinct[text] in sizes for text in cells.texts)


def _attribute(cells: Cells, sizes: Mapping[str, Any]) -> Attribute:
    """Games differ in what they make of a cell without a value, so it asks."""
    layout, rows = cells.layout, [cells.distinct[text] for text in cells.texts]
    misfits = [cell for cell in dict.fromkeys(rows) if cell not in sizes]
    if misfits and not layout.options.choice("misfits", ("unknown",)):
        reference, what = layout.column_labels.reference(cells.at), repr(misfits[0][:40]) if misfits[0] else "a gap"
        layout.ask(
            cells.place(misfits[0]),
            f"{what} under {cells.heading[:80]!r} is neither higher nor lower than {next(iter(sizes))[:40]!r}.",
            ("misfits", "unknown", "such a cell gets G against another such, and B against the rest"),
            *([("empty", 0, "a gap counts as 0")] if misfits == [""] else ()),
            *([("lists", reference, "the cells are lists")] if re.search(r"\d ?[,/&] ?\d", misfits[0]) else ()),
            ("values", reference, _AS_VALUES),
            ("ignore", reference, "leave the column out"),
        )
    return by_order(cells.heading, rows, sizes)


def _numbers(cells: Cells, mark: str | None, with_ranges: bool) -> dict[str, Any]:
    """The cells that are one number each, in one unit. A word that is no unit, as in 5k, must follow them all."""
    is_height = headings.says(_HEIGHTS, cells.heading)
    plain = {cell: _plain_number(cell, is_height) for cell in cells.distinct.values()}
    respelled = replace(cells, texts=[plain[cells.distinct[text]] for text in cells.texts])
    found = Measurements(respelled, mark, headings.unit_of(cells.heading))
    points = {cell: own[0] for cell, own in found.intervals.items() if len(own) == 1}
    points = {cell: interval for cell, interval in points.items() if with_ranges or _is_point(interval)}
    if found.unit and not is_unit(found.unit) and any(cell[-1].isdigit() for cell in points):
        points = {cell: number for cell, number in points.items() if cell[-1].isdigit()}
    if points:
        found.ask_about_mark()
    return {cell: points[text] for cell, text in plain.items() if text in points}


def _is_point(interval: Interval) -> bool:
    return interval.start.number == interval.end.number


def _plain_number(cell: str, is_height: bool) -> str:
    if feet := _FEET.fullmatch(cell) or (is_height and _DASHED_FEET.fullmatch(cell)):
        return f"{12 * int(feet[1]) + int(feet[2])} in"
    if year := _BEFORE_OUR_ERA.fullmatch(cell):
        return f"-{year[1]}"
    return ordinal[ordinal.lastindex or 0] if (ordinal := _ORDINAL.fullmatch(cell)) else cell


def _in_parts(cells: Cells, known: Sequence[str]) -> dict[str, Any]:
    """Times such as 3:45, and versions, among which 1.10 follows 1.9."""
    if all(map(_CLOCK.fullmatch, known)):
        return {cell: (0, *map(int, cell.split(":")))[-3:] for cell in known}
    if headings.says(_VERSIONS, cells.heading) and all(map(_VERSION.fullmatch, known)):
        return {cell: (*map(int, cell.lstrip("v").split(".")), 0, 0, 0)[:4] for cell in known}
    return {}


def _labelled(known: Sequence[str]) -> dict[str, int]:
    """The numbers in cells that are otherwise alike, such as `Season 2`."""
    found = [match for cell in known if (match := _LABELLED.fullmatch(cell))]
    are_alike = len(found) == len(known) and len({(fold(match[1]), fold(match[3])) for match in found}) == 1
    return {match[0]: int(match[2]) for match in found} if are_alike else {}


def _on_given_scale(cells: Cells, known: Sequence[str]) -> dict[str, int]:
    """A scale of the option `order` holds for each column of which it lists most values."""
    for scale in cells.layout.options.every("order"):
        places = {reply_key(word): place for place, word in enumerate(scale.split("+"))}
        sizes = {cell: places[reply_key(cell)] for cell in known if reply_key(cell) in places}
        if 2 * len(sizes) > len(known):
            return sizes
    return {}


def _ask_about_words(cells: Cells, known: Sequence[str], is_labelled: bool) -> None:
    """Ask if a game may give arrows for these cells."""
    layout, keys = cells.layout, {*map(reply_key, known)}
    reference = layout.column_labels.reference(cells.at)
    scale = next((scale for scale in _SCALES if keys <= set[str]().union(*scale)), None)
    if len(keys) < 2:
        return
    if is_labelled:
        reading = "numbers", reference, "the number counts, and gives U or D"
    elif scale:
        reading = "order", "+".join(word for step in scale for word in sorted(step & keys)), "they give U or D"
    elif all(re.match(r"[<>~$]?\d", cell) and not re.search(r"[;|]|, ", cell) for cell in known):
        reading = "numbers", reference, "they give U or D, by where each starts"
    else:
        return
    cause = f"cells such as {known[0][:40]!r} under {cells.heading[:80]!r} may be higher or lower than each other."
    layout.ask(cells.place(known[0]), cause, reading, ("values", reference, _AS_VALUES))


def _by_date(cells: Cells, dates: Mapping[str, datetime], given: str | None) -> Attribute:
    """Many games keep whole dates, but compare only the years. It asks where that gives other marks."""
    if given == "years":
        years = {cell: str(date.year) for cell, date in dates.items()}
        cells = replace(cells, texts=[years.get(cell := cells.distinct[text], cell) for text in cells.texts])
        return _attribute(cells, {cell: int(cell) for cell in cells.texts if re.fullmatch(r"\d{1,4}", cell)})
    if not given and len({*dates.values()}) > len({date.year for date in dates.values()}):
        cause = f"the game may compare the dates under {cells.heading[:80]!r}, or only their years."
        cells.layout.ask_about_columns(
            [cells.at], cause, dates="whole dates", years="only the years", ignore="leave the column out"
        )
    return _attribute(cells, dates)
