"""How to search, and with what resources. Each value is checked once, when it is made."""

import math
import os
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import get_args

import numpy as np

from unriddle import limits
from unriddle.budget import Budget, DefaultSeconds
from unriddle.choices import Heuristic, Method, Pruning, Scoring
from unriddle.errors import InputError, Option, Remedy, unknown
from unriddle.files import FilePath
from unriddle.machine import IS_BROWSER
from unriddle.search.objective import AVERAGE, Objective, chance_within
from unriddle.search.solution import Callback

USUAL_BRANCHING = 32
_FRESH = Budget()
_EFFORT_MEMORY = 2 << 30  # the default under an effort, in place of what happens to be free


@dataclass(frozen=True)
class Options:
    objective: Objective = AVERAGE
    method: Method | Scoring = "exact"
    max_guesses: int | None = None
    first: str | None = None
    heuristic: Heuristic | None = None
    branching: int | None = None
    depth: int | None = None
    without: Collection[Pruning] = ()
    least_first: bool = False
    """Among optimal guesses take a candidate, then the least. Otherwise the one that tells most, which is quicker."""

    def __post_init__(self) -> None:
        if not callable(self.method):
            check_choice("method", self.method, Method)
        check_choice("heuristic", self.heuristic or "entropy", Heuristic)
        for rule in self.without:
            check_choice("pruning rule", rule, Pruning)
        if self.without and self.method != "exact":
            raise InputError("Pruning rules can be switched off only for the method exact.")
        check_number("The limit on guesses", self.max_guesses, 0)
        check_number("The branching", self.branching, 1, limits.MAX_BRANCHING)
        check_number("The depth", self.depth, 0)
        if self.method != "two-phase" and (self.heuristic, self.branching, self.depth) != (None, None, None):
            remedy = Remedy("Add {}.", Option("method", "two-phase"))
            raise InputError("Heuristic, branching and depth belong to the method two-phase.", remedy=remedy)

    @property
    def is_greedy(self) -> bool:
        """Whether a heuristic alone chooses every guess."""
        return self.method not in ("exact", "two-phase")

    def after(self, played: int) -> "Options":
        """For the position after that many guesses, which count against the limit and against `within`."""
        limit, within = self.max_guesses, self.objective.within
        objective = self.objective if within is None else chance_within(max(within - played, 0))
        return replace(self, objective=objective, max_guesses=None if limit is None else max(limit - played, 0))


@dataclass(frozen=True)
class Resources:
    threads: int | None = None
    memory: int | None = None
    time_limit: float | None = None
    progress: Callback = None
    checkpoint: FilePath | None = None
    cluster: str | None = None
    effort: float | None = None
    budget: Budget = _FRESH
    """What is left of the limits. By default they run from the moment when this value is made."""

    def __post_init__(self) -> None:
        check_number("The number of threads", self.threads, 1, limits.MAX_THREADS)
        check_number("The memory limit", self.memory, 1)
        if self.time_limit is not None and not (isinstance(self.time_limit, int | float) and self.time_limit > 0):
            raise InputError(f"The time limit must be a positive number of seconds, not {self.time_limit!r}.")
        if self.effort is not None:
            self._settle_effort()
        if self.budget is _FRESH:
            object.__setattr__(self, "budget", Budget.of(self.time_limit, self.effort))

    def _settle_effort(self) -> None:
        if isinstance(self.effort, bool) or not isinstance(self.effort, int | float) or not 0 < self.effort < math.inf:
            raise InputError(f"The effort must be a positive number, not {self.effort!r}.")
        if self.cluster is not None:
            raise InputError("An effort is counted on one thread,", remedy=Remedy("so {} does not apply.", "cluster"))
        object.__setattr__(self, "memory", self.memory or _EFFORT_MEMORY)
        if isinstance(self.time_limit, DefaultSeconds):
            object.__setattr__(self, "time_limit", None)

    @property
    def thread_count(self) -> int:
        """Of one search. Threads would race, so an effort allows only one."""
        return self.core_count if self.effort is None else 1

    @property
    def core_count(self) -> int:
        if IS_BROWSER:
            return 1
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        return self.threads or cores or 1

    def afresh(self) -> "Resources":
        """The same, with the whole budget still ahead."""
        return replace(self, budget=_FRESH)

    def promptly(self, work: float) -> "Resources":
        """The same, with at most that work unless the user chose the limit."""
        return replace(self, budget=self.budget.within(work)) if self.is_unasked else self

    @property
    def is_unasked(self) -> bool:
        """Whether the limit is only a default."""
        return isinstance(self.time_limit, DefaultSeconds)

    def share(self, part: float) -> "Resources":
        """The same, with that part of the budget that is left."""
        return replace(self, budget=self.budget.share(part))

    def keeping(self, part: float) -> "Resources":
        """The same, with that part of the budget kept back for what must follow."""
        return replace(self, budget=self.budget.keeping(part * self.budget.left)) if self.budget.is_limited else self


def check_choice(what: str, given: object, literal: object) -> None:
    if given not in get_args(literal):
        raise unknown(what, str(given), get_args(literal))


def check_number(what: str, value: int | None, least: int, most: int | None = None) -> None:
    if value is not None and (not isinstance(value, int | np.integer) or not least <= value <= (most or value)):
        span = f"from {least} to {most}" if most else f"of at least {least}"
        raise InputError(f"{what} must be a whole number {span}, not {value!r}.")
