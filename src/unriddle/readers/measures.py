"""Values, ranges and limits as people write them: 12 mm, 10-14, [8-12], >10, 5 ± 1, up to 3 or (2-)4-6(-9)."""

import re
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple

from unriddle.errors import InputError
from unriddle.readers.intervals import BOTTOM, TOP, Cut, Interval
from unriddle.readers.numerals import narrowed, parse_number
from unriddle.readers.units import convert

_MAX_LENGTH = 200
_DENOMINATORS = 2, 3, 4, 8, 16, 32, 64
_CURRENCY = "[$\u00a3\u00a5\u20ac]"
_GROUPED = r"\d{1,3}(?:[ '\u2019]\d{3})+(?!\d)(?:[.,]\d+)?"
_NUMBER = rf"[-+\u2212]?(?:\d+ \d+/\d+|\d+/\d+|{_GROUPED}|(?:[.,]?\d+)+(?:e[-+]?\d+)?)"
_WORD = r"[^\W\d_]{1,12}(?:/[^\W\d_]{1,4}[23]?)?\.?"
_UNIT = rf"""(?!(?:to|bis|\u00e0|or|and)\b)(?:%|{_CURRENCY}|["']|[\u00b0\u00ba] ?[cf]?|{_WORD})"""
_DASH = r"[-\u2010-\u2015\u2212~]"
_ABOUT = r"(?:(?:~|\u2248|ca?\.|ca|about|approx\.?|approximately|around) ?)?"
_WORDS_BEFORE = {
    ("start", True): ">|over|above|more than|greater than|\u00fcber",
    ("start", False): ">=|=>|\u2265|at least|from|ab|min\\.?",
    ("end", False): "<|under|below|less than|fewer than|unter",
    ("end", True): "<=|=<|\u2264|up to|to|bis|at most|max\\.?",
}
_WORDS_AFTER = {
    ("start", False): r"[-+]|(?:or|and) (?:more|above|over|up|greater|higher|longer|larger|older)",
    ("end", True): r"(?:or|and) (?:less|fewer|below|under|lower|shorter|smaller|younger)",
}
_FRACTIONS = str.maketrans({"\u00bc": " 1/4", "\u00bd": " 1/2", "\u00be": " 3/4", "\u2044": "/"})


def _value(name: str) -> str:
    """The pattern of one number. It is atomic, so that a long row of digits cannot make the search slow."""
    return rf"(?P<{name}_sign>{_CURRENCY})?(?P<{name}>(?>{_NUMBER}))(?: ?(?P<{name}_unit>{_UNIT}))?"


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE)


_POINT = _pattern(_ABOUT + _value("low"))
_RANGE = _pattern(
    rf"{_ABOUT}(?:from |between (?=.* and ))?(?P<over>over |> ?)?{_value('low')}"
    rf"(?: ?(?:{_DASH}|//|\.\.\.?|\u2026) ?| (?:to|bis|\u00e0|a|tot) | and (?<=\d and ))"
    rf"(?P<under>under |< ?)?{_value('high')}"
)
_TOLERANCE = _pattern(rf"{_value('low')} ?(?:\u00b1|\+/?-) ?{_value('high')}")
_LIMITS = [(_pattern(rf"(?:{words}) ?{_value('low')}"), *bound) for bound, words in _WORDS_BEFORE.items()] + [
    (_pattern(rf"{_value('low')} ?(?:{words})(?: ?(?P<last_unit>{_UNIT}))?"), *bound)
    for bound, words in _WORDS_AFTER.items()
]
# Floras put the rare extremes in brackets around the usual range.
_EXTREMES = _pattern(
    rf"(?:\((?P<least>[\d.,]+) ?{_DASH}?\) ?{_DASH}? ?)?(?P<low>[\d.,]+)(?: ?{_DASH} ?(?P<high>[\d.,]+))?"
    rf"(?: ?{_DASH}?\({_DASH}? ?(?P<most>[\d.,]+)\))?(?P<unit> ?{_UNIT})?"
)
_FIRST_NUMBER = _pattern(rf"[<>=~\u2264\u2265\[( ]*{_CURRENCY}?[-+\u2212]?[.,]?\d")
_PLAIN = re.compile(r"-?(?:[0-9]{1,30}|[0-9]{1,30}\.(?:[0-9]{1,2}|[0-9]{4,30}))")
_PLUS_FRACTION = re.compile(r"(?<=\d)\+(?=\d+/\d)")
_FEET_AND_INCHES = _pattern(r"""(?<![\d.,])(\d{1,3}) ?(?:'|ft) ?(\d\d?) ?(?:"|in\b)""")
_NUMBERS = _pattern(r"\d[\d.,]*\d")


class Measure(NamedTuple):
    interval: Interval
    unit: str
    """As written. It may be empty, or a word that is no known unit."""

    @property
    def is_point(self) -> bool:
        return self.interval.start.number == self.interval.end.number

    def in_unit(self, unit: str) -> Interval | None:
        """None if the units do not convert. A number without a unit is taken as it stands."""
        if not self.unit or not unit or self.unit == unit:
            return self.interval
        low, high = (convert(cut.number, self.unit, unit) for cut in self.interval)
        if low is None or high is None:
            return None
        return Interval(Cut(low, self.interval.start.is_above), Cut(high, self.interval.end.is_above))


def starts_with_number(text: str) -> bool:
    """Whether the text is a value, range or limit in digits. This is quicker than parsing it."""
    return bool(_FIRST_NUMBER.match(text)) and parse_measure(text, ".") is not None


def numbers_in(text: str) -> list[str]:
    """The numbers of a cell that may show its decimal mark."""
    return _NUMBERS.findall(text)


def parse_measure(text: str, mark: str | None = None) -> Measure | None:
    """None if the text is no value, range or limit. `mark` is the decimal mark. Without it, 1.200 is refused."""
    if _PLAIN.fullmatch(text):
        return Measure(Interval.closed(Decimal(text), Decimal(text)), "")
    if len(text) > _MAX_LENGTH:
        return None
    text = _PLUS_FRACTION.sub(" ", " ".join(narrowed(text).translate(_FRACTIONS).split()))
    text = _FEET_AND_INCHES.sub(lambda found: f"{12 * int(found[1]) + int(found[2])} in", text)
    if text[:1] + text[-1:] in ("[]", "()") and "(" not in text[1:]:
        text = text[1:-1].strip()
    if "(" in text and (found := _EXTREMES.fullmatch(text)):
        text = f"{found['least'] or found['low']}-{found['most'] or found['high'] or found['low']}{found['unit'] or ''}"
    if found := _POINT.fullmatch(text):
        number = _number(found["low"], mark)
        return None if number is None else Measure(Interval.closed(number, number), _unit(found, "low"))
    if found := _TOLERANCE.fullmatch(text):
        return _with_tolerance(found, mark)
    if (found := _RANGE.fullmatch(text)) and (" and " not in text or text.lower().startswith("between")):
        return _range(found, mark)
    for pattern, side, is_above in _LIMITS:
        if (found := pattern.fullmatch(text)) and (number := _number(found["low"], mark)) is not None:
            cut, unit = Cut(number, is_above), _unit(found, "low") or found.groupdict().get("last_unit") or ""
            return Measure(Interval(cut, TOP) if side == "start" else Interval(BOTTOM, cut), unit)
    return None


def parse_reading(text: str, unit: str) -> Interval | None:
    """What a player typed, in the column's unit. None if it is no number or range.

    A point starts the decimals, since the questions are written so. 1,200 is refused.
    """
    measure = parse_measure(text, "." if "." in text else None)
    if measure is None:
        return None
    if (interval := measure.in_unit(unit)) is None:
        raise InputError(f"{text[:40]!r} cannot be given in {unit}, the unit of this measurement.")
    return interval


def _number(text: str, mark: str | None) -> Decimal | None:
    """A ratio is one number only where people write it so: 3/4 is, but 37/45 is two."""
    number = parse_number(text, mark)
    if not isinstance(number, Fraction):
        return number
    above, below = map(int, re.findall(r"\d+", text)[-2:])
    return Decimal(number.numerator) / number.denominator if above < below and below in _DENOMINATORS else None


def _unit(found: re.Match[str], name: str) -> str:
    return found[f"{name}_unit"] or found[f"{name}_sign"] or ""


def _both(found: re.Match[str], mark: str | None) -> tuple[Decimal, Decimal, str] | None:
    """The two numbers in one unit, and that unit."""
    mark = mark or ("." if re.search(r"\.(?!\d{3}\b)\d", found[0]) else None)
    low, high = _number(found["low"], mark), _number(found["high"], mark)
    low_unit, high_unit = _unit(found, "low"), _unit(found, "high")
    if high is not None and low_unit and high_unit:
        high = convert(high, high_unit, low_unit)
    return None if low is None or high is None else (low, high, low_unit or high_unit)


def _range(found: re.Match[str], mark: str | None) -> Measure | None:
    if (both := _both(found, mark)) is None:
        return None
    low, high, unit = both
    start, end = Cut(low, bool(found["over"])), Cut(high, not found["under"])
    return Measure(Interval(start, end), unit) if start < end else None


def _with_tolerance(found: re.Match[str], mark: str | None) -> Measure | None:
    if _unit(found, "high") == "%" and _unit(found, "low") != "%":
        middle, share, unit = _number(found["low"], mark), _number(found["high"], mark), _unit(found, "low")
        both = None if middle is None or share is None else (middle, middle * share / 100, unit)
    else:
        both = _both(found, mark)
    if both is None:
        return None
    middle, spread, unit = both
    return Measure(Interval.closed(middle - abs(spread), middle + abs(spread)), unit)
