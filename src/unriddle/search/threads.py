"""Running kernels in threads, such that Ctrl-C never leaves one running in arrays that are used again."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Generic, TypeVar

from unriddle import stopping
from unriddle.machine import IS_BROWSER

T = TypeVar("T")
Job = Callable[[], None]
_POLL_SECONDS = 0.05
if os.name == "nt":
    # A kernel takes about 2 KB of stack for each of up to 2,000 guesses. A thread has 2 MB here, and 8 MB on Linux.
    threading.stack_size(max(threading.stack_size(), 8 << 20))


class Inbox(Generic[T]):
    """Items that any thread puts, and that one thread takes while signals may come.

    Neither of the standard queues will do. `SimpleQueue.get` waits for ever if a signal's handler outlasts its timeout,
    and a KeyboardInterrupt can leave the lock of a `Queue` held.
    """

    def __init__(self) -> None:
        self._items: deque[T] = deque()
        self._bell = threading.Lock()
        self._bell.acquire()

    def put(self, item: T) -> None:
        self._items.append(item)
        with suppress(RuntimeError):  # it has been rung already
            self._bell.release()

    def take(self, seconds: float) -> list[T]:
        """All the items, after a wait of at most `seconds` for the first."""
        if not self._items:
            self._bell.acquire(timeout=seconds)
        return [self._items.popleft() for _ in range(len(self._items))]


class _Run:
    """Jobs, each in a thread that holds a lock for as long as it works.

    `Thread.join` and `is_alive` are never used: on Python 3.11 a KeyboardInterrupt inside them marks a running thread
    as finished. Plain locks have no such state.
    """

    def __init__(self, jobs: Sequence[Job], stop: Job | None) -> None:
        self._jobs, self._stop = [(job, threading.Lock()) for job in jobs], stop
        self._outcomes: Inbox[BaseException | None] = Inbox()
        self.is_closed = False

    def perform(self, poll: Job) -> None:
        try:
            if IS_BROWSER:
                self._perform_here(poll)
                return
            for job, lock in self._jobs:
                threading.Thread(target=self._work, args=(job, lock), daemon=True).start()
            running = len(self._jobs)
            while running:
                outcomes = self._outcomes.take(_POLL_SECONDS)
                running -= len(outcomes)
                for error in filter(None, outcomes):
                    raise error
                if not outcomes:
                    poll()
        finally:
            self.close()

    def _perform_here(self, poll: Job) -> None:
        """One job after the other, and the kernels' pulse polls. No exception can pass through a kernel."""
        from unriddle.jit.prebuilt import watched

        errors: list[BaseException] = []

        def watch() -> None:
            try:
                if not errors:
                    stopping.poll()
                    poll()
            except BaseException as error:
                errors.append(error)
                if self._stop:
                    self._stop()

        try:
            with watched(watch):
                for job, _ in self._jobs:
                    if not errors:
                        job()
        finally:
            if errors:  # it came before any that the job raised
                raise errors.pop()

    def close(self) -> None:
        """Once this returns, no job that `stop` can end is running, and none will start."""
        self.is_closed = True
        if self._stop:
            self._stop()
            for _, lock in self._jobs:
                with lock:
                    pass

    def _work(self, job: Job, lock: threading.Lock) -> None:
        outcome = None
        with lock:
            try:
                if not self.is_closed:
                    job()
            except BaseException as error:
                outcome = error
        self._outcomes.put(outcome)


def run_all(jobs: Sequence[Job], poll: Job, stop: Job | None = None) -> None:
    """Run the jobs, and call `poll` meanwhile. If anything raises, jobs that `stop` can end are waited for."""
    _Run(jobs, stop).perform(poll)


class Guard:
    """Lets one search at a time use a set of arrays."""

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._last: _Run | None = None

    @contextmanager
    def held(self) -> Iterator[Callable[[Sequence[Job], Job, Job], None]]:
        """Wait until no kernel runs in the arrays. Yields the only `run_all` that may start kernels in them."""
        with self._lock:
            if self._last and not self._last.is_closed:
                raise RuntimeError("A search cannot start in a workspace that another search is using.")
            if self._last:
                self._last.close()  # a second Ctrl-C may have cut its wait short
            yield self._run_all

    def _run_all(self, jobs: Sequence[Job], poll: Job, stop: Job) -> None:
        self._last = _Run(jobs, stop)
        self._last.perform(poll)


def drain(
    expand: Callable[[T], list[T]], tasks: list[T], threads: int, poll: Callable[[], None], stop: Callable[[], None]
) -> None:
    """Expand the tasks, and those that they give rise to, until none is left."""
    changed, busy, stopped = threading.Condition(), 0, False

    def work() -> None:
        nonlocal busy
        while True:
            with changed:
                while busy and not tasks and not stopped:
                    changed.wait()
                if stopped or not tasks:
                    return
                task, busy = tasks.pop(), busy + 1
            more = expand(task)
            with changed:
                tasks.extend(more)
                busy -= 1
                changed.notify_all()

    def stop_all() -> None:
        nonlocal stopped
        stop()
        with changed:
            stopped = True
            changed.notify_all()

    run_all([work] * threads, poll, stop_all)
