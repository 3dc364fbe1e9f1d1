"""Compiling kernels ahead of their use, by running a tiny job for each."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import unriddle
from unriddle.search.options import Resources

Job = Callable[[], object]
_NARROW, _WIDE = "mastermind:3x4", "mastermind:6x2,reply=tiles"  # replies of one byte, and of two


def common_jobs() -> list[Job]:
    """What a first session with pegs, words or a table needs."""
    return [
        partial(unriddle.advise, _NARROW, cache=False),
        partial(unriddle.solve, "mastermind:4x3", method="entropy"),
        partial(unriddle.solve, "mastermind:3x3,reply=tiles", method="entropy"),
    ]


def all_jobs() -> list[Job]:
    """The longest come first, so that all cores finish together."""
    first, *others = common_jobs()
    return [
        first,
        partial(unriddle.solve, _WIDE),
        *(partial(unriddle.solve, f"{game},lies=1") for game in ("mastermind:2x3", _WIDE)),
        *(partial(_prove, game) for game in (_NARROW, _WIDE)),
        partial(unriddle.formula, "mastermind", 2),
        *(partial(unriddle.static, game) for game in ("mastermind:3x5", _WIDE)),
        partial(unriddle.solve, _WIDE, method="entropy"),
        *others,
        partial(unriddle.solve, "mastermind:4x10", method="first"),  # large games of pegs have kernels of their own
        _find_key,
        partial(_find_key, ",errors=1%"),
        partial(unriddle.rank, "coins:9,fakes=2", top=1, cache=False),  # finds the symmetries of a matrix
    ]


def run(jobs: Sequence[Job]) -> None:
    """Each kernel compiles in a process of its own, so threads keep all cores busy."""
    with ThreadPoolExecutor(Resources().thread_count) as pool:
        for future in [pool.submit(job) for job in jobs]:
            future.result()


def _find_key(options: str = "") -> None:
    """A much smaller matrix would be solved without the kernel."""
    with tempfile.TemporaryDirectory() as folder:
        rows = "".join(f"name {row},a{row % 8},b{row // 8}\n" for row in range(64))
        Path(folder, "table.csv").write_text("Name,A,B\nCost,1,2\n" + rows, encoding="utf-8")
        unriddle.solve(f"{Path(folder, 'table.csv')}{options}")


def _prove(game: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        for _ in range(2):  # the second resumes
            unriddle.solve(game, checkpoint=folder)
        unriddle.certify(game, Path(folder, "proof"))
        unriddle.check(Path(folder, "proof"))
