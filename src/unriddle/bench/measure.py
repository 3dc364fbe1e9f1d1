"""Measurements, each in a fresh process so that none inherits another's cache or memory."""

import functools
import json
import logging
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeAlias

import platformdirs

from unriddle import files
from unriddle.bench.worker import WARM_UP
from unriddle.errors import UnriddleError

Row: TypeAlias = dict[str, str | int | float | None]

_log = logging.getLogger("unriddle")


class DisagreementError(UnriddleError):
    """Two runs found different values for one game."""

    exit_code = 1


@dataclass(frozen=True)
class Settings:
    games: tuple[str, ...]
    """Empty for each section's own."""
    baseline: Path | None
    peers: Mapping[str, Path]
    peer_seconds: float
    wordle: Path
    """The folder of the word lists."""

    def wordle_game(self) -> str | None:
        answers, guesses = self.wordle / "answers.txt", self.wordle / "guesses.txt"
        if answers.is_file() and guesses.is_file():
            return f"words:answers={answers},guesses={guesses}"
        _log.warning("Wordle is left out: give --wordle a folder with answers.txt and guesses.txt.")
        return None


@dataclass(frozen=True)
class Measurement:
    value: int
    nodes: int | None
    seconds: float
    """Of the search alone."""
    peak_mib: int | None
    """Of the whole process."""

    def row(self, game: str, run: str) -> Row:
        return {"game": game, "run": run, **vars(self)}


def measure(game: str, threads: int, copies: int = 1, **options: object) -> list[Measurement]:
    """Solve `game`, with further options of `solve`, in `copies` processes at once."""
    warm_up()
    request = json.dumps({"threads": threads, **options})
    _log.info("Measuring %s %s%s", game, request, f", in {copies} processes at once" if copies > 1 else "")
    results = run_python(["-m", "unriddle.bench.worker", game, request], copies=copies)
    return [Measurement(**json.loads(output), peak_mib=peak) for output, peak in results]


def measure_baseline(script: Path, game: str) -> Measurement:
    """The script prints a game, its total and CPU seconds. Its folder may be read-only, so it caches elsewhere."""
    _log.info("Measuring %s with the baseline", game)
    cache = platformdirs.user_cache_path("unriddle") / "baseline"
    with suppress(OSError):
        files.make_private(cache.parent)
    environment = {"NUMBA_CACHE_DIR": str(cache), "PYTHONDONTWRITEBYTECODE": "1", "PYTHONPATH": str(script.parent)}
    run_python([str(script), WARM_UP], environment)
    [(output, peak)] = run_python([str(script), game], environment)
    try:
        *_, value, seconds = output.split()
        return Measurement(int(value), None, float(seconds), peak)
    except ValueError:
        raise UnriddleError(f"{script} printed {output[-80:]!r}, not a game, its total and the seconds.") from None


def require_agreement(game: str, measurements: Sequence[Measurement]) -> None:
    values = [measurement.value for measurement in measurements]
    if len(set(values)) > 1:
        raise DisagreementError(f"The runs disagree on {game}: they found {', '.join(map(str, values))}.")


def ratio(numerator: float, denominator: float) -> float | None:
    """None where a time was too short to measure."""
    return numerator / denominator if numerator and denominator else None


def run_python(
    arguments: Sequence[str], environment: Mapping[str, str] | None = None, copies: int = 1
) -> list[tuple[str, int]]:
    return run_program([sys.executable, "-P", *arguments], environment, copies)


def run_program(
    command: Sequence[str], environment: Mapping[str, str] | None = None, copies: int = 1
) -> list[tuple[str, int]]:
    """The output and the peak MiB of each copy."""
    with ExitStack() as stack:
        children = [stack.enter_context(_child(command, environment or {})) for _ in range(copies)]
        results = []
        for process, output, errors in children:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                cause = errors.read().strip().rpartition("\n")[2] or f"Its exit code was {process.returncode}."
                raise UnriddleError(f"The measurement `{' '.join(command)}` failed. {cause}")
            results.append((output.read(), usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)))
        return results


@contextmanager
def _child(
    command: Sequence[str], environment: Mapping[str, str]
) -> Iterator[tuple[subprocess.Popen[bytes], IO[str], IO[str]]]:
    with (
        tempfile.TemporaryFile("w+") as output,
        tempfile.TemporaryFile("w+") as errors,
        subprocess.Popen(command, stdout=output, stderr=errors, env={**os.environ, **environment}) as process,
    ):
        try:
            yield process, output, errors
        finally:
            process.kill()


@functools.cache
def warm_up() -> None:
    """In a process of its own, or the compiler's memory would count as the search's."""
    _log.info("Warming up. The first time on a machine, that includes compiling.")
    for method in "exact", "entropy":
        run_python(["-m", "unriddle.bench.worker", WARM_UP, json.dumps({"method": method})])
