"""The command `bench`."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_json, print_table


def bench(
    sections: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SECTION]...", help="Which measurements to make. An unknown name lists them."),
    ] = None,
    games: Annotated[
        list[str] | None,
        typer.Option(
            "--games", metavar="GAMES", help="Games in place of a section's own, with commas or spaces between."
        ),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option("--baseline", metavar="PATH", help="A baseline.py, or its folder, to compare with.")
    ] = None,
    peers: Annotated[
        list[str] | None, typer.Option("--peer", metavar="PATH", help="Another solver, built, to compare with.")
    ] = None,
    peer_seconds: Annotated[
        float, typer.Option("--peer-seconds", metavar="S", min=0, help="Give up on mmstrat after this long.")
    ] = 300,
    wordle: Annotated[
        str | None, typer.Option("--wordle", metavar="DIR", help="The folder of answers.txt and guesses.txt.")
    ] = None,
    tables: Annotated[
        str | None, typer.Option("--tables", metavar="DIR", help="The folder of zoo.csv and soybean.csv.")
    ] = None,
    effort: Annotated[
        float | None, typer.Option("--effort", metavar="N", help="In daily, the work for each move, not a second.")
    ] = None,
    sample: Annotated[
        int | None, typer.Option("--sample", metavar="N", min=1, help="In daily, play so many seeded secrets.")
    ] = None,
    release: Annotated[
        str | None,
        typer.Option("--release", metavar="REV", help="Run each section on this git revision too, and give ratios."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Measure the search on this machine.

    With no section named, run them all, which takes minutes.

    \b
    Example:
      unriddle bench signature
      unriddle bench exact --games mastermind:4x7,ab:4x9
    """
    from unriddle.bench.sections import run_sections

    specs = [spec for text in games or () for spec in _specs_in(text) if spec]
    report = {}
    settings = baseline, peers or (), peer_seconds, wordle, release, tables, effort, sample
    for name, rows in run_sections(sections or (), specs, *settings):
        report[name] = rows
        if rows and not as_json:
            _print_table(name, rows)
    if as_json:
        print_json(report)


def _specs_in(text: str) -> list[str]:
    """A comma also stands between a game and its options, but those have an equals sign."""
    if re.search(r"[/\\.]", text):  # a path may hold commas and blanks
        with suppress(unriddle.InputError):
            unriddle.load_game(text)
            return [text]
    return re.split(r"[,\s]+(?![\w\s-]*=)|\s+(?=\w+:)", text)


def _print_table(title: str, rows: Sequence[Mapping[str, object]]) -> None:
    keys = list(dict.fromkeys(key for row in rows for key in row))
    lines = [keys, *([_cell(row.get(key)) for key in keys] for row in rows)]
    print(title)
    print_table(lines, "<".ljust(len(keys), ">"), indent="  ")
    print(flush=True)


def _cell(value: object) -> str:
    return "-" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value)
