"""A cluster of any size, played out on one core: the real coordinator, real tasks, and a clock that is simulated.

Each task is run when it is sent, and its report arrives as much later as it took. The coordinator's own time counts in
full, and so does work that a late bound wastes. All workers share one cache, which flatters a large cluster.
"""

import heapq
import itertools
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, cast

from unriddle.engine.cluster import worker
from unriddle.engine.cluster.cluster_solver import ClusterSolver
from unriddle.engine.cluster.link import Link
from unriddle.engine.cluster.tasks import Assignment, Report
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.engine.solver import Solver
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem

_SENDING = 0.001  # seconds of the coordinator for one task: the overhead that Dask's manual gives
_TRAVEL = 0.005  # seconds, there and back


@dataclass(order=True)
class _Future:
    ready_at: float
    serial: int
    report: Report = field(compare=False)
    is_done: bool = field(default=False, compare=False)

    def __hash__(self) -> int:
        return self.serial

    def done(self) -> bool:
        return self.is_done


class _Stage:
    """Stands in for a `Link`, and gives the coordinator its clock."""

    is_broken = False

    def __init__(self, solver: Solver, cores: int) -> None:
        self._solver, self._addresses = solver, [str(core) for core in range(cores)]
        self._coming: list[_Future] = []
        self._latest: dict[str, _Future] = {}
        self._serial, self._offset = itertools.count(), 0.0
        self.task_seconds = 0.0

    def now(self) -> float:
        return time.perf_counter() + self._offset

    def workers(self) -> list[str]:
        return self._addresses

    def brief(self, briefing: object) -> None:
        return

    def submit(self, address: str, function: Callable[..., Report], name: str, *tasks: Assignment) -> Any:
        began = time.perf_counter()
        report = worker.carry_out(self._solver, tasks[0], lambda: False) if tasks else Report()
        report.worker = address
        self.task_seconds += report.seconds
        self._offset += _SENDING * len(tasks) - (time.perf_counter() - began)
        before = self._latest.get(address)
        start = self.now() if before is None or before.is_done else max(self.now(), before.ready_at)
        future = self._latest[address] = _Future(start + _TRAVEL + report.seconds, next(self._serial), report)
        heapq.heappush(self._coming, future)
        return future

    def wait(self) -> list[_Future]:
        while self._coming[0].is_done:
            heapq.heappop(self._coming)
        self._offset += max(self._coming[0].ready_at - self.now(), 0)
        now, finished = max(self.now(), self._coming[0].ready_at), []
        while self._coming and self._coming[0].ready_at <= now:
            finished.append(heapq.heappop(self._coming))
            finished[-1].is_done = True
        return finished

    def result(self, address: str, future: _Future) -> Report:
        return future.report

    def cancel(self, future: _Future) -> None:
        future.is_done = True


class Rehearsal(MatrixSearch):
    """The `seconds` of its solution are those of the simulated clock."""

    def __init__(self, problem: Problem, options: Options, cores: int) -> None:
        super().__init__(problem, options, Resources(threads=1))
        self._cores = cores

    @property
    def task_seconds(self) -> float:
        """Of all tasks together."""
        return self._stage.task_seconds

    def _build_solver(self) -> Solver:
        local = super()._build_solver()
        self._stage = _Stage(local, self._cores)
        return ClusterSolver(local, self.options, None, cast(Link, self._stage))
