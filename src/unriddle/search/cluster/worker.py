"""What runs on a worker. It builds its table once, and keeps its cache from task to task."""

import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from distributed import WorkerPlugin, get_worker

from unriddle.clock import Deadline, OutOfTimeError
from unriddle.games.game import Array, Goal
from unriddle.games.load import load_game, restore_game
from unriddle.search import snapshots
from unriddle.search.cluster.tasks import MOST_NEWS, Assignment, Report
from unriddle.search.memory import plan
from unriddle.search.options import Options
from unriddle.search.problem import Problem
from unriddle.search.solver import Solver
from unriddle.search.workspace import Workspace

_NEWS_EVERY = 0.2  # seconds of search
_LONGEST_TASK = 20.0  # seconds: then even a guess in hand is left, to be taken up again from the cache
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
    entries: Array
    """Of the cache, to start from."""
    keys: int
    solver: Solver | None = None
    unshared: float = 0.0
    lock: Any = field(default=None)

    def setup(self, worker: Any) -> None:
        self.lock = threading.Lock()

    def ready(self) -> Solver:
        if self.solver is None:
            if self.keys != snapshots.KEYS:
                raise RuntimeError("A worker runs another version of unriddle. Install the same one everywhere.")
            game = load_game(self.spec) if self.contents is None else restore_game(self.spec, self.contents)
            problem = Problem(game, self.goal, self.consistent, np.arange(game.secret_count), self.weights)
            layout = plan(game, game.secret_count, get_worker().state.nthreads, self.options.memory)
            self.solver = Solver(problem, Workspace(problem, layout), self.options)
            snapshots.sow(self.solver.space.cache, self.entries)
        return self.solver


def prepare(name: str) -> None:
    briefing = get_worker().plugins[name]
    with briefing.lock:
        briefing.ready()


def perform(name: str, task: Assignment) -> Report:
    briefing: Briefing = get_worker().plugins[name]
    with briefing.lock:
        solver = briefing.ready()
        snapshots.sow(solver.space.cache, task.news)
        report = _search(solver, task)
        briefing.unshared += report.seconds
        if briefing.unshared > _NEWS_EVERY:
            report.news, briefing.unshared = snapshots.news(solver.space.cache, MOST_NEWS), 0.0
    report.worker = get_worker().address
    return report


def _search(solver: Solver, task: Assignment) -> Report:
    """A few guesses at a time, so that what is done counts when the time is up."""
    report, part, step = Report(), solver.part(task.rows, [task.opening]), len(task.guesses) if task.reads_out else 1
    budget, nodes, began = task.budget, solver.nodes, time.perf_counter()
    solver.deadline = Deadline.after(None if task.reads_out else _LONGEST_TASK)
    with suppress(OutOfTimeError):
        while len(guesses := task.guesses[len(report.bounds) :][:step]):
            start = time.perf_counter()
            outcome = solver.search(task.costing, task.limit, guesses, budget=budget, paths=task.reads_out, part=part)
            report.bounds += [outcome.value] * len(guesses)
            if outcome.value < budget:
                budget = report.cost = outcome.value
                report.leaders, report.paths = guesses, outcome.paths
            spent = time.perf_counter() - start
            report.longest = max(report.longest, spent / len(guesses))
            if budget <= task.lower or time.perf_counter() - began > task.seconds:
                break
            step = 2 * step if spent < _BRISK else max(step // 2, 1) if spent > 4 * _BRISK else step
    report.nodes, report.seconds = solver.nodes - nodes, time.perf_counter() - began
    return report
