"""How much memory this process may still take."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

from unriddle.errors import TooLargeError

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
    import psutil

    free = [psutil.virtual_memory().available]
    process = psutil.Process()
    free += [limit - process.memory_info().rss for limit in _cgroup_limits(Path("/proc/self"))]
    if hasattr(psutil, "RLIMIT_AS") and (cap := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
        free.append(cap - process.memory_info().vms - _UNMAPPED)
    return max(min(free), 0)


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
