"""The current bounds on stderr: a live line on a terminal, and an occasional plain line elsewhere."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from unriddle.search.solution import Progress

_PLAIN_SECONDS = 5


@contextmanager
def show_progress() -> Iterator[Callable[["Progress"], None]]:
    if not sys.stderr.isatty():
        yield _PlainLines()
        return

    from rich.console import Console
    from rich.progress import Progress as Display
    from rich.progress import SpinnerColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    spinner = SpinnerColumn("line" if console.options.ascii_only else "dots")
    columns = spinner, TimeElapsedColumn(), TextColumn("{task.description}")
    with Display(*columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=5) as display:
        task = display.add_task("Preparing", total=None)
        yield lambda progress: display.update(task, description=_describe(progress))


class _PlainLines:
    """Lines grow rarer as the search goes on, so that a log of days stays short."""

    due: float = _PLAIN_SECONDS

    def __call__(self, progress: "Progress") -> None:
        if progress.seconds >= self.due:
            self.due = max(progress.seconds + _PLAIN_SECONDS, progress.seconds * 1.1)
            print(f"{progress.seconds:.0f} s  {_describe(progress)}", file=sys.stderr)


def _describe(progress: "Progress") -> str:
    measure = "Worst case" if progress.measure == "worst" else progress.measure.title()
    upper = "" if progress.upper is None else f", at most {progress.upper}"
    return f"{measure} at least {progress.lower}{upper} ({progress.nodes:,} nodes)"
