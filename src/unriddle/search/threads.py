"""Running kernels in threads."""

import threading
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")
_POLL_SECONDS = 0.05


def run_all(
    jobs: Sequence[Callable[[], None]], poll: Callable[[], None], stop: Callable[[], None] | None = None
) -> None:
    """Run the jobs while this thread stays awake to Ctrl-C. Jobs that `stop` can end are waited for."""
    errors: list[BaseException] = []

    def guarded(job: Callable[[], None]) -> None:
        try:
            job()
        except BaseException as error:
            errors.append(error)
            if stop:
                stop()

    threads = [threading.Thread(target=guarded, args=(job,), daemon=True) for job in jobs]
    try:
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(_POLL_SECONDS)
            while thread.is_alive():
                poll()
                thread.join(_POLL_SECONDS)
    except BaseException:
        if stop:
            stop()
            for thread in filter(threading.Thread.is_alive, threads):
                thread.join()
        raise
    if errors:
        raise errors[0]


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
