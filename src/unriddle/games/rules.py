"""Reply rules for codes and words, one pair at a time, and the spellings of their replies."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from unriddle.errors import InputError

Code = Sequence[str]


def _in_place(guess: Code, secret: Code) -> int:
    return sum(map(operator.eq, guess, secret))


def _in_common(guess: Code, secret: Code) -> int:
    unmatched = list(secret)
    for symbol in guess:
        if symbol in unmatched:
            unmatched.remove(symbol)
    return len(secret) - len(unmatched)


def _pegs(guess: Code, secret: Code) -> str:
    """Each peg of the secret is matched once: 1122 against 1213 is 1A2B."""
    black = _in_place(guess, secret)
    return f"{black}A{_in_common(guess, secret) - black}B"


def _black(guess: Code, secret: Code) -> str:
    """1122 against 1213 is 1A."""
    return f"{_in_place(guess, secret)}A"


def _slots(guess: Code, secret: Code) -> str:
    """Each position is judged alone: 1122 against 1213 is GYYY."""
    return "".join("G" if g == s else "Y" if g in secret else "B" for g, s in zip(guess, secret, strict=True))


def _tiles(guess: Code, secret: Code) -> str:
    """Greens take their letters first, then yellows from the left: ERROR against ELDER is GBBBG."""
    unmatched = [s for g, s in zip(guess, secret, strict=True) if g != s]
    reply = ""
    for g, s in zip(guess, secret, strict=True):
        if g == s:
            reply += "G"
        elif g in unmatched:
            unmatched.remove(g)
            reply += "Y"
        else:
            reply += "B"
    return reply


def _jotto(guess: Code, secret: Code) -> str:
    """Letters in common, each matched once: SPEED against ERASE is 3. An anagram is no win."""
    return "win" if guess == secret else str(_in_common(guess, secret))


def _parse_jotto(text: str, length: int) -> str:
    if text.lower() == "win":
        return "win"
    if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > length:
        raise InputError(f"{text[:40]!r} is not a reply. Give the number of letters in common, 0 to {length}, or win.")
    return str(int(text))


def _parse_pegs(text: str, length: int) -> str:
    found = re.fullmatch(r"(\d{1,3})\s*A\s*(\d{1,3})\s*B", text.upper())
    if not found:
        raise InputError(f"{text[:40]!r} is not a reply. Write one in place and two misplaced as 1A2B.")
    black, white = int(found[1]), int(found[2])
    if black + white > length or (black, white) == (length - 1, 1):
        raise InputError(f"The reply {black}A{white}B cannot occur with {length} pegs.")
    return f"{black}A{white}B"


def _parse_black(text: str, length: int) -> str:
    found = re.fullmatch(r"(\d{1,3})\s*A?", text.upper())
    if not found or int(found[1]) > length:
        raise InputError(f"{text[:40]!r} is not a reply. Give the number in place, from 0A to {length}A.")
    return f"{int(found[1])}A"


def _parse_tiles(text: str, length: int) -> str:
    reply = text.upper()
    if len(reply) != length or set(reply) - set("GYB"):
        raise InputError(f"{text[:40]!r} is not a reply. Give {length} of G (in place), Y (misplaced) and B (absent).")
    return reply


@dataclass(frozen=True)
class Rule:
    score: Callable[[Code, Code], str]
    parse: Callable[[str, int], str]
    """From a typed reply and the length of a code."""
    reply_count: Callable[[int], int]
    """From the length of a code: no more replies than this exist."""


RULES = {
    "pegs": Rule(_pegs, _parse_pegs, lambda length: length * (length + 3) // 2),
    "black": Rule(_black, _parse_black, lambda length: length + 1),
    "jotto": Rule(_jotto, _parse_jotto, lambda length: length + 2),
    "slots": Rule(_slots, _parse_tiles, lambda length: 3**length),
    "tiles": Rule(_tiles, _parse_tiles, lambda length: 3**length),
}
