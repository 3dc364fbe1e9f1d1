"""Model counts by Ganak. It cannot be interrupted, so it runs in a process of its own.

A count is no estimate, but it is probabilistic: Ganak knows the parts that it has counted by their hashes, and a
collision would make it wrong. pyganak has no switch for that. No search takes its secrets from a count.
"""

import functools
import importlib.util
import json
import logging
import subprocess
import sys
from collections.abc import Sequence

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import TooLargeError
from unriddle.games.logic.cnf import Clauses
from unriddle.machine import IS_BROWSER

_WORK_TO_START = 5 * 10**7
_PROGRAM = """
import json, sys, pyganak
variables, clauses, counted = json.load(sys.stdin)
counter = pyganak.Counter()
counter.new_vars(variables)
counter.add_clauses(clauses)
counter.set_sampling_set(counted)
print("count", counter.count())
"""


def count_models(clauses: Clauses, counted: Sequence[int], budget: Budget) -> int:
    """The number of ways to set the variables `counted` that extend to a model."""
    budget.check()
    if budget.is_effort or not _is_installed():  # Ganak counts no work, so only the clock could stop it
        raise OutOfBudgetError  # callers go on without the count if they can
    budget.charge(_WORK_TO_START)
    task = json.dumps([clauses.variables, clauses.clauses, list(counted)])
    try:
        # -P keeps the working directory off the path of imports.
        command = [sys.executable, "-P", "-c", _PROGRAM]
        done = subprocess.run(command, input=task, capture_output=True, text=True, timeout=budget.timeout)
    except subprocess.TimeoutExpired:
        budget.charge(budget.left)
        raise OutOfBudgetError from None
    for line in done.stdout.splitlines():
        if line.startswith("count "):
            return int(line.split()[1])
    cause = (done.stderr.strip().splitlines() or [f"exit code {done.returncode}"])[-1]
    raise TooLargeError(f"The model counter, pyganak, failed ({cause}). Games with few secrets do not need it.")


@functools.cache
def _is_installed() -> bool:
    if importlib.util.find_spec("pyganak") is not None:
        return True
    if IS_BROWSER:
        logging.getLogger("unriddle").warning("Secrets that are too many to list cannot be counted in a browser.")
        return False
    logging.getLogger("unriddle").warning(
        "Secrets that are too many to list cannot be counted without pyganak. Install it with: pip install pyganak "
        "(it exists for Python 3.11 to 3.13, on Linux with glibc 2.34 or later and on macOS on Arm)."
    )
    return False
