"""What a proof of the least cost has settled about its openings. Unlike the cache, this forgets nothing."""

from dataclasses import dataclass, field

from unriddle.games.arrays import Array


@dataclass(frozen=True)
class Unfinished:
    """A search of a cell that was cut short. Every guess but `guesses` costs at least `target` there."""

    guesses: tuple[int, ...]
    target: int
    attained: bool
    """Whether some guess costs just that."""


@dataclass(frozen=True)
class CellBound:
    candidates: int
    lower: int
    """On the guesses from there on, with each candidate weighing 1."""
    exact: bool
    unfinished: Unfinished | None = None


@dataclass
class Settled:
    contenders: Array | None = None
    """The first best opening is one of these. None while any may be."""
    resumed: Array | None = None
    """The contenders that an earlier process left. The proof tries no others."""
    cells: dict[int, dict[str, CellBound]] = field(default_factory=dict)
    """By opening and reply. An opening has all its cells or none."""
    trees: dict[int, Array] = field(default_factory=dict)
    """The best paths for an opening, once they have been read out. They are not saved."""

    def lower(self, opening: int) -> int:
        """An opening totals one guess for each candidate, plus the totals of its cells."""
        return sum(cell.candidates + cell.lower for cell in self.cells[opening].values())
