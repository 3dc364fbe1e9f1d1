"""Every error meant for a user. The message names the cause and the place."""

import difflib
from collections.abc import Iterable


class UnriddleError(Exception):
    """Base of the errors below. `exit_code` is what the command returns."""

    exit_code = 2


class InputError(UnriddleError, ValueError):
    """Bad usage or input."""


class TooLargeError(InputError):
    """The job is past a limit of size or memory. The message says what would work."""


class NoStrategyError(UnriddleError):
    """It is proved that no strategy meets the conditions."""

    exit_code = 1


class NotFoundError(UnriddleError):
    """A search that proves nothing found no strategy that meets the conditions. One may still exist."""

    exit_code = 1


class ContradictionError(UnriddleError):
    """No secret fits every reply of a history."""

    exit_code = 1


class InvalidStrategyError(UnriddleError):
    """A strategy fails; `secret` is the first secret on which it does, where there is one."""

    exit_code = 1

    def __init__(self, message: str, secret: str | None = None) -> None:
        super().__init__(message)
        self.secret = secret


def unknown(what: str, given: str, choices: Iterable[str]) -> InputError:
    """The error for a mistyped name, with the nearest valid one."""
    names = list(choices)
    near = difflib.get_close_matches(given.lower(), names, n=1)
    hint = f"Did you mean {near[0]!r}? " if near else ""
    return InputError(f"Unknown {what} {given[:60]!r}. {hint}Choose from: {', '.join(names)}.")
