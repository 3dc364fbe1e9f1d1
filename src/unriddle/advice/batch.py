"""Grading many games, in a process for each core.

The opening position and each first guess take longest. This process searches each of them once, with all its threads,
and sends the values along with every game that needs them. Later positions are shared through the cache on disk.
"""

import logging
import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from unriddle.advice.grade import Grader
from unriddle.advice.transcript import Fault, GradedGame, Transcript, grade_transcript, read_object, read_transcript
from unriddle.errors import InputError, UnriddleError
from unriddle.games.history import forbidden
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.registry import start
from unriddle.search.options import Options, Resources

_AHEAD = 64
"""Games in hand for each worker, so that one slow game does not leave the others idle."""
_MOST_BUNDLED = 16  # games that go to a worker in one message
_MOST_ON_WINDOWS = 61  # processes; `ProcessPoolExecutor` refuses more
_Openings: TypeAlias = dict[str | None, bytes]
"""Pickled evaluations, by the first guess. Most games repeat them, so each is packed and unpacked only once."""
_Outcome: TypeAlias = GradedGame | UnriddleError
_Awaited: TypeAlias = Callable[[], _Outcome]
_Job: TypeAlias = tuple[Transcript, _Openings]
_worker_grader: Grader
"""Set in each worker process."""


@dataclass(frozen=True)
class GradedLine:
    number: int
    fields: Mapping[str, object]
    """As they were read."""
    outcome: _Outcome


def grade_lines(grader: Grader, lines: Iterable[str], emit: Callable[[GradedLine], None]) -> None:
    """Emit the grade of each line that is not blank, in order, and without waiting for the next line."""
    count = grader.resources.core_count
    workers, writer, pending = _Workers(grader), ThreadPoolExecutor(1), deque[Future[None]]()
    packed: _Openings = {}

    def write(number: int, fields: Mapping[str, object], outcome: _Outcome | _Awaited) -> None:
        emit(GradedLine(number, fields, outcome() if callable(outcome) else outcome))

    try:
        for number, line in enumerate(lines, 1):
            if not (line := line.lstrip("\ufeff").strip()):
                continue
            fields = {}
            outcome: _Outcome | _Awaited
            try:
                fields = read_object(line)
                transcript = read_transcript(grader.opening.game, fields)
            except InputError as error:
                outcome = error
            else:
                if not transcript.start:
                    grader.par()  # a game that cannot be searched ends the batch
                if count > 1:
                    outcome = workers.submit(transcript, _openings(grader, transcript, packed))
                else:
                    outcome = _grade(grader, transcript)
            if count == 1:
                write(number, fields, outcome)
            else:
                pending.append(writer.submit(write, number, fields, outcome))
            while pending and (pending[0].done() or len(pending) > _AHEAD * count):
                pending.popleft().result()
        workers.flush()
        while pending:
            pending.popleft().result()
    except UnriddleError:
        writer.shutdown()  # the lines that were read still get their grades
        raise
    finally:
        writer.shutdown(wait=False, cancel_futures=True)
        workers.stop()


def _openings(grader: Grader, transcript: Transcript, packed: _Openings) -> _Openings:
    if transcript.start:
        return {}
    guesses = (row[0] for row in transcript.rows if not isinstance(row, Fault))
    first = next(
        (guess for guess in guesses if not forbidden(grader.opening.game, grader.opening.history, guess)), None
    )
    if first is not None:
        with suppress(UnriddleError):  # the worker reports it
            grader.value(grader.opening, first)
    known = [guess for guess in (None, first) if guess in grader.openings]
    packed |= {guess: pickle.dumps(grader.openings[guess]) for guess in known if guess not in packed}
    return {guess: packed[guess] for guess in known}


def _grade(grader: Grader, transcript: Transcript) -> _Outcome:
    try:
        return grade_transcript(grader, transcript)
    except UnriddleError as error:
        return error


@dataclass
class _Bundle:
    jobs: list[_Job] = field(default_factory=list)
    future: Future[list[_Outcome]] | None = None
    """None until it is sent."""


class _Workers:
    """Processes that grade with one thread each. They start as games come in.

    A message costs about as much as an easy game, so games wait for each other while every process has work.
    """

    def __init__(self, grader: Grader) -> None:
        self._grader, self._is_stopped, self._lock = grader, False, threading.RLock()
        self._pools: dict[int, ProcessPoolExecutor] = {}
        """By their number of processes."""
        self._other_children = set(multiprocessing.active_children())
        self._open, self._submitted = _Bundle(), 0
        self._running: list[Future[list[_Outcome]]] = []

    def submit(self, transcript: Transcript, openings: _Openings) -> _Awaited:
        count = self._grader.resources.core_count
        with self._lock:
            bundle, at = self._open, len(self._open.jobs)
            bundle.jobs.append((transcript, openings))
            self._submitted += 1
            self._running = [future for future in self._running if not future.done()]
            # Bundles grow slowly, so that the processes end a short batch of hard games together.
            size = min(self._submitted // (8 * count), _MOST_BUNDLED)
            if len(bundle.jobs) >= size or len(self._running) < count:
                self.flush()

        def result() -> _Outcome:
            with self._lock:
                future = bundle.future or self._send()
            try:
                try:
                    outcome = future.result()[at]
                except BrokenExecutor:  # one process that dies fails every game in hand, so each is tried alone
                    outcome = self._submit(1, [bundle.jobs[at]]).result()[0]
            except BrokenExecutor:
                return UnriddleError("The process that graded this game ended early, perhaps for lack of memory.")
            if isinstance(outcome, UnriddleError):
                return outcome
            return replace(outcome, grade=replace(outcome.grade, game=self._grader.opening.game))

        return result

    def flush(self) -> None:
        with self._lock:
            if self._open.jobs:
                self._send()

    def _send(self) -> Future[list[_Outcome]]:
        future = self._open.future = self._submit(self._grader.resources.core_count, self._open.jobs)
        self._open = _Bundle()
        self._running.append(future)
        return future

    def stop(self) -> None:
        """An executor would finish the games in hand, so its processes are killed first."""
        with self._lock:
            self._is_stopped = True
        for process in set(multiprocessing.active_children()) - self._other_children:
            process.kill()
        for pool in self._pools.values():
            pool.shutdown()

    def _submit(self, size: int, jobs: list[_Job]) -> Future[list[_Outcome]]:
        with self._lock:
            if self._is_stopped:
                raise CancelledError
            if size in self._pools:
                with suppress(BrokenExecutor):
                    return self._pools[size].submit(_grade_bundle, jobs)
            self._pools[size] = self._new_pool(size)
            return self._pools[size].submit(_grade_bundle, jobs)

    def _new_pool(self, size: int) -> ProcessPoolExecutor:
        grader = self._grader
        memory = grader.resources.memory and max(grader.resources.memory // grader.resources.core_count, 1)
        if grader.resources.effort is not None:  # the grades must not depend on the number of processes
            memory = grader.resources.memory
        resources = replace(grader.resources, threads=1, memory=memory, progress=None)
        setup = grader.opening.rules, Options(max_guesses=grader.options.max_guesses), resources, grader.cache
        size = min(size, _MOST_ON_WINDOWS) if os.name == "nt" else size
        return ProcessPoolExecutor(
            size, multiprocessing.get_context("spawn"), _start_worker, (*setup, grader.lists_best)
        )


def _start_worker(rules: Rules, options: Options, resources: Resources, cache: Cache, lists_best: bool) -> None:
    global _worker_grader
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    logging.disable()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    _worker_grader = Grader(start(rules), options, resources, cache, lists_best)


def _grade_bundle(jobs: list[_Job]) -> list[_Outcome]:
    return [_grade_in_worker(transcript, openings) for transcript, openings in jobs]


def _grade_in_worker(transcript: Transcript, openings: _Openings) -> _Outcome:
    known = _worker_grader.openings
    known |= {guess: pickle.loads(packed) for guess, packed in openings.items() if guess not in known}
    outcome = _grade(_worker_grader, transcript)
    if isinstance(outcome, UnriddleError):
        return outcome
    # The game is large, and the parent has it.
    return replace(outcome, grade=replace(outcome.grade, game=None))  # type: ignore[arg-type]


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
