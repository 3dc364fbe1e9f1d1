"""The zip files of the build, in which each Python module is bytecode. Only Pyodide's own Python can write that."""

import hashlib
import tempfile
import zipfile
from collections.abc import Mapping
from pathlib import Path

from unriddle.wasm import tools

Files = Mapping[str, bytes]
"""By their paths in an archive."""
_COMPILE = """
from pathlib import Path
from py_compile import PycInvalidationMode, compile

for job in Path("/host/0/jobs").read_text().splitlines():
    digest, level, name = job.split(" ", 2)
    compile(f"/host/0/{digest}", f"/host/1/{digest}", name, True, int(level), PycInvalidationMode.UNCHECKED_HASH)
"""


def read(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def write(path: Path, files: Files) -> None:
    """The same files always give the same bytes."""
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name], zipfile.ZIP_DEFLATED, 9)


def with_bytecode(files: Files, keeps_docstrings: bool = True) -> dict[str, bytes]:
    """Each `.py` becomes a `.pyc`. Without docstrings it also has no assertions."""
    level, store = 0 if keeps_docstrings else 2, tools.cached("bytecode", tools.PYODIDE, Path.mkdir)
    digests = {
        name: hashlib.sha256(f"{level}{name}\0".encode() + source).hexdigest()[:32]
        for name, source in files.items()
        if name.endswith(".py")
    }
    if new := {name: digest for name, digest in digests.items() if not (store / digest).exists()}:
        with tempfile.TemporaryDirectory() as folder:
            for name, digest in new.items():
                Path(folder, digest).write_bytes(files[name])
            Path(folder, "jobs").write_text("\n".join(f"{digest} {level} {name}" for name, digest in new.items()))
            tools.run(*tools.node_command(tools.pyodide() / "pyodide.mjs", _COMPILE, Path(folder), store))
    others = {name: content for name, content in files.items() if name not in digests}
    return others | {name + "c": (store / digest).read_bytes() for name, digest in digests.items()}
