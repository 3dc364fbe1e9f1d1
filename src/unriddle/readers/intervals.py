"""Intervals of numbers, and the bands into which a column's intervals cut its scale."""

from collections.abc import Collection
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

from unriddle.readers.numerals import show_number
from unriddle.readers.spellings import NOT_APPLICABLE

INFINITY = Decimal("Infinity")


class Cut(NamedTuple):
    """A place on the scale just below a number, or just above it. Cuts compare in the order of the scale."""

    number: Decimal
    is_above: bool


BOTTOM, TOP = Cut(-INFINITY, True), Cut(INFINITY, False)


class Interval(NamedTuple):
    """The numbers between two cuts. There is at least one."""

    start: Cut
    end: Cut

    @classmethod
    def closed(cls, low: Decimal, high: Decimal) -> Self:
        return cls(Cut(low, False), Cut(high, True))

    def meets(self, other: "Interval") -> bool:
        return self.start < other.end and other.start < self.end

    def shown(self, unit: str = "") -> str:
        """In words that `parse_measure` reads back, such as `9 to under 12 mm`."""
        if self == UNMEASURED:
            return NOT_APPLICABLE
        low = show_number(self.start.number)
        high = low if self.start.number == self.end.number else show_number(self.end.number)
        if self.start == BOTTOM:
            text = f"up to {high}" if self.end.is_above else f"under {high}"
        elif self.end == TOP:
            text = f"over {low}" if self.start.is_above else f"at least {low}"
        elif low == high:
            text = low
        else:
            text = f"{'over ' * self.start.is_above}{low} to {'' if self.end.is_above else 'under '}{high}"
        return f"{text}{unit}" if unit in ("", "%") else f"{text} {unit}"


UNMEASURED = Interval(TOP, Cut(INFINITY, True))
"""The band of the reply n/a. It lies past every number, so it answers no to every threshold."""


def bands_of(intervals: Collection[Interval]) -> tuple[tuple[Interval, ...], dict[Interval, range]]:
    """The bands in rising order, and for each interval the places of those that make it up.

    The ends of the intervals cut the scale into pieces. A band is a piece that lies in some interval.
    """
    changes: dict[Cut, int] = {}
    for start, end in intervals:
        changes[start] = changes.get(start, 0) + 1
        changes[end] = changes.get(end, 0) - 1
    cuts = sorted(sorted(changes, key=lambda cut: float(cut.number)))  # floats do nearly all the work, and faster
    is_covered = [depth > 0 for depth in accumulate(changes[cut] for cut in cuts)]
    bands = tuple(Interval(*piece) for piece, covered in zip(pairwise(cuts), is_covered, strict=False) if covered)
    bands_below = dict(zip(cuts, accumulate(is_covered, initial=0), strict=False))
    return bands, {interval: range(bands_below[interval.start], bands_below[interval.end]) for interval in intervals}
