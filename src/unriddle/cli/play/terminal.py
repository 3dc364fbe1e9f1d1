"""Lines in and out: what the player typed, as a move or a command."""

import io
import sys
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import NamedTuple

from rich.console import Console
from rich.text import Text

from unriddle.cli.output import message
from unriddle.errors import InputError, UnriddleError
from unriddle.names import without_overrides

_ALIASES = {"?": "hint", "give up": "quit", "exit": "quit", "q": "quit", "u": "undo"}


class Entry(NamedTuple):
    command: str | None
    """None for a move."""
    text: str
    """The move as the game spells it, or what followed the command."""


class Terminal:
    def __init__(self) -> None:
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
        self._is_live = sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()
        if isinstance(sys.stdin, io.TextIOWrapper):
            with suppress(io.UnsupportedOperation):
                sys.stdin.reconfigure(errors="replace")
        if self._is_live:
            with suppress(ImportError):
                import readline  # noqa: F401  (gives `input` its arrow keys)

    def say(self, text: str | Text = "", style: str | None = None) -> None:
        self._console.print(text, style=style)

    def warn(self, trouble: str | UnriddleError, before: str = "") -> None:
        self.say(before + (trouble if isinstance(trouble, str) else message(trouble)), "yellow")

    def thinking(self) -> AbstractContextManager[object]:
        if not self._is_live:
            return nullcontext()
        return self._console.status("Thinking", spinner="line", refresh_per_second=5)

    def ask(self, prompt: str, parse: Callable[[str], str], commands: Mapping[str, str]) -> Entry:
        """Ask until the line is a move or one of `commands`, which maps each usage to its help. No more input is quit.

        A word such as HINT may be a move too. Then the move wins, and the command needs a colon before it.
        """
        while (line := self.read(prompt)) is not None:
            if not line:
                continue
            entry = _command(line, commands)
            try:
                if not (entry and line.startswith(":")):
                    return Entry(None, parse(line))
            except InputError as error:
                if entry is None:
                    self.warn(error)
                    continue
            if entry.command != "help":
                return entry
            self._help(commands)
        return Entry("quit", "")

    def read(self, prompt: str) -> str | None:
        """None at the end of input."""
        line = None
        if sys.stdin is not None:
            with suppress(EOFError):
                line = input(without_overrides(f"{prompt}> ")).strip()  # readline bypasses sys.stdout
        if line is None or not self._is_live:
            print(line or "")  # nothing echoed it
        return line

    def _help(self, commands: Mapping[str, str]) -> None:
        width = max(map(len, commands))
        for usage, meaning in commands.items():
            self.say(Text.assemble("  ", (usage.ljust(width), "bold"), "  ", meaning))
        self.say("Where such a word is also a move, put a colon before it, as in :quit.")


def _command(line: str, commands: Mapping[str, str]) -> Entry | None:
    line = line.removeprefix(":").strip()
    name, _, rest = _ALIASES.get(line.lower(), line).partition(" ")
    takes_more = {usage.split()[0]: " " in usage for usage in (*commands, "help")}
    name = name.lower()
    return Entry(name, rest.strip()) if name in takes_more and (takes_more[name] or not rest) else None
