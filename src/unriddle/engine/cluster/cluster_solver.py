"""A solver that hands the exact searches of the whole position to a cluster, and does all others itself.

A failure of the cluster raises one error. Every later search runs here, so that the best tree can still be finished.
"""

import itertools
import uuid
from collections import deque
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine import snapshots
from unriddle.engine.cluster import agenda as agendas
from unriddle.engine.cluster import worker
from unriddle.engine.cluster.agenda import Agenda, Branch, Move, Work
from unriddle.engine.cluster.link import Link
from unriddle.engine.cluster.splits import NO_GUESSES, naming
from unriddle.engine.cluster.tasks import MOST_NEWS, Assignment, Report
from unriddle.engine.kernels.context import BOUND_ONLY, INF, VALUE
from unriddle.engine.solver import RunResult, Solver, Standing
from unriddle.games.arrays import Array
from unriddle.search.options import Options
from unriddle.search.paths import grafted

_SHORTEST_TURN, _LONGEST_TURN = 0.3, 10.0  # seconds of one task
_TURN_PER_WORKER = 0.002  # seconds: with shorter turns, this process could not keep all workers supplied
_MOST_PATIENCE = 20.0  # seconds for one guess, before it is split
_CROWD = 64  # workers: fewer are seldom idle, so they give a guess several turns before they split it
_KEPT_NEWS = 32  # reports
_MOST_LOSSES = 3  # workers for one guess: any more, and the task is taken to be the cause
_SEEDED = 1 << 21


class ClusterSolver(Solver):
    is_local = False

    def __init__(self, local: Solver, options: Options, worker_memory: int | None, link: Link) -> None:
        super().__init__(local.problem, local.space, options)
        self._local, self._options, self._link = local, options, link
        self._worker_memory = worker_memory
        self._agendas: dict[object, Agenda] = {}
        self._news: deque[tuple[int, str, Array]] = deque(maxlen=_KEPT_NEWS)
        self._heard: dict[str | None, int] = {}
        self._serial = itertools.count()
        self._began, self._is_prepared = self._link.now(), False

    def search(self, costing: int, max_guesses: int | None, openings: Array | None, **options: Any) -> RunResult:
        if self._link.is_broken or options.get("task", VALUE) != VALUE or options.get("beam") or options.get("part"):
            return super().search(costing, max_guesses, openings, **options)
        budget, pause = options.get("budget") or Budget(), options.get("pause")
        if (key := (costing, max_guesses, None if openings is None else openings.tobytes())) not in self._agendas:
            glance = self._local.search(costing, max_guesses, openings, task=BOUND_ONLY, budget=budget)
            if glance.guesses is None or glance.bounds is None:  # a checkpoint had the answer
                return super().search(costing, max_guesses, openings, **options)
            self._agendas[key] = Agenda(self.problem, costing, max_guesses, glance.guesses, glance.bounds)
        agenda, cutoff = self._agendas[key], options.get("cutoff", INF)
        root, work_before, charged = agenda.root, self.work, self.work

        def poll() -> None:
            nonlocal charged
            if (watch := options.get("watch")) and root.lower < INF:
                upper, leader = (root.upper, agenda.leader) if root.upper < cutoff else (None, None)
                watch(Standing(root.lower, upper, leader, agenda.openings(min(cutoff, root.upper))))
            work, charged = self.work - charged, self.work
            budget.check(work)
            if pause and root.lower < root.upper < pause.below and self.work - work_before >= pause.after:
                raise OutOfBudgetError

        name = self._name
        if not self._is_prepared:  # building the matrices is no part of the search's time
            self._gather(
                [(each, self._link.submit(each, worker.prepare, name)) for each in self._link.workers()], budget.check
            )
            self._is_prepared = True
        began = self._link.now()
        try:
            self._settle(name, agenda, cutoff, poll)
            if root.upper >= cutoff:
                return RunResult(root.lower)
            return RunResult(root.upper, self._read_out(name, agenda, poll, budget) if options.get("paths") else None)
        finally:
            self.seconds += self._link.now() - began

    @cached_property
    def _name(self) -> str:
        """Of this search on the workers."""
        name, problem, game = f"unriddle-{uuid.uuid4().hex}", self.problem, self.problem.game
        rules = (
            game.spec,
            game.provenance.contents,
            problem.goal,
            problem.consistent,
            problem.weights and tuple(problem.weights),
        )
        entries = snapshots.harvest(self.space.cache, _SEEDED)
        options = Options(self._options.objective, without=self._options.without)
        self._link.brief(worker.Briefing(name, *rules, options, self._worker_memory, entries))
        return name

    def _settle(self, name: str, agenda: Agenda, cutoff: int, poll: Callable[[], None]) -> None:
        running: dict[Any, tuple[str, Work]] = {}
        try:
            while agenda.root.lower < min(cutoff, agenda.root.upper):
                addresses = self._link.workers()
                present = set(addresses)
                for future, (address, work) in list(running.items()):
                    if agenda.is_moot(work.branch, cutoff):
                        self._drop(future, running)
                    elif address not in present:
                        self._drop(future, running)
                        self._count_loss(work)
                busy = {address for address, _ in running.values()}
                agenda.begin_round()
                for address in (address for address in addresses if address not in busy):
                    if not (more := agenda.assign(cutoff, address, len(addresses))):
                        break
                    more.branch.busy[more.places] = True
                    task = self._task(address, agenda, more, len(addresses))
                    running[self._link.submit(address, worker.perform, name, task)] = address, more
                for future in self._link.wait():
                    if future in running:
                        address, work = running.pop(future)
                        work.branch.busy[work.places] = False
                        if report := self._result(address, future):
                            agenda.absorb(work, report)
                        else:
                            self._count_loss(work)
                poll()
        finally:
            for future in list(running):
                self._drop(future, running)

    def _read_out(self, name: str, agenda: Agenda, poll: Callable[[], None], budget: Budget) -> Array:
        """Each subtree by the worker that found it. Small ones, and those of a lost worker, are searched here."""
        paths = np.full((len(self.problem.candidates), 1), -1, np.int32)
        tasks: dict[Branch, Assignment] = {}
        for branch in _winning(agenda.root):
            if isinstance(branch.best, Move):
                paths = grafted(paths, branch.rows, len(branch.line), np.full((len(branch.rows), 1), branch.best.guess))
            elif branch.line and (due := naming(self.problem, branch.line[-1], branch.rows)) is not None:
                paths = grafted(paths, branch.rows, len(branch.line), np.tile(due, (len(branch.rows), 1)))
            else:
                position = agenda.costing, agenda.limit(branch), branch.line, branch.rows
                guesses = NO_GUESSES if branch.best is None else branch.best
                news = self._news_for(branch.finder) if len(branch.rows) >= agendas.TASKS_FROM else snapshots.NONE
                tasks[branch] = Assignment(*position, guesses, 0, branch.upper + 1, 0.0, news, reads_out=True)
        sent = [branch for branch in tasks if len(branch.rows) >= agendas.TASKS_FROM]
        futures = [(each.finder, self._link.submit(each.finder, worker.perform, name, tasks[each])) for each in sent]
        reports = dict(zip(sent, self._gather(futures, poll), strict=True))
        for branch, task in tasks.items():
            below = report.paths if (report := reports.get(branch)) else None
            if below is None:
                below = worker.read_out(self._local, task, None, budget)
            assert below is not None
            paths = grafted(paths, task.rows, len(task.line), below)
        return paths

    def _task(self, address: str, agenda: Agenda, work: Work, workers: int) -> Assignment:
        branch, turn = work.branch, min(max((self._link.now() - self._began) / 50, _SHORTEST_TURN), _LONGEST_TURN)
        # While whole guesses can keep every worker busy, splitting one only adds work.
        turns = max(_CROWD, workers, work.backlog) / workers
        patience = 0.0 if work.splits_at_once else min(turn * turns, _MOST_PATIENCE)
        if branch.is_slow:
            turn = min(max(turn, _TURN_PER_WORKER * workers), _LONGEST_TURN)
        position = agenda.costing, agenda.limit(branch), branch.line, branch.rows
        guesses, news = branch.guesses[work.places], self._news_for(address)
        return Assignment(*position, guesses, branch.lower, work.cutoff, turn, news, patience, agendas.TASKS_FROM)

    def _news_for(self, address: str | None) -> Array:
        heard, self._heard[address] = self._heard.get(address, -1), next(self._serial)
        unheard = [entries for serial, source, entries in self._news if serial > heard and source != address]
        return snapshots.largest(np.concatenate([snapshots.NONE, *unheard]), MOST_NEWS)

    def _count_loss(self, work: Work) -> None:
        """The guesses of a lost worker are still to do, unless they keep killing workers."""
        work.branch.losses[work.places] += 1
        if work.branch.losses.max() > _MOST_LOSSES:
            self._link.give_up()

    def _result(self, address: str | None, future: Any) -> Report | None:
        report = self._link.result(address, future)
        if report:
            self.nodes += report.nodes
            self.work += report.work / max(len(self._link.workers()), 1)
        if report and report.news is not None:
            self._news.append((next(self._serial), report.worker, report.news))
            snapshots.load_entries(self.space.cache, report.news)  # for a checkpoint
        return report

    def _drop(self, future: Any, running: dict[Any, tuple[str, Work]]) -> None:
        _, work = running.pop(future)
        work.branch.busy[work.places] = False
        self._link.cancel(future)

    def _gather(self, futures: list[tuple[str | None, Any]], poll: Callable[[], None]) -> list[Report | None]:
        """Wait for each worker's future. A worker that is lost gives None."""
        try:
            while any(address in self._link.workers() and not future.done() for address, future in futures):
                self._link.wait()
                poll()
            return [self._result(address, future) for address, future in futures]
        finally:
            for _, future in futures:
                if not future.done():
                    self._link.cancel(future)


def _winning(branch: Branch) -> Iterator[Branch]:
    """The branches of the best strategy, each before those that follow it."""
    yield branch
    if isinstance(branch.best, Move):
        for cell in branch.best.cells:
            yield from _winning(cell)
