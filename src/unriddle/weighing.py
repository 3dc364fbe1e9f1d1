"""What a result says about the weights behind its figures."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict


class RoundedWeights(tuple[int, ...]):
    """Whole weights that only approximate those that the user gave."""

    __slots__ = ()


@dataclass(frozen=True, repr=False, kw_only=True)
class Weighed:
    """A base for results that have totals or averages."""

    weighted: bool = field(default=False, compare=False, repr=False)
    """Whether each secret counts with its weight in totals, averages and bounds."""
    weights_rounded: bool = field(default=False, compare=False, repr=False)
    """Whether the weights had to be rounded. Every figure and proof then holds for the rounded ones."""


class Flags(TypedDict):
    weighted: bool
    weights_rounded: bool


def flags_of(weights: Sequence[int] | None) -> Flags:
    """The fields of `Weighed`."""
    is_weighted = weights is not None and any(weight != 1 for weight in weights)
    return Flags(weighted=is_weighted, weights_rounded=isinstance(weights, RoundedWeights))


def figure_name(result: Weighed, noun: str) -> str:
    """Such as "weighted total" for "total", or "Weighted total" for "Total"."""
    if not result.weighted:
        return noun
    return f"weighted {noun}" if noun.islower() else f"Weighted {noun.lower()}"


def qualified(result: Weighed, claim: str) -> str:
    """A claim such as "proved optimal", with the weights for which it holds."""
    return f"{claim} for the rounded weights" if result.weights_rounded else claim
