"""`pip install .` and the tests that suit Windows, by a Python for Windows under Wine.

The Python and its compiled kernels are kept between runs, in the folder that UNRIDDLE_WINE names.
"""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from paths import ROOT

FOLDER = Path(os.environ.get("UNRIDDLE_WINE") or Path.home() / ".cache" / "unriddle-wine").absolute()
WINE = {"WINEPREFIX": str(FOLDER / "prefix"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "ucrtbase=n,b;winedbg.exe="}
"""Wine's own C runtime lacks functions that NumPy needs, and its debugger would turn a crash into a hang."""


def python(*arguments):
    """Under Wine, Python needs pipes for its standard streams."""
    command = ["wine", FOLDER / "venv" / "Scripts" / "python.exe", *arguments]
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "PYTEST"))}
    done = subprocess.run(command, cwd=ROOT, env=environment | WINE, input=b"", capture_output=True)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ["wine", "micromamba", "uv"])), reason="needs Wine, micromamba and uv")
def test_windows():
    subprocess.run([ROOT / "scripts" / "install-wine.sh", FOLDER], check=True)
    python("-m", "pip", "install", "--no-index", "--no-build-isolation", ".")
    python("-m", "pytest", "-p", "no:cacheprovider", "-m", "", "tests/test_portable.py", "tests/test_paths.py")
