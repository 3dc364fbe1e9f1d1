"""In a browser: the kernels that were compiled ahead of time to WebAssembly, and the pulse that stands in for threads.

There is one thread, so nothing can watch a kernel from outside. Instead a kernel calls `pulse` now and then, where it
reads a word that other threads might write.
"""

import ctypes
import hashlib
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from unriddle import packs
from unriddle.errors import UnriddleError
from unriddle.jit.arguments import Kind

FOLDER = Path(__file__).with_name("kernels-wasm")
CALL, ON_PULSE = "unriddle_call", "unriddle_on_pulse"
"""What a library exports: a Python function's body that takes the address of a block, and the variable for `pulse`."""
PULSE_SECONDS = 0.05
on_missing: Callable[[Callable[..., Any], tuple[Kind, ...], Path], None] | None = None
"""Set by the build, which learns here what to compile, and writes the library to that path."""
_watchers: list[Callable[[], None]] = []
_due = 0.0
_kept: list[object] = []


class MissingKernelError(UnriddleError):
    """The build's rehearsal never called a kernel with arguments of these kinds."""


class _Method(ctypes.Structure):
    """CPython's `PyMethodDef`. A call through it costs a small part of one through ctypes."""

    _fields_ = ("name", ctypes.c_char_p), ("body", ctypes.c_void_p), ("flags", ctypes.c_int), ("doc", ctypes.c_char_p)


_ONE_ARGUMENT = 8  # METH_O


def load(function: Callable[..., Any], kinds: tuple[Kind, ...]) -> Callable[[int, int, int], int]:
    """The entry for arguments of these kinds, to be called as its machine code is."""
    name = f"{function.__module__}.{function.__name__}"
    path = FOLDER / f"{name}-{hashlib.sha256(repr(kinds).encode()).hexdigest()[:12]}.so"
    packs.require("kernels")
    if not path.exists():
        if on_missing is None:
            raise MissingKernelError(
                f"This cannot run in a browser, whose build lacks the kernel {path.stem}. Use the command line."
            )
        on_missing(function, kinds, path)
    library = ctypes.CDLL(str(path))
    ctypes.c_void_p.in_dll(library, ON_PULSE).value = ctypes.cast(_PULSE, ctypes.c_void_p).value
    method = _Method(b"kernel", ctypes.cast(library[CALL], ctypes.c_void_p), _ONE_ARGUMENT)
    _kept.append(method)
    make = ctypes.PYFUNCTYPE(ctypes.py_object, *[ctypes.c_void_p] * 3)(("PyCFunction_NewEx", ctypes.pythonapi))
    call = make(ctypes.addressof(method), None, None)

    def run(result: int, exception: int, block: int) -> int:
        pulse()  # a job may be many short calls
        return int(call(block))

    return run


@contextmanager
def watched(watcher: Callable[[], None]) -> Iterator[None]:
    """Each pulse within this block calls `watcher`, which must not raise."""
    global _due
    if not _watchers:
        _due = time.monotonic() + PULSE_SECONDS
    _watchers.append(watcher)
    try:
        yield
    finally:
        _watchers.pop()


def pulse() -> None:
    global _due, _watchers
    if _watchers and time.monotonic() >= _due:
        watchers, _watchers = _watchers, []  # a watcher may run kernels itself
        try:
            for watcher in watchers:
                watcher()
        finally:
            _watchers, _due = watchers, time.monotonic() + PULSE_SECONDS


def read_with_pulse(array: Any, at: int) -> Any:
    """`read_shared` for a kernel that runs as Python."""
    pulse()
    return array[at]


_PULSE = ctypes.CFUNCTYPE(None)(pulse)
