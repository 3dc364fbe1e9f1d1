"""What only some kinds of position have to tell a player."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Layer:
    """The candidates that contradict `lies` replies."""

    lies: int
    count: int
    candidates: tuple[str, ...]
    """Empty where they are too many to name."""


@dataclass(frozen=True)
class Doubt:
    """How suspect a row of a history is."""

    row: int
    """From 1."""
    candidates: int
    """How many take its reply for a lie."""
    verdict: Literal["lie", "true", "open"]
    """`lie` if all of them do, `true` if none does."""
    tiles: tuple[int, ...] = ()
    """In Fibble, for each tile, how many candidates take it for the false one."""

    @classmethod
    def among(cls, count: int, row: int, candidates: int, tiles: tuple[int, ...] = ()) -> "Doubt":
        return cls(row, candidates, "lie" if candidates == count else "open" if candidates else "true", tiles)


@dataclass(frozen=True)
class Difference:
    question: str
    reply: str
    expected: str
    """What the row has."""


@dataclass(frozen=True)
class NearRow:
    """A name, and where its nearest row differs from the replies."""

    name: str
    differences: tuple[Difference, ...]

    def __str__(self) -> str:
        differences = (f"{each.question} is {each.expected} (you said {each.reply})" for each in self.differences)
        return f"{self.name}: {'; '.join(differences)}"


@dataclass(frozen=True)
class Details:
    """Each field is empty where it does not apply. `Advice` has the same fields, and describes them."""

    layers: tuple[Layer, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    boards: tuple[tuple[str, ...], ...] = ()
    likely_by_board: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    nearest: tuple[NearRow, ...] = ()
    nearest_count: int = 0
