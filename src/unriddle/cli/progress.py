"""The state of a search on stderr: a live line on a terminal, and an occasional plain line elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from unriddle.cli.output import amount

if TYPE_CHECKING:
    from unriddle.search.solution import Progress

_PLAIN_SECONDS = 5
_HINT = "Ctrl-C keeps the best so far."
_UNITS = (86_400, "days"), (3_600, "h"), (60, "min")


@contextmanager
def show_progress(keeps_best: bool = False) -> Iterator[Callable[["Progress"], None]]:
    """`keeps_best`: the command gives a result after Ctrl-C."""
    if not sys.stderr.isatty():
        lines = PlainLines(_PLAIN_SECONDS, keeps_best)
        yield lambda progress: lines.offer(progress.seconds, _describe(progress))
        return

    from rich.console import Console
    from rich.progress import Progress as Display
    from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    spinner = SpinnerColumn("line" if console.options.ascii_only else "dots")
    columns = spinner, TimeElapsedColumn(), TextColumn("{task.description}")
    with Display(*columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=5) as display:
        task = display.add_task("Preparing", total=None)
        ending = f"\n{_HINT}" if keeps_best else ""
        yield lambda progress: display.update(task, description=_describe(progress) + ending)


class PlainLines:
    """Lines grow rarer as the search goes on, so that a log of days stays short."""

    def __init__(self, least_gap: float, keeps_best: bool) -> None:
        self._gap = self._due = least_gap
        self._ending = f". {_HINT}" if keeps_best else ""

    def offer(self, seconds: float, text: str) -> None:
        if seconds >= self._due:
            self._due = max(seconds + self._gap, seconds * 1.1)
            print(f"{seconds:.0f} s  {text}{self._ending}", file=sys.stderr)
            self._ending = ""


def _describe(progress: "Progress") -> str:
    measure = "Worst case" if progress.measure == "worst" else progress.measure.title()
    measure = "Weighted total" if progress.weighted and progress.measure == "total" else measure
    upper = "" if progress.upper is None else f", at most {amount(progress.upper)}"
    line = f"{measure} at least {amount(progress.lower)}{upper} ({progress.nodes:,} nodes)"
    if progress.openings is not None:
        line += f"; {progress.settled:,} of {progress.openings:,} openings settled"
    if progress.seconds_left:
        line += f", about {_roughly(progress.seconds_left)} left"
    return line


def _roughly(seconds: float) -> str:
    """A duration to one significant digit, since the estimate has no more."""
    size, unit = next(((size, unit) for size, unit in _UNITS if seconds >= 2 * size), (1, "s"))
    return f"{float(f'{max(seconds / size, 1):.1g}'):,.0f} {unit}"
