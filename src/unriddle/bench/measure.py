"""Measurements, each in a fresh process so that none inherits another's cache or memory."""

import functools
import json
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeAlias

from unriddle.bench import probes
from unriddle.errors import UnriddleError

Row: TypeAlias = dict[str, str | int | float | None]

_log = logging.getLogger("unriddle")


class DisagreementError(UnriddleError):
    """Two runs found different values for one game."""

    exit_code = 1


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


@dataclass(frozen=True)
class Finished:
    """A child process that has ended well."""

    output: str
    seconds: float
    """From its start to its exit."""
    peak_mib: int | None

    @property
    def fields(self) -> dict[str, Any]:
        return dict(json.loads(self.output))

    @property
    def row(self) -> Row:
        return self.fields | {"peak_mib": self.peak_mib}


@dataclass(frozen=True)
class Bench:
    """What the user asked to have measured, and the ways to run the package in a child process."""

    games: tuple[str, ...]
    """Empty for each section's own."""
    baseline: Path | None
    peers: Mapping[str, Path]
    peer_seconds: float
    wordle: Path | None
    """The folder of the word lists."""
    source: Path | None = None
    """A folder with another revision of the package, for the children to import."""
    tables: Path | None = None
    """The folder of the tables of specimens."""
    effort: float | None = None
    """For each move of `daily`, in place of a second."""
    sample: int | None = None
    """`daily` plays a seeded sample of so many secrets."""

    def wordle_lists(self) -> tuple[Path, Path] | None:
        """The answers and the guesses."""
        if self.wordle is not None:
            answers, guesses = self.wordle / "answers.txt", self.wordle / "guesses.txt"
            if answers.is_file() and guesses.is_file():
                return answers, guesses
        _log.warning("Wordle is left out: give --wordle a folder with answers.txt and guesses.txt.")
        return None

    def wordle_game(self) -> str | None:
        lists = self.wordle_lists()
        return lists and word_game(*lists)

    def python(self, *arguments: str, **environment: str) -> Finished:
        return _python(self.source, arguments, environment)[0]

    def command(self, *arguments: str, **environment: str) -> Finished:
        return self.python("-m", "unriddle", *arguments, **environment)

    def repeated(self, repeats: int, *arguments: str) -> Row:
        """The wall time of Python with these arguments. As after an install, kernels and bytecode are on disk."""
        self.python(*arguments, PYTHONDONTWRITEBYTECODE="")
        runs = [self.python(*arguments) for _ in range(repeats)]
        seconds = [run.seconds for run in runs]
        return {"seconds": statistics.median(seconds), "best": min(seconds), "peak_mib": runs[-1].peak_mib}

    def probe(self, probe: Callable[..., object], *arguments: object, **options: object) -> Finished:
        """Call a function of probes.py."""
        return self.python(*_call(probe, *arguments, **options))

    def solve(self, game: str, **options: object) -> Measurement:
        return self.solve_at_once(1, game, **options)[0]

    def solve_at_once(self, copies: int, game: str, **options: object) -> list[Measurement]:
        self.warm_up()
        _log.info("Measuring %s %s%s", game, json.dumps(options), f", {copies} at once" if copies > 1 else "")
        runs = _python(self.source, _call(probes.solve, game, **options), {}, copies)
        return [Measurement(**run.fields, peak_mib=run.peak_mib) for run in runs]

    def warm_up(self) -> None:
        _warm_up(self.source)


def word_game(answers: Path, guesses: Path) -> str:
    return f"words:answers={answers},guesses={guesses}"


def require_agreement(game: str, measurements: Sequence[Measurement]) -> None:
    values = [measurement.value for measurement in measurements]
    if len(set(values)) > 1:
        raise DisagreementError(f"The runs disagree on {game}: they found {', '.join(map(str, values))}.")


def ratio(numerator: float, denominator: float) -> float | None:
    """None where a time was too short to measure."""
    return numerator / denominator if numerator and denominator else None


def run_program(command: Sequence[str], environment: Mapping[str, str], copies: int = 1) -> list[Finished]:
    with ExitStack() as stack:
        began = time.perf_counter()
        children = [stack.enter_context(_child(command, environment)) for _ in range(copies)]
        results = []
        for process, output, errors in children:
            peak_mib = _wait_for_peak(process)
            seconds = time.perf_counter() - began
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                cause = errors.read().strip().rpartition("\n")[2] or f"Its exit code was {process.returncode}."
                if cause.startswith("ModuleNotFoundError"):
                    cause += ". Use ./run bench, or install the extra bench: pip install '.[bench]'."
                raise UnriddleError(f"The measurement `{' '.join(command)[:500]}` failed. {cause}")
            results.append(Finished(output.read(), seconds, peak_mib))
        return results


def _wait_for_peak(process: subprocess.Popen[bytes]) -> int | None:
    """The peak of the process's memory in MiB, once it has ended. None on Windows."""
    if not hasattr(os, "wait4"):
        process.wait()
        return None
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    return usage.ru_maxrss >> (20 if sys.platform == "darwin" else 10)


@contextmanager
def _child(
    command: Sequence[str], environment: Mapping[str, str]
) -> Iterator[tuple[subprocess.Popen[bytes], IO[str], IO[str]]]:
    with (
        tempfile.TemporaryFile("w+", errors="replace") as output,
        tempfile.TemporaryFile("w+", errors="replace") as errors,
        subprocess.Popen(command, stdout=output, stderr=errors, env={**os.environ, **environment}) as process,
    ):
        try:
            yield process, output, errors
        finally:
            process.kill()


def _python(
    source: Path | None, arguments: Sequence[str], environment: dict[str, str], copies: int = 1
) -> list[Finished]:
    path = {"PYTHONPATH": str(source)} if source else {}
    return run_program([sys.executable, "-P", *arguments], path | environment, copies)


def _call(probe: Callable[..., object], *arguments: object, **options: object) -> list[str]:
    """The file is run by its path, since another revision of the package has other probes."""
    return [probes.__file__, probe.__name__, json.dumps([arguments, options])]


@functools.cache
def _warm_up(source: Path | None) -> None:
    """In a process of its own, or the compiler's memory would count as the search's."""
    _log.info("Warming up. The first time on a machine, that includes compiling.")
    for method in "exact", "entropy":
        _python(source, _call(probes.solve, probes.WARM_UP, method=method), {})
