"""An exact search with a checkpoint, a cluster, or both."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

from unriddle.engine import snapshots
from unriddle.engine.anytime.anytime_search import AnytimeSearch
from unriddle.engine.anytime.checkpoint import Checkpoint, keeping
from unriddle.engine.solver import Solver
from unriddle.search.solution import Solution

if TYPE_CHECKING:
    from unriddle.engine.cluster.link import Link


class Session(AnytimeSearch):
    _checkpoint: Checkpoint | None = None
    _link: "Link | None" = None

    def solve_or_salvage(self) -> Solution:
        with self.opened():
            return super().solve_or_salvage()

    def opened(self) -> ExitStack:
        """Resume from the checkpoint and join the cluster, until the returned context ends."""
        with ExitStack() as stack:
            if self.resources.checkpoint is not None:
                self._checkpoint = stack.enter_context(keeping(self.resources.checkpoint, self))
            if self.resources.cluster is not None:
                from unriddle.engine.cluster.connection import connected

                self._link = stack.enter_context(connected(self.game, self.resources))
            return stack.pop_all()

    def tick(self, *_: object) -> None:
        if self._checkpoint:
            self._checkpoint.tick()
        super().tick()

    def _build_solver(self) -> Solver:
        solver = super()._build_solver()
        if self._checkpoint:
            snapshots.load_entries(solver.space.cache, self._checkpoint.entries)
        if self._link is None:
            return solver

        from unriddle.engine.cluster.cluster_solver import ClusterSolver
        from unriddle.engine.cluster.connection import worker_memory

        return ClusterSolver(solver, self.options, worker_memory(self.resources), self._link)
