"""Runs a command, and turns each way of failing into one message and an exit code."""

import errno
import io
import logging
import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

import typer

from unriddle.cli.app import COMMANDS, build_app
from unriddle.cli.coercion import take_plain_values_directly
from unriddle.cli.output import as_flag, message, print_no
from unriddle.cli.repeats import refuse_repeated_options
from unriddle.errors import UnriddleError, worded
from unriddle.files import protecting_inputs
from unriddle.games.families import list_games
from unriddle.names import without_overrides

_BROKEN_PIPE = 141
"""What a shell reports for a program that SIGPIPE ended."""


def dispatch(arguments: Sequence[str] | None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # symbols and paths may not fit the terminal's encoding
    try:
        with (
            redirect_stdout(sys.stdout and cast(TextIO, _Shown(sys.stdout))),
            _forgiving_stderr(),
            _notices(),
            protecting_inputs(),
        ):
            code = _run(list(sys.argv[1:] if arguments is None else arguments))
        print(end="", flush=True)
    except OSError as error:
        _discard(1)
        return _BROKEN_PIPE if _is_broken_pipe(error) else _refuse(f"{error}.")
    return code


def _is_broken_pipe(error: OSError) -> bool:
    """Windows reports it as an invalid argument."""
    return isinstance(error, BrokenPipeError) or (
        os.name == "nt" and error.errno == errno.EINVAL and not error.filename
    )


def _run(arguments: list[str]) -> int:
    # Typer's own main() would report a broken pipe as 1, which here means "the answer is no".
    named = [name for name in arguments[:1] if name in COMMANDS and name != "completion"]
    command = typer.main.get_command(build_app(named or COMMANDS))
    take_plain_values_directly(command)
    refuse_repeated_options(command)
    try:
        with command.make_context("unriddle", _rejoin_replies(arguments) or ["--help"]) as context:
            command.invoke(context)
    except typer.Exit as stop:
        return stop.exit_code
    except typer.TyperException as error:
        path = getattr(getattr(error, "ctx", None), "command_path", "unriddle")
        usage = error.format_message()
        if unknown_flag := re.match(r"No such option: (\S+)", usage):
            usage = _spec_option_hint(unknown_flag[1]) or usage
        return _refuse(f"{usage}{'' if usage.endswith(('.', '?', ')')) else '.'} See `{path} --help`.")
    except UnriddleError as error:
        if error.exit_code != 1:
            return _refuse(message(error))
        print_no(error, "--json" in arguments)
        return 1
    except MemoryError:
        return _refuse("Out of memory. Try a smaller game, or a smaller --memory.")
    return 0


def _spec_option_hint(flag: str) -> str | None:
    """For a flag such as --hard, which belongs to the game."""
    for family in list_games():
        for setting in family.options:
            if flag == f"--{setting.name}":
                value = setting.values.partition("|")[0]
                return f"No such option: {flag}. Some games take it, as in GAME,{setting.name}={value}."
    return None


def _rejoin_replies(arguments: list[str]) -> list[str]:
    """Without quotes a shell cuts 1234=+1 -2 in two, and the second half looks like an option."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"[+-]\d+", argument) and re.fullmatch(r"[^-].*=[+-]\d+", joined[-1]):
            joined[-1] += argument
        else:
            joined.append(argument)
    return joined


def _refuse(text: str) -> int:
    with _forgiving_stderr():
        print(f"Error: {text}", file=sys.stderr)
    return 2


class _Shown:
    """A stream on which no name can reverse the text around it."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        self._stream.write(without_overrides(text))
        return len(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


class _Forgiving(_Shown):
    """It also drops what it cannot write."""

    def write(self, text: str) -> int:
        try:
            super().write(text)
            self._stream.flush()
        except (OSError, ValueError):
            _discard(2)
        return len(text)

    def flush(self) -> None:
        pass


@contextmanager
def _forgiving_stderr() -> Iterator[None]:
    """A closed stderr must not end a search."""
    if sys.stderr is None:
        _discard(2)  # or the next file to be opened would get that descriptor
    with redirect_stderr(cast(TextIO, _Forgiving(sys.stderr or io.StringIO()))):
        yield


def _discard(descriptor: int) -> None:
    """Python flushes once more on exit, and would report the same failure."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # sys.stderr is looked up each time, since the progress display replaces it.
        print(("Warning: " if record.levelno >= logging.WARNING else "") + worded(record, as_flag), file=sys.stderr)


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
