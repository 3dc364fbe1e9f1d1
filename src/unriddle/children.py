"""What a child process needs in order to work alike on every system."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

DEAF_TO_CTRL_C: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}
"""Arguments of `Popen`. POSIX reads the first, and Windows the second."""


@contextmanager
def private_input() -> Iterator[BinaryIO]:
    """Standard input, which reads as empty to everyone else meanwhile.

    While a thread waits for a pipe, Windows blocks every other use of that pipe. A child process looks at standard
    input as it starts, and so do some libraries as they load. Both would hang until the next line came.
    """
    if sys.stdin is not sys.__stdin__:
        yield sys.stdin.buffer
        return
    own = os.dup(0)
    with open(os.devnull, "rb") as empty:  # noqa: PTH123
        os.dup2(empty.fileno(), 0)
    try:
        yield os.fdopen(own, "rb", closefd=False)  # closing it would wait for a thread that reads it
    finally:
        os.dup2(own, 0)
        os.close(own)
