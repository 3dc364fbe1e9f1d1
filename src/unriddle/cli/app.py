"""The list of commands."""

import importlib
from collections.abc import Collection
from typing import Annotated

import typer

COMMANDS = (
    *("solve", "advise", "rank", "grade", "play", "serve", "verify", "convert", "complete", "duel", "check"),
    *("formula", "tasks"),
    *("games", "info", "classes", "static", "codemaker", "equilibrium", "compile", "bench", "completion", "puzzle"),
)
"""Each has a module here, with a function of its name or an `app` of subcommands."""


def build_app(names: Collection[str] = COMMANDS) -> typer.Typer:
    """Building a command takes milliseconds, so a command line that names one builds only that one."""
    # Help is plain text: the rich renderer takes longer to import than all the rest.
    settings = {"help_option_names": ["-h", "--help"]}
    app = typer.Typer(add_completion=False, rich_markup_mode=None, context_settings=settings)
    app.callback()(unriddle)
    for name in names:
        module = importlib.import_module(f"unriddle.cli.{name}")
        if hasattr(module, "app"):
            app.add_typer(module.app)
        else:
            command = getattr(module, name)
            # Left alone, Typer cuts a summary short instead of wrapping it.
            app.command(short_help=command.__doc__.partition("\n")[0])(command)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("unriddle", version("unriddle"))
        raise typer.Exit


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
