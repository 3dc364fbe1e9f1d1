"""The least total of a large game with few openings, proved one cell of an opening at a time.

An opening totals one guess for each candidate, plus the totals of its cells. It is ruled out once their bounds add up
to the cutoff. The kernels do the same at every node, but they estimate a cell's total from its size. A cell that is
asked for too little must be searched again, and that costs nearly as much as the first time. Here a two-phase search
estimates each cell to a few parts in a thousand. The estimates only decide what a cell is asked for.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from unriddle.budget import Budget
from unriddle.engine.kernels.context import BOUND_ONLY, EVEN, INF
from unriddle.engine.settled import CellBound, Settled, Unfinished
from unriddle.engine.solver import Beam, Part, Solver, Standing
from unriddle.games.arrays import Array
from unriddle.search.openings import Openings
from unriddle.search.paths import split_rows

MOST_OPENINGS = 32
_BEAM, _CONSISTENT_BEAM = Beam("entropy", 4, None), Beam("entropy", 48, None)
# These three are fitted to the cells of five pegs.
_TRUTH = 0.995  # of the two-phase search's total
_SLACK_THAT_PAYS = 0.02  # of a cell's total: a bound that is lower by this takes 1/e of the time
_GROWTH = 1.3  # the time for each candidate goes by this power of the cell's size


def suits(solver: Solver, max_guesses: int | None) -> bool:
    """Whether an opening's cost is the plain sum that this file takes it for."""
    problem = solver.problem
    is_plain = solver.costing == EVEN and problem.reveals and not problem.is_partial and not solver.is_priced
    return is_plain and solver.is_local and (max_guesses is None or max_guesses > 2)


class Cellwise:
    def __init__(
        self, solver: Solver, max_guesses: int | None, settled: Settled, budget: Budget, tick: Callable[[], None]
    ) -> None:
        self._solver, self._limit, self._settled, self._tick = solver, max_guesses, settled, tick
        self._search = partial(solver.search, EVEN, budget=budget, watch=lambda standing: tick())
        self._left = None if max_guesses is None else max_guesses - 1
        self._parts = cache(partial(parts_of, solver))

    def prove(
        self,
        openings: list[int],
        likeliest: int | None,
        cutoff: int,
        offer: Callable[[Array], None],
        report: Callable[[int, Openings], None],
    ) -> tuple[int, Array]:
        """The least total, which is below `cutoff`, and the paths of the first of `openings` that has it.

        `offer` gets each better tree, and `report` each better lower bound.
        """
        for opening in openings:
            self._glance(opening)
        for opening in sorted(openings, key=lambda opening: opening != likeliest):
            while True:
                lowers = np.array([self._lower(each) for each in openings])
                unsettled = [each for each in openings if self._is_open(each, cutoff)]
                report(int(lowers.min()), Openings(len(openings), np.array(unsettled, np.int64), cutoff))
                if opening not in unsettled:
                    break
                self._raise_cells(opening, cutoff)
            if self._lower(opening) + 1 < cutoff:  # a tie with the best known tree need not be read out yet
                cutoff = self._lower(opening) + 1
                offer(self._tree(opening))
        best = min(openings, key=self._lower)
        return self._lower(best), self._tree(best)

    def _lower(self, opening: int) -> int:
        return min(self._settled.lower(opening), INF)

    def _is_open(self, opening: int, cutoff: int) -> bool:
        return self._lower(opening) < cutoff and not all(cell.exact for cell in self._settled.cells[opening].values())

    def _glance(self, opening: int) -> None:
        """Bound the opening's cells without recursion."""
        if opening not in self._settled.cells:
            cells, winning = {}, self._solver.problem.game.winning_reply
            for reply, part in self._parts(opening).items():
                if len(part.numbers) == 1:
                    cells[reply] = CellBound(1, int(reply != winning), True)
                else:
                    lower = self._search(self._left, None, task=BOUND_ONLY, part=part).value
                    cells[reply] = CellBound(len(part.numbers), lower, False)
            self._settled.cells[opening] = cells

    def _raise_cells(self, opening: int, cutoff: int) -> None:
        """Ask each cell once, from the smallest up. What one fails to give falls to the larger ones."""
        cells, parts = self._settled.cells[opening], self._parts(opening)
        waiting = [reply for reply in cells if not cells[reply].exact]
        waiting.sort(key=lambda reply: cells[reply].candidates)
        beam = _CONSISTENT_BEAM if self._solver.problem.consistent else _BEAM
        uppers = [self._search(self._left, None, beam=beam, part=parts[reply]).value for reply in waiting]
        for at, reply in enumerate(waiting):
            gap = cutoff - self._lower(opening)
            if gap <= 0:
                return
            cell = cells[reply]
            asked = cell.lower + _share(gap, [cells[later] for later in waiting[at:]], uppers[at:])
            if asked > cell.lower:
                self._ask(opening, reply, asked)

    def _ask(self, opening: int, reply: str, asked: int) -> None:
        """Make a cell exact, or raise its bound to `asked`. One cell can take hours, so its progress is kept too."""
        cells = self._settled.cells[opening]
        cell, guesses, target, attained = cells[reply], None, INF, False
        # The guesses that were ruled out stay so, unless more is asked now than they were shown to cost.
        if (earlier := cell.unfinished) and (earlier.attained or earlier.target >= asked):
            guesses, target, attained = np.array(earlier.guesses, np.int64), earlier.target, earlier.attained
        cutoff = min(asked, target)

        def watch(standing: Standing) -> None:
            if now := standing.openings:
                is_attained = now.target < cutoff or (attained and now.target == target)
                unfinished = Unfinished(tuple(now.unsettled.tolist()), now.target, is_attained)
                cells[reply] = replace(cell, unfinished=unfinished)
            self._tick()

        value = self._search(self._left, guesses, cutoff=cutoff, part=self._parts(opening)[reply], watch=watch).value
        is_exact = value < cutoff or (attained and value >= target)
        cells[reply] = CellBound(cell.candidates, min(value, target), is_exact)
        self._tick()

    def _tree(self, opening: int) -> Array:
        if opening not in self._settled.trees:
            teach(self._solver, self._limit, self._settled)
            paths = self._search(self._limit, np.array([opening]), cutoff=self._lower(opening) + 1, paths=True).paths
            assert paths is not None
            self._settled.trees[opening] = paths
        return self._settled.trees[opening]


def _share(gap: int, cells: list[CellBound], uppers: list[int]) -> int:
    """How much of the gap to ask of the first cell. The slack goes to the largest cells, where it saves the most."""
    if len(cells) == 1:
        return gap
    sizes, lowers = np.array([[cell.candidates, cell.lower] for cell in cells], float).T
    truths = np.maximum(_TRUTH * np.array(uppers, float), lowers)

    def rises(free_size: float) -> Array:
        """If cells of this size and less get no slack. A further unit of slack then saves as much in any larger one."""
        slack = _SLACK_THAT_PAYS * _GROWTH * np.maximum(np.log(sizes / free_size), 0)
        return np.asarray(np.maximum(truths * (1 - slack) - lowers, 0))

    if rises(sizes[0]).sum() <= gap or uppers[0] >= INF:
        return min(gap, uppers[0] + 1 - cells[0].lower)
    free_size = sizes[0]
    while rises(free_size).sum() > gap:
        free_size *= 0.98
    return min(gap, int(np.ceil(rises(free_size)[0])))


def parts_of(solver: Solver, opening: int) -> dict[str, Part]:
    """The cells of an opening, by their replies."""
    problem = solver.problem
    reply_to = partial(problem.game.unchecked_reply, problem.game.guesses[opening])
    cells = split_rows(problem, np.arange(len(problem.candidates)), opening)
    return {reply_to(problem.names[rows[0]]): solver.part(rows, [opening]) for rows in cells}


def teach(solver: Solver, max_guesses: int | None, settled: Settled) -> None:
    """Put the bounds of the cells into the cache, which may have lost them or never had them."""
    for opening, cells in settled.cells.items():
        for reply, part in parts_of(solver, opening).items():
            if len(part.numbers) > 1:
                left = None if max_guesses is None else max_guesses - 1
                solver.remember(EVEN, left, part, cells[reply].lower, cells[reply].exact)
