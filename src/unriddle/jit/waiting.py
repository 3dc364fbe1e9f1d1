"""Running the compiler's process, and telling the user that it runs."""

import logging
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from unriddle import clock, stopping
from unriddle.errors import UnriddleError
from unriddle.jit.arguments import Kind

_SAY_EVERY = 5  # seconds
listeners: list[Callable[[bool], None]] = []
"""Each is told when this process starts to wait for a compiler, and when it stops."""


class _Waits:
    """All threads' waits for a compiler. The clock stands still while there is any."""

    def __init__(self) -> None:
        self._lock, self._count = threading.Lock(), 0
        self._began: float | None = None
        self._said = 0

    def change(self, step: int) -> None:
        with self._lock:
            self._count += step
            if self._began is None:
                self._began = time.monotonic()
                _say("Compiling for this machine. Each kind of search does so once, for up to half a minute.")
            if self._count == max(step, 0):  # the first has begun, or the last has ended
                (clock.stop if self._count else clock.resume)()
                for listener in listeners:
                    listener(bool(self._count))

    def pulse(self) -> None:
        stopping.abandon_wait()
        with self._lock:
            seconds = int(time.monotonic() - (self._began or 0))
            if seconds >= self._said + _SAY_EVERY:
                self._said = seconds
                _say(f"Still compiling, after {seconds} s.")


_waits = _Waits()


def _say(text: str) -> None:
    logging.getLogger("unriddle").info(text, extra={"is_progress": True})


@contextmanager
def compiling() -> Iterator[Callable[[], None]]:
    """Yields a function to call now and then."""
    _waits.change(1)
    try:
        yield _waits.pulse
    finally:
        _waits.change(-1)


def run_compiler(function: Callable[..., Any], kinds: tuple[Kind, ...], name: str, pulse: Callable[[], None]) -> bytes:
    """The object file for an entry. `name` is the digest that the compiler's own copy of the sources must have."""
    import pickle
    import subprocess

    from unriddle.children import DEAF_TO_CTRL_C

    job = pickle.dumps((function.__module__, function.__name__, kinds, name, os.getpid()))
    settings = {"PYTHONPATH": os.pathsep.join(sys.path), "NUMBA_DISABLE_JIT": "0", "OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "unriddle.jit.compiler", job.hex()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | settings,
        **DEAF_TO_CTRL_C,  # this process may still need the code to finish its tree
    ) as process:
        try:
            while process.returncode is None:
                with suppress(subprocess.TimeoutExpired):
                    code, errors = process.communicate(timeout=0.5)
                pulse()
        finally:
            process.kill()
    if process.returncode:
        cause = errors.decode(errors="replace").strip() or f"The compiler ended with code {process.returncode}."
        raise UnriddleError(f"The kernel {function.__name__} could not be compiled. {cause}")
    return bytes(code)
