"""A request that the search of this process should stop and keep its best: a signal, or Cancel in the explorer.

The search stops at its next report of progress, where no update is half done. A step that makes no reports, such as
building a reply matrix, is broken into a little later. Verifying and saving the result are never disturbed.
"""

import _thread
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_PATIENCE_SECONDS = 1.0
_is_asked = _has_stopped = _is_overdue = _is_stoppable = False
_POLL_SECONDS = 0.15
_is_cancelled: Callable[[], bool] | None = None
_next_poll = 0.0


@contextmanager
def stoppable() -> Iterator[None]:
    """Around work that may be broken off anywhere, since the caller salvages its result."""
    global _is_stoppable
    former, _is_stoppable = _is_stoppable, True
    try:
        yield
    finally:
        _is_stoppable = former


@contextmanager
def as_time_limit() -> Iterator[None]:
    """A stop that was asked for only ends this block, and the caller returns its best so far."""
    try:
        yield
    except KeyboardInterrupt:
        if not _is_asked:
            raise


@contextmanager
def polled(is_cancelled: Callable[[], bool]) -> Iterator[None]:
    """Where no other thread can `ask`, as in a browser: searches in this block call `is_cancelled` now and then.

    What it raises passes up through the search. After the block, no stop is asked for.
    """
    global _is_cancelled, _next_poll, _is_asked, _has_stopped
    _is_cancelled, _next_poll = is_cancelled, time.monotonic() + _POLL_SECONDS
    try:
        yield
    finally:
        _is_cancelled, _is_asked, _has_stopped = None, False, False


def poll() -> None:
    global _next_poll, _is_asked
    if _is_cancelled and not _is_asked and time.monotonic() >= _next_poll:
        _next_poll = time.monotonic() + _POLL_SECONDS
        _is_asked = bool(_is_cancelled())


def is_asked() -> bool:
    return _is_asked


def ask(number: int = signal.SIGINT) -> None:
    """From any thread. The handler of the signal `number` must call `obey_if_overdue`."""
    global _is_asked
    _is_asked = True
    threading.Thread(target=_remind, args=[number], daemon=True).start()


def _remind(number: int) -> None:
    global _is_overdue
    while not threading.Event().wait(_PATIENCE_SECONDS) and not _has_stopped:
        if _is_stoppable:
            _is_overdue = True
            _thread.interrupt_main(signal.Signals(number))


def obey() -> None:
    """Raise `KeyboardInterrupt` if a stop was asked for. Only once, so that the salvage can report progress."""
    global _has_stopped
    poll()
    if _is_asked and _is_stoppable and not _has_stopped:
        _has_stopped = True
        raise KeyboardInterrupt


def obey_if_overdue() -> bool:
    """Whether the signal that is being handled was only a reminder."""
    global _is_overdue
    was_overdue, _is_overdue = _is_overdue, False
    if was_overdue:
        obey()
    return was_overdue


def abandon_wait() -> None:
    """End a wait, in any thread, that would hold up the stop."""
    global _has_stopped
    if _is_asked and _is_stoppable:
        _has_stopped = True
        raise KeyboardInterrupt
