"""Numba decorators, with a disk cache that cannot serve stale code.

Numba's own cache misses an edit to a callee in another file, so a kernel's folder is named after all the kernel sources
that its module imports, directly or not.
"""

import functools
import hashlib
import logging
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event

from unriddle import clock

F = TypeVar("F", bound=Callable[..., Any])

# Without Numba's runtime nothing is reference counted, and nothing can allocate: buffers come from the caller.
_BARE = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_IMPORT = re.compile(rb"^\s*(?:from|import) unriddle[^\n(]*(?:\([^)]*\))?", re.MULTILINE)


def entry(function: F) -> F:
    """A kernel that Python calls. It releases the GIL and is kept on disk with all its callees."""
    dispatcher = numba.njit(**_BARE)(function)
    folder = _cache_folder(function.__module__.rpartition(".")[2])
    if folder is not None:
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = theirs
    return cast(F, dispatcher)


def kernel(function: F) -> F:
    """A kernel that only other kernels call."""
    return _internal(function, forceinline=False)


def inline(function: F) -> F:
    """A kernel so small that a call would cost more than its body."""
    return _internal(function, forceinline=True)


def view(function: F) -> F:
    """A kernel that returns a slice. Without the runtime only a body that is pasted into its caller can."""
    return cast(F, numba.njit(inline="always", **_BARE)(function))


def _internal(function: F, forceinline: bool) -> F:
    dispatcher = numba.njit(no_cpython_wrapper=True, forceinline=forceinline, **_BARE)(function)
    # Left alone, Numba compiles another copy for each constant that a caller passes.
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, keywords: resolve(tuple(map(numba.types.unliteral, args)), keywords)
    return cast(F, dispatcher)


@functools.cache
def _kernel_sources() -> dict[str, bytes]:
    """By the last part of the module's name. Modules that share it count as one, which errs on the safe side."""
    sources: dict[str, bytes] = {}
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        source = path.read_bytes()
        if path.name == "context.py" or b"unriddle.jit" in source or b"numba" in source:
            sources[path.stem] = sources.get(path.stem, b"") + source
    return sources


@functools.cache
def _cache_folder(module: str) -> Path | None:
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    sources, used = _kernel_sources(), [module]
    for name in used:
        digest.update(sources.get(name, b""))
        imported = re.findall(r"\w+", b" ".join(_IMPORT.findall(sources.get(name, b""))).decode())
        used += [other for other in dict.fromkeys(imported) if other in sources and other not in used]
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("unriddle")
    folder = Path(root, "kernels", digest.hexdigest()[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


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
