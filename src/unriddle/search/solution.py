"""What a search reports while it runs and when it ends."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal, TypeAlias

from unriddle.choices import Objective
from unriddle.games.game import Game
from unriddle.names import percent
from unriddle.results import Displayed, figure_name, html_table, qualified
from unriddle.strategy.replay import Amount, Score
from unriddle.strategy.tree import Node, Strategy

Measure: TypeAlias = Literal["total", "worst", "cost", "misses", "risk"]
"""`cost` is what the search for a best reply minimises, and that for a table with costs. `misses` is the weight
that the objective `chance` does not find in time. `risk` is for a table with errors or chances."""


@dataclass(frozen=True)
class Progress:
    """The bounds so far on `measure`. `upper` is the value of the strategy that a stop would keep, or None.

    During the proof of a game with a reply matrix, `settled` of its `openings` need no more search. Equivalent
    openings count once. `seconds_left` is a rough estimate for the rest. Each is None where it is not known.
    """

    measure: Measure
    lower: Amount
    upper: Amount | None
    nodes: int
    seconds: float
    settled: int | None = None
    openings: int | None = None
    seconds_left: float | None = None
    weighted: bool = field(default=False, kw_only=True)
    """Whether each secret counts with its weight."""
    weight: int | None = field(default=None, kw_only=True)
    """The sum of the weights, where it is known. A total over it is an average."""


Callback: TypeAlias = Callable[[Progress], None] | None


@dataclass(frozen=True, repr=False)
class Solution(Displayed):
    """A strategy, its score as the verifier found it, and a bound that no strategy beats."""

    strategy: Strategy
    score: Score
    objective: Objective | Literal["risk"]
    lower_bound: Amount
    """On the total, or under the objective `worst` on the number of guesses. With costs, on `cost` or `worst_cost`.
    Under `chance`, on `misses`. With errors or chances, on `risk`."""
    optimal: bool
    """True only when the lower bound meets this strategy's value."""
    seconds: float = field(compare=False)
    """Wall time of the search, without compilation, building the reply matrix, or verification."""
    nodes: int = field(compare=False)
    within: int | None = field(default=None, kw_only=True)
    """Under the objective `chance`: the guesses within which a secret counts as won."""
    wins: int | None = field(default=None, kw_only=True)
    """The secrets, or their weight, that are found within so many guesses."""
    misses: int | None = field(default=None, kw_only=True)
    """Those that are found later."""
    least_cost: Fraction | None = field(default=None, kw_only=True)
    """Where an accuracy was asked for: no key that is right so often has a lower expected cost."""

    _shown = ("game", "objective", "first", "total", "worst", "optimal")

    def _repr_html_(self) -> str:
        verdict = (
            qualified(self.score, "proved optimal")
            if self.optimal
            else f"not proved optimal, lower bound {self.lower_bound}"
        )
        figures = [] if self.wins is None else [f"{self.wins} found within {self.within}"]
        figures += [f"{figure_name(self.score, 'total')} {self.total}"] if self.game.traits.has_average else []
        figures += [] if self.cost is None else [f"cost {self.cost}"]
        figures += [] if self.accuracy is None else [f"right {percent(float(self.accuracy))} of the time"]
        caption = f"{self.game.spec}, {self.objective}: {', '.join([*figures, f'at worst {self.worst}'])} ({verdict})"
        return html_table(caption, ("Guesses", "Secrets"), self.distribution.items())

    @property
    def chance(self) -> Fraction | None:
        """The share of `wins`."""
        return None if self.wins is None else Fraction(self.wins, self.wins + (self.misses or 0))

    @property
    def game(self) -> Game:
        return self.strategy.game

    @property
    def first(self) -> str | None:
        """The opening guess. None where the answer is known without one."""
        return self.strategy.tree.guess if isinstance(self.strategy.tree, Node) else None

    @property
    def value(self) -> Amount:
        """What `lower_bound` bounds."""
        figures = (self.worst_cost, self.worst) if self.objective == "worst" else (self.cost, self.total)
        return next(figure for figure in (self.misses, self.risk, *figures) if figure is not None)

    @property
    def secrets(self) -> int:
        return self.score.secrets

    @property
    def total(self) -> Amount | None:
        return self.score.total

    @property
    def weighted(self) -> bool:
        return self.score.weighted

    @property
    def weights_rounded(self) -> bool:
        """Then `optimal` and every figure hold for the rounded weights."""
        return self.score.weights_rounded

    @property
    def average(self) -> Fraction | None:
        """None with lies, as is `total`."""
        return self.score.average

    @property
    def worst(self) -> int:
        return self.score.worst

    @property
    def cost(self) -> Fraction | None:
        return self.score.cost

    @property
    def worst_cost(self) -> Fraction | None:
        return self.score.worst_cost

    @property
    def risk(self) -> Fraction | None:
        return self.score.risk

    @property
    def accuracy(self) -> Fraction | None:
        return self.score.accuracy

    @property
    def miss_cost(self) -> Fraction | None:
        return self.score.miss_cost

    @property
    def distribution(self) -> Mapping[int, int]:
        return self.score.distribution


class Interrupted(KeyboardInterrupt):
    """Ctrl-C ended a search. `solution` is the best that it had found, verified, with a true lower bound."""

    def __init__(self, solution: Solution) -> None:
        super().__init__()
        self.solution = solution

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.solution,), vars(self)
