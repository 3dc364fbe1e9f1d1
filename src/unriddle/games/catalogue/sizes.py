"""The numbers in a catalogue game's spec."""

import re

from unriddle.errors import InputError
from unriddle.games.spec import Spec


def size(spec: Spec, what: str, usual: int, least: int, most: int) -> int:
    text = spec.argument or str(usual)
    if not re.fullmatch(r"[0-9]{1,9}", text) or not least <= int(text) <= most:
        raise InputError(
            f"{spec.family} takes {what} from {least} to {most}, as in {spec.family}:{usual}, not {text[:40]!r}."
        )
    return int(text)


def option(spec: Spec, key: str, usual: int, least: int, most: int) -> int:
    value = spec.number(key, usual)
    if not least <= value <= most:
        raise InputError(f"In this game of {spec.family}, {key} must be from {least} to {most}, not {value}.")
    return value
