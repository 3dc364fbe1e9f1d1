"""The engine from Python's side: memory, threads and signals around the kernels."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numba
import numpy as np

from unriddle import limits
from unriddle.errors import TooLargeError
from unriddle.games.game import Array
from unriddle.search import cache, engine
from unriddle.search import context as ctx
from unriddle.search.memory import Plan
from unriddle.search.options import Heuristic
from unriddle.search.problem import Problem
from unriddle.search.scores import KINDS
from unriddle.search.threads import run_all
from unriddle.search.workspace import Workspace

Watcher = Callable[[int, int | None], None]
"""Called a few times a second with the root's lower bound and the best cost found so far."""


@dataclass(frozen=True)
class Beam:
    """The guesses that a two-phase search tries."""

    heuristic: Heuristic
    branching: int
    depth: int | None


@dataclass(frozen=True)
class Outcome:
    value: int
    """Exact if it is below the budget, otherwise a lower bound."""
    paths: Array | None
    """[candidate, depth]: the guesses played against it, then -1. Only where asked for and the value is exact."""


class Solver:
    """Searches one problem. Its table and cache serve all calls."""

    def __init__(self, problem: Problem, plan: Plan, least_first: bool = False) -> None:
        self.problem, self._least_first = problem, least_first
        self._space = Workspace(problem, plan)
        self.nodes = 0
        self.seconds = 0.0
        run_all([self._compile], lambda: None)

    def _compile(self) -> None:
        engine.run.compile(tuple(map(numba.typeof, self._arguments(0, 1, 1, True))))  # type: ignore[attr-defined]
        cache.double(np.zeros(cache.BUCKET_WORDS, np.uint64), 0)

    def search(
        self,
        costing: int,
        max_guesses: int | None,
        first: int | None,
        *,
        beam: Beam | None = None,
        glance: bool = False,
        budget: int = ctx.INF,
        paths: bool = False,
        watch: Watcher | None = None,
    ) -> Outcome:
        """The least cost of the problem within `max_guesses`, if it is below `budget`. A glance only bounds it."""
        count = len(self.problem.candidates)
        left = count + 1 if max_guesses is None else min(max_guesses + (self.problem.goal == "determine"), count + 1)
        if left < 1:
            return Outcome(ctx.INF, None)
        root = {
            "task": ctx.GLANCE if glance else ctx.VALUE,
            "costing": costing,
            "first": -1 if first is None else first,
            "explore": 0 if not beam else 2 * count if beam.depth is None else min(beam.depth, 2 * count),
        }
        rules = {
            "using": self._sound_rules(beam),
            "least_first": self._least_first,
            "branching": beam.branching if beam else 0,
            "heuristic": KINDS[beam.heuristic] if beam else 0,
        }
        while True:
            self._space.reset(root, rules)
            if outcome := self._attempt(left, budget, paths, watch):
                return outcome
            if self._space.levels > limits.MAX_DEPTH:
                raise TooLargeError(
                    f"A strategy for this game runs past {limits.MAX_DEPTH} guesses. Try a smaller one."
                )
            self._space.deepen()

    def _sound_rules(self, beam: Beam | None) -> int:
        """The pruning rules that hold for this search. Each one's file says why the others do not."""
        problem, context, unsound = self.problem, self._space.contexts[0], 0
        if not len(context.shapes.secrets):
            unsound |= ctx.SHAPES | ctx.SYMMETRY
        if context.rules["restricted"]:
            unsound |= ctx.SHEETS
        if problem.consistent or beam:
            unsound |= ctx.SUBSETS | ctx.FAMILIES
        if beam:  # it breaks ties by the guesses' numbers, so its values differ between isomorphic sets
            unsound |= ctx.SHAPES
        if not context.families.size or problem.is_partial:
            unsound |= ctx.FAMILIES
        return ~unsound

    def _arguments(self, thread: int, left: int, budget: int, paths: bool) -> tuple[Any, ...]:
        count, context = len(self.problem.candidates), self._space.contexts[thread]
        return (
            context,
            np.arange(count, dtype=np.uint16),
            left,
            budget,
            np.empty(count, ctx.PENDING),
            np.full((count * paths, self._space.levels), -1, np.int32),
            np.empty((count, context.revealed.shape[1]), np.uint64),
        )

    def _attempt(self, left: int, budget: int, paths: bool, watch: Watcher | None) -> Outcome | None:
        """Every thread runs the whole search, sharing it through the cache. The first to finish has the result."""
        contexts, signal = self._space.contexts, self._space.signal
        outcomes: list[Outcome] = []
        began, nodes_before = time.perf_counter(), self.nodes

        def work(thread: int) -> None:
            arguments = self._arguments(thread, left, budget, paths)
            value = engine.run(*arguments)
            if signal[0] == ctx.RUNNING:
                signal[0] = ctx.STOPPED
                played = arguments[5][np.argsort(self._space.by_weight)] if paths and value < budget else None
                outcomes.append(Outcome(value, played))

        def poll() -> None:
            self.nodes = nodes_before + sum(int(c.frames["nodes"].sum()) for c in contexts)
            cache.grow_if_crowded(self._space.cache)
            if watch:
                # Once a thread reads out the strategy, its root frame is about other positions.
                roots = [(c.frames[0].copy(), c.frames[-1].copy()) for c in contexts]
                frames = [spare if spare["task"] == ctx.CHOOSE else root for root, spare in roots]
                best = min(int(frame["best"]) for frame in frames)
                watch(max(int(frame["lower"]) for frame in frames), best if best < ctx.INF else None)

        try:
            run_all([partial(work, thread) for thread in range(len(contexts))], poll, self._stop)
        finally:
            self.seconds += time.perf_counter() - began
        poll()
        return outcomes[0] if outcomes else None

    def _stop(self) -> None:
        self._space.signal[0] = ctx.STOPPED
