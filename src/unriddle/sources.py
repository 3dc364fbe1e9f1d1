"""A digest of the package's source, to tell whether a result was made by this very code."""

# Every warm `advise` waits for this, and pathlib takes several times as long.
# ruff: noqa: PTH112, PTH116, PTH120, PTH123, PTH208

import hashlib
import os
from collections.abc import Iterable, Iterator

PACKAGE = os.path.dirname(__file__)


def source_digest(folders: Iterable[str], package: str = PACKAGE) -> str:
    """Of the top level and these folders. It is the same wherever they are installed, and whatever their line ends."""
    digest = hashlib.sha256()
    for name in _modules(package, "", set(folders)):
        with open(f"{package}/{name}", "rb", buffering=0) as file:
            digest.update(f"\0{name}\0".encode() + file.read().replace(b"\r", b""))
    return digest.hexdigest()


def source_stamp(folders: Iterable[str], package: str = PACKAGE) -> str:
    """It changes whenever the source may have, and reads no file. On POSIX no copy can keep a file's ctime."""
    statuses = {name: os.stat(f"{package}/{name}") for name in _modules(package, "", set(folders))}
    stamps = [(name, status.st_size, status.st_mtime_ns, status.st_ctime_ns) for name, status in statuses.items()]
    return hashlib.sha256(repr((package, stamps)).encode()).hexdigest()


def _modules(package: str, folder: str, wanted: set[str]) -> Iterator[str]:
    for name in sorted(os.listdir(f"{package}/{folder}")):
        if name.endswith(".py") and not name.startswith("."):
            yield folder + name
        elif (folder or name in wanted) and name != "__pycache__" and os.path.isdir(f"{package}/{folder}{name}"):
            yield from _modules(package, f"{folder}{name}/", wanted)
