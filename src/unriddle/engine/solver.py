"""The engine from Python's side: threads and signals around the kernels."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import get_args

import numpy as np

from unriddle import clock, limits
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.choices import Heuristic, Pruning
from unriddle.engine import pool, snapshots
from unriddle.engine.kernels import context as ctx
from unriddle.engine.kernels import recursion as engine
from unriddle.engine.kernels.greedy_choice import least_equivalents
from unriddle.engine.kernels.scores import KINDS
from unriddle.engine.workspace import Workspace
from unriddle.errors import TooLargeError
from unriddle.games.arrays import Array
from unriddle.search.openings import Openings
from unriddle.search.options import Options
from unriddle.search.problem import Problem

_SHORTEST_LOOK = 7 * 10**8  # work
_WORK_PER_RUN = 300_000  # of starting its threads
_THREADS_FROM = 40  # candidates: a smaller position is solved before a second thread is of any use


@dataclass(frozen=True)
class Pause:
    """Ends a run early, so that its caller can read out a better tree."""

    below: int
    """Once an opening is known to cost less."""
    after: float
    """But not before this much work."""


@dataclass(frozen=True)
class Standing:
    """The root of a run in progress."""

    lower: int
    upper: int | None
    """The least cost found so far."""
    leader: int | None
    """The opening that has it."""
    openings: Openings | None = None


Watcher = Callable[[Standing], None]
"""Called several times a second. It may raise, which stops the run."""


@dataclass(frozen=True)
class Beam:
    """The guesses that a two-phase search tries."""

    heuristic: Heuristic
    branching: int
    depth: int | None


@dataclass(frozen=True)
class RunResult:
    value: int
    """Exact if it is below the cutoff, otherwise a lower bound."""
    paths: Array | None = None
    """[candidate, depth]: the guesses played against it, then -1. Only where asked for and the value is exact."""
    guesses: Array | None = None
    """After the task `ALL_OPTIMAL`: those that cost less than the cutoff, at least the least of each symmetric class.
    After `BOUND_ONLY`, unless the cache had the answer: those that might, the most promising first."""
    bounds: Array | None = None
    """After `BOUND_ONLY`: a lower bound for each of `guesses`. After `ALL_OPTIMAL`: its exact cost."""


@dataclass(frozen=True)
class Part:
    """A later position of the one being searched."""

    numbers: Array
    """Engine index of each candidate, in candidate order."""
    revealed: Array | None


class Solver:
    """Searches one position, in a workspace whose candidates include its own."""

    is_local = True

    def __init__(self, problem: Problem, space: Workspace, options: Options) -> None:
        self.problem, self.space, self._least_first = problem, space, options.least_first
        self._without = sum({1 << get_args(Pruning).index(rule) for rule in options.without})
        self._numbers = space.numbers_of(problem.candidates)
        self.members = np.sort(self._numbers)
        self._prices = options.objective.prices
        # Equal weights only scale the cost, and the bounds for them are sharper and cheaper.
        self.costing = ctx.WEIGHTED if problem.is_weighted else ctx.EVEN
        self.scale = problem.weights[0] if problem.weights and not problem.is_weighted else 1
        self.nodes, self.seconds = 0, 0.0
        self.work = self._next_look = 0.0

    def search(
        self,
        costing: int,
        max_guesses: int | None,
        openings: Array | None,
        *,
        task: int = ctx.VALUE,
        beam: Beam | None = None,
        cutoff: int = ctx.INF,
        paths: bool = False,
        watch: Watcher | None = None,
        part: Part | None = None,
        budget: Budget | None = None,
        pause: Pause | None = None,
    ) -> RunResult:
        """The least cost within `max_guesses`, if it is below `cutoff`. Raises `OutOfBudgetError` to stop or pause.

        `openings` restricts the first guess: to one legal guess, or to useful ones among which each symmetric class
        that is present has its least. `part` is searched in place of the whole, and guesses are counted from there.
        """
        part, budget = part or Part(self._numbers, self.problem.revealed), budget or Budget()
        count = len(part.numbers)
        left = count + 1 if max_guesses is None else min(max_guesses + (not self.problem.reveals), count + 1)
        if left < 1 or (openings is not None and not len(openings)):
            return RunResult(ctx.INF, guesses=np.zeros(0, np.int64))
        root = {
            "task": task,
            "costing": costing,
            "explore": 0 if not beam else 2 * count if beam.depth is None else min(beam.depth, 2 * count),
        }
        rules = {
            "least_first": self._least_first,
            "weighted": self.problem.is_weighted,
            "priced": self.is_priced,
            "first_left": left,
            "branching": beam.branching if beam else 0,
            "heuristic": KINDS[beam.heuristic] if beam else 0,
            "pause_below": pause.below if pause else 0,
        }
        pause_at = budget.spent + (pause.after if pause else 0)
        while True:
            budget.check()
            if self.work >= self._patience():
                self._look(budget)
                budget.check()
            rules["using"] = self.sound_rules(beam) & ~self._without
            with self.space.readied(root, rules, openings, part.revealed) as run_all:
                pool.hand_over(self.space, 0 if openings is None else count)
                if self._prices is not None:  # the engine looks a price up by the guesses left
                    self.space.prices[: left + 1] = [*self._prices, *[0] * (left + 1)][left::-1]
                self.space.allow(min(budget.room, self._patience() - self.work), pause_at - budget.spent)
                if result := self._attempt(run_all, part.numbers, task, left, cutoff, paths, watch, budget):
                    return result
                if self.space.signal[0] == ctx.SPENT:
                    if self.work < self._patience():
                        raise OutOfBudgetError
                    continue
            if self.space.levels > limits.MAX_DEPTH:
                raise TooLargeError(
                    f"A strategy for this game runs past {limits.MAX_DEPTH} guesses. Try a smaller one."
                )
            self.space.deepen()

    def bound(
        self, costing: int, members: Array, max_guesses: int | None, cutoff: int, watch: Watcher | None = None
    ) -> int:
        """As `search`, for some members by the engine's numbers. Not in hard mode."""
        return self.search(costing, max_guesses, None, cutoff=cutoff, watch=watch, part=Part(members, None)).value

    @property
    def is_priced(self) -> bool:
        return self._prices is not None

    def remember(self, costing: int, max_guesses: int | None, part: Part, lower: int, exact: bool) -> None:
        """Put a bound that was proved earlier into the cache."""
        self.search(costing, max_guesses, None, cutoff=0, part=part)  # returns as soon as it has the fingerprint
        fingerprint = self.space.contexts[0].frames[0]["fingerprint"]
        snapshots.load_entries(self.space.cache, snapshots.entry_of(fingerprint, len(part.numbers), lower, exact))

    def part(self, rows: Array, line: Iterable[int]) -> Part:
        """The candidates at these places of the problem, which the guesses of `line` have left."""
        problem = self.problem
        moves = [(problem.game.guesses[guess], "") for guess in line]  # the candidates imply the replies
        later = replace(problem, candidates=problem.candidates[rows], history=(*problem.history, *moves))
        return Part(self._numbers[rows], later.revealed)

    def least_equivalents(self, looks: bool = False) -> Array | None:
        """[guess]: the guess that stands for it by symmetry. No run so far has dropped that one for a lesser image.

        `looks`: long work lies ahead, so the symmetries of the matrix are worth finding now.
        """
        if looks and self._patience() < np.inf:
            self._look(Budget())
        return least_equivalents(self.space.contexts[0].shapes._replace(pool=pool.pool_of(self.space)), self.members)

    def _patience(self) -> float:
        """The work of search after which to look for symmetries."""
        if self._without & ctx.SYMMETRY:
            return np.inf
        return max(pool.patience(self.problem.game, self.space), self._next_look)

    def _look(self, budget: Budget) -> None:
        """With at most twice the work of the search so far. A look that is cut short is tried again later."""
        began, spent = clock.now(), budget.spent
        with suppress(OutOfBudgetError):
            pool.look(self.problem.game, self.space, budget.within(max(2 * self.work, _SHORTEST_LOOK)))
        self.seconds += clock.now() - began
        self.work += budget.spent - spent
        self._next_look = 3 * self.work

    def sound_rules(self, beam: Beam | None) -> int:
        """The pruning rules that hold for this search. Each one's file says why the others do not."""
        context, unsound = self.space.contexts[0], 0
        if not len(context.shapes.secrets):
            unsound |= ctx.SHAPES if len(pool.pool_of(self.space).guesses) else ctx.SHAPES | ctx.SYMMETRY
        if context.rules["restricted"]:
            unsound |= ctx.SUBMATRICES
        if self.problem.consistent or beam:
            unsound |= ctx.SUBSETS | ctx.FAMILIES
        if self.is_priced:
            unsound |= ctx.SUBSETS
        if beam:  # it breaks ties by the guesses' numbers, so its values differ between isomorphic sets
            unsound |= ctx.SHAPES
        if not context.families.size or context.rules["partial"]:
            unsound |= ctx.FAMILIES
        return ~unsound

    def _attempt(
        self,
        run_all: Callable[..., None],
        numbers: Array,
        task: int,
        left: int,
        cutoff: int,
        paths: bool,
        watch: Watcher | None,
        budget: Budget,
    ) -> RunResult | None:
        """Every thread runs the whole search, sharing it through the cache. The first to finish has the result,
        unless a strategy is read out, of which each does a part."""
        members = np.sort(numbers)
        contexts, signal = self.space.contexts[: None if len(members) >= _THREADS_FROM else 1], self.space.signal
        results: list[RunResult] = []
        began, nodes_before = clock.now(), self.nodes
        work_before = [int(c.rules["work"]) for c in contexts]
        played = self.space.outputs(0, paths)[1]

        def work(c: ctx.Context) -> None:
            pending, _, revealed = self.space.outputs(len(members), False)
            value = engine.run(c, members.copy(), left, cutoff, pending, played, revealed)
            if signal[0] == ctx.RUNNING:
                results.append(RunResult(value, None, *root_guesses(c, task, cutoff)))
                if not paths or value >= cutoff:
                    stop()

        def stop() -> None:
            if signal[0] == ctx.RUNNING:
                signal[0] = ctx.STOPPED

        def report(is_running: bool) -> None:
            self.nodes = nodes_before + sum(int(c.frames["nodes"].sum()) for c in contexts)
            if watch:
                # Once a thread reads out the strategy, its root frame is about other positions.
                roots = [(c.frames[0].copy(), c.frames[-1].copy()) for c in contexts]
                frames = [spare if spare["task"] == ctx.CHOOSE else root for root, spare in roots]
                best, guess = min((int(frame["best"]), int(frame["guess"])) for frame in frames)
                lower = max(int(frame["lower"]) for frame in frames)
                target, attained_by = (best, guess) if best < cutoff else (cutoff, -1)
                openings = _openings(contexts, target, attained_by) if is_running else None
                upper, leader = (best, guess) if best < ctx.INF else (None, None)
                watch(Standing(lower, upper, leader, openings))

        def poll() -> None:
            report(is_running=True)
            budget.check()

        try:
            run_all([partial(work, c) for c in contexts], poll, stop)
        finally:
            self.seconds += clock.now() - began
            done = max(int(c.rules["work"]) - before for c, before in zip(contexts, work_before, strict=True))
            self.work += done
            budget.charge(done + _WORK_PER_RUN)
        report(is_running=False)
        if results and paths and results[0].value < cutoff:
            return RunResult(results[0].value, played[numbers]) if len(results) == len(contexts) else None
        return results[0] if results else None


def _openings(contexts: list[ctx.Context], target: int, leader: int) -> Openings | None:
    """Read from running kernels. An opening is settled once any thread has bounded it by `target`.

    `leader` is the opening that costs `target`, or -1.
    """
    count, unsettled, contenders = 0, [], []
    for c in contexts:
        root = c.frames[0].copy()
        if not c.frames[1]["nodes"]:  # the root may still be ranking its guesses
            continue
        order = np.sort(c.order[0, : root["live"]])
        columns = np.minimum(order & ctx.COLUMN_MASK, c.bounds.shape[1] - 1)
        bounds, guesses = c.bounds[0, columns], c.guess_of[root["submatrix"], columns]
        # A list that was read during a swap lacks a column. Reading out a strategy reuses the arrays.
        if np.diff(order).all() and c.frames[0]["task"] == ctx.VALUE:
            is_after_leader = np.cumsum(guesses == leader) > (guesses == leader)
            may_tie = (leader >= 0) & ~is_after_leader
            count = len(order)
            unsettled.append(guesses[bounds < target])
            contenders.append(guesses[bounds < np.int64(target) + may_tie])
    if not unsettled:
        return None
    return Openings(count, reduce(np.intersect1d, unsettled), target, reduce(np.intersect1d, contenders))


def root_guesses(c: ctx.Context, task: int, cutoff: int) -> tuple[Array | None, Array | None]:
    root = c.frames[0]
    if task not in (ctx.ALL_OPTIMAL, ctx.BOUND_ONLY) or not root["nodes"]:
        return None, None
    columns = np.sort(c.order[0, : root["live"]]) & ctx.COLUMN_MASK
    columns = columns[c.bounds[0, columns] < cutoff]
    if task == ctx.ALL_OPTIMAL:
        columns = np.sort(columns)
    return c.guess_of[root["submatrix"], columns], c.bounds[0, columns]
