"""Each objective as one or more runs of the engine."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from unriddle.budget import Budget
from unriddle.engine import cellwise
from unriddle.engine.kernels.context import ALL_OPTIMAL, BOUND_ONLY, FEASIBILITY, INF
from unriddle.engine.settled import Settled
from unriddle.engine.solver import Beam, Pause, RunResult, Solver, Standing
from unriddle.errors import beam_fell_short, cannot_finish
from unriddle.games.arrays import Array
from unriddle.search.bounds import Bounds
from unriddle.search.driver import deepen
from unriddle.search.incumbent import BestPaths
from unriddle.search.openings import Openings
from unriddle.search.options import USUAL_BRANCHING, Options

_HEAD_START = Beam("entropy", 4, None)
HEAD_START_FROM = 10**8  # entries in the matrix: below that the proof is over before a first tree would help


@dataclass(frozen=True)
class Found:
    paths: Array
    lower: int
    """No strategy has a better value of the objective."""
    max_guesses: int | None
    proved: bool
    """Whether `lower` is the value of `paths`, and the limit is the least where the objective asks for that."""


@dataclass(frozen=True)
class Leader:
    """An opening whose cost is known, though its tree is not yet read out."""

    guess: int
    cost: int


class Runs:
    """Every run raises `OutOfBudgetError` once the budget is spent."""

    def __init__(
        self,
        solver: Solver,
        options: Options,
        openings: Array | None,
        bounds: Bounds,
        tick: Callable[[], None],
        budget: Budget,
        best: BestPaths | None = None,
        settled: Settled | None = None,
    ) -> None:
        """`best` is offered the tree of each run for the least cost, the head start included.

        `settled` is where a proof goes on from, and it is kept up to date.
        """
        self._solver, self._budget, self._settled = solver, budget, settled or Settled()
        self._problem, self._options, self._objective = solver.problem, options, options.objective
        self._openings, self._bounds, self._tick, self._best = openings, bounds, tick, best
        self._search = partial(solver.search, budget=budget, watch=lambda standing: tick())
        self._costing, self._scale = solver.costing, solver.scale
        self.leader: Leader | None = None
        """The best opening that the last run of the chosen method had finished, even if it was cut short."""

    def exact(self, upper: int | None = None, pause: Pause | None = None) -> Found:
        """`upper` is the cost of a strategy that is known already."""
        limit = self._options.max_guesses
        if not self._can_finish(limit, None):
            raise cannot_finish(limit, self._options.first)
        if self._objective.minimises_worst:
            limit, paths = self._least_limit(None)
            if paths is not None:
                return Found(paths, limit, limit, True)
        cutoff, entries = INF, len(self._problem.candidates) * self._problem.game.guess_count
        is_long = entries >= HEAD_START_FROM and not self._options.without
        known = None if self._best is None else self._best.paths
        if upper is not None:
            cutoff = self._cutoff(upper)
        elif is_long:
            start = self._least_cost(limit, _HEAD_START, INF)
            cutoff, known = min(start.value + 1, INF), start.paths
        self.leader = None
        likeliest = None if known is None else int(known[0, 0])
        cellwise.teach(self._solver, limit, self._settled)
        if is_long and (found := self._cell_by_cell(likeliest, limit, cutoff)):
            return found
        if is_long and self._openings is None and likeliest is not None:
            cutoff = self._cutoff_after(likeliest, limit, cutoff)
        result = self._least_cost(limit, None, cutoff, pause=pause)
        assert result.paths is not None
        return Found(result.paths, self._scale * result.value, limit, True)

    def _cell_by_cell(self, likeliest: int | None, limit: int | None, cutoff: int) -> Found | None:
        """None if the game does not suit that."""
        if not cellwise.suits(self._solver, limit):
            return None
        openings = self._search(self._costing, limit, self._openings, task=BOUND_ONLY).guesses
        if openings is None or len(openings) > cellwise.MOST_OPENINGS:
            return None

        def report(lower: int, standing: Openings) -> None:
            self._bounds.narrow(self._objective.measure, self._scale * lower)
            self._bounds.note_openings((self._costing, limit), standing)

        proof = cellwise.Cellwise(self._solver, limit, self._settled, self._budget, self._tick)
        total, paths = proof.prove(openings.tolist(), likeliest, cutoff, self._offer, report)
        return Found(paths, self._scale * total, limit, True)

    def _cutoff_after(self, opening: int, limit: int | None, cutoff: int) -> int:
        """Solve the best known tree's opening first. It is mostly the best, so the others need only be refuted."""
        trees = self._settled.trees
        if opening not in trees:
            result = self._search(self._costing, limit, np.array([opening]), cutoff=cutoff, paths=True)
            if result.paths is None:
                return cutoff
            trees[opening] = result.paths
            self._offer(result.paths)
            return result.value + 1
        return cutoff

    def _offer(self, paths: Array) -> None:
        if self._best is not None:
            self._best.offer(paths)

    def two_phase(self, branching: int | None = None) -> Found:
        options, limit = self._options, self._options.max_guesses
        beam = Beam(options.heuristic or "entropy", branching or options.branching or USUAL_BRANCHING, options.depth)
        if not self._can_finish(limit, beam):
            raise beam_fell_short(limit)
        is_shallowest = True
        if self._objective.minimises_worst:
            limit, paths = self._least_limit(beam)
            needed = self._least_conceivable_limit()
            is_shallowest = needed == limit
            if paths is not None:
                return Found(paths, needed, limit, is_shallowest)
        result = self._least_cost(limit, beam, INF)
        assert result.paths is not None
        lower = self._root_bound(self._costing, limit)
        return Found(result.paths, self._scale * lower, limit, is_shallowest and lower == result.value)

    def any_tree(self) -> Array:
        """Some strategy within the limit on guesses. That is found far sooner than the cheapest."""
        limit = self._options.max_guesses
        if (result := self._fit(limit, None, paths=True)) is None:
            raise cannot_finish(limit, self._options.first)
        assert result.paths is not None
        return result.paths

    def bound_root(self) -> None:
        """Note the bound that the root proves without recursion."""
        if not self._objective.minimises_cost:
            self._bounds.narrow("worst", self._least_conceivable_limit())
        elif (lower := self._root_bound(self._costing, self._options.max_guesses)) < INF:
            self._bounds.narrow(self._objective.measure, self._scale * lower)

    def least_cost(self) -> int:
        """With no limit on guesses, and without reading out a strategy."""
        return self._scale * self._search(self._costing, None, self._openings).value

    def refute(self, cost: int) -> bool:
        """Whether no strategy costs so little. The bound is noted."""
        cutoff = self._cutoff(cost)
        return self._least_cost(self._options.max_guesses, None, cutoff, paths=False).value >= cutoff

    def all_within(self, cost: int, limit: int | None, openings: Array | None) -> Array:
        """The openings that finish within `limit` and, if the objective minimises it, within `cost`."""
        costing, cutoff = (self._costing, self._cutoff(cost)) if self._objective.minimises_cost else (FEASIBILITY, 1)
        result = self._search(costing, limit, openings, task=ALL_OPTIMAL, cutoff=cutoff)
        if result.guesses is None:  # the cache ruled out every guess before any was listed
            assert result.value >= cutoff
            return np.zeros(0, np.int64)
        return result.guesses

    def within(self, cost: int, limit: int, openings: Array) -> Found:
        """A strategy for what `all_within` found, given that `cost` is the least."""
        paths = self._search(self._costing, limit, openings, cutoff=self._cutoff(cost), paths=True).paths
        assert paths is not None
        return Found(paths, cost, limit, True)

    def _cutoff(self, cost: int) -> int:
        return cost // self._scale + 1

    def _least_conceivable_limit(self) -> int:
        return deepen(lambda limit: self._root_bound(FEASIBILITY, limit) < INF, lambda limit: None)[0]

    def _root_bound(self, costing: int, limit: int | None) -> int:
        return self._search(costing, limit, self._openings, task=BOUND_ONLY).value

    def _can_finish(self, limit: int | None, beam: Beam | None) -> bool:
        return (limit is None and not self._problem.has_dead_ends) or self._fit(limit, beam) is not None

    def _fit(self, limit: int | None, beam: Beam | None, paths: bool = False) -> RunResult | None:
        def watch(standing: Standing) -> None:
            if standing.openings and not beam:
                self._bounds.note_openings((FEASIBILITY, limit), standing.openings)
            self._tick()

        result = self._search(FEASIBILITY, limit, self._openings, beam=beam, paths=paths, watch=watch)
        if not beam:
            self._bounds.end_proof((FEASIBILITY, limit))
        return result if result.value < INF else None

    def _least_limit(self, beam: Beam | None) -> tuple[int, Array | None]:
        """The least number of guesses that will do, and a strategy if that is all the objective asks."""

        def note(limit: int) -> None:
            self._bounds.narrow("worst", 1 if beam else limit)  # a beam that fails proves nothing

        note(1)
        limit, result = deepen(lambda limit: self._fit(limit, beam, not self._objective.minimises_cost), note)
        return limit, result.paths

    def _least_cost(
        self, limit: int | None, beam: Beam | None, cutoff: int, paths: bool = True, pause: Pause | None = None
    ) -> RunResult:
        def watch(standing: Standing) -> None:
            self._bounds.narrow(self._objective.measure, 0 if beam else self._scale * standing.lower)
            if standing.openings and paths and not beam:  # a run without paths only refutes some lower cost
                self._bounds.note_openings((self._costing, limit), standing.openings)
                if standing.openings.contenders is not None:
                    self._settled.contenders = standing.openings.contenders
            is_head_start = beam is not None and self._options.method == "exact"
            if not is_head_start and standing.leader is not None and standing.upper is not None:
                self.leader = Leader(standing.leader, self._scale * standing.upper)
            self._tick()

        is_resumed = paths and not beam and self._settled.resumed is not None
        openings = self._settled.resumed if is_resumed else self._openings
        result = self._search(
            self._costing, limit, openings, beam=beam, cutoff=cutoff, paths=paths, watch=watch, pause=pause
        )
        if result.paths is not None:
            self._offer(result.paths)
        if result.value < INF:
            watch(Standing(result.value, None, None))
        return result
