"""Grading many games, in a process for each core.

The opening position and each first guess take longest. This process searches each of them once, with all its threads,
and sends the values along with every game that needs them. Later positions are shared through the cache on disk.
"""

import logging
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from multiprocessing.connection import Connection
from queue import LifoQueue
from typing import TYPE_CHECKING, TypeAlias

from unriddle.advice.grade import Grade, Grader, Move
from unriddle.advice.transcript import Fault, Transcript, forbidden, grade_transcript, read_object, read_transcript
from unriddle.errors import InputError, UnriddleError
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.registry import start
from unriddle.search.options import Options

if TYPE_CHECKING:
    from multiprocessing.process import BaseProcess

_AHEAD = 64
"""Games in hand for each worker, so that one slow game does not leave the others idle."""
_Openings: TypeAlias = dict[str | None, Evaluation | None]
_Outcome: TypeAlias = tuple[Grade, list[Move | Fault]] | UnriddleError


@dataclass(frozen=True)
class GradedLine:
    number: int
    id: object
    outcome: _Outcome


def grade_lines(grader: Grader, lines: Iterable[str], emit: Callable[[GradedLine], None]) -> None:
    """Emit the grade of each line that is not blank, in order, and without waiting for the next line."""
    count = grader.resources.thread_count
    workers = [_Worker(grader) for _ in range(count if count > 1 else 0)]
    idle: LifoQueue[_Worker] = LifoQueue()
    for worker in workers:
        idle.put(worker)

    def send(transcript: Transcript, openings: _Openings) -> _Outcome:
        worker = idle.get()
        try:
            return worker.grade(transcript, openings)
        finally:
            idle.put(worker)

    def write(number: int, name: object, outcome: _Outcome | Future[_Outcome]) -> None:
        emit(GradedLine(number, name, outcome.result() if isinstance(outcome, Future) else outcome))

    senders, writer, pending = ThreadPoolExecutor(count), ThreadPoolExecutor(1), deque[Future[None]]()
    try:
        for number, line in enumerate(lines, 1):
            if not (line := line.lstrip("\ufeff").strip()):
                continue
            name = None
            outcome: _Outcome | Future[_Outcome]
            try:
                fields = read_object(line)
                name = fields.get("id")
                transcript = read_transcript(grader.opening.game, fields)
            except InputError as error:
                outcome = error
            else:
                grader.par()  # a game that cannot be searched ends the batch
                if workers:
                    outcome = senders.submit(send, transcript, _openings(grader, transcript))
                else:
                    outcome = _grade(grader, transcript)
            pending.append(writer.submit(write, number, name, outcome))
            while pending and (pending[0].done() or len(pending) > _AHEAD * count):
                pending.popleft().result()
        while pending:
            pending.popleft().result()
    except UnriddleError:
        writer.shutdown()  # the lines that were read still get their grades
        raise
    finally:
        writer.shutdown(wait=False, cancel_futures=True)
        senders.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.stop()


def _openings(grader: Grader, transcript: Transcript) -> _Openings:
    guesses = (row[0] for row in transcript.rows if not isinstance(row, Fault))
    first = next((guess for guess in guesses if not forbidden(grader.opening, guess)), None)
    if first is not None:
        with suppress(UnriddleError):  # the worker reports it
            grader.value(grader.opening, first)
    return {guess: grader.openings[guess] for guess in (None, first) if guess in grader.openings}


def _grade(grader: Grader, transcript: Transcript) -> _Outcome:
    try:
        return grade_transcript(grader, transcript)
    except UnriddleError as error:
        return error


class _Worker:
    """A process that grades with one thread. It starts when it gets its first game."""

    def __init__(self, grader: Grader) -> None:
        self._grader, self._is_stopped, self._lock = grader, False, threading.Lock()
        self._process: BaseProcess | None = None

    def grade(self, transcript: Transcript, openings: _Openings) -> _Outcome:
        try:
            with self._lock:
                if self._is_stopped:
                    raise EOFError
                if self._process is None or not self._process.is_alive():
                    self._start()
            self._pipe.send((transcript, openings))
            outcome: _Outcome = self._pipe.recv()
        except (EOFError, OSError):
            self._kill()
            return UnriddleError("The process that graded this game ended early, perhaps for lack of memory.")
        if isinstance(outcome, UnriddleError):
            return outcome
        return replace(outcome[0], game=self._grader.opening.game), outcome[1]

    def _start(self) -> None:
        context, grader = multiprocessing.get_context("spawn"), self._grader
        self._pipe, far_end = context.Pipe()
        memory = grader.resources.memory and max(grader.resources.memory // grader.resources.thread_count, 1)
        resources = replace(grader.resources, threads=1, memory=memory, progress=None)
        process = context.Process(target=_serve, args=(far_end,), daemon=True)
        process.start()
        self._process = process
        far_end.close()
        self._pipe.send((grader.opening.rules, grader.options.max_guesses, resources, grader.cache))

    def stop(self) -> None:
        self._is_stopped = True
        self._kill()

    def _kill(self) -> None:
        with self._lock:
            if self._process is not None:
                self._process.kill()
                self._process.join()


def _serve(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent reports it
    logging.disable()
    threading.Thread(target=_end_with_parent, daemon=True).start()
    with suppress(EOFError, ConnectionError):
        rules, max_guesses, resources, cache = pipe.recv()
        options = Options(max_guesses=max_guesses)
        grader = Grader(start(rules), options, resources, cache)
        while True:
            transcript, openings = pipe.recv()
            grader.openings |= openings
            outcome = _grade(grader, transcript)
            if not isinstance(outcome, UnriddleError):  # the game is large, and the parent has it
                outcome = replace(outcome[0], game=None), outcome[1]  # type: ignore[arg-type]
            pipe.send(outcome)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
