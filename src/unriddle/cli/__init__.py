"""The command: parse, call the library, show. Commands import the library when they run, so `--help` stays quick."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from typing import NoReturn

from unriddle.cli.bytecode import reusing_dataclass_code
from unriddle.cli.interrupt import handling_signals


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code. A signal ends the process."""
    # Importing Numba and building a tree make millions of objects and no garbage, so look for it seldom.
    gc.set_threshold(100_000)
    # No command gains from BLAS threads, and starting them doubles the cost of importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The workers of multiprocessing would import from the current folder, which others may be able to write.
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    with handling_signals(), reusing_dataclass_code() if arguments is None else nullcontext():
        from unriddle.cli.dispatch import dispatch

        return dispatch(arguments)


def run() -> NoReturn:
    """The program. It ends as Python does, but leaves the freeing of its objects and of LLVM's to the system."""
    code: int | None = None

    @atexit.register  # the first to be registered runs last, and after all threads have been joined
    def leave() -> None:
        if code is not None:
            os._exit(code)  # `dispatch` has flushed the output

    code = main()
    sys.exit(code)
