"""Builds .venv with uv, fetching uv if need be. The arguments are extras, and standard input is the recipe.

Both are noted in .venv once all has gone well. Nothing is removed, and an extra that was installed is kept up to date.
"""

import fcntl
import importlib.util
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
EXTRAS = VENV / "extras"
UV = "uv==0.13.15"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, cwd=ROOT, stdin=subprocess.DEVNULL)


def find_uv() -> str | Path:
    if found := shutil.which("uv"):
        return found
    own = VENV / "uv" / "bin" / "uv"
    if not own.exists():
        with tempfile.TemporaryDirectory() as scratch:
            python = sys.executable
            if not importlib.util.find_spec("pip"):
                if not importlib.util.find_spec("ensurepip"):
                    raise OSError("this Python has no pip. Install pip or uv (on Debian: apt install python3-pip)")
                venv.create(scratch, with_pip=True, symlinks=True)
                python = f"{scratch}/bin/python"
            os.environ["PIP_ROOT_USER_ACTION"] = "ignore"  # its warning does not apply to --target
            quietly = "--quiet", "--disable-pip-version-check", "--no-warn-script-location"
            run(python, "-m", "pip", "install", *quietly, "--upgrade", "--target", VENV / "uv", UV)
    return own


def lacks_counter() -> bool:
    """pyganak's wheels for Linux need glibc 2.34, which no marker in pyproject.toml can ask for."""
    library, version = platform.libc_ver()
    return sys.platform == "linux" and (library != "glibc" or [*map(int, version.split(".")[:2])] < [2, 34])


def install(recipe: bytes, extras: set[str]) -> None:
    stamp = VENV / "recipe"
    with (ROOT / "requirements.txt").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # two first runs at once take turns
        present = {path.name for path in EXTRAS.glob("*")}
        if not (PYTHON.exists() and stamp.exists() and stamp.read_bytes() == recipe):
            print(f"Setting up {VENV}. That happens once, and again when the dependencies change.", flush=True)
            stamp.unlink(missing_ok=True)
        elif extras <= present:
            return
        else:
            print(f"Adding the packages for {' and '.join(sorted(extras - present))} to {VENV}.", flush=True)
        extras = extras | present
        if not PYTHON.exists():
            venv.create(VENV, clear=True, symlinks=True)
        packages = "-c", "requirements.txt", "-e", f".[{','.join(sorted(extras))}]"
        options = "--quiet", "--compile-bytecode", "--reinstall-package", "unriddle"
        if lacks_counter():
            packages += "--overrides", "scripts/without-pyganak.txt"
        run(find_uv(), "pip", "install", "--python", PYTHON, *options, *packages)
        EXTRAS.mkdir(exist_ok=True)
        for extra in extras:
            (EXTRAS / extra).touch()
        stamp.write_bytes(recipe)


if __name__ == "__main__":
    try:
        install(sys.stdin.buffer.read(), set(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
    except (OSError, subprocess.CalledProcessError) as error:
        cause = error if isinstance(error, OSError) else "the installer failed, as shown above"
        print(f"Error: cannot set up {VENV}: {cause}.")
        sys.exit(2)
