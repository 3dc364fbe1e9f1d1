"""Reply rules for codes and words, one pair at a time."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from unriddle.games.codes import spellings

Code = Sequence[str]
_MOST_MASKS = 1 << 19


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


class _Masks(dict[str, int]):
    """[code]: a bit for each of its pegs among the low ones, and above those each symbol's count as a run of ones."""

    def __init__(self, symbols: Code, length: int) -> None:
        places = length * len(symbols)
        self._bits = {symbol: (1 << colour, 1 << places + length * colour) for colour, symbol in enumerate(symbols)}

    def __missing__(self, code: str) -> int:
        bits, colours, places, counts = self._bits, len(self._bits), 0, 0
        for symbol in code:
            place, run = bits[symbol]
            places = places << colours | place
            counts |= counts + run  # the carry sets the bit just past the run
        if len(self) >= _MOST_MASKS:
            self.clear()
        mask = self[code] = counts | places
        return mask


def quick_pegs(symbols: Code, length: int) -> Callable[[str, str], str]:
    """`_pegs` for codes that are scored many times. Each symbol is one character."""
    masks, places = _Masks(symbols, length), (1 << length * len(symbols)) - 1
    # Of the bits that two codes share, a black peg gives two and a white peg one.
    replies = [[f"{black}A{bits - 2 * black}B" for bits in range(2 * length + 1)] for black in range(length + 1)]
    return partial(_masked_pegs, masks, places, replies)  # a closure could not be sent to another process


def _masked_pegs(masks: _Masks, places: int, replies: list[list[str]], guess: str, secret: str) -> str:
    shared = masks[guess] & masks[secret]
    return replies[(shared & places).bit_count()][shared.bit_count()]


def _black(guess: Code, secret: Code) -> str:
    """1122 against 1213 is 1A."""
    return f"{_in_place(guess, secret)}A"


def _slots(guess: Code, secret: Code) -> str:
    """Each position is judged alone: 1122 against 1213 is GYYY."""
    return "".join("G" if g == s else "Y" if g in secret else "B" for g, s in zip(guess, secret, strict=True))


def _slot_counts(guess: Code, secret: Code) -> str:
    """Each position is judged alone, and only the counts are told: 1122 against 1213 is 1A3B."""
    tiles = _slots(guess, secret)
    return f"{tiles.count('G')}A{tiles.count('Y')}B"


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


@dataclass(frozen=True)
class Rule:
    score: Callable[[Code, Code], str]
    parse: Callable[[str, int], str]
    """Gives the reply, from its typed form and the length of a code."""
    reply_count: Callable[[int], int]
    """Gives an upper bound on the number of replies, from the length of a code."""
    legend: str
    """Completes the sentence "A reply is"."""


_BY_TILE = "a letter for each place: G in place, Y misplaced, B absent"
_BY_PEGS = "written as 1A2B for 1 in place and 2 more misplaced"
_BY_SLOTS = "written as 1A3B for 1 in place and 3 more whose symbol is somewhere in the secret"


RULES = {
    "pegs": Rule(_pegs, spellings.parse_pegs, lambda length: length * (length + 3) // 2, _BY_PEGS),
    "black": Rule(_black, spellings.parse_black, lambda length: length + 1, "written as 1A for 1 in place"),
    "jotto": Rule(_jotto, spellings.parse_jotto, lambda length: length + 2, "the number of letters in common, or win"),
    "slots": Rule(_slots, spellings.parse_slots, lambda length: 3**length, _BY_TILE),
    "slot-counts": Rule(
        _slot_counts, spellings.parse_counts, lambda length: (length + 1) * (length + 2) // 2, _BY_SLOTS
    ),
    "tiles": Rule(_tiles, spellings.parse_tiles, lambda length: 3**length, _BY_TILE),
}
