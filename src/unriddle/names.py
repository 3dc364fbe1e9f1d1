"""Counts, chances and lists of names as a person reads them."""

from collections.abc import Sequence


def join_names(names: Sequence[str]) -> str:
    """With commas where blanks alone would not show where a name ends."""
    return (", " if any(" " in name for name in names) else " ").join(names)


def listing(names: Sequence[str], most: int) -> str:
    return join_names(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    """Such as "1 lie" or "2 lies"."""
    return f"{count} {noun}" if count == 1 else f"{count} {plural or noun + 's'}"


def percent(chance: float, decimals: int = 1) -> str:
    """Only a certainty is shown as 100%, and only an impossibility as 0%."""
    least = 10 ** -(decimals + 2)
    if 0 < chance < least:
        return f"<{least:.{decimals}%}"
    if 1 - least < chance < 1:
        return f">{1 - least:.{decimals}%}"
    return f"{chance:.{decimals}%}"


def letter_label(number: int) -> str:
    """A to Z, then AA."""
    return (letter_label(number // 26 - 1) if number >= 26 else "") + chr(ord("A") + number % 26)
