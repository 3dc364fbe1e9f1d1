"""Numba decorators for kernels, and the notice that they are being compiled."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from unriddle import clock
from unriddle.kernel_cache import keep_on_disk, note_sources

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime nothing is reference counted, and nothing can allocate: buffers come from the caller.
_BARE = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def entry(function: F) -> F:
    """A kernel that Python calls. It releases the GIL and is kept on disk with all its callees."""
    dispatcher = _dispatcher(function)
    keep_on_disk(dispatcher)
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """A kernel that only other kernels call."""
    return _internal(function, forceinline=False)


def inline(function: F) -> F:
    """A kernel so small that a call would cost more than its body."""
    return _internal(function, forceinline=True)


def view(function: F) -> F:
    """A kernel that returns a slice. Without the runtime only a body that is pasted into its caller can."""
    return cast(F, _dispatcher(function, inline="always"))


def _internal(function: F, forceinline: bool) -> F:
    dispatcher = _dispatcher(function, no_cpython_wrapper=True, forceinline=forceinline)
    # Left alone, Numba compiles another copy for each constant that a caller passes.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, keywords: resolve(tuple(map(numba.types.unliteral, args)), keywords)
    return cast(F, dispatcher)


def _dispatcher(function: Callable[..., Any], **options: object) -> Any:
    note_sources(function.__module__)
    return numba.njit(**options, **_BARE)(function)


class _Announcer(event.Listener):  # type: ignore[misc]
    """Says once that compilation has begun. Loading from the cache raises no such event."""

    said = False

    def on_start(self, happening: Any) -> None:
        clock.stop()
        if not self.said and happening.data["dispatcher"].py_func.__module__.startswith("unriddle."):
            self.said = True
            logging.getLogger("unriddle").info(
                "Compiling for this machine. That happens once and takes up to a minute."
            )

    def on_end(self, happening: Any) -> None:
        clock.resume()


event.register("numba:compile", _Announcer())
