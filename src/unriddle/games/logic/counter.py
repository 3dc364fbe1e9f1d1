"""Exact model counts by Ganak. It cannot be interrupted, so it runs in a process of its own."""

import json
import subprocess
import sys
from collections.abc import Sequence

from unriddle.errors import TooLargeError
from unriddle.games.logic.cnf import Clauses
from unriddle.games.reasoner import Deadline, UndecidedError

_PROGRAM = """
import json, sys, pyganak
variables, clauses, counted = json.load(sys.stdin)
counter = pyganak.Counter()
counter.new_vars(variables)
counter.add_clauses(clauses)
counter.set_sampling_set(counted)
print("count", counter.count())
"""


def count_models(clauses: Clauses, counted: Sequence[int], deadline: Deadline) -> int:
    """The number of ways to set the variables `counted` that extend to a model."""
    deadline.check()
    task = json.dumps([clauses.variables, clauses.clauses, list(counted)])
    try:
        # -P keeps the working directory off the path of imports.
        command = [sys.executable, "-P", "-c", _PROGRAM]
        done = subprocess.run(command, input=task, capture_output=True, text=True, timeout=deadline.left)
    except subprocess.TimeoutExpired:
        raise UndecidedError from None
    for line in done.stdout.splitlines():
        if line.startswith("count "):
            return int(line.split()[1])
    cause = (done.stderr.strip().splitlines() or [f"exit code {done.returncode}"])[-1]
    raise TooLargeError(f"The model counter, pyganak, failed ({cause}). Games with few secrets do not need it.")
