"""Ctrl-C, Ctrl-Break, SIGTERM and SIGHUP end the process within a second, unless it has a result to save first."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from typing import NoReturn, ParamSpec

from unriddle import stopping

P = ParamSpec("P")
_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGBREAK", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
_GRACE_SECONDS = 0.7
_ECHO_SECONDS = 0.1  # programs such as `timeout` send one signal twice
_SHOW_CURSOR = b"\x1b[?25h"


class _Handler:
    """The process's signal handler, with its state."""

    farewell = "Interrupted."

    def __init__(self) -> None:
        self.received: int | None = None
        self.is_deferring = False
        self._received_at = 0.0
        self._leaving = threading.RLock()

    def __call__(self, number: int, frame: object) -> None:
        if stopping.obey_if_overdue():
            return
        if self.received is not None:
            # Only a person presses Ctrl-C twice. A closed terminal repeats SIGHUP, and that must not lose the result.
            if number == signal.SIGINT and time.monotonic() > self._received_at + _ECHO_SECONDS:
                self.leave()
            return
        self.received, self._received_at = number, time.monotonic()
        if not self.is_deferring:
            raise KeyboardInterrupt  # lets work in hand clean up, for as long as `watch` allows
        stopping.ask(number)

    def watch(self, reader: int) -> None:
        """Read the numbers of signals as they arrive. Python calls no handler while its main thread is in a kernel."""
        with open(reader, "rb", buffering=0) as numbers:
            while byte := numbers.read(1):
                is_ours = signal.getsignal(byte[0]) is self  # the explorer's server has handlers of its own
                if is_ours and not self.is_deferring:
                    time.sleep(_GRACE_SECONDS)
                    if not self.is_deferring:
                        self.received = self.received or byte[0]
                        self.leave()

    def leave(self) -> NoReturn:
        """Exit at once, since a normal exit could wait for a thread that is still in a kernel."""
        with self._leaving:
            with suppress(OSError, ValueError, AttributeError):
                sys.stdout.flush()
            with suppress(OSError):
                if os.isatty(2):
                    _show_cursor()
                os.write(2, self.farewell.encode() + b"\n")
            os._exit(128 + (self.received or signal.SIGINT))


_handler = _Handler()


def _show_cursor() -> None:
    """The display of progress hides it."""
    if os.name == "nt":  # its older console would print the code as text, and Rich knows which one this is
        from rich.console import Console

        with open(2, "w", closefd=False) as terminal:
            Console(file=terminal).show_cursor()
    else:
        os.write(2, _SHOW_CURSOR)
    os.write(2, b"\n")


@contextmanager
def handling_signals() -> Iterator[None]:
    """Signals that the process was told to ignore, as by `nohup`, stay ignored."""
    taken = {}
    if threading.current_thread() is threading.main_thread():
        for number in _SIGNALS:
            if signal.getsignal(number) in (signal.default_int_handler, signal.SIG_DFL):
                taken[number] = signal.signal(number, _handler)
    try:
        with _watching() if taken else nullcontext():
            yield
    except KeyboardInterrupt:
        _handler.leave()
    finally:
        if _handler.received is not None:  # the signal was deferred, or a library swallowed the exception
            _handler.leave()
        _handler.is_deferring, _handler.farewell = False, _Handler.farewell
        for number, former in taken.items():
            signal.signal(number, former)


@contextmanager
def _watching() -> Iterator[None]:
    reader, writer = os.pipe()
    if reader == 2:  # stderr is closed, and the command will put something else there
        reader = os.dup(reader)
    if os.name == "posix":  # Windows takes a pipe that blocks, and Python 3.11 has no other there
        os.set_blocking(writer, False)
    former = signal.set_wakeup_fd(writer, warn_on_full_buffer=False)
    threading.Thread(target=_handler.watch, args=[reader], daemon=True).start()
    try:
        yield
    finally:
        signal.set_wakeup_fd(former)
        os.close(writer)


def stop_at_next_report(report: Callable[P, None], sought: str = "a strategy") -> Callable[P, None]:
    """Wrap a search's progress callback. From its first call, a signal only asks the search to stop.

    The process exits once the command is done.
    """
    _handler.farewell = f"Interrupted before {sought} was found."

    def checked(*arguments: P.args, **keywords: P.kwargs) -> None:
        _handler.is_deferring = True
        stopping.obey()
        report(*arguments, **keywords)

    return checked


def finish_undisturbed() -> None:
    """Defer signals to the end of the command, which has a result to save."""
    _handler.is_deferring, _handler.farewell = True, _Handler.farewell
