"""Refuses a second value for an option that takes one. Typer would keep the last and drop the other in silence."""

from functools import partial
from typing import Any

from unriddle.errors import InputError

_HARMLESS = "threads", "memory"
"""These change no result, so a later value may override an earlier one."""
_HINTS = {"first": " To compare guesses, give each to `unriddle rank` by --guess."}


def refuse_repeated_options(command: Any) -> None:
    command.make_parser = partial(_make_parser, command)
    for subcommand in getattr(command, "commands", {}).values():
        refuse_repeated_options(subcommand)


def _make_parser(command: Any, context: Any) -> Any:
    parser = type(command).make_parser(command, context)
    parser.parse_args = partial(_parse, parser.parse_args)
    return parser


def _parse(usual: Any, args: list[str]) -> Any:
    values, rest, met = usual(args)
    for option in met:
        if met.count(option) > 1 and not (option.multiple or option.is_flag or option.name in _HARMLESS):
            flag = max(option.opts, key=len)
            raise InputError(f"{flag} is given more than once, and takes one value.{_HINTS.get(option.name, '')}")
    return values, rest, met
