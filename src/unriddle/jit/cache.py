"""Machine code on disk: a file for each entry, named by a digest of all that went into it, so none is ever stale."""

import functools
import hashlib
import logging
import os
import stat
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from importlib.util import find_spec
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any

import numpy as np
import platformdirs

from unriddle import files
from unriddle.errors import InputError
from unriddle.jit import waiting
from unriddle.jit.arguments import Kind
from unriddle.jit.eviction import evict, mark_used

SYMBOL = "unriddle_entry"
_SETTINGS = "NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES", "NUMBA_BOUNDSCHECK"
_PATIENCE = 300  # seconds; the process that is compiling may have been suspended
_TOOLS = hashlib.sha256(
    b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("compiler", "packed", "intrinsics"))
).digest()
_sources: dict[str, bytes] = {}


@functools.cache
def note_sources(module: str) -> None:
    """Called as a module of kernels is imported. By the first call an upgrade may have replaced its file."""
    _sources[module] = hashlib.sha256(Path(str(sys.modules[module].__file__)).read_bytes()).digest()


@functools.cache
def native_llvm() -> Any:
    import llvmlite.binding as llvm

    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm


def machine_code(function: Callable[..., Any], kinds: tuple[Kind, ...]) -> bytes:
    name = file_name(function, kinds)
    if code := _read(name):
        return code
    folder = next(filter(_is_writable, _folders()), None)
    with waiting.compiling() as pulse, _turn(folder / f"{name}.lock", pulse) if folder else nullcontext():
        if not (code := _read(name)):
            code = waiting.run_compiler(function, kinds, name, pulse)
            _write(folder, name, code)
    return code


def file_name(function: Callable[..., Any], kinds: tuple[Kind, ...]) -> str:
    llvm = native_llvm()
    machine = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    parts = _TOOLS, _compilers(), machine, [*map(os.environ.get, _SETTINGS)], kinds, [*_ingredients(function, set())]
    return f"{function.__module__}.{function.__name__}-{hashlib.sha256(repr(parts).encode()).hexdigest()[:24]}.kernel"


@functools.cache
def _compilers() -> list[bytes]:
    """The files that state the versions of Numba and llvmlite. Importing Numba to ask it is slow."""
    folders = (Path(str(spec.origin)).parent for spec in map(find_spec, ("numba", "llvmlite")) if spec)
    return [(folder / "_version.py").read_bytes() for folder in folders]


def _ingredients(thing: Any, seen: set[int]) -> Iterator[object]:
    """The source file of each kernel that `thing` can reach, and the value of each constant that they name."""
    thing = getattr(thing, "function", thing)
    if isinstance(thing, FunctionType) and id(thing) not in seen:
        seen.add(id(thing))
        yield thing.__qualname__, _sources[thing.__module__]
        for name, value in used_globals(thing).items():
            yield name
            yield from _ingredients(value, seen)
    elif isinstance(thing, tuple):
        yield len(thing)
        for item in thing:
            yield from _ingredients(item, seen)
    elif isinstance(thing, np.ndarray | np.generic):
        yield str(thing.dtype), thing.shape, thing.tobytes()
    elif isinstance(thing, int | float | str | bytes | np.dtype | None) or type(thing).__name__ == "Intrinsic":
        yield thing
    elif getattr(thing, "__name__", "").startswith("unriddle."):
        raise TypeError(f"A kernel must import what it uses from {thing.__name__} by name, or its changes are missed.")


def used_globals(function: FunctionType) -> dict[str, Any]:
    def names_in(code: CodeType) -> set[str]:
        return set(code.co_names).union(*(names_in(inner) for inner in code.co_consts if isinstance(inner, CodeType)))

    space = function.__globals__
    return {name: space[name] for name in sorted(names_in(function.__code__)) if name in space}


def _read(name: str) -> bytes | None:
    for folder in _folders():
        if not _is_moved() and files.is_foreign(folder / name):  # as where the home folder is /tmp
            continue
        with suppress(OSError, zlib.error):
            code = zlib.decompress((folder / name).read_bytes())  # its checksum keeps a damaged file from being run
            mark_used(folder / name)
            return code
    return None


def _write(folder: Path | None, name: str, code: bytes) -> None:
    with suppress(InputError):
        if folder:
            with files.writing(folder / name, is_private=not _is_moved()) as file:
                file.write(zlib.compress(code, 1))
            for pattern in "*.kernel", "*.kernel.lock", ".unriddle-*.tmp":
                evict(folder, pattern)
            return
    _warn_unsaved()


@contextmanager
def _turn(path: Path, pulse: Callable[[], None]) -> Iterator[None]:
    """Wait while another process compiles this entry. Without the lock both compile, which is only slower."""
    import filelock

    def is_cancelled() -> bool:
        pulse()
        return False

    lock = filelock.FileLock(path, fallback_to_soft=False)
    with suppress(OSError):  # a timeout is one too
        lock.acquire(_PATIENCE, cancel_check=is_cancelled)
    try:
        yield
    finally:
        with suppress(OSError):
            lock.release()
            path.unlink()


def _folders() -> Iterator[Path]:
    """The user's cache; where that cannot be written, also a temporary folder that only this user can write."""
    usual = Path(
        os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("unriddle", appauthor=False), "kernels"
    )
    if not _is_moved():
        with suppress(OSError):
            files.make_private(usual.parent)
    yield usual
    if not _is_writable(usual) and hasattr(os, "getuid"):
        import tempfile

        try:
            spare = Path(tempfile.gettempdir(), f"unriddle-kernels-{os.getuid()}")
            with suppress(FileExistsError):
                spare.mkdir(mode=0o700)
            found = spare.lstat()
        except OSError:
            return
        if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
            yield spare


def _is_moved() -> bool:
    """Kernels hold nothing of the user's, and a folder that was chosen for them may serve several users."""
    return bool(os.environ.get("NUMBA_CACHE_DIR"))


def _is_writable(folder: Path) -> bool:
    try:
        if _is_moved():
            folder.mkdir(parents=True, exist_ok=True)
        else:
            files.make_private(folder)
    except OSError:
        return False
    return os.access(folder, os.W_OK | os.X_OK)


@functools.cache
def _warn_unsaved() -> None:
    logging.getLogger("unriddle").warning(
        "Compiled code cannot be saved, so every run compiles. Set NUMBA_CACHE_DIR to a folder that you can write."
    )
