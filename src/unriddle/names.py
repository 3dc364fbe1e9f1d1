"""Counts, chances and lists of names as a person reads them."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import SupportsFloat

HUGE = 1 << 63
"""Counts and totals that multiply over several boards pass this. Their digits tell a reader nothing."""
_DIRECTION_CONTROLS = [*range(0x202A, 0x202F), *range(0x2066, 0x206A)]
"""Embeddings, overrides and isolates. Each rules the text after it until it is closed. Marks and joiners do not."""
_DROPPED = dict.fromkeys(_DIRECTION_CONTROLS)
_ESCAPED = {code: f"\\u{code:04x}" for code in _DIRECTION_CONTROLS}


def without_overrides(text: str) -> str:
    """Text for a person to read, in which a name cannot reverse what stands around it."""
    return text if text.isascii() else text.translate(_DROPPED)


def escape_overrides(json_text: str) -> str:
    """JSON with the same value, which is as safe to read."""
    return json_text if json_text.isascii() else json_text.translate(_ESCAPED)


def join_names(names: Sequence[str]) -> str:
    """With commas where blanks alone would not show where a name ends."""
    return (", " if any(" " in name for name in names) else " ").join(names)


def listing(names: Sequence[str], most: int) -> str:
    return join_names(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 lie" or "2 lies"."""
    return f"{count} {noun}" if count == 1 else f"{count} {plural or noun + 's'}"


def figure(number: int, form: str = "") -> str:
    """In full, or as 4.60e+36 from `HUGE` on."""
    return format(number, form) if number < HUGE else f"{Decimal(number):.2e}"


def percent(chance: float, decimals: int = 1) -> str:
    """Only a certainty is shown as 100%, and only an impossibility as 0%."""
    least = 10 ** -(decimals + 2)
    if 0 < chance < least:
        return f"<{least:.{decimals}%}"
    if 1 - least < chance < 1:
        return f">{1 - least:.{decimals}%}"
    return f"{chance:.{decimals}%}"


def right_so_often(subject: str, accuracy: SupportsFloat) -> str:
    return f"{subject} is right {percent(float(accuracy))} of the time."


def letter_label(number: int) -> str:
    """A to Z, then AA."""
    return (letter_label(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)


def natural_order(text: str) -> tuple[list[str | float], str]:
    """Sorts 9 before 10, and 1.25 before 1.5."""
    parts = re.split(r"([0-9]+(?:\.[0-9]+)?)", text.casefold())
    return [float(part) if place % 2 else part for place, part in enumerate(parts)], text
