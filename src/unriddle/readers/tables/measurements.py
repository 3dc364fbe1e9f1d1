"""Columns of values, ranges and limits."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import pairwise

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.readers import headings
from unriddle.readers.intervals import BOTTOM, TOP, UNMEASURED, Interval, bands_of
from unriddle.readers.measures import Measure, numbers_in, parse_measure
from unriddle.readers.numerals import decimal_mark, is_unclear
from unriddle.readers.spellings import LACKING, fold, is_dash, is_not_applicable, is_unknown
from unriddle.readers.tables.alternatives import split_clearly
from unriddle.readers.tables.question import Cells, Question
from unriddle.readers.units import is_unit

_DIGIT = re.compile(r"[\d\u00bc-\u00be]")
_REMARK = re.compile(r" ?\((?=[^()]*[^\W\d_])[^()]*\)|[*\u2020\u2021]+$|(?<=\S) ?\[\d+\]$")
_LISTED = re.compile(r", | ?/ ?(?=\d)")
_PAIR = re.compile(r"\[ ?([-\d.]+)(?:,? |,(?=.*\.))(?!0\d)([-\d.]+) ?\]")
_STATES = re.compile(r"\{.*\}|\(\d\d+\)|[(\[]\d(?:[ ,]+\d)+[)\]]")
_DECADE = re.compile(r"^(\d{1,3})0'?s$")
_ONE = Interval.closed(Decimal(1), Decimal(1))
_MANY_NUMBERS = 8
"""With fewer different ones, bare numbers are replies, such as the legs of animals."""


class Measurements:
    """The cells of a column that read as measures, in one unit, and those that do not."""

    def __init__(self, cells: Cells, table_mark: str | None, unit: str) -> None:
        self.cells = cells
        distinct = [*dict.fromkeys(cells.distinct.values())]
        self._lacking = {cell for cell in distinct if is_not_applicable(cell) or fold(cell) in LACKING}
        known = [cell for cell in distinct if not _allows_any(cell) and cell not in self._lacking]
        numeric = [cell for cell in known if _DIGIT.search(cell)]
        marked = [number for cell in numeric if "." in cell or "," in cell for number in numbers_in(cell)]
        self._has_decimals = bool(marked)
        mark = cells.layout.options.decimal_mark or decimal_mark(marked) or table_mark or _usual_mark(cells, numeric)
        self._unclear = (
            None if mark else next((cell for cell in numeric if any(map(is_unclear, numbers_in(cell)))), None)
        )
        has_decades = headings.says(headings.AGES, cells.heading)
        spelled = ((cell, _DECADE.sub(r"\g<1>0 to \g<1>9", cell) if has_decades else cell) for cell in numeric)
        parsed = {cell: measures for cell, text in spelled if (measures := _measures(text, mark or "."))}
        units = Counter(measure.unit for measures in parsed.values() for measure in measures if measure.unit)
        self._has_unit = bool(unit) or any(map(is_unit, units))
        usual = [name for name in units if is_unit(name) or 3 * units[name] > len(parsed)]
        self.unit = unit or max(usual, key=lambda name: (is_unit(name), units[name]), default="")
        self._needs_unit = (
            not unit
            and bool(self.unit)
            and len({Measure(_ONE, name).in_unit(self.unit) for name in units} - {None}) > 1
        )
        self.intervals = {cell: own for cell, measures in parsed.items() if (own := self._converted(measures))}
        self.misfits = [cell for cell in known if cell not in self.intervals]
        self._has_ranges = any(start.number != end.number for own in self.intervals.values() for start, end in own)

    def _converted(self, measures: Sequence[Measure]) -> list[Interval] | None:
        """Among several units, a number without one may be in any."""
        if not self._needs_unit and len(measures) == 1 and not measures[0].unit:
            return [measures[0].interval]
        if self._needs_unit and any(not m.unit and m.interval.end.number for m in measures):
            return None
        if not self.unit and any(measure.unit for measure in measures):
            return None
        intervals = [interval for measure in measures if (interval := measure.in_unit(self.unit))]
        return intervals if len(intervals) == len(measures) else None

    @property
    def can_be_read(self) -> bool:
        """Whether the cells can be read as a measurement. Yes and no as 1 and 0 cannot."""
        return len(self.intervals) > len(self.misfits) and not self.intervals.keys() <= {"0", "1"}

    @property
    def are_percentages(self) -> bool:
        """Whether all values could be percentages without their sign."""
        ends = [cut.number for own in self.intervals.values() for interval in own for cut in interval]
        is_bare = not self.misfits and not self._has_ranges and self.unit in ("", "%")
        return is_bare and self.can_be_read and min(ends) >= 0 and _MANY_NUMBERS < max(ends) <= 100

    def is_meant(self) -> bool:
        """Whether the column is a measurement. It asks where the numbers may as well be replies."""
        cells, count = self.cells, len({tuple(own) for own in self.intervals.values()})
        if not self.intervals or self._are_states():
            return False
        if self._has_ranges:
            is_meant = self._overlap() or (len(self.intervals) >= len(self.misfits) and not self._are_classes())
            if is_meant and not self._has_unit and headings.plain(cells.heading).endswith(("code", "pattern")):
                self._ask_about_codes()
            return is_meant
        if len(self.intervals) <= len(self.misfits):
            return False
        if self._has_unit:
            return not self.misfits or count > 2 * len(self.misfits) or not all(len(cell) < 4 for cell in self.misfits)
        if count < _MANY_NUMBERS or self.unit or headings.says(headings.CODES, cells.heading):
            return False
        if not (self._has_decimals or headings.says(headings.MEASURED, cells.heading)):
            self._ask_about_codes()
        return True

    def _ask_about_codes(self) -> None:
        self.cells.layout.ask_about_columns(
            [self.cells.at],
            f"the numbers under {self.cells.heading[:80]!r} may be measured, or be codes.",
            numbers="a measurement, where the nearest number counts",
            questions="each number is a reply of its own",
            ignore="leave the column out",
        )

    def _are_states(self) -> bool:
        """Whether it is a column of a matrix of characters, with cells such as (01)."""
        cells = [*self.intervals, *self.misfits]
        return not self._has_unit and all(len(cell) == 1 or _STATES.fullmatch(cell) for cell in cells)

    def _overlap(self) -> bool:
        spans = sorted({interval for own in self.intervals.values() for interval in own})
        return any(one.meets(other) for one, other in pairwise(spans))

    def _are_classes(self) -> bool:
        """Whether a few ranges and words are used again and again, as 80-89, 90-100 and `lower` may be."""
        kinds = len(self.intervals) + len(self.misfits)
        return bool(self.misfits) and len(self.cells.texts) >= 3 * kinds

    def ask_about_mark(self) -> None:
        cells = self.cells
        if self._unclear:
            cause = f"in {self._unclear[:40]!r} the mark may start the decimals, or group thousands."
            readings = ("decimal", "point", "1.5 is one and a half"), ("decimal", "comma", "1,5 is one and a half")
            cells.layout.ask(cells.place(self._unclear), cause, *readings)

    def question(self, is_given: bool = False) -> Question | None:
        cells = self.cells
        self.ask_about_mark()
        in_unit = f" in {self.unit}" if self.unit else ""
        cells.ask_about_misfits(self.misfits, f"no number or range{in_unit}", may_be_replies=not is_given)
        return measurement(cells.heading, cells.layout.grid.source, (cells.at,), self.unit, self.by_row())

    def by_row(self) -> Sequence[tuple[Interval, ...] | None]:
        """[row]: its measures, or None if it allows any reply."""
        meanings = {cell: tuple(own) for cell, own in self.intervals.items()} | dict.fromkeys(
            self._lacking, (UNMEASURED,)
        )
        by_text = {text: meanings.get(cell) for text, cell in self.cells.distinct.items()}
        return [by_text[text] for text in self.cells.texts]


def range_of(name: str, least: Measurements, greatest: Measurements) -> Question | None:
    """One measurement from the two columns of its ends. None unless they are that."""
    if least.misfits or greatest.misfits or not least.intervals or not greatest.intervals:
        return None
    rows: list[tuple[Interval, ...] | None] = []
    for low, high in zip(least.by_row(), greatest.by_row(), strict=True):
        if (UNMEASURED,) in (low, high):
            rows.append((UNMEASURED,))
            continue
        upper = Measure(high[-1], greatest.unit).in_unit(least.unit) if high else None
        span = Interval(low[0].start if low else BOTTOM, upper.end if upper else TOP)
        if span.start >= span.end or (high and not upper):
            return None
        rows.append((span,) if low or high else None)
    source, columns = least.cells.layout.grid.source, (least.cells.at, greatest.cells.at)
    return measurement(name, source, columns, least.unit or greatest.unit, rows)


def measurement(
    name: str, source: str, columns: tuple[int, ...], unit: str, rows: Sequence[tuple[Interval, ...] | None]
) -> Question | None:
    distinct = {id(own): own for own in rows}  # hashing a Decimal is slow
    bands, places = bands_of({interval for own in distinct.values() for interval in own or ()})
    if not bands or bands == (UNMEASURED,):
        return None
    if sum(map(len, places.values())) > limits.MAX_TABLE_CELLS:
        raise TooLargeError(f"{source}: the ranges under {name[:80]!r} have too many different ends. Round them.")
    replies = [band.shown(unit) for band in bands]
    every = tuple(range(len(replies)))
    allowed = {key: every if own is None else _united([places[each] for each in own]) for key, own in distinct.items()}
    return Question(name, "measurement", columns, tuple(replies), tuple(allowed[id(own)] for own in rows), bands, unit)


def _united(spans: Sequence[range]) -> tuple[int, ...]:
    return tuple(spans[0] if len(spans) == 1 else sorted(set[int]().union(*spans)))


def _allows_any(cell: str) -> bool:
    return not cell or is_unknown(cell) or is_dash(cell) or cell.endswith("?")


def _usual_mark(cells: Cells, numeric: Sequence[str]) -> str | None:
    """Programs that part cells by commas write a decimal point. Beside 950, though, 1.200 may well be thousands."""
    grid = cells.layout.grid
    has_hundreds = any(cell.isdecimal() and len(cell) > 2 for cell in numeric)
    has_points = any("." in cell for cell in numeric)
    return grid.decimal_mark or ("." if grid.delimiter == "," and not (has_hundreds and has_points) else None)


def _measures(cell: str, mark: str) -> list[Measure] | None:
    """The measures in a cell. It may list several, of which only the last needs the unit."""
    if pair := _PAIR.fullmatch(cell):  # first, or the blank in [40 100] would group the digits of one number
        cell = f"{pair[1]} to {pair[2]}"
    if whole := _measure(cell, mark):
        return [whole]
    listed = split_clearly(_REMARK.sub("", cell))
    parts = [piece for part in listed for piece in ([part] if _measure(part, mark) else _LISTED.split(part))]
    measures = [measure for part in parts if (measure := _measure(part, mark))]
    if not measures or len(measures) < len(parts):
        return None
    return [Measure(measure.interval, measure.unit or measures[-1].unit) for measure in measures]


def _measure(text: str, mark: str) -> Measure | None:
    with suppress(InputError):
        return parse_measure(text, mark)
    return None
