"""A solver that hands the exact searches of the whole position to a cluster, and does all others itself."""

import itertools
import time
import uuid
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from queue import Empty, SimpleQueue
from typing import Any

import numpy as np
from distributed import Client, KilledWorker

from unriddle import clock
from unriddle.games.game import Array
from unriddle.search import snapshots
from unriddle.search.cluster import worker
from unriddle.search.cluster.agenda import Agenda, Branch
from unriddle.search.cluster.tasks import MOST_NEWS, Assignment, Report
from unriddle.search.context import GLANCE, INF, VALUE
from unriddle.search.options import Options
from unriddle.search.paths import grafted
from unriddle.search.solver import Finding, Solver, Watcher

_POLL_SECONDS = 0.05
_SHORTEST_TURN, _LONGEST_TURN = 0.3, 10.0  # seconds of one task
_KEPT_NEWS = 32  # reports
_SEEDED = 1 << 21


class ClusterSolver(Solver):
    def __init__(self, local: Solver, options: Options, client: Client) -> None:
        super().__init__(local.problem, local.space, options)
        self._local, self._options, self._client = local, options, client
        self._agendas: dict[object, Agenda] = {}
        self._finished: SimpleQueue[Any] = SimpleQueue()
        self._workers: list[str] = []
        self._news: deque[tuple[int, str, Array]] = deque(maxlen=_KEPT_NEWS)
        self._heard: dict[str | None, int] = {}
        self._serial = itertools.count()
        self._began, self._polled, self._is_prepared = clock.now(), -1.0, False
        self.reports: list[tuple[int, float, float]] = []
        """For each task: its opening, its seconds, and those of its slowest guess."""

    def search(self, costing: int, max_guesses: int | None, openings: Array | None, **options: Any) -> Finding:
        if options.get("task", VALUE) != VALUE or options.get("beam") or options.get("part"):
            return super().search(costing, max_guesses, openings, **options)
        self._local.deadline = self.deadline
        if (key := (costing, max_guesses, None if openings is None else openings.tobytes())) not in self._agendas:
            glance = self._local.search(costing, max_guesses, openings, task=GLANCE)
            if glance.guesses is None or glance.bounds is None:  # a checkpoint had the answer
                return super().search(costing, max_guesses, openings, **options)
            self._agendas[key] = Agenda(self._local, costing, max_guesses, glance.guesses, glance.bounds)
        agenda, budget, watch = self._agendas[key], options.get("budget", INF), options.get("watch")
        name = self._name
        if not self._is_prepared:  # building the tables is no part of the search's time
            self._await([self._submit(address, worker.prepare, name) for address in self._addresses()], None)
            self._is_prepared = True
        began = clock.now()
        try:
            self._settle(name, agenda, budget, watch)
            if agenda.upper >= budget:
                return Finding(agenda.lower)
            return Finding(agenda.upper, self._read_out(name, agenda, watch) if options.get("paths") else None)
        finally:
            self.seconds += clock.now() - began

    def dismiss(self) -> None:
        """Free the workers' tables."""
        if "_name" in vars(self):
            with suppress(OSError, TimeoutError):
                self._client.unregister_worker_plugin(self._name)

    @cached_property
    def _name(self) -> str:
        """Of this search on the workers."""
        name, problem, game = f"unriddle-{uuid.uuid4().hex}", self.problem, self.problem.game
        rules = game.spec, game._contents, problem.goal, problem.consistent, problem.weights and tuple(problem.weights)
        entries = snapshots.harvest(self.space.cache, _SEEDED)
        options = Options(memory=self._options.memory, without=self._options.without)
        briefing = worker.Briefing(name, *rules, options, entries, snapshots.KEYS)
        self._client.register_plugin(briefing, name)
        return name

    def _settle(self, name: str, agenda: Agenda, budget: int, watch: Watcher | None) -> None:
        running: dict[Any, tuple[str, Branch, Array]] = {}
        try:
            while agenda.lower < (best := min(budget, agenda.upper)):
                for future, (_, cell, _) in list(running.items()):
                    if cell.opening.lower >= best or cell.lower >= cell.upper:
                        self._drop(future, running)
                addresses, busy = self._addresses(), {address for address, _, _ in running.values()}
                for address in (address for address in addresses if address not in busy):
                    if not (work := agenda.assign(budget, address, len(addresses))):
                        break
                    cell, places = work
                    cell.busy[places] = True
                    task = self._task(address, agenda, cell, cell.guesses[places], cell.aim(min(budget, agenda.upper)))
                    running[self._submit(address, worker.perform, name, task)] = address, cell, places
                if agenda.lower >= min(budget, agenda.upper):
                    break
                with suppress(Empty):
                    if (future := self._finished.get(timeout=_POLL_SECONDS)) in running:
                        _, cell, places = running.pop(future)
                        cell.busy[places] = False
                        if report := self._result(future):
                            agenda.absorb(cell, places, report)
                            self.reports.append((cell.opening.guess, report.seconds, report.longest))
                is_ahead = agenda.winner is not None and agenda.upper < budget
                self.leader = agenda.winner.guess if agenda.winner and is_ahead else None
                if watch and agenda.lower < INF:
                    watch(agenda.lower, agenda.upper if is_ahead else None)
                self.deadline.check()
        finally:
            for future in list(running):
                self._drop(future, running)

    def _read_out(self, name: str, agenda: Agenda, watch: Watcher | None) -> Array:
        opening = agenda.winner
        assert opening is not None
        paths = np.full((len(self.problem.candidates), 2), -1, np.int32)
        paths[:, 0] = opening.guess
        futures = {}
        for cell in opening.cells:
            if cell.leaders is not None:
                task = replace(self._task(cell.finder, agenda, cell, cell.leaders, cell.upper + 1), reads_out=True)
                futures[cell] = self._submit(cell.finder, worker.perform, name, task)
        self._await(list(futures.values()), watch and (lambda: watch(agenda.lower, agenda.upper)))
        for cell in opening.cells:
            below = report.paths if cell in futures and (report := self._result(futures[cell])) else None
            if (naming := agenda.naming(opening, cell.rows)) is not None:
                below = np.tile(naming, (len(cell.rows), 1))
            elif below is None:
                part, budget = self.part(cell.rows, [opening.guess]), cell.upper + 1
                below = self._local.search(
                    agenda.costing, agenda.limit, None, budget=budget, paths=True, part=part
                ).paths
            assert below is not None
            paths = grafted(paths, cell.rows, 1, below)
        return paths

    def _task(self, address: str | None, agenda: Agenda, cell: Branch, guesses: Array, budget: int) -> Assignment:
        seconds = min(max((clock.now() - self._began) / 50, _SHORTEST_TURN), _LONGEST_TURN)
        heard, self._heard[address] = self._heard.get(address, -1), next(self._serial)
        unheard = [entries for serial, source, entries in self._news if serial > heard and source != address]
        news = snapshots.largest(np.concatenate([snapshots.NONE, *unheard]), MOST_NEWS)
        return Assignment(
            agenda.costing, agenda.limit, cell.opening.guess, cell.rows, guesses, cell.lower, budget, seconds, news
        )

    def _submit(self, address: str | None, function: Callable[..., Any], *arguments: object) -> Any:
        # If that worker is lost, Dask gives the task to another.
        future = self._client.submit(function, *arguments, workers=[address], allow_other_workers=True, pure=False)
        future.add_done_callback(self._finished.put)
        return future

    def _result(self, future: Any) -> Report | None:
        """None if workers kept dying under it: its guesses are then simply still to do."""
        try:
            report: Report | None = future.result()
        except KilledWorker:
            return None
        if report:
            self.nodes += report.nodes
        if report and report.news is not None:
            self._news.append((next(self._serial), report.worker, report.news))
            snapshots.sow(self.space.cache, report.news)  # for a checkpoint
        return report

    def _drop(self, future: Any, running: dict[Any, tuple[str, Branch, Array]]) -> None:
        _, cell, places = running.pop(future)
        cell.busy[places] = False
        future.cancel()

    def _await(self, futures: list[Any], tick: Callable[[], None] | None) -> None:
        while not all(future.done() for future in futures):
            with suppress(Empty):
                self._finished.get(timeout=_POLL_SECONDS)
            if tick:
                tick()
            self.deadline.check()

    def _addresses(self) -> list[str]:
        if time.monotonic() > self._polled + 1:
            self._workers, self._polled = sorted(self._client.nthreads()), time.monotonic()
        return self._workers
