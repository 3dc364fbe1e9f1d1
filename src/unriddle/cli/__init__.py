"""The command: parse, call the library, show. Commands import the library when they run, so `--help` stays quick."""

import gc
import os
from collections.abc import Sequence

from unriddle.cli.interrupt import handling_signals


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code. A signal ends the process."""
    # Importing Numba and building a tree make millions of objects and no garbage, so look for it seldom.
    gc.set_threshold(100_000)
    # No command gains from BLAS threads, and starting them doubles the cost of importing NumPy.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # The workers of multiprocessing would import from the current folder, which others may be able to write.
    os.environ.setdefault("PYTHONSAFEPATH", "1")
    with handling_signals():
        from unriddle.cli.dispatch import dispatch

        code = dispatch(arguments)
    if arguments is None:
        gc.freeze()  # the process is about to end, and need not search its objects for garbage
    return code
