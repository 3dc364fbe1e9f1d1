"""Whether this process runs in a browser, and how much memory it may still take."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from unriddle import limits
from unriddle.errors import TooLargeError

IS_BROWSER = sys.platform == "emscripten"
"""Under Pyodide, be that in Node. There are no threads, no other processes and no Numba."""
_UNMAPPED = 800 << 20  # the addresses that Numba and the kernels may yet take
_ALWAYS_FREE = 64 << 20


def require_memory(what: str, size: int) -> None:
    """Refuse an array of `size` bytes that would not fit. `what` is a plural."""
    if size > _ALWAYS_FREE and size > (free := free_memory()):
        raise TooLargeError(
            f"{what} need {size >> 20:,} MiB, and {free >> 20:,} MiB are free. Use fewer secrets or guesses."
        )


def free_memory() -> int:
    """Free memory, within the limits of a container and of `ulimit -v`."""
    if IS_BROWSER:
        return _free_in_browser()
    import psutil

    free = [psutil.virtual_memory().available]
    process = psutil.Process()
    free += [limit - process.memory_info().rss for limit in _cgroup_limits(Path("/proc/self"))]
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free.append(cap - process.memory_info().vms - _UNMAPPED)
    return max(min(free), 0)


def _free_in_browser() -> int:
    """No browser tells what a page may take, and it ends one that takes too much. So the limit is fixed."""
    import ctypes
    import gc

    def taken() -> int:
        figures = (ctypes.c_size_t * 10)()
        mallinfo(figures)  # in WebAssembly the place for a struct that is returned comes as an argument
        return int(figures[7])  # uordblks

    mallinfo = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(("mallinfo", ctypes.pythonapi))
    if taken() > limits.MAX_BROWSER_BYTES // 4:
        gc.collect()  # the workspaces of former searches lie in cycles
    return max(limits.MAX_BROWSER_BYTES - taken(), 0)


def _cgroup_limits(process: Path) -> list[int]:
    """The memory limits of a process's cgroups and of all that enclose them. `process` is its folder in /proc."""
    found = []
    with suppress(OSError, ValueError):  # not Linux
        for file in _limit_files(process):
            with suppress(OSError, ValueError):  # no such file, or "max"
                found.append(int(file.read_text()))
    return found


def _limit_files(process: Path) -> Iterator[Path]:
    groups: dict[str, PurePosixPath] = {}  # by controller; version 2 has the empty name
    for line in (process / "cgroup").read_text(errors="surrogateescape").splitlines():
        _, controllers, path = line.split(":", 2)
        groups |= dict.fromkeys(controllers.split(","), PurePosixPath(path))
    for line in (process / "mountinfo").read_text(errors="surrogateescape").splitlines():
        mount, _, system = line.partition(" - ")
        root, folder = mount.split(" ")[3:5]
        kind, *_, settings = system.split(" ")
        if kind == "cgroup2":
            group, name = groups.get(""), "memory.max"
        elif kind == "cgroup" and "memory" in settings.split(","):
            group, name = groups.get("memory"), "memory.limit_in_bytes"
        else:
            continue
        if group is not None and group.is_relative_to(root):  # a container mounts only its own part of the tree
            inner = group.relative_to(root)
            yield from (Path(folder, level, name) for level in (inner, *inner.parents))
