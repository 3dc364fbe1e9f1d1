"""The best guesses of a position, and what they are worth."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

from unriddle.search.objective import Objective
from unriddle.search.solution import Solution
from unriddle.search.value import Value

Source: TypeAlias = Literal["search", "cache", "strategy", "patterns"]


@dataclass(frozen=True)
class Evaluation:
    guesses: tuple[str, ...]
    """They are equally good in total and in the worst case. There are none where it is best to stop."""
    value: Value
    tied: tuple[str, ...] = ()
    """All guesses that attain the objective's value. Empty where that is not known; then `guesses` may lack some."""
    winning: "Evaluation | None" = None
    """The best among the candidates, where one may be guessed and there was time to find out."""
    runners_up: tuple["Evaluation", ...] = ()
    """The next best guesses, where they were asked for."""
    source: Source = "search"
    seconds: float = 0.0
    is_estimate: bool = False
    """No complete strategy stands behind the guess, so its total is no bound, and it may break a limit on guesses."""
    is_final: bool = field(default=False, compare=False)
    """A longer search would change nothing."""
    answer: str | None = None
    """The name to give where it is best to stop, or None for the likeliest."""

    @classmethod
    def of(cls, found: Solution) -> "Evaluation":
        assert found.first is not None
        return cls((found.first,), Value.of(found.score, found.lower_bound, found.optimal), seconds=found.seconds)

    @property
    def preferred(self) -> tuple[str, ...]:
        """The best guesses, candidates first."""
        winning = set(self.winning.guesses if self.winning else ())
        return tuple(sorted(self.guesses, key=lambda guess: guess not in winning))

    @cached_property
    def all_best(self) -> tuple[str, ...]:
        """The preferred guesses, and then the others that are tied."""
        return tuple(dict.fromkeys([*self.preferred, *self.tied]))


def merged(earlier: Evaluation, later: Evaluation, objective: Objective) -> Evaluation:
    """The better answer with the better bound, from two evaluations of one position. A tie goes to the later."""
    # Play for a game's own turns may give up some of the average, so the objective's order and bounds do not hold.
    is_for_turns = objective.within is None and (earlier.value.misses, later.value.misses) != (None, None)
    if later.is_final or is_for_turns:
        return later

    def rank(found: Evaluation) -> tuple[object, ...]:
        if found.is_estimate or objective.upper(found.value) is None:
            return (True,)
        return False, not found.value.proved, not found.tied, objective.order(found.value)

    better, lower = min(later, earlier, key=rank), max(earlier.value.lower, later.value.lower)
    value = replace(better.value, lower=lower) if better.is_estimate else objective.bounded(better.value, lower)
    return replace(better, value=value, source=later.source, seconds=later.seconds)
