"""The grammar of a spec: `family[:argument,key=value,...]`."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from unriddle.errors import InputError, unknown
from unriddle.files import CONTROL

_ITEM = re.compile(
    r""",(
        (?:[^,=:]*:)? \s* (?:answers|guesses) \s*= [^,]*  # an option that takes a path
        (?:,[^=]*?[/\\.][^,]*)*                            # the rest of a path that holds commas
        | [^,]*
    )""",
    re.IGNORECASE | re.VERBOSE,
)
"""A comma belongs to a path if a slash, a backslash or a dot follows before any `=`. No option's name holds those."""


@dataclass(frozen=True)
class Spec:
    family: str
    argument: str | None
    options: dict[str, str]

    @classmethod
    def parse(cls, text: str) -> "Spec":
        head, *items = (item[1].strip() for item in _ITEM.finditer(f",{text}"))
        family, _, first = head.partition(":")
        argument = None
        options: dict[str, str] = {}
        for item in filter(None, [first.strip(), *items]):
            key, is_option, value = item.partition("=")
            key = key.strip().lower().replace("_", "-")
            if not is_option and argument is None and not options:
                argument = item
            elif not is_option:
                raise InputError(f"In the game {text[:80]!r}, {item[:40]!r} should have the form key=value.")
            elif key in options:
                raise InputError(f"In the game {text[:80]!r}, the option {key!r} is given twice.")
            else:
                options[key] = value.strip()
        return cls(family.strip().lower(), argument, options)

    def allow(self, keys: Collection[str]) -> None:
        for key in self.options:
            if key not in keys:
                raise unknown(f"option of {self.family}:", key, [*keys, "lies"])

    def choice(self, key: str, choices: Sequence[str]) -> str:
        """The first choice is the default."""
        value = self.options.get(key, choices[0]).lower()
        if value not in choices:
            raise unknown(f"value of {key}:", value, choices)
        return value

    def switch(self, key: str, default: bool) -> bool:
        return self.choice(key, ("yes", "no") if default else ("no", "yes")) == "yes"

    def number(self, key: str, default: int) -> int:
        value = self.options.get(key, str(default))
        if not value.isdecimal() or len(value) > 18:
            raise InputError(f"The option {key} takes a whole number, not {value[:40]!r}.")
        return int(value)


def printable(spec: str) -> str:
    """A spec may come from someone else's file, and is shown in every result."""
    if CONTROL.search(spec) or len(spec.strip().splitlines()) > 1:
        raise InputError(f"The game {spec[:80]!r} holds a control character or a line break. Remove it.")
    return spec
