"""What one entry of a NEXUS matrix means, under the block's FORMAT."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import TypeAlias

from unriddle.errors import InputError
from unriddle.readers.characters.matrix import INAPPLICABLE, NUMBER, Cell
from unriddle.readers.characters.nexus_words import Word, label_key
from unriddle.readers.intervals import BOTTOM, TOP, Cut, Interval

Entry: TypeAlias = tuple[str, ...]
"""One symbol or token, or those in one pair of brackets."""

_BASES = {"R": "AG", "Y": "CT", "M": "AC", "K": "GT", "S": "CG", "W": "AT", "H": "ACT", "B": "CGT", "V": "ACG"}
_BASES |= {"D": "AGT", "N": "?", "X": "?"}
_SEQUENCES = {
    "DNA": ("ACGT", _BASES),
    "NUCLEOTIDE": ("ACGT", _BASES | {"U": "T"}),
    "RNA": ("ACGU", {code: bases.replace("T", "U") for code, bases in _BASES.items()}),
    "PROTEIN": ("ACDEFGHIKLMNPQRSTVWY*", {"B": "DN", "Z": "EQ", "X": "?"}),
}
"""The symbols of each kind of sequence, and the codes that stand for several."""
DATATYPES = "STANDARD", "CONTINUOUS", *_SEQUENCES, "RESTRICTION", "BINARY"
_VALUES, _STATISTICS = {"MIN", "MAX", "AVERAGE", "MEDIAN", "STATES"}, {"VARIANCE", "STDERROR", "SAMPLESIZE"}
_REAL = rf"\+?{NUMBER}(?:[eE][-+]?[0-9]{{1,2}})?"
_SPAN = re.compile(rf"({_REAL})(?:-({_REAL}))?")
_EQUATION = re.compile(r"(\S) ?= ?(?:[({]([^)}]*)[)}]|(\S)) ?")


class Alphabet:
    """Its errors have no place. The caller knows it."""

    def __init__(self, datatype: str, settings: Mapping[str, Sequence[Word]], gap_mode: str) -> None:
        def text(key: str, between: str = "") -> str:
            return between.join(word.text for word in settings.get(key, ()))

        self.is_continuous, self.is_sequence = datatype == "CONTINUOUS", datatype in _SEQUENCES
        self.has_tokens = self.is_continuous or is_set(settings, "TOKENS")
        self._respects_case = is_set(settings, "RESPECTCASE") and not self.is_sequence
        usual, self._codes = _SEQUENCES.get(datatype, ("", {}))
        self.has_given_symbols = bool(usual + text("SYMBOLS"))
        symbols = usual + _spelled_out(text("SYMBOLS")) or "0123456789"
        self.symbols = [*{self._cased(symbol): symbol for symbol in symbols}.values()]
        self._places = {self._cased(symbol): at for at, symbol in enumerate(self.symbols)}
        self._missing, self._gap, self._match = (self._cased(text(key)) for key in ("MISSING", "GAP", "MATCHCHAR"))
        if not self._match and not self.is_continuous and "." not in (*self._places, self._missing, self._gap):
            self._match = "."  # programs write it without declaring it
        self.gap_is_reply = gap_mode == "NEWSTATE" or (gap_mode != "MISSING" and not self.is_sequence)
        if _EQUATION.sub("", equate := text("EQUATE", " ")):
            raise InputError('EQUATE should have the form "R=(01) S={12} T=3".')
        self._equates = {key: re.sub("[ ,]", "", several) or one for key, several, one in _EQUATION.findall(equate)}
        self._items = text("ITEMS", " ").upper().split() or ["STATES"]
        if not {*self._items} <= (_VALUES | _STATISTICS if self.is_continuous else {"STATES"}):
            raise InputError(f"ITEMS={text('ITEMS', ' ')[:60]} cannot be read. Export the states, or MIN and MAX.")
        if text("STATESFORMAT").upper() not in ("", "STATESPRESENT", "INDIVIDUALS"):
            raise InputError(f"STATESFORMAT={text('STATESFORMAT')[:40]} cannot be read. Export the states present.")

    def _cased(self, symbol: str) -> str:
        return symbol if self._respects_case else symbol.upper()

    def matches_first(self, entry: Entry) -> bool:
        """Whether the entry stands for that of the first taxon."""
        return bool(self._match) and len(entry) == 1 and self._cased(entry[0]) == self._match

    def cell(self, entry: Entry, labels: Sequence[str]) -> Cell:
        """`labels` are those of the character's states. Polymorphism and uncertainty both allow each state."""
        if not entry:
            raise InputError("the brackets are empty.")
        if self.is_continuous:
            return self._measured(entry)
        found: set[int | None] = set()
        named = {label_key(label): at for at, label in enumerate(labels)} if self.has_tokens else {}
        for token in entry if self.has_tokens else _spelled_out("".join(entry)):
            if label_key(token) in named and token != "_":
                found.add(named[label_key(token)])
                continue
            for equated in self._equates.get(token, [token]):
                is_code = self._cased(equated) not in (*self._places, self._gap, self._missing)
                found.update(map(self._state, self._codes.get(equated.upper(), [equated]) if is_code else [equated]))
        return None if None in found else frozenset(state for state in found if state is not None)

    def _state(self, symbol: str) -> int | None:
        cased = self._cased(symbol)
        if cased == self._missing:
            return None
        if cased == self._gap:
            return INAPPLICABLE if self.gap_is_reply else None
        if cased in self._places and not self.is_continuous:
            return self._places[cased]
        if symbol in ("?", "-"):  # a gap that FORMAT does not declare has no stated meaning
            return None
        if self.is_continuous:
            raise InputError(f"{symbol[:40]!r} is no number.")
        raise InputError(f"{symbol[:40]!r} is not among the SYMBOLS of the FORMAT, {''.join(self.symbols)[:80]}.")

    def _measured(self, entry: Entry) -> Cell:
        """The range over all items that are values. A MIN or a MAX alone leaves the other end open."""
        if len(entry) == 1 and not _SPAN.fullmatch(entry[0]):
            return None if self._state(entry[0]) is None else frozenset([INAPPLICABLE])
        more = len(entry) - len(self._items)
        if more < -(self._items[-1] == "STATES") or (more > 0 and self._items[-1] != "STATES"):
            raise InputError(f"the entry should have the ITEMS {' '.join(self._items)[:80]}.")
        numbers, given, states = list[Decimal](), set(), set()
        for item, token in zip([*self._items, *["STATES"] * more], entry, strict=False):
            if not (span := _SPAN.fullmatch(token)):
                states.add(self._state(token))
            elif item in _VALUES:
                numbers += map(Decimal, filter(None, span.groups()))
                given.add(item)
        if not numbers:
            return frozenset([INAPPLICABLE]) if states == {INAPPLICABLE} else None
        start = BOTTOM if given & {"MIN", "MAX", "STATES"} == {"MAX"} else Cut(min(numbers), False)
        end = TOP if given & {"MIN", "MAX", "STATES"} == {"MIN"} else Cut(max(numbers), True)
        return frozenset([Interval(start, end)])


def is_set(settings: Mapping[str, Sequence[Word]], key: str) -> bool:
    """Some programs write `INTERLEAVE=NO`."""
    return key in settings and not any(word.text.upper() in ("NO", "FALSE", "0") for word in settings[key])


def _spelled_out(symbols: str) -> str:
    """`0~3` is `0123`."""

    def run(found: re.Match[str]) -> str:
        return "".join(map(chr, range(ord(found[0][0]), ord(found[0][2]) + 1))) or found[0]

    return re.sub("[0-9]~[0-9]|[A-Z]~[A-Z]|[a-z]~[a-z]", run, "".join(symbols.split()))
