"""What a search minimises. The public functions take its name, and all code below them takes this value."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, Option, Remedy, unknown
from unriddle.games.arrays import Array
from unriddle.games.game import Game, has_matrix
from unriddle.games.rules import require_average
from unriddle.search.solution import Measure
from unriddle.search.value import Value
from unriddle.strategy.replay import Amount


@dataclass(frozen=True)
class Objective:
    name: str
    minimises_worst: bool = False
    """Whether the least limit on guesses is found first."""
    minimises_cost: bool = True
    """Whether the cost of the guesses is minimised, within that limit."""
    prices: Sequence[int] | None = None
    """What the first, second, ... guess costs, in place of 1 each. Later ones are free, and none is negative."""
    within: int | None = None
    """Under `chance`: the guesses within which a secret counts as won. The cost is the weight that is not."""
    turns: int | None = None
    """Under `turns_first`: the guesses within which a win comes before the average."""
    miss_price: int = 0
    """Under `turns_first`: what a lost game costs, in guesses."""
    takes_risks: bool = False
    """Whether that price is so low that a small risk of losing may be taken for a lower average."""

    def __reduce__(self) -> str | tuple[object, ...]:
        """The named objectives are compared by identity, so each unpickles as the constant itself."""
        if _NAMED.get(self.name) is self:
            return self.name.upper().replace("-", "_")
        return Objective, astuple(self)

    @property
    def measure(self) -> Measure:
        """What the bounds of a solution are about."""
        if not self.minimises_cost:
            return "worst"
        if self.within is not None:
            return "misses"
        if self == RISK:
            return "risk"
        return "total" if self.prices is None else "cost"

    @property
    def has_two_stages(self) -> bool:
        """Then a bound on the cost holds only for the least worst case, and a deeper tree may cost less."""
        return self.minimises_worst and self.minimises_cost

    def cost(self, lengths: Array, weights: Array) -> int:
        """Of a strategy whose secrets need `lengths` guesses."""
        if self.prices is None:
            return int(lengths @ weights)
        paid = np.cumsum([0, *self.prices], dtype=np.int64)
        return int(paid[np.minimum(lengths, len(self.prices))] @ weights)

    def value(self, cost: int, worst: int) -> int:
        """The one of these two figures, or of bounds on them, that this objective minimises."""
        return cost if self.minimises_cost else worst

    def appraise(self, lengths: Array, weights: Array) -> Value:
        """The figures of a strategy whose secrets need `lengths` guesses."""
        allowed = self.turns if self.within is None else self.within
        return Value(
            int(lengths @ weights),
            int(lengths.max()),
            price=self.cost(lengths, weights) if self.measure == "cost" else None,
            misses=None if allowed is None else int(weights[lengths > allowed].sum()),
        )

    def upper(self, value: Value) -> Amount | None:
        """The figure that this objective minimises, and that `value.lower` bounds. None if no strategy is known."""
        if self.within is not None:
            return value.misses
        cost, worst = _cost_and_worst(value)
        return cost if self.minimises_cost else worst

    def order(self, value: Value) -> tuple[Amount, ...]:
        """The better strategy sorts first. Values without a strategy come last, by their bounds."""
        if self.upper(value) is None:
            return 1, value.proved, value.lower
        cost, worst = (figure or 0 for figure in _cost_and_worst(value))
        misses = (value.misses or 0) if value.price is None else 0  # a price includes that of the misses
        return (0, worst, cost) if self.minimises_worst else (0, misses, cost, worst)

    def place(self, value: Value) -> tuple[Amount, ...]:
        """As `order`, for the guesses of a ranking. Under `worst` a total is of any one tree, so it breaks no tie."""
        return self.order(value if self.minimises_cost else replace(value, total=None, cost=None))

    def regret(self, value: Value, best: Value) -> Amount | None:
        """What is lost against the best. None where one figure does not tell, as for a lower total that risks more."""
        own, least = self.upper(value), self.upper(best)
        if own is None or least is None or (self.within is None and value.misses != best.misses):
            return None
        is_deeper = _cost_and_worst(value)[1] != _cost_and_worst(best)[1]
        return None if self.has_two_stages and is_deeper else own - least

    def bounded(self, value: Value, lower: Amount) -> Value:
        """The value with a further lower bound. It is proved if the bounds then meet."""
        if value.proved:
            return value
        lower, upper = max(value.lower, lower), self.upper(value)
        if self.has_two_stages and upper is not None:  # the bound is for the least worst case, and this may be deeper
            return replace(value, lower=min(lower, upper))
        return replace(value, lower=lower, proved=lower == upper)


def _cost_and_worst(value: Value) -> tuple[Amount | None, Amount | None]:
    """Risks, prices and costs stand in for guesses where there are any."""
    cost = next((cost for cost in (value.risk, value.price, value.cost) if cost is not None), value.total)
    return cost, value.worst if value.worst_cost is None else value.worst_cost


AVERAGE = Objective("average")
WORST = Objective("worst", minimises_worst=True, minimises_cost=False)
WORST_THEN_AVERAGE = Objective("worst-then-average", minimises_worst=True)
RISK = Objective("risk")
_NAMED = {objective.name: objective for objective in (AVERAGE, WORST, WORST_THEN_AVERAGE)}
_PRICED_PAST_TURNS = 8
MISS_PRICE = 50
"""What a lost game costs under a prior, in guesses. At a higher price, words that hardly exist would steer the play."""
STRICT_UP_TO = 1 << 24  # total weight: a price that puts the chance strictly first makes costs of its square


def chance_within(guesses: int) -> Objective:
    """Only the first guess past so many has a price."""
    return Objective("chance", prices=(*[0] * guesses, 1), within=guesses)


def turns_first(turns: int, weight: int, *, has_prior: bool = False, longest: int | None = None) -> Objective:
    """Win within `turns`, and then by the least average, for candidates of that total weight.

    A lost game costs more than all other guesses together. Under a prior, or where that price would overflow the
    kernels, it costs `MISS_PRICE`. A search in Python's integers cannot overflow, and gives its `longest` game instead.
    """
    is_strict = not has_prior and (longest is not None or weight <= STRICT_UP_TO)
    price = weight * (longest or turns + _PRICED_PAST_TURNS) + 1 if is_strict else MISS_PRICE
    prices = (*[1] * turns, price, *[1] * _PRICED_PAST_TURNS)
    return Objective("turns-first", prices=prices, turns=turns, miss_price=price, takes_risks=not is_strict)


def objective_for(game: Game, name: str | None) -> Objective:
    """Without a name it is the average, or the worst case in a game that has no average. A risk replaces it."""
    if game.traits.has_risk:
        if name not in (None, "", AVERAGE.name, RISK.name):
            raise no_risk(str(name))
        return RISK
    if not name:
        return AVERAGE if game.traits.has_average else WORST
    if name == "chance":
        raise InputError("The objective chance applies only to solve, advise and rank, and has no certificate.")
    if not isinstance(name, str) or name not in _NAMED:
        raise unknown("objective", str(name), [*_NAMED, "chance"])
    if _NAMED[name].minimises_cost:
        require_average(game)
    return _NAMED[name]


def objective_within(game: Game, name: str | None, within: int | None) -> Objective:
    """As `objective_for`, for the functions that take `chance` too. `within` defaults to the game's own turns."""
    if name != "chance" or game.traits.has_risk:
        if within is not None and game.traits.has_risk:
            raise no_risk("chance")
        if within is not None:
            remedy = Remedy("Add {}, or set a limit by {}.", Option("objective", "chance"), "max_guesses")
            raise InputError("A number of guesses to win within belongs to the objective chance.", remedy=remedy)
        return objective_for(game, name)
    require_average(game)
    if not has_matrix(game):
        raise no_chance(game)
    within = game.traits.turns if within is None else within
    if within is None:
        remedy = Remedy("Say within how many, such as {}.", Option("within", 4))
        raise InputError(f"The objective chance needs a number of guesses, and {game.spec} has none.", remedy=remedy)
    if not isinstance(within, int | np.integer) or not 1 <= within <= limits.MAX_DEPTH:
        raise InputError(
            f"The guesses to win within must be a whole number from 1 to {limits.MAX_DEPTH}, not {within!r}."
        )
    return chance_within(int(within))


def no_risk(name: str) -> InputError:
    return InputError(
        f"With errors or chances a key minimises its risk, so the objective {name[:40]} does not apply.",
        remedy=Remedy("Steer it by {}, {} or {}.", "miss_cost", "accuracy", "max_guesses"),
    )


def no_chance(game: Game) -> InputError:
    return InputError(
        f"The objective chance does not apply to {game.spec} here. It needs one board, listed secrets and guesses, "
        "one sure reply to each guess, and no costs."
    )
