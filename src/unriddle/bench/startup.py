"""The wall time of short commands, from the start of Python to its exit, once the kernels are compiled."""

import os
import statistics
import time

from unriddle.bench.measure import Row, Settings, run_python

_REPEATS = 5


def run(settings: Settings) -> list[Row]:
    return [_time("--help"), _time("solve", "mastermind", "-o", os.devnull)]


def _time(*command: str) -> Row:
    arguments = ["-m", "unriddle", *command]
    run_python(arguments)
    seconds = []
    for _ in range(_REPEATS):
        began = time.perf_counter()
        [(_output, peak)] = run_python(arguments)
        seconds.append(time.perf_counter() - began)
    return {"command": " ".join(command), "seconds": statistics.median(seconds), "best": min(seconds), "peak_mib": peak}
