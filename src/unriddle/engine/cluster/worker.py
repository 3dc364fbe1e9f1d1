"""What runs on a worker. It builds its matrix once, and keeps its cache from task to task."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
from distributed import WorkerPlugin, get_worker

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.engine import snapshots
from unriddle.engine.cluster.digest import code_digest
from unriddle.engine.cluster.splits import split
from unriddle.engine.cluster.tasks import MOST_NEWS, Assignment, Report
from unriddle.engine.solver import Solver, Standing, Watcher
from unriddle.engine.workspace import Workspace
from unriddle.games.arrays import Array
from unriddle.games.game import Goal
from unriddle.games.load import load_game, restore_game
from unriddle.search.memory import plan
from unriddle.search.options import Options
from unriddle.search.problem import Problem

CODE = code_digest()
"""Of the sources as they were when this process loaded them."""
_NEWS_EVERY = 0.2  # seconds of search
_BRISK = 0.04  # seconds: a call this short is mostly overhead, so the next takes more guesses


@dataclass
class Briefing(WorkerPlugin):  # type: ignore[misc]
    """The search, as Dask hands it to every worker, also to one that joins later."""

    name: str
    spec: str
    contents: Any
    goal: Goal
    consistent: bool
    weights: tuple[int, ...] | None
    options: Options
    memory: int | None
    entries: Array
    """Of the cache, to start from."""
    solver: Solver | None = None
    unshared: float = 0.0
    lock: Any = field(default=None)
    """Held for a whole task. A worker with several threads runs several tasks, and has one workspace."""

    def setup(self, worker: Any) -> None:
        self.lock = threading.Lock()

    def ready(self) -> Solver:
        if self.solver is None:
            game = load_game(self.spec) if self.contents is None else restore_game(self.spec, self.contents)
            problem = Problem(game, self.goal, self.consistent, np.arange(game.secret_count), self.weights)
            layout = plan(game, game.secret_count, get_worker().state.nthreads, self.memory, takes_snapshots=True)
            self.solver = Solver(problem, Workspace(problem, layout), self.options)
            snapshots.load_entries(self.solver.space.cache, self.entries)
        return self.solver


def current_code() -> str | None:
    """None if the sources have changed under this process, which may then run parts of both versions."""
    return CODE if code_digest() == CODE else None


def prepare(name: str) -> Report:
    briefing: Briefing = get_worker().plugins[name]
    with briefing.lock:
        briefing.ready()
    return Report(worker=get_worker().address, code=CODE)


def perform(name: str, task: Assignment) -> Report:
    worker = get_worker()
    briefing: Briefing = worker.plugins[name]
    state = worker.state.tasks[worker.get_current_task()]

    def is_cancelled() -> bool:
        """Dask only marks a running task as cancelled. It does so too when the client is gone."""
        return bool(state.state == "cancelled")

    with briefing.lock:
        solver = briefing.ready()
        snapshots.load_entries(solver.space.cache, task.news)
        report = carry_out(solver, task, is_cancelled)
        briefing.unshared += report.seconds
        if briefing.unshared > _NEWS_EVERY and not is_cancelled():
            report.news, briefing.unshared = snapshots.news(solver.space.cache, MOST_NEWS), 0.0
    report.worker, report.code = worker.address, CODE
    return report


def carry_out(solver: Solver, task: Assignment, is_cancelled: Callable[[], bool]) -> Report:
    report, nodes, work, began = Report(), solver.nodes, solver.work, time.perf_counter()

    def watch(standing: Standing) -> None:
        if is_cancelled():
            raise OutOfBudgetError

    with suppress(OutOfBudgetError):
        if task.reads_out:
            report.paths = read_out(solver, task, watch, Budget())
        elif not task.patience or _try_guesses(solver, task, report, watch):
            report.cells = split(solver, task, int(task.guesses[len(report.bounds)]), watch)
    report.nodes, report.work, report.seconds = solver.nodes - nodes, solver.work - work, time.perf_counter() - began
    return report


def read_out(solver: Solver, task: Assignment, watch: Watcher | None, budget: Budget) -> Array | None:
    part, guesses = solver.part(task.rows, task.line), task.guesses if len(task.guesses) else None
    return solver.search(
        task.costing, task.limit, guesses, cutoff=task.cutoff, paths=True, watch=watch, part=part, budget=budget
    ).paths


def _try_guesses(solver: Solver, task: Assignment, report: Report, watch: Watcher) -> bool:
    """A few guesses at a time, so that what is done counts when the time is up. True if the next one is too slow."""
    cutoff, step, began = task.cutoff, 1, time.perf_counter()
    search = partial(solver.search, task.costing, task.limit, part=solver.part(task.rows, task.line))
    latest = Standing(0, None, None)

    def note(standing: Standing) -> None:
        nonlocal latest
        latest = standing
        watch(standing)

    while len(guesses := task.guesses[len(report.bounds) :][:step]):
        start = time.perf_counter()
        try:
            value = search(guesses, cutoff=cutoff, watch=note, budget=Budget.of(task.patience)).value
        except OutOfBudgetError:
            watch(latest)  # raises again if the task is cancelled
            return len(guesses) == 1
        report.bounds += [value] * len(guesses)
        if value < cutoff:
            cutoff = report.cost = value
            report.leaders = np.array([latest.leader]) if latest.upper == value else guesses
        if cutoff <= task.lower or time.perf_counter() - began > task.seconds:
            break
        spent = time.perf_counter() - start
        step = 2 * step if spent < _BRISK else max(step // 2, 1) if spent > 4 * _BRISK else step
    return False
