"""Runs a command, and turns each way of failing into one message and an exit code."""

import io
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer

from unriddle.analysis.fields import error_fields
from unriddle.cli.app import app
from unriddle.cli.output import print_json
from unriddle.errors import UnriddleError

_BROKEN_PIPE = 141
"""What a shell reports for a program that SIGPIPE ended."""


def dispatch(arguments: Sequence[str] | None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # symbols and paths may not fit the terminal's encoding
    try:
        with _notices():
            code = _run(list(sys.argv[1:] if arguments is None else arguments))
        print(end="", flush=True)
    except OSError as error:
        # Python flushes once more on exit, and would report the same failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return _BROKEN_PIPE if isinstance(error, BrokenPipeError) else _refuse(f"{error}.")
    return code


def _run(arguments: list[str]) -> int:
    # Typer's own main() would report a broken pipe as 1, which here means "the answer is no".
    command = typer.main.get_command(app)
    try:
        with command.make_context("unriddle", _rejoin_replies(arguments) or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "unriddle")
        message = error.format_message()
        return _refuse(f"{message}{'' if message.endswith(('.', '?', ')')) else '.'} See `{path} --help`.")
    except UnriddleError as error:
        if error.exit_code != 1:
            return _refuse(str(error))
        print(error, file=sys.stderr)
        if "--json" in arguments:
            print_json(error_fields(error))
        return 1
    except MemoryError:
        return _refuse("Out of memory. Try a smaller game, or a smaller --memory.")
    return 0


def _rejoin_replies(arguments: list[str]) -> list[str]:
    """Without quotes a shell cuts 1234=+1 -2 in two, and the second half looks like an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"[+-]\d+", argument) and re.fullmatch(r"[^-].*=[+-]\d+", joined[-1]):
            joined[-1] += argument
        else:
            joined.append(argument)
    return joined


def _refuse(message: str) -> int:
    print(f"Error: {message}", file=sys.stderr)
    return 2


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time, since the progress display replaces it.
        print(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), file=sys.stderr)


@contextmanager
def _notices() -> Iterator[None]:
    logger, handler = logging.getLogger("unriddle"), _Notices()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
