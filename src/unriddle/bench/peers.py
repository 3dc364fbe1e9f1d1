"""Other people's solvers, which the user names with `--peer` or `--baseline`. A peer is known by its file name."""

import logging
import os
import re
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import platformdirs

from unriddle import files
from unriddle.bench.measure import Measurement, run_program
from unriddle.bench.probes import WARM_UP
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


def find_baseline(baseline: files.FilePath) -> Path:
    script = Path(baseline, "baseline.py") if Path(baseline).is_dir() else Path(baseline)
    if not script.is_file():
        raise InputError(f"There is no baseline at {script}. Give baseline.py or the folder that holds it.")
    return script.resolve()


def measure_baseline(script: Path, game: str) -> Measurement:
    """The script prints a game, its total and CPU seconds. Its folder may be read-only, so it caches elsewhere."""
    logging.getLogger("unriddle").info("Measuring %s with the baseline", game)
    cache = platformdirs.user_cache_path("unriddle", appauthor=False) / "baseline"
    with suppress(OSError):
        files.make_private(cache.parent)
    environment = {"NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": str(script.parent)}
    run_program([sys.executable, "-P", str(script), WARM_UP], environment)
    [run] = run_program([sys.executable, "-P", str(script), game], environment)
    try:
        *_, value, seconds = run.output.split()
        return Measurement(int(value), None, float(seconds), run.peak_mib)
    except ValueError:
        raise UnriddleError(f"{script} printed {run.output[-80:]!r}, not a game, its total and the seconds.") from None


def measure_selby(program: Path, answers: Path, guesses: Path, first: str, hard: bool) -> Measurement:
    """Alex Selby's Wordle solver, within six guesses. It reports the CPU time of its search."""
    arguments = ["-h", str(answers), "-a", str(guesses), "-w", first, *(["-H"] if hard else [])]
    logging.getLogger("unriddle").info("Measuring %s %s", program.name, " ".join(arguments))
    [run] = run_program([str(program), *arguments], {})
    value, seconds = (_find(program, pattern, run.output) for pattern in (r"score = (\d+)", r"Time taken = ([\d.]+)"))
    return Measurement(int(value), None, float(seconds), run.peak_mib)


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


def _find(program: Path, pattern: str, output: str) -> str:
    if not (found := re.findall(pattern, output)):
        raise UnriddleError(f"{program} printed nothing like {pattern!r}. Its output ends {output[-80:]!r}.")
    return str(found[-1])
