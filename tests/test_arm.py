"""The kernels on 64-bit Arm: Debian's Python for aarch64, with its wheels of NumPy and llvmlite, under qemu-user."""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from paths import ROOT

HAS_TOOLS = platform.machine() == "x86_64" and all(map(shutil.which, ["qemu-aarch64", "apt-get", "uv"]))
TESTS = [
    "tests/engine/test_pruning.py::test_the_signature",
    "tests/engine/test_kernels.py::test_packed_tallies_agree_with_counting",
    "tests/engine/test_kernels.py::test_tallies_agree_with_counting",
]


@pytest.mark.slow
@pytest.mark.skipif(not HAS_TOOLS, reason="needs x86-64 with qemu-user, apt and uv")
def test_arm_gives_the_signature_and_tallies_with_its_byte_shuffle(tmp_path):
    """Needs Debian 12's archive and a package index. `UNRIDDLE_ARM` names a folder that keeps the downloads."""
    system = Path(os.environ.get("UNRIDDLE_ARM") or tmp_path / "system").resolve()
    subprocess.run([ROOT / "scripts" / "install-arm.sh", system], check=True)
    emulator = shlex.join(["qemu-aarch64", "-cpu", "cortex-a72", "-L", str(system), f"{system}/usr/bin/python3.11"])
    python = tmp_path / "python"
    python.write_text(f'#!/bin/sh\nexec {emulator} "$@"\n')
    python.chmod(0o700)
    settings = {
        "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "src", ROOT / "tests", system / "packages"])),
        "NUMBA_CACHE_DIR": str(tmp_path),
        "EMULATED_PYTHON": str(python),
        "HOST_PYTHON": sys.executable,
        "LISTINGS": str(tmp_path),
    }
    command = [python, "-m", "pytest", "-p", "emulated_arm", "-p", "no:cacheprovider", "-q", *TESTS]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | settings, capture_output=True, text=True)
    assert done.returncode == 0 and "skipped" not in done.stdout, done.stdout + done.stderr
    for kernel in "run", "tally_packed":
        assert "llvm.aarch64.neon.tbl1" in (tmp_path / f"{kernel}.ll").read_text()
