"""Other people's solvers, which the user builds and names with `--peer`. Each is known by its file name."""

import logging
import os
import re
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from unriddle.bench.measure import Measurement, run_program
from unriddle.errors import InputError, UnriddleError

_NAMES = ("mmstrat", "wordle")


def find_peers(paths: Sequence[str]) -> dict[str, Path]:
    """Each path is a program, or a folder with one up to three levels down."""
    peers = {}
    for path in map(Path, paths):
        nearby = [found for name in _NAMES for depth in range(3) for found in path.glob("*/" * depth + name)]
        programs = [p for p in [path, *nearby] if p.name in _NAMES and p.is_file() and os.access(p, os.X_OK)]
        if not programs:
            raise InputError(f"There is no peer at {path}. Build it first; it must be named {' or '.join(_NAMES)}.")
        peers[programs[0].name] = programs[0].resolve()
    return peers


def measure_selby(program: Path, answers: Path, guesses: Path, first: str, hard: bool) -> Measurement:
    """Alex Selby's Wordle solver, within six guesses. It reports the CPU time of its search."""
    arguments = ["-h", str(answers), "-a", str(guesses), "-w", first, *(["-H"] if hard else [])]
    output, peak = _run(program, arguments)
    value, seconds = (_find(program, pattern, output) for pattern in (r"score = (\d+)", r"Time taken = ([\d.]+)"))
    return Measurement(int(value), None, float(seconds), peak)


def measure_mmstrat(program: Path, game: str, seconds: float) -> Measurement | None:
    """The solver of the mastermind-strategy repository, by wall time. None if it takes longer than `seconds`."""
    family, pegs, colours = re.split("[:x]", game)
    rules = f"p{pegs}c{colours}{'r' if family == 'mastermind' else 'n'}"
    logging.getLogger("unriddle").info("Measuring %s with mmstrat", game)
    began = time.perf_counter()
    try:
        done = subprocess.run(
            [program, "-r", rules, "-s", "optimal", "-S"], capture_output=True, text=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return None
    return Measurement(
        int(_find(program, r"optimal +(\d+)", done.stdout + done.stderr)), None, time.perf_counter() - began, None
    )


def _run(program: Path, arguments: list[str]) -> tuple[str, int]:
    logging.getLogger("unriddle").info("Measuring %s %s", program.name, " ".join(arguments))
    return run_program([str(program), *arguments])[0]


def _find(program: Path, pattern: str, output: str) -> str:
    if not (found := re.findall(pattern, output)):
        raise UnriddleError(f"{program} printed nothing like {pattern!r}. Its output ends {output[-80:]!r}.")
    return str(found[-1])
