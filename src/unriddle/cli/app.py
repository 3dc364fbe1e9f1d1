"""The list of commands."""

from typing import Annotated

import typer

from unriddle.cli import (
    advise,
    bench,
    check,
    classes,
    codemaker,
    complete,
    completion,
    convert,
    duel,
    equilibrium,
    formula,
    games,
    grade,
    info,
    play,
    puzzle,
    serve,
    solve,
    static,
    verify,
)

# Help is plain text: the rich renderer takes longer to import than all the rest.
app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings={"help_option_names": ["-h", "--help"]})

for command in (
    solve.solve,
    advise.advise,
    grade.grade,
    play.play,
    serve.serve,
    verify.verify,
    convert.convert,
    complete.complete,
    duel.duel,
    check.check,
    formula.formula,
    games.games,
    info.info,
    classes.classes,
    static.static,
    codemaker.codemaker,
    equilibrium.equilibrium,
    bench.bench,
    completion.completion,
):
    # Left alone, Typer cuts a summary short instead of wrapping it.
    app.command(short_help=(command.__doc__ or "").partition("\n")[0])(command)
app.add_typer(puzzle.app)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("unriddle", version("unriddle"))
        raise typer.Exit


@app.callback()
def unriddle(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """Find and prove the best strategy for Mastermind, Bulls and Cows and other deductive games.

    \b
    Example:
      unriddle solve mastermind -o best.json
      unriddle verify best.json

    Exit codes: 0 done, 1 the answer is no, 2 bad usage or input, 130 interrupted.
    """
