"""What a measurement means in play: its thresholds, the bands that a reading keeps, and the ranges of a key.

A band is *live* while some row that is left allows it. The places of the live bands are given in rising order.

In a history, a threshold inside a band keeps that band on both sides. A strategy or `first` may not cut a band that a
remaining row allows, since the table gives no chances for its parts. In a strategy with costs, the replies to a
measurement are ranges that do not overlap, or the one reply `any`.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Container, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import pairwise

from unriddle.errors import InputError
from unriddle.games.tables.model import Column
from unriddle.readers.intervals import BOTTOM, TOP, UNMEASURED, Cut, Interval
from unriddle.readers.numerals import show_number
from unriddle.readers.spellings import LACKING, NOT_APPLICABLE, is_not_applicable

EVERY_READING = Interval(BOTTOM, UNMEASURED.end)
_ANY = "any"
_APPLIES = " applies"
"""Ends the threshold that parts n/a from all numbers."""
_THRESHOLD = re.compile(r"(?P<name>.*[^ ]) ?(?P<sign><=|\u2264|<(?!=)) ?(?P<bound>[^<]+)")


def split_threshold(text: str) -> tuple[str, bool, str] | None:
    """`Length <= 12 mm` as the column's name, whether the bound itself gets a yes, and the bound."""
    if text.endswith(_APPLIES):
        return text.removesuffix(_APPLIES), False, NOT_APPLICABLE
    found = _THRESHOLD.fullmatch(text)
    return (found["name"], found["sign"] != "<", found["bound"]) if found else None


def sides(cut: Cut) -> dict[str, Interval]:
    """The readings that give each reply to a threshold."""
    return {"yes": Interval(BOTTOM, cut), "no": Interval(cut, UNMEASURED.end)}


def common(one: Interval, other: Interval) -> Interval | None:
    return Interval(max(one.start, other.start), min(one.end, other.end)) if one.meets(other) else None


class Scale:
    """The bands of one measurement."""

    def __init__(self, column: Column) -> None:
        assert column.bands is not None
        self.column, self.bands = column, column.bands

    # Readings

    @cached_property
    def _by_value(self) -> dict[str, Interval]:
        return dict(zip(self.column.values, self.bands, strict=True))

    def parse(self, text: str) -> Interval | None:
        """A number or a range, in the column's unit. None if the text is neither."""
        if text in self._by_value:
            return self._by_value[text]
        if text == _ANY:
            return Interval(BOTTOM, TOP)
        if self.bands[-1] == UNMEASURED and (is_not_applicable(text) or text.casefold() in LACKING):
            return UNMEASURED
        from unriddle.readers.measures import parse_reading

        unit = self.column.unit
        # A unit from a heading can be any text, which the parser need not know.
        reading = parse_reading(text.removesuffix(f" {unit}"), unit)
        if reading and not unit and text.endswith("%") and self._holds_shares:
            return Interval(*(Cut(cut.number / 100, cut.is_above) for cut in reading))
        return reading

    @property
    def _holds_shares(self) -> bool:
        return all(abs(cut.number) <= 1 for band in self.bands for cut in band if cut.number.is_finite())

    def reading(self, text: str) -> Interval:
        if (reading := self.parse(text)) is None:
            example = self.column.values[0]
            raise InputError(f"{text[:80]!r} is no reading of {self.column.name!r}. Give a number, such as {example}.")
        return reading

    def spelled(self, text: str) -> str:
        """A reading as a reply. It stays as it was typed, unless it is exactly one band."""
        reading = self.reading(text)
        places = self.meeting(reading)
        return self.column.values[places[0]] if places and self.bands[places[0]] == reading else text

    def meeting(self, reading: Interval) -> range:
        """The places of the bands that share a number with it. In a gap there are none, from the band above."""
        first = bisect_right(self.bands, reading.start, key=lambda band: band.end)
        return range(first, bisect_left(self.bands, reading.end, key=lambda band: band.start))

    def reaching(self, reading: Interval, live: Sequence[int]) -> Interval:
        """A reading that meets no band, stretched over the nearest live one. A tie goes down, as at a threshold."""
        gap = bisect_left(live, self.meeting(reading).start)
        below, above = [self.bands[at] for at in live[:gap][-1:]], [self.bands[at] for at in live[gap : gap + 1]]
        above = [band for band in above if band != UNMEASURED]
        if below and above and reading.start.number - below[0].end.number > above[0].start.number - reading.end.number:
            below = []
        if below:
            return Interval(below[0].start, reading.end)
        return Interval(reading.start, above[0].end) if above else reading

    # Thresholds

    def between(self, lower: int, upper: int) -> Cut:
        """The threshold that parts two bands, given by their places."""
        end, start = self.bands[lower].end, self.bands[upper].start
        if self.column.pays_each_threshold:
            return end
        if start == TOP:
            return TOP
        midway = Cut((end.number + start.number) / 2, True)
        return min(max(midway, end), start)

    def threshold_name(self, cut: Cut) -> str:
        if cut == TOP:
            return self.column.name + _APPLIES
        bound = Interval.closed(cut.number, cut.number)
        if self.column.pays_each_threshold and (places := self.meeting(bound)):
            shown = self.column.values[places[0]]
        else:
            shown = bound.shown(self.column.unit)
        return f"{self.column.name} {'<=' if cut.is_above else '<'} {shown}"

    def bound(self, text: str) -> Decimal | None:
        """The number of a threshold. None if the text is no single number."""
        reading = self.parse(text)
        return reading.start.number if reading and reading.start.number == reading.end.number else None

    def side_of(self, cut: Cut, text: str) -> str:
        """The reply that a reading gives to a threshold."""
        reading = self.reading(text)
        replies = [reply for reply, side in sides(cut).items() if side.meets(reading)]
        if len(replies) > 1:
            raise InputError(f"{text[:80]!r} lies on both sides of {show_number(cut.number)}. Give one number.")
        return replies[0]

    # The ranges of a key

    def range_names(self, runs: Sequence[tuple[int, int]]) -> list[str]:
        """For rising runs of bands, each given by its first and last place: ranges that cover the scale."""
        if self.bands[runs[-1][0]] == UNMEASURED:
            return [*(self.range_names(runs[:-1]) if runs[:-1] else ()), NOT_APPLICABLE]
        if len(runs) == 1:
            return [_ANY]
        cuts = [self.between(lower, upper) for (_, lower), (upper, _) in pairwise(runs)]
        return [Interval(*ends).shown(self.column.unit) for ends in pairwise([BOTTOM, *cuts, TOP])]

    def objection(self, ranges: Sequence[Interval], live: Container[int]) -> str | None:
        """Why a key cannot branch on these ranges. The table gives no chances for the parts of a band."""
        for one, other in pairwise(sorted(ranges)):
            if shared := common(one, other):
                return f"two of its ranges hold {shared.shown(self.column.unit)}"
        for cut in (cut for each in ranges for cut in each):
            for place in self.meeting(Interval(cut, cut)):
                if place in live:
                    return (
                        f"{show_number(cut.number)} lies inside the range {self.column.values[place]}, "
                        "and the table does not say how likely each side is"
                    )
        return None
