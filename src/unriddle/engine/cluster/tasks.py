"""What travels between the coordinator and a worker."""

from dataclasses import dataclass, field

from unriddle.games.arrays import Array

MOST_NEWS = 1 << 16
"""Entries of a cache in one message."""


@dataclass(frozen=True)
class Assignment:
    """Some guesses in one position."""

    costing: int
    limit: int | None
    """On the guesses from this position on."""
    line: tuple[int, ...]
    """The guesses that lead to it."""
    rows: Array
    """The position, as places among the candidates."""
    guesses: Array
    lower: int
    """On the position's cost: a guess that attains it ends the task."""
    cutoff: int
    """Only a cost below it matters."""
    seconds: float
    """After this long it starts no further guess, so that the rest can go on with newer bounds."""
    news: Array
    """Entries from the other workers' caches. Different guesses often lead to the same positions."""
    patience: float = 0.0
    """A guess that takes longer is split into its cells."""
    tasks_from: int = 0
    """Cells with fewer candidates are solved as they are split off."""
    reads_out: bool = False
    """Then it asks for a strategy, which starts with one of the guesses if any are given."""


@dataclass(frozen=True)
class Cell:
    """A position, with bounds on its cost."""

    rows: Array
    lower: int
    upper: int
    guesses: Array
    """Those worth trying, the most promising first. Empty once it is solved."""
    bounds: Array
    """A lower bound for each guess."""


@dataclass
class Report:
    bounds: list[int] = field(default_factory=list)
    """A lower bound for each of the task's first guesses."""
    cost: int | None = None
    """The least found below the cutoff."""
    leaders: Array | None = None
    """One of these attains it."""
    cells: list[Cell] | None = None
    """Of the guess after those with bounds, if it was split."""
    paths: Array | None = None
    news: Array | None = None
    """New entries of the worker's cache."""
    worker: str = ""
    code: str = ""
    """The digest of the worker's code."""
    nodes: int = 0
    work: float = 0
    seconds: float = 0.0
