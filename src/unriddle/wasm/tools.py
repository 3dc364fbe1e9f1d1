"""What the build fetches and runs: Pyodide from npm, wheels and a linker from PyPI, and Python under Node."""

import hashlib
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

from unriddle.errors import UnriddleError
from unriddle.files import cache_folder

PYODIDE = "314.0.8"
_PLATFORM = "--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"
_LINKER = "ziglang==0.17.1"  # it holds LLVM's wasm-ld, and installs without an administrator


def cached(name: str, key: object, make: Callable[[Path], object]) -> Path:
    """The file or folder that `make` writes to the path that it is given. It is made once for each key's `repr`."""
    folder = cache_folder() / "wasm"
    path = folder / f"{hashlib.sha256(repr(key).encode()).hexdigest()[:20]}-{name}"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as draft:
            make(Path(draft, name))
            if not path.exists():  # another build may have been quicker
                Path(draft, name).replace(path)
    return path


def run(*command: object, given: bytes = b"") -> bytes:
    done = subprocess.run([*map(str, command)], input=given, capture_output=True, env=_environment())
    if done.returncode:
        raise UnriddleError(f"{' '.join(map(str, command))[:200]} failed. {done.stderr.decode(errors='replace')}")
    return done.stdout


def _environment() -> dict[str, str]:
    return os.environ | {"NUMBA_DISABLE_JIT": "0", "OPENBLAS_NUM_THREADS": "1"}


def _program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise UnriddleError(f"The build needs {name}, which comes with Node.js 20.19 or later. Install that.")
    return path


def pyodide() -> Path:
    """The folder of npm's package."""

    def fetch(path: Path) -> None:
        run(_program("npm"), "pack", f"pyodide@{PYODIDE}", "--pack-destination", path.parent)
        with tarfile.open(next(path.parent.glob("*.tgz"))) as archive:
            archive.extractall(path, filter="data")

    return cached("pyodide", PYODIDE, fetch) / "package"


def wheel(requirement: str, platform: tuple[str, ...] = _PLATFORM) -> Path:
    def fetch(path: Path) -> None:
        home = cached("pip", sys.version, lambda folder: run(sys.executable, "-m", "venv", folder))
        python = home / ("Scripts" if sys.platform == "win32" else "bin") / "python"
        run(python, "-m", "pip", "download", "--no-deps", "--only-binary", ":all:", *platform, "-d", path, requirement)

    return next(cached("wheel", (requirement, platform), fetch).iterdir())


def linker() -> tuple[Path, str]:
    """The start of the command."""

    def unpack(path: Path) -> None:
        with zipfile.ZipFile(wheel(_LINKER, ())) as archive:
            path.write_bytes(archive.read(f"ziglang/{name}"))
        path.chmod(0o755)

    name = "zig.exe" if sys.platform == "win32" else "zig"
    return cached(name, _LINKER, unpack), "wasm-ld"


def node_command(loader: Path, code: str, *folders: Path) -> list[str]:
    """`run.mjs` explains the arguments."""
    return [_program("node"), str(Path(__file__).with_name("run.mjs")), str(loader), code, *map(str, folders)]
