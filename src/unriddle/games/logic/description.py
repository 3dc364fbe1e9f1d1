"""A game in the language, as the parser and the builder produce it. Both check it first."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from unriddle.games.logic.formula import Formula


@dataclass(frozen=True)
class Outcome:
    name: str
    formula: Formula
    charged: bool = False
    """`OUTCOMEX`: if the answer becomes known on this outcome, one more move is counted."""


@dataclass(frozen=True)
class Experiment:
    name: str
    arity: int
    outcomes: tuple[Outcome, ...]
    distinct: tuple[tuple[int, ...], ...] = ()
    """Groups of parameters, from 1, whose symbols must all differ."""
    sorted: tuple[tuple[int, ...], ...] = ()
    """Chains of parameters along which the symbols may not fall in the alphabet's order."""


@dataclass(frozen=True)
class Description:
    variables: tuple[str, ...]
    constraints: tuple[Formula, ...]
    alphabet: tuple[str, ...]
    mappings: Mapping[str, tuple[str, ...]]
    """For each, a variable for every symbol of the alphabet."""
    experiments: tuple[Experiment, ...]
    target: tuple[str, ...]
    """The variables that have to be found out."""
    designs: Callable[[], Iterable[Sequence[str]]] = field(default=tuple, compare=False)
    """Sets of guesses that may identify every secret. Only a hint, which a file does not hold."""
