"""A key, and what the search reports about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from unriddle.kinds.diagnosis.keys.state import Question

NO_KEY_NEEDED = "`advise` and `play` need no whole key: they give the next question of any table."


@dataclass(frozen=True, eq=False)
class Key:
    """Its costs are exact, in the units of a `Scale`. Equal positions may share one key."""

    question: Question | None = None
    """None where play is over."""
    branches: Mapping[int, "Key"] = field(default_factory=dict)
    """For each reply that some row allows."""
    total: int = 0
    worst: int = 0
    weight: int = 0


@dataclass(frozen=True)
class Result:
    key: Key
    cost: Fraction
    """Expected, given the state. If all its rows weigh nothing, their priors count as equal."""
    worst_cost: Fraction
    lower_bound: Fraction
    """On `worst_cost` for the objective worst, and otherwise on `cost`."""
    worst_lower_bound: Fraction
    """On `worst_cost`, for the objectives that minimise it. Otherwise 0."""
    optimal: bool
    nodes: int
