"""A key that may be wrong, and what the searches report. Figures are floats, and count from the state on."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from unriddle.budget import Budget

TOLERANCE = 1e-9
"""An optimal key has a risk within this share of the least. A lower bound may be too high by rounding far below it."""


def meets(lower_bound: float, risk: float) -> bool:
    """Whether that risk is optimal. Half of the tolerance is left for rounding."""
    return lower_bound >= risk * (1 - TOLERANCE / 2)


@dataclass(frozen=True, eq=False)
class Key:
    """A question, or else a name. Equal subtrees may be one object."""

    column: int | None = None
    branches: Mapping[int, "Key"] = field(default_factory=dict)
    """From each value that some row can give there, even one that weighs nothing. They rise."""
    name: str | None = None


@dataclass(frozen=True)
class Result:
    key: Key
    miss_cost: Fraction
    cost: float
    """Expected, of the questions and their steps."""
    miss: float
    """The chance of a wrong name."""
    lower_bound: float
    """No key has less risk at this miss cost."""
    optimal: bool
    nodes: int
    is_cut_short: bool = False
    """Whether the budget ended before even the greedy key was complete. The key then stops asking too soon."""

    @property
    def accuracy(self) -> float:
        return 1 - self.miss

    @property
    def risk(self) -> float:
        return self.cost + float(self.miss_cost) * self.miss


@dataclass(frozen=True)
class AccuracyResult:
    best: Result
    """The cheapest key found that is right often enough, or else the most accurate one. If it is optimal for its miss
    cost, then no key as accurate as itself is cheaper."""
    is_reached: bool
    least_cost: float
    """No key that is right as often as was asked costs less."""
    most_accuracy: float
    """No key is right more often. If that is below what was asked, it is proved that no key reaches it."""


@dataclass(frozen=True)
class Move:
    column: int | None
    """None where it is best to name `name` now."""
    name: str
    """The likeliest name now."""
    risk: float
    """Of some key that opens with this move."""
    lower_bound: float
    """On the risk of every key."""
    optimal: bool
    nodes: int


@dataclass(frozen=True, kw_only=True)
class Terms:
    """What every search here obeys."""

    first: int | None = None
    """A column that may be asked now. The key opens with it, and the bounds are on such keys."""
    max_questions: int | None = None
    """At least 1 if there is a first question. A key always exists, since it can name a name at any time."""
    greedy: bool = False
    """Only the first key, with no search for a better one."""
    is_prompt: bool = False
    """Someone waits for the first question. The search is coarser, and ends soon after the greedy key."""
    budget: Budget = field(default_factory=Budget)
    memory: int | None = None
    report: Callable[[Result], None] | None = None
    """Gets the best key so far, several times a second. It may raise, which stops the search."""
