"""The top of a search tree, with its bounds: which tasks are still worth doing.

It is the engine's own reasoning. A position costs the least over its guesses, and a guess its weight plus its cells.
The gap between a guess's bound and the cost to beat is shared out among its cells, as in `cells.next_cell`.

A task is some guesses of one position, the first position included. A guess that proves slow is split into its cells,
at any depth. Only reports move a bound, so aims and the order of the work affect nothing but the time.
"""

from dataclasses import dataclass

import numpy as np

from unriddle.engine.cluster.splits import weight_of
from unriddle.engine.cluster.tasks import Cell, Report
from unriddle.engine.kernels.context import FEASIBILITY, INF
from unriddle.games.arrays import Array
from unriddle.search.openings import Openings
from unriddle.search.problem import Problem

TASKS_FROM = 60  # candidates: a smaller cell is solved sooner than it is sent
FEW_OPENINGS = 64  # so few are all slow, and are split without a try
_MOST_PARTS, _MOST_DEALT = 4, 256  # workers for a cell, and for the openings, until they prove slow
_LEAST_TASK = 0.2  # seconds: shorter tasks would keep the coordinator busier than the workers


class Branch:
    """The work on one position."""

    def __init__(self, move: "Move | None", cell: Cell, finder: str | None) -> None:
        self.move, self.rows, self.lower, self.upper = move, cell.rows, cell.lower, cell.upper
        self.line: tuple[int, ...] = (*move.branch.line, move.guess) if move else ()
        self.guesses, self.bounds = cell.guesses, cell.bounds.copy()
        self.busy = np.zeros(len(self.guesses), bool)
        """For each guess, whether a worker has it or it is split."""
        self.losses = np.zeros(len(self.guesses), np.int8)
        """For each guess, the workers that were lost with it since it was last in a report."""
        self.moves: list[Move] = []
        """The guesses that are split."""
        self.target = self.rounds = 0
        """What it is asked to prove in this round, and how often it has been asked."""
        self.is_slow = False
        self.seconds_each: float | None = None
        """What a guess has lately taken, of those that were not split."""
        self.best: Move | Array | None = None
        """What attains `upper`: a guess that is split, or one of these guesses. None if it was solved as a whole."""
        self.finder = finder
        """The worker that found `upper`, and so has its strategy in the cache."""
        self.owner: str | None = None
        """The last that worked on it."""

    def aim(self, best: int) -> int:
        """Guesses with a bound of this much need no more work for now. `best` is the aim of the position before."""
        closing = self.lower + best - self.move.lower if self.move and best < INF else INF
        return min(self.target, self.upper, closing)

    def add_up(self) -> None:
        """Pass its bounds on, up to the first position."""
        self.lower = max(self.lower, int(self.bounds.min()))
        if self.move:
            self.move.add_up()


class Move:
    """A guess whose cells are worked on one by one."""

    def __init__(self, branch: Branch, place: int, weight: int, cells: list[Cell], finder: str) -> None:
        self.branch, self.place, self._weight = branch, place, weight
        self.guess: int = int(branch.guesses[place])
        self.cells = [Branch(self, cell, finder) for cell in cells]
        self.lower, self.aim = int(branch.bounds[place]), INF
        self.open = self.cells

    def add_up(self) -> None:
        branch = self.branch
        self.open = [cell for cell in self.open if cell.lower < cell.upper]
        self.lower = max(self.lower, min(self._weight + sum(cell.lower for cell in self.cells), INF))
        branch.bounds[self.place] = self.lower
        if (upper := self._weight + sum(cell.upper for cell in self.cells)) < branch.upper:
            branch.upper, branch.best = upper, self
        branch.add_up()


@dataclass(frozen=True)
class Work:
    branch: Branch
    places: Array
    """Among the branch's guesses."""
    cutoff: int
    splits_at_once: bool = False
    backlog: int = 0
    """If these are openings: how many can be worked on side by side."""


class Agenda:
    def __init__(self, problem: Problem, costing: int, limit: int | None, guesses: Array, bounds: Array) -> None:
        self._problem, self.costing, self._limit = problem, costing, limit
        rows = np.arange(len(problem.candidates))
        self._exhausted: set[Move] = set()
        self.root = Branch(None, Cell(rows, int(bounds.min(initial=INF)), INF, guesses, bounds), None)

    @property
    def leader(self) -> int | None:
        """The best opening so far."""
        best = self.root.best
        return None if best is None else best.guess if isinstance(best, Move) else int(best[0])

    def limit(self, branch: Branch) -> int | None:
        """On the guesses from this position on."""
        return None if self._limit is None else self._limit - len(branch.line)

    def openings(self, target: int) -> Openings:
        return Openings(len(self.root.guesses), self.root.guesses[self.root.bounds < target], target)

    def absorb(self, work: Work, report: Report) -> None:
        branch, done = work.branch, work.places[: len(report.bounds)]
        branch.losses[done] = 0
        branch.bounds[done] = np.maximum(branch.bounds[done], report.bounds)
        if not work.splits_at_once:
            branch.is_slow, branch.owner = branch.is_slow or len(done) < len(work.places), report.worker
        if len(done) and report.cells is None:
            each = report.seconds / len(done)
            branch.seconds_each = each if branch.seconds_each is None else 0.8 * branch.seconds_each + 0.2 * each
        if report.cost is not None and report.cost < branch.upper:
            branch.upper, branch.best, branch.finder = report.cost, report.leaders, report.worker
        if report.cells is None:
            branch.add_up()
            return
        place, weight = int(work.places[len(done)]), weight_of(self._problem, self.costing, branch.rows)
        move = Move(branch, place, weight, report.cells, report.worker)
        branch.busy[place] = True
        branch.moves = sorted([*branch.moves, move], key=lambda move: move.place)
        move.add_up()

    def is_moot(self, branch: Branch, cutoff: int) -> bool:
        """Whether the position is solved, or lies behind a guess that is ruled out."""
        while branch.lower < branch.upper and (move := branch.move):
            branch = move.branch
            if move.lower >= min(branch.upper, INF if branch.move else cutoff):
                return True
        return branch.lower >= branch.upper

    def begin_round(self) -> None:
        """Within a round work is only handed out, so a move that had none is not searched again."""
        self._exhausted.clear()

    def assign(self, cutoff: int, worker: str, workers: int) -> Work | None:
        """The most urgent work that nobody has."""
        self.root.target = cutoff
        parts = workers if self.root.is_slow else min(workers, _MOST_DEALT)
        return self._in_branch(self.root, self.root.aim(INF), worker, workers, parts)

    def _in_branch(self, branch: Branch, aim: int, worker: str, workers: int, parts: int) -> Work | None:
        """`parts` is how many workers the branch's own guesses are dealt to."""
        for move in branch.moves:
            if move.lower < aim and move not in self._exhausted:
                if work := self._in_move(move, aim, worker, workers):
                    return work
                self._exhausted.add(move)
        wanted = branch.bounds < aim
        free = np.flatnonzero(wanted & ~branch.busy)
        # Until there is a cost to beat, every guess would be solved in full. So the others wait for the first.
        is_blind = aim >= INF and self.costing != FEASIBILITY
        if not len(free) or (is_blind and len(free) < np.count_nonzero(wanted)):
            return None
        if not branch.move and (is_blind or len(branch.guesses) <= FEW_OPENINGS):
            return Work(branch, free[:1], aim, splits_at_once=True)
        step = 1 if is_blind else max(parts * len(free) // int(np.count_nonzero(wanted)), 1)
        if branch.is_slow and workers > _MOST_PARTS:
            worth = _MOST_PARTS if branch.seconds_each is None else len(free) * branch.seconds_each / _LEAST_TASK
            step = min(step, int(worth) + 1)
        return Work(branch, free[::step], aim, backlog=0 if is_blind or branch.move else int(np.count_nonzero(wanted)))

    def _in_move(self, move: Move, best: int, worker: str, workers: int) -> Work | None:
        if best != move.aim:
            move.aim = best
            for cell in move.open:
                cell.target = 0
        largest = max((len(cell.rows) for cell in move.open), default=1)
        cells = sorted(move.open, key=lambda cell: cell.owner not in (worker, None))
        while cells:
            for cell in cells:
                # A small cell stays with one worker and its cache, unless it proves slow.
                parts = workers if cell.is_slow else min(workers, _MOST_PARTS) * len(cell.rows) // largest
                if cell.lower < (aim := cell.aim(best)) and (
                    work := self._in_branch(cell, aim, worker, workers, parts)
                ):
                    return work
            cells = self._ask_more(move, best, worker)
        return None

    def _ask_more(self, move: Move, best: int, worker: str) -> list[Branch]:
        """Give an idle cell a target, if those at work will not close the gap. Returns that cell, if any."""
        idle = [cell for cell in move.open if cell.aim(best) <= cell.lower]
        gap = best - move.lower - sum(max(cell.aim(best) - cell.lower, 0) for cell in move.open)
        is_shared = best < INF and self.costing != FEASIBILITY
        if not idle or (is_shared and gap <= 0):
            return []
        fewest = min(cell.rounds for cell in idle)
        idle = [cell for cell in idle if cell.rounds == fewest]
        cell = min(idle, key=lambda cell: cell.owner not in (worker, None))
        share = min(gap * len(cell.rows) // sum(len(other.rows) for other in idle) + 1, gap)
        cell.target, cell.rounds = cell.lower + share if is_shared else INF, cell.rounds + 1
        return [cell]
