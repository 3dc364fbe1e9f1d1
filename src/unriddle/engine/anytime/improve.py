"""Better trees in small steps: one subtree at a time is searched again, more widely, and replaced if that helps."""

from unriddle import limits
from unriddle.budget import Budget
from unriddle.engine.kernels.context import BOUND_ONLY, FEASIBILITY, INF
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.engine.solver import Beam
from unriddle.games.arrays import Array
from unriddle.search.paths import cells_of, grafted

_RIVALS = 3  # openings


class SubtreeImprover:
    def __init__(self, search: MatrixSearch) -> None:
        self._search, self._best = search, search.best
        # From the bottom up, so that each pass finds most of its work in the cache. Small subtrees can afford more.
        wider = 32 if search.problem.consistent else 4  # with so few legal guesses, a wide beam costs little
        self._passes = [
            (depth, min(width, limits.MAX_BRANCHING))
            for branching in (2**power for power in range(1, limits.MAX_BRANCHING.bit_length()))
            for depth, width in ((2, branching), (1, branching), (0, branching // 2), (2, wider * branching))
        ]
        self._cells: list[Array] | None = None
        self._improved: Array | None = None
        self._has_compared = not search.problem.consistent or search.openings is not None

    def run(self, budget: Budget) -> None:
        """Until the budget raises `OutOfBudgetError`. The next run goes on from there."""
        best = self._best
        if not self._has_compared:
            self._compare_openings(budget)
        while self._passes:
            depth, branching = self._passes[0]
            if self._cells is None or best.paths is not self._improved:  # the proof may have brought another tree
                assert best.paths is not None
                self._cells = [rows for rows in cells_of(self._search.problem, best.paths, depth) if len(rows) > 2]
            while self._cells:
                self._improved = best.paths
                self._improve(self._cells[-1], depth, branching, budget)
                self._cells.pop()
            self._cells = None
            self._passes.pop(0)

    def _compare_openings(self, budget: Budget) -> None:
        """Where only candidates are guessed, a heuristic's tree is a far quicker test of an opening than a beam."""
        search, self._has_compared = self._search, True
        solver = search.solver
        ranked = solver.search(solver.costing, search.options.max_guesses, None, task=BOUND_ONLY, budget=budget)
        assert self._best.paths is not None
        tried = self._best.paths[0, 0]
        for guess in [] if ranked.guesses is None else ranked.guesses[:_RIVALS].tolist():
            budget.check()
            if guess != tried:
                self._best.offer(search.greedy_paths("entropy", budget, guess))

    def _improve(self, rows: Array, depth: int, branching: int, budget: Budget) -> None:
        search, paths, limit = self._search, self._best.paths, self._search.options.max_guesses
        assert paths is not None
        lengths = (paths[rows, depth:] >= 0).sum(axis=1)
        if not lengths.any():
            return
        cost = int(lengths @ self._best.weights[rows] if search.problem.is_weighted else lengths.sum())
        better = regrown(search, paths, rows, depth, search.solver.costing, limit, branching, budget, cutoff=cost)
        if better is not None:
            self._best.offer(better)


def shortened(search: MatrixSearch, paths: Array, limit: int, branching: int, budget: Budget) -> Array | None:
    """`paths` within `limit` guesses, if two-phase searches of the subtrees that are too deep can achieve that."""
    for depth in range(min(2, limit), -1, -1):
        for rows in cells_of(search.problem, paths, depth):
            if (paths[rows, limit:] >= 0).any() and len(set(search.problem.answers[rows].tolist())) > 1:
                shorter = regrown(search, paths, rows, depth, FEASIBILITY, limit, branching, budget)
                paths = paths if shorter is None else shorter
    return None if (paths[:, limit:] >= 0).any() else paths


def regrown(
    search: MatrixSearch,
    paths: Array,
    rows: Array,
    depth: int,
    costing: int,
    limit: int | None,
    branching: int,
    budget: Budget,
    cutoff: int = INF,
) -> Array | None:
    """`paths` with a two-phase search's subtree for `rows` after `depth` guesses, if it finds one below `cutoff`."""
    below = search.solver.search(
        costing,
        None if limit is None else limit - depth,
        None if depth else search.openings,
        beam=Beam("entropy", branching, None),
        cutoff=cutoff,
        paths=True,
        watch=search.tick,
        budget=budget,
        part=search.solver.part(rows, paths[rows[0], :depth]),
    ).paths
    return None if below is None else grafted(paths, rows, depth, below)
