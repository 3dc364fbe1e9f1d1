"""What counts as one letter, and as the same letter, in any alphabet."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from unriddle.machine import IS_BROWSER
from unriddle.names import counted

# Python lowers İ to i with a second dot, and Σ in two ways by its place. `casefold` would make two letters of ß.
_SAME = str.maketrans("\u03c2", "\u03c3", "\u00ad\u200b\u200e\u200f\u2060\ufeff")
DOTLESS_I = "\u0131"


def fold(text: str, dotless: bool = False) -> str:
    """In lower case and composed, without invisible characters. With `dotless`, I is the capital of `DOTLESS_I`."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text)
    text = (text.replace("I", DOTLESS_I) if dotless else text).lower()
    return text if text.isascii() else unicodedata.normalize("NFC", text.replace("i\u0307", "i").translate(_SAME))


def has_two_is(text: str) -> bool:
    """As Turkish has: one with a dot and one without, in either case."""
    return DOTLESS_I in text or "İ" in unicodedata.normalize("NFC", text)


@lru_cache(1 << 16)
def _graphemes(word: str) -> tuple[str, ...]:
    if IS_BROWSER:  # regex is far quicker to import, but has no wheel for Pyodide
        from wcwidth import iter_graphemes

        return tuple(iter_graphemes(word))
    import regex

    return tuple(regex.findall(r"\X", word))


def letters(word: str) -> Sequence[str]:
    """The graphemes: an accent that has no composed form still belongs to its letter."""
    return word if word.isascii() else _graphemes(word)


def stray_character(word: str) -> str | None:
    """The first character that is no letter, digit or emoji."""
    if word.isalnum():
        return None
    for first in (letter[0] for letter in letters(word)):
        if not first.isalnum() and (unicodedata.category(first) != "So" or first == "\ufffd"):
            return first
    return None


def misfit(word: str, length: int, punctuation: bool = False) -> str | None:
    """Why this is no word of the game."""
    unprintable = (character for character in word if character.isspace() or not character.isprintable())
    if stray := next(unprintable, None) if punctuation else stray_character(word):
        return f"{word[:40]!r} holds {stray!r}, which is no letter"
    count = len(letters(word))
    return None if count == length else f"{word[:40]!r} has {counted(count, 'letter', 'letters')}, not {length}"
