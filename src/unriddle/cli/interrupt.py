"""Ctrl-C ends the process within a second, whatever is running, unless a search has a result to save first."""

import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NoReturn

from unriddle import clock

_GRACE_SECONDS = 0.7
_SHOW_CURSOR = b"\x1b[?25h"
_leaving = threading.RLock()


@contextmanager
def prompt_interrupt() -> Iterator[None]:
    ours = threading.current_thread() is threading.main_thread()
    ours = ours and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if ours:
        signal.signal(signal.SIGINT, _interrupt)
    try:
        yield
    except KeyboardInterrupt:
        _leave()
    finally:
        if ours:
            if signal.getsignal(signal.SIGINT) is not _interrupt:
                _leave()  # a library swallowed the exception, or turned it into another
            signal.signal(signal.SIGINT, signal.default_int_handler)


def _interrupt(number: int, frame: object) -> None:
    """The exception lets work in hand clean up. The timer covers a clean-up that is slow or never starts."""
    if clock.is_worth_waiting():
        signal.signal(signal.SIGINT, lambda number, frame: _leave())
    else:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threading.Timer(_GRACE_SECONDS, _leave).start()
    raise KeyboardInterrupt


def _leave() -> NoReturn:
    """A normal exit could wait for, or crash in, a thread that is compiling."""
    with _leaving:
        with suppress(OSError, ValueError):
            sys.stdout.flush()
        with suppress(OSError):
            os.write(2, (_SHOW_CURSOR + b"\n" if os.isatty(2) else b"") + b"Interrupted.\n")
        os._exit(130)
