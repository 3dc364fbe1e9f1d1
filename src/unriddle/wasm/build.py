"""The runtime's folder: Pyodide, this package with its kernels, its libraries, its word data, and `boot.js`.

    python -m unriddle.wasm.build FOLDER

`manifest.json` has the sizes of the `first` download and of the `later` packs, and the `holders`: the later pack of
each module or file.
"""

import json
import logging
import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterable
from functools import partial
from importlib.metadata import distribution, version
from pathlib import Path

from unriddle.errors import UnriddleError
from unriddle.games.words.lexicon import PACKAGES
from unriddle.jit import prebuilt
from unriddle.sources import PACKAGE
from unriddle.wasm import archives, kernels, tools, words

NUMPY = "numpy==2.6.0"  # the first with a wheel for Pyodide; the others have the versions that are installed here
FIRST_LIBRARIES = "cachetools", "lazy-loader"
_LATER_LIBRARIES = (
    *("chardet", "commonnexus", "filelock", "lark", "newick", "olefile", "platformdirs", "python-calamine"),
    *("python-sat", "striprtf", "wcwidth", "xlfmt", "xlrd"),
)
_UNUSED_IN_WHEELS = re.compile(
    r"\.(pyi|pxd|pyx|h|c|a|typed)$|(^|/)tests/|\.dist-info/|\.data/|^pysat/examples/|^olefile/olefile2"
    r"|^numpy/(f2py|fft|_pyinstaller|_core/(include|lib)|random/_examples)/|^numpy/_core/_(\w+_tests|simd)\."
)
_UNUSED_IN_PACKAGE = re.compile(r"__pycache__|/\.|^unriddle/(bench|cli|web/site|web/static|engine/cluster)/")
_RARE_MODULES = {
    *("_pydatetime", "_pydecimal", "_pyio", "_pyrepl", "bdb", "dbm", "doctest", "ftplib", "imaplib", "mailbox"),
    *("multiprocessing", "optparse", "pdb", "pickletools", "pydoc", "pydoc_data", "smtplib", "sqlite3", "tarfile"),
    *("unittest", "wsgiref", "xmlrpc"),
}
"""Of the standard library. They go into a later pack."""
_REHEARSAL = kernels.ASKING + "from unriddle.wasm import rehearsal; rehearsal.run()"
_NOTICE = f"""\
Pyodide {tools.PYODIDE}: Mozilla Public License 2.0. Its source and licence are at https://github.com/pyodide/pyodide
Python, as a part of Pyodide: Python Software Foundation License. See https://docs.python.org/3.14/license.html
The files packs/words-*.zip are derived from {", ".join(PACKAGES)}. The data of wordfreq is under CC BY-SA 4.0, and so
are those files. See https://creativecommons.org/licenses/by-sa/4.0/
"""


def build(folder: Path) -> None:
    """Replace the folder, which must be missing, empty or a former build."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "boot.js").exists():
        raise UnriddleError(f"{folder} holds other files than a former build. Name a new folder.")
    wheels = {name: tools.wheel(f"{name}=={version(name)}") for name in (*FIRST_LIBRARIES, *_LATER_LIBRARIES)}
    wheels["numpy"] = tools.wheel(NUMPY)
    packs = {name: _wheel_pack(wheel) for name, wheel in wheels.items()} | dict(words.packs())
    package = _package_files()
    packs["unriddle"] = tools.cached("unriddle.zip", (tools.PYODIDE, package), partial(_write_bytecode, package))
    packs["stdlib-rare"] = _standard_library(is_rare=True)

    def write_kernels(path: Path) -> None:
        kernels.collect(draft / "boot.js", _REHEARSAL, path.with_name("kernels"))
        inside = prebuilt.FOLDER.relative_to(Path(PACKAGE).parent).as_posix()
        archives.write(path, {f"{inside}/{each.name}": each.read_bytes() for each in path.parent.glob("kernels/*")})

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        draft = Path(scratch, "runtime")
        _copy_pyodide(draft)
        _add_packs(draft, packs)
        packs["kernels"] = tools.cached("kernels.zip", (packs["unriddle"], NUMPY), write_kernels)
        _add_packs(draft, packs)
        (draft / "licences.txt").write_bytes(_licences(wheels))
        if folder.exists():
            folder.rename(Path(scratch, "former"))
        draft.rename(folder)


def _package_files() -> dict[str, bytes]:
    paths = {path.relative_to(Path(PACKAGE).parent).as_posix(): path for path in sorted(Path(PACKAGE).rglob("*"))}
    used = {name: path for name, path in paths.items() if path.is_file() and not _UNUSED_IN_PACKAGE.search(name)}
    return {name: path.read_bytes() for name, path in used.items()}


def _write_bytecode(files: archives.Files, path: Path, keeps_docstrings: bool = True) -> None:
    archives.write(path, archives.with_bytecode(files, keeps_docstrings))


def _wheel_pack(wheel: Path) -> Path:
    def write(path: Path) -> None:
        files = {name: content for name, content in archives.read(wheel).items() if not _UNUSED_IN_WHEELS.search(name)}
        _write_bytecode(files, path, keeps_docstrings=not wheel.name.startswith("numpy"))

    return tools.cached("library.zip", (tools.PYODIDE, wheel.name, _UNUSED_IN_WHEELS.pattern), write)


def _standard_library(is_rare: bool) -> Path:
    """As bytecode. Pyodide ships the source, which it would compile at every start."""

    def write(path: Path) -> None:
        files = archives.read(tools.pyodide() / "python_stdlib.zip")
        own = {name: files.pop(name) for name in [*files] if _top(name) in ("pyodide", "_pyodide")}
        files = archives.with_bytecode(own) | archives.with_bytecode(files, keeps_docstrings=False)
        archives.write(path, {name: files[name] for name in files if (_top(name) in _RARE_MODULES) == is_rare})

    return tools.cached("stdlib.zip", (tools.PYODIDE, sorted(_RARE_MODULES), is_rare), write)


def _top(path: str) -> str:
    """The module that a file in an archive belongs to, or the name of a file of word data."""
    return re.split(r"[/.]", path)[0]


def _copy_pyodide(folder: Path) -> None:
    (folder / "pyodide").mkdir(parents=True)
    for name in "pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm":
        shutil.copyfile(tools.pyodide() / name, folder / "pyodide" / name)
    shutil.copyfile(_standard_library(is_rare=False), folder / "pyodide" / "python_stdlib.zip")
    lock = json.loads((tools.pyodide() / "pyodide-lock.json").read_bytes())
    (folder / "pyodide" / "pyodide-lock.json").write_text(json.dumps(lock | {"packages": {}}))
    shutil.copyfile(Path(__file__).with_name("boot.js"), folder / "boot.js")


def _add_packs(folder: Path, packs: dict[str, Path]) -> None:
    (folder / "packs").mkdir(exist_ok=True)
    first, later = [f"pyodide/{path.name}" for path in sorted(folder.glob("pyodide/*"))], list[str]()
    holders: dict[str, str] = {}
    for name, source in packs.items():
        shutil.copyfile(source, folder / (path := f"packs/{name}.zip"))
        (first if name in (*FIRST_LIBRARIES, "numpy", "unriddle", "kernels", words.FIRST) else later).append(path)
        if name != "unriddle":
            with zipfile.ZipFile(source) as archive:
                holders |= dict.fromkeys(["kernels"] if name == "kernels" else map(_top, archive.namelist()), path)

    def sizes(paths: Iterable[str]) -> dict[str, int]:
        return {path: (folder / path).stat().st_size for path in paths}

    manifest = {"first": sizes(first), "later": sizes(later), "holders": holders}
    (folder / "manifest.json").write_text(json.dumps(manifest, indent=1))


def _licences(wheels: dict[str, Path]) -> bytes:
    is_licence = re.compile(r"(?i)\.dist-info/.*(licen[cs]e|copying|notice)").search
    texts: dict[str, bytes] = {}
    for wheel in wheels.values():
        with zipfile.ZipFile(wheel) as archive:
            texts |= {name: archive.read(name) for name in archive.namelist() if is_licence(name)}
    for name in "unriddle", *PACKAGES:
        texts |= {str(file): file.read_binary() for file in distribution(name).files or () if is_licence(str(file))}
    return _NOTICE.encode() + b"".join(f"\n\n==== {name}\n\n".encode() + text for name, text in texts.items() if text)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    try:
        build(Path(sys.argv[1]))
    except UnriddleError as error:
        sys.exit(str(error))
