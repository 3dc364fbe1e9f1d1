"""A column of an attribute game, once its cells have a meaning."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeAlias

from unriddle.readers.spellings import reply_key

Comparison: TypeAlias = Literal["members", "order", "slot"]


@dataclass(frozen=True)
class Attribute:
    name: str
    comparison: Comparison
    values: tuple[str, ...]
    """Under `order` they rise. Slots of one group have the same values."""
    cells: tuple[tuple[int, ...], ...]
    """[row]: places in `values`, rising. A gap has none, and only under `members` can there be several."""
    partners: tuple[int, ...] = ()
    """For a slot: the places of the other attributes of its group."""

    @cached_property
    def marks(self) -> str:
        """Those that a reply can have for it."""
        if self.comparison == "order":
            return "GUD" if all(self.cells) else "GUDB"
        return "GYB" if self.partners or any(len(cell) > 1 for cell in self.cells) else "GB"

    def values_of(self, row: int) -> list[str]:
        return [self.values[place] for place in self.cells[row]]

    def legend(self, attributes: Sequence["Attribute"]) -> str:
        """What its marks mean."""
        if self.comparison == "order":
            span = f"from {self.values[0]} to {self.values[-1]}"
            gaps = ", B only one has a value" if "B" in self.marks else ""
            return f"G equal, U the secret's is higher, D lower{gaps} ({span})"
        if self.partners:
            others = " or ".join(attributes[place].name for place in self.partners)
            return f"G equal, Y the secret has it under {others}, B neither"
        return "G the same list, Y the lists overlap, B nothing shared" if "Y" in self.marks else "G equal, B not"


def by_members(name: str, rows: Sequence[tuple[str, ...]]) -> Attribute:
    """`rows` has the members of each cell. Two spellings of a member are one value."""
    places: dict[str, int] = {}
    values: dict[int, str] = {}
    cells = {}
    for members in dict.fromkeys(rows):
        own = {places.setdefault(reply_key(member), len(places)): member for member in members}
        for place, member in own.items():
            values.setdefault(place, member)
        cells[members] = tuple(sorted(own))
    return Attribute(name, "members", tuple(values.values()), tuple(map(cells.__getitem__, rows)))


def by_order(name: str, rows: Sequence[str], sizes: Mapping[str, Any]) -> Attribute:
    """`sizes` gives something to sort by for each cell that has a value."""
    spellings = {size: cell for cell, size in reversed([*sizes.items()])}
    places = {size: place for place, size in enumerate(sorted(spellings))}
    cells = tuple((places[sizes[cell]],) if cell in sizes else () for cell in rows)
    return Attribute(name, "order", tuple(map(spellings.__getitem__, places)), cells)
