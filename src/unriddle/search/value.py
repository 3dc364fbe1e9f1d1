"""The value of a position or a guess, with its bounds. Only `Objective` compares values."""

from dataclasses import dataclass, field, replace
from fractions import Fraction

from unriddle.strategy.replay import Amount, Score


@dataclass(frozen=True)
class Value:
    """The figures of the best strategy found, and a bound that no strategy beats. An unknown figure is None."""

    total: Amount | None = None
    worst: int | None = None
    lower: Amount = 0
    """On what the objective minimises."""
    proved: bool = False
    """No strategy is better."""
    cost: Fraction | None = field(default=None, kw_only=True)
    """Expected, in a table with costs. It is minimised in place of the total."""
    worst_cost: Fraction | None = field(default=None, kw_only=True)
    price: int | None = field(default=None, kw_only=True)
    """The sum of the prices of the guesses, under an objective that minimises that."""
    misses: int | None = field(default=None, kw_only=True)
    """The weight that is not found in time, where the best chance is played for."""
    risk: Fraction | None = field(default=None, kw_only=True)
    """In a table with errors or chances. It is minimised in place of the cost."""
    accuracy: Fraction | None = field(default=None, kw_only=True)
    miss_cost: Fraction | None = field(default=None, kw_only=True)

    @property
    def is_impossible(self) -> bool:
        """It is proved that no strategy keeps to the rules."""
        return self.proved and self.total is None and self.worst is None

    @property
    def estimated(self) -> "Value":
        """The figures that hold without a whole strategy."""
        return replace(self, total=None, worst=None, proved=False, cost=None, worst_cost=None, price=None)

    @classmethod
    def of(cls, score: Score, lower: Amount = 0, proved: bool = False) -> "Value":
        return cls(
            score.total,
            score.worst,
            lower,
            proved,
            cost=score.cost,
            worst_cost=score.worst_cost,
            risk=score.risk,
            accuracy=score.accuracy,
            miss_cost=score.miss_cost,
        )
