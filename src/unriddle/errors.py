"""Every error meant for a user. It carries its cause, its place and its remedy as data, for each front end to word."""

import copy
import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from unriddle.names import counted

if TYPE_CHECKING:
    from logging import LogRecord

_SHOWN_CHOICES = 40


@dataclass(frozen=True)
class Place:
    """Where a fault lies: in a file, or in a row of a history. Numbers count from 1."""

    file: str | None = None
    line: int | None = None
    column: int | None = None
    row: int | None = None

    def __str__(self) -> str:
        numbers = {"line": self.line, "column": self.column, "row": self.row}
        parts = [f"{name} {number}" for name, number in numbers.items() if number is not None]
        return ", ".join([self.file, *parts]) if self.file else ", ".join(parts).capitalize()


@dataclass(frozen=True)
class Option:
    """An option of a request, by its keyword in the library, and perhaps a value for it."""

    name: str
    value: object = None

    def __str__(self) -> str:
        return self.name if self.value is None else f"{self.name}={self.value!r}"


@dataclass(frozen=True, init=False)
class Remedy:
    """What to do about an error: a sentence with `{}` for each option that it names."""

    template: str
    options: tuple[Option, ...]

    def __init__(self, template: str, *options: Option | str) -> None:
        object.__setattr__(self, "template", template)
        object.__setattr__(self, "options", tuple(Option(o) if isinstance(o, str) else o for o in options))

    def worded(self, name_option: Callable[[Option], str] = str) -> str:
        first, *rest = self.template.split("{}", len(self.options))
        return first + "".join(name_option(option) + text for option, text in zip(self.options, rest, strict=True))


def worded(record: "LogRecord", name_option: Callable[[Option], str]) -> str:
    """The message of a notice. `name_option` names each option in it in a front end's terms."""
    if isinstance(record.args, tuple):
        record = copy.copy(record)
        record.args = tuple(name_option(part) if isinstance(part, Option) else part for part in record.args or ())
    return record.getMessage()


class UnriddleError(Exception):
    """Base of the errors below. `exit_code` is what the command returns."""

    exit_code = 2
    solution: Any = None
    """The best `Solution` that a search had found before this error ended it, if it had found any."""
    place: Place | None = None
    remedy: Remedy | None = None

    def __init__(self, *args: object, place: Place | None = None, remedy: Remedy | None = None) -> None:
        super().__init__(*args)
        self.place, self.remedy = place, remedy

    @property
    def cause(self) -> str:
        """What is wrong, without the place and the remedy."""
        return super().__str__()

    def worded(self, name_option: Callable[[Option], str] = str) -> str:
        """The whole message. `name_option` names each option of the remedy in a front end's terms."""
        message = self.cause if self.place is None else f"{self.place}: {self.cause}"
        return message if self.remedy is None else f"{message} {self.remedy.worded(name_option)}"

    def __str__(self) -> str:
        return self.worded()

    def restated(self, before: str = "", *, place: Place | None = None, remedy: Remedy | None = None) -> Self:
        """A copy with words before its cause, or another place or remedy. A replaced place moves into the cause."""
        error, cause = copy.copy(self), self.cause
        if self.place is not None and (place is not None or before):
            error.place, cause = None, f"{self.place}: {cause}"
        error.args, error.place, error.remedy = (before + cause,), place or error.place, remedy or self.remedy
        return error


class InputError(UnriddleError, ValueError):
    """Bad usage or input."""


class TooLargeError(InputError):
    """The job is past a limit of size or memory. The message says what would work."""


@dataclass(frozen=True)
class Reading:
    """One way to read a place in a file."""

    option: str
    """The text that chooses it, to be added to the path, such as `,ignore=Phone`."""
    meaning: str


@dataclass(frozen=True)
class Ambiguity:
    """A place in a file with several plausible readings, which would give different games."""

    place: Place
    cause: str
    readings: tuple[Reading, ...]

    def __str__(self) -> str:
        width = max((len(reading.option) for reading in self.readings), default=0)
        lines = [f"  {reading.option:<{width}}  {reading.meaning}" for reading in self.readings]
        return "\n".join([f"{self.place}: {self.cause}", *lines])


class AmbiguousError(InputError):
    """A file can be read in several ways. `ambiguities` has each place, with the options that settle it."""

    ambiguities: tuple[Ambiguity, ...] = ()

    @classmethod
    def about(cls, *ambiguities: Ambiguity) -> Self:
        each = "one option for each of these" if len(ambiguities) > 1 else "one of these options"
        opening = f"The file can be read in more than one way. Mend it, or add {each} to its path."
        error = cls("\n".join([opening, *map(str, ambiguities)]))
        error.ambiguities = ambiguities
        return error


class NotUploadedError(InputError):
    """A request to the explorer names a file that did not come with it."""

    name = ""


class NoStrategyError(UnriddleError):
    """It is proved that no strategy meets the conditions."""

    exit_code = 1
    advice: Any = None
    """From `advise`, where the limit on guesses cannot be promised: the `Advice` with the best chance to keep to it."""


class InvalidCertificateError(UnriddleError):
    """A certificate does not prove what it claims."""

    exit_code = 1


class NotFoundError(UnriddleError):
    """A search that proves nothing found no strategy that meets the conditions. One may still exist."""

    exit_code = 1


@dataclass(frozen=True)
class Suspect:
    """A row whose reply may be the one mistake of a history."""

    row: int
    """From 1."""
    candidates: int
    """How many fit all the other rows."""
    replies: tuple[str, ...]
    """What it could have been, from the reply that leaves the most candidates down."""


@dataclass(frozen=True)
class Variant:
    """Another rule, under which every row of a history fits."""

    rule: str
    game: str | None
    """The spec of the game with that rule, where there is one."""
    candidates: int
    examples: tuple[str, ...]
    """The first few candidates."""


class ContradictionError(UnriddleError):
    """No secret fits every reply of a history. `suspects` and `variants` are what would explain it."""

    exit_code = 1

    def __init__(self, message: str, suspects: Iterable[Suspect] = (), variants: Iterable[Variant] = ()) -> None:
        super().__init__(message)
        self.suspects, self.variants = tuple(suspects), tuple(variants)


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
    more = ", ..." if len(names) > _SHOWN_CHOICES else "."
    return InputError(f"Unknown {what} {given[:60]!r}. {hint}Choose from: {', '.join(names[:_SHOWN_CHOICES])}{more}")


def within(limit: float | None) -> str:
    """How a message names a limit on guesses, if there is one."""
    return "" if limit is None else f" within {counted(int(limit), 'guess', 'guesses')}"


def cannot_finish(limit: float | None, first: str | None = None) -> NoStrategyError:
    """The error for a proof that every strategy fails, or every one that opens with `first`."""
    opening = "" if first is None else f" that opens with {first}"
    return NoStrategyError(f"No strategy{opening} always finishes{within(limit)}.")


def beam_fell_short(limit: float | None) -> NotFoundError:
    return NotFoundError(
        f"The two-phase search found no strategy that always finishes{within(limit)}. "
        "There may still be one: raise the branching, or use the exact method."
    )


def refuted(claim: object, found: object) -> RuntimeError:
    """The error for a fault of the program: the verifier does not bear out what a search claims."""
    return RuntimeError(f"The search claims {claim}, but its tree has {found}. Please report this.")
