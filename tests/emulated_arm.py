"""A plugin for the pytest that test_arm.py runs under qemu. As a script, it is the host's compiler for aarch64.

Compiling under emulation is slow, so the host does most of it, with the package's own compiler.
"""

import importlib
import os
import pickle
import subprocess
import sys
from pathlib import Path

from paths import ROOT

from unriddle.jit import cache, waiting

COMPILED_UNDER_EMULATION = "tally"


def pytest_configure():
    emulated = waiting.run_compiler

    def run_compiler(function, kinds, name, pulse):
        if function.__name__ == COMPILED_UNDER_EMULATION:
            return emulated(function, kinds, name, pulse)
        llvm = cache.native_llvm()
        target = llvm.get_process_triple(), llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
        job = pickle.dumps((function.__module__, function.__name__, kinds, target))
        host = os.environ | {"PYTHONPATH": str(ROOT / "src")}
        return subprocess.check_output([os.environ["HOST_PYTHON"], __file__], input=job, env=host)

    waiting.run_compiler = run_compiler
    sys.executable = os.environ["EMULATED_PYTHON"]


def cross_compile():
    from numba.core.codegen import JITCPUCodegen

    from unriddle.jit import compiler

    module, name, kinds, target = pickle.load(sys.stdin.buffer)
    cache.native_llvm().initialize_all_targets()
    cache.native_llvm().initialize_all_asmprinters()
    JITCPUCodegen.magic_tuple = lambda codegen: target
    whole, machine = compiler.optimised(getattr(importlib.import_module(module), name), kinds)
    Path(os.environ["LISTINGS"], f"{name}.ll").write_text(str(whole))
    sys.stdout.buffer.write(machine.emit_object(whole))


if __name__ == "__main__":
    cross_compile()
