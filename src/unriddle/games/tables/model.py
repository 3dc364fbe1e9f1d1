"""A table once it has been read: what the reader makes, and all that the game and its search know.

A row allows some of the values of each column. Those are equally likely, and independent between columns.
"""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from unriddle.games.tables.packed import Packed
from unriddle.readers.intervals import Interval


@dataclass(frozen=True)
class Column:
    name: str
    values: tuple[str, ...]
    """The different replies, or in a measurement its bands in words."""
    allowed: tuple[tuple[int, ...], ...]
    """[row]: the places in `values` that it allows, in rising order. There is at least one."""
    cost: Fraction = Fraction(1)
    """The cost of each question about this column. It is not negative."""
    bands: tuple[Interval, ...] | None = None
    """For a measurement: the readings that each value stands for. They rise, and may touch but not overlap."""
    unit: str = ""
    pays_each_threshold: bool = False
    """True only in tables that were stored as version 2. Otherwise a measurement with a cost is paid once."""

    @cached_property
    def packed(self) -> Packed:
        return Packed.of(self.allowed)


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...]
    """[row]: what it describes. A name may stand on several rows."""
    columns: tuple[Column, ...]
    weights: tuple[int, ...] | None = None
    """[row]: how likely it is, or None if all are alike."""
    notes: tuple[str, ...] | None = None
    """[row]: shown with the answer."""
    has_costs: bool = False
    subject: str = ""
    """The heading of the names, such as Fault. It may be empty."""
    reading: tuple[str, ...] = ()
    """Sentences that say how each row and column was read."""
