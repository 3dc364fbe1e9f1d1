"""What all searches share: bounds, limits, progress, stopping, and the replay of the tree that they find."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar, cast

from unriddle import choices, clock, stopping
from unriddle.errors import NoStrategyError, NotFoundError, Remedy, UnriddleError, cannot_finish, refuted, within
from unriddle.games.arrays import History
from unriddle.games.game import Game, Goal
from unriddle.games.weights import Weighting
from unriddle.search.bounds import Bounds
from unriddle.search.options import Options, Resources
from unriddle.search.solution import Interrupted, Progress, Solution
from unriddle.strategy.replay import Score, replay
from unriddle.strategy.tree import Leaf, Node, Strategy

T = TypeVar("T")


class Engine(Protocol):
    """Anything whose work counts towards a search."""

    @property
    def nodes(self) -> int: ...

    @property
    def seconds(self) -> float: ...


E = TypeVar("E", bound=Engine)


@dataclass(frozen=True)
class Result:
    """A tree, and what its search claims. The verifier has not seen it yet."""

    tree: Node | Leaf
    lower: int
    """No strategy has a better value."""
    upper: int | None = None
    """The tree's value is no greater."""
    limit: int | None = None
    """The tree needs no more guesses."""
    proved: bool | None = None
    """None where it is optimal exactly if its value meets `lower`."""


class Search(ABC):
    """The search of one position. Guesses, and the limit on them, are counted from there."""

    def __init__(self, game: Game, goal: Goal, history: History, options: Options, resources: Resources) -> None:
        self.game, self.goal, self.history, self.options, self.resources = game, goal, history, options, resources
        self.objective, self.bounds = options.objective, Bounds()
        self.weighting: Weighting | None = None
        self.is_weighted = False
        self.weight: int | None = None
        self._engines: list[Engine] = []
        self._began = clock.now()

    @abstractmethod
    def improve(self) -> None:
        """Search until the bounds meet, the method has done all it can, or the budget is spent."""

    @abstractmethod
    def _result(self) -> Result | None:
        """The best so far, or None if no tree is known."""

    def _wrap_up(self) -> None:
        """After an interruption, make the most of a few seconds."""
        return

    def _replay(self, strategy: Strategy) -> Score:
        return replay(strategy, history=self.history)

    def _value(self, strategy: Strategy, score: Score) -> int:
        """Of the objective, as the verifier finds it."""
        return score.whole_total if self.objective.minimises_cost else score.worst

    # Results

    def solve(self) -> Solution:
        with stopping.stoppable():
            self.improve()
        return self.solution()

    def solve_or_salvage(self) -> Solution:
        with salvaging(self._salvage):
            return self.solve()

    def solution(self) -> Solution:
        """The best strategy so far that keeps to the limit on guesses."""
        result, limit = self._result(), self.options.max_guesses
        if result is None:
            raise self.not_found()
        solution = self.confirm(result)
        if limit is not None and solution.worst > limit:
            raise NotFoundError(
                f"This heuristic needs up to {solution.worst} guesses, not {limit}. "
                "A strategy within the limit may still exist: try the method two-phase or exact."
            )
        return solution

    def confirm(self, result: Result) -> Solution:
        """The result as a solution, once the verifier agrees with it."""
        strategy = Strategy(self.game, self.goal, result.tree, self.weighting)
        score, lower = self._replay(strategy), result.lower
        value = self._value(strategy, score)
        if self.objective.has_two_stages and result.proved is None:
            lower = min(lower, value)  # the bound is for the least worst case, and this tree may be deeper
        is_over = result.upper is not None and value > result.upper
        if value < lower or is_over or (result.limit is not None and score.worst > result.limit):
            raise refuted(f"{lower} to {result.upper}", score)
        optimal = result.proved
        if optimal is None:
            optimal = value == lower and not self.objective.has_two_stages
        name = cast(choices.Objective, self.objective.name)
        return Solution(strategy, score, name, lower, optimal, self.seconds, self.nodes)

    def not_found(self) -> NotFoundError:
        needed = self.bounds.lower["worst"]
        least = f" At least {needed} {self.game.traits.guess_words[1]} are needed." if needed > 1 else ""
        option = self.resources.budget.option
        when, more = ("with that effort", "work") if option == "effort" else ("in time", "time")
        return NotFoundError(
            f"No strategy that always finishes{within(self.options.max_guesses)} was found {when}.{least}",
            remedy=Remedy(f"One may exist: allow more {more} by {{}}, with the method exact.", option),
        )

    def _salvage(self) -> Solution:
        self._wrap_up()
        return self.solution()

    # Bounds and progress

    @property
    def lower(self) -> int:
        """The best bound on the objective's value that any step has proved."""
        return self.bounds.lower[self.objective.measure]

    def raise_worst(self, lower: int) -> None:
        """It is proved that this many guesses are needed. Raises `NoStrategyError` if that is over the limit."""
        self.bounds.narrow("worst", lower)
        limit = self.options.max_guesses
        if limit is not None and lower > limit:
            raise cannot_finish(limit, self.options.first)

    def enlist(self, engine: E) -> E:
        self._engines.append(engine)
        return engine

    @property
    def nodes(self) -> int:
        return sum(engine.nodes for engine in self._engines)

    @property
    def seconds(self) -> float:
        return float(sum(engine.seconds for engine in self._engines))

    def tick(self, *_: object) -> None:
        """Engines call this several times a second. It may raise, which stops them."""
        if self.resources.progress:
            bounds, measure, elapsed = self.bounds, self.bounds.measure, clock.now() - self._began
            upper, limit = bounds.upper[measure], self.options.max_guesses
            if measure == "worst" and upper is not None and limit is not None and upper > limit:
                upper = None  # a stop would not keep that tree
            progress = Progress(measure, bounds.lower[measure], upper, self.nodes, elapsed)
            if (tally := bounds.tally) and tally.count > 1:
                progress = replace(
                    progress, settled=tally.settled, openings=tally.count, seconds_left=tally.seconds_left
                )
            self.resources.progress(replace(progress, weighted=self.is_weighted, weight=self.weight))


def deepen(attempt: Callable[[int], T | None], on_failure: Callable[[int], None], limit: int = 1) -> tuple[int, T]:
    """Raise `limit` until `attempt` succeeds. Returns that limit and the result. `on_failure` gets each new limit."""
    while not (found := attempt(limit)):
        limit += 1
        on_failure(limit)
    return limit, found


@contextmanager
def salvaging(salvage: Callable[[], Solution]) -> Iterator[None]:
    """Turn Ctrl-C into `Interrupted`. That, and any error but a verdict on the game, carries the best solution."""
    try:
        yield
    except KeyboardInterrupt:
        logging.getLogger("unriddle").info("Finishing the best strategy so far. Ctrl-C again ends at once.")
        for _ in range(2):  # a cluster or a checkpoint fails only once, and is left out afterwards
            with suppress(UnriddleError):
                raise Interrupted(salvage()) from None
        raise
    except (NoStrategyError, NotFoundError):
        raise
    except UnriddleError as error:
        with suppress(UnriddleError):
            error.solution = salvage()
        raise
