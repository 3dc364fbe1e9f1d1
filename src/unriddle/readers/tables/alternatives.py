"""The replies that a cell lists: `red or white`, `red; white`, `(01)`, `low to high` and their like."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from unriddle.readers.numerals import is_number
from unriddle.readers.spellings import (
    LACKING,
    MONTHS,
    NOT_APPLICABLE,
    TRUTHS,
    VAGUE_TRUTHS,
    is_not_applicable,
    is_unknown,
    reply_key,
)
from unriddle.readers.units import is_unit

_ANY = "?"
_MAX_LENGTH = 400
"""A longer cell is prose."""
_OUTSIDE_BRACKETS = r"(?![^(]*\))"
_CLEAR = re.compile(rf"(?:,? (?:(?:and/)?or|oder|ou|o|\u0438\u043b\u0438) | ?[;|] ?){_OUTSIDE_BRACKETS}", re.IGNORECASE)
_COMMA = re.compile(rf"(?: ?(?<!\d),| ?,(?!\d)) ?{_OUTSIDE_BRACKETS}")
_SLASH = re.compile(rf"(?: ?(?<!\d)/| ?/(?!\d)) ?{_OUTSIDE_BRACKETS}")
_ONE_PHRASE = re.compile(
    r"w/o\b.*|.*\bmore or less\b.*|(?:.*\d.*|one|two|three|four|five|six|seven|eight|nine|ten) or "
    r"(?:more|less|fewer|so|above|below|over|under|greater|higher|lower|longer|shorter|larger|smaller|older|younger"
    r"|later|earlier|newer)\b.*",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(\[{] ?([^()\[\]{}]+?) ?[)\]}]")
_WORDS = re.compile(r"[^\W\d_]{3,}(?: [^\W\d_]{3,})*")
_QUOTED = re.compile(r"'(.+)'|\"(.+)\"")
_SYMBOLS = re.compile(r"\w(?: ?[/&+] ?\w)+")
_HEDGES = "usually|mostly|often|sometimes|rarely|occasionally|typically|generally|probably|\u00b1"
_HEDGE = re.compile(rf"(?:{_HEDGES}) ", re.IGNORECASE)
_AFTERTHOUGHT = re.compile(rf" \((?:or|{_HEDGES}) ([^()]+)\)$", re.IGNORECASE)
_EITHER = re.compile(r"^either (?=.* or )", re.IGNORECASE)
_DOUBLED = re.compile(r"(\w+)/\1")
_NEGATION = re.compile(r"(?:not|non|never|(?:any |anything |all )?(?:but|except)) (.+)")
_EVERY = "both", "all", "all year", "all year round", "year round"
_SAME = (
    "one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 pass=passed=ok fail=failed=ng none=absent=nil "
    "hairless=glabrous"
)
_SYNONYMS = {word: group.split("=") for group in _SAME.split() for word in group.split("=")}
_SPAN = re.compile(r"(.+?)(?: to | ?[-\u2013] ?)(.+)", re.IGNORECASE)
_JOINTS = re.compile(r" (?:and|to|with|when|und|et) | ?(?:->|[-&+/,()\u2013\u2192]) ?")
_FOOTNOTE = re.compile(r"(.+?) ?(?:[*\u2020\u2021]+|\[\d+\])")
_COLOURS = re.compile(r"(?:.* )?(?:white|cream|yellow|orange|pink|red|purple|violet|blue|green|brown|gr[ae]y|black)")

SCALES = [
    [set(step.split("|")) for step in scale.split(", ")]
    for scale in (
        "none|zero|absent|nil, very low, low, normal|medium|moderate|average|mid, high, very high",
        "tiny|minute, very small, small, medium|moderate|average|normal, large|big, very large, huge",
        "very short, short, medium|moderate|average|normal, long|tall, very long|very tall",
        "none|absent, slight|trace, mild|weak|faint, moderate|medium, severe|strong|heavy",
        "freezing, cold, cool, normal, warm, hot, very hot",
        "stopped|still, slow, normal|medium|moderate, fast",
        "silent, quiet, normal|medium|moderate, loud",
        "thin|narrow, medium|normal, thick|wide|broad",
        "pale|light, medium, dark",
        "soft, medium|firm, hard",
        "never, rarely, sometimes, often, usually, always",
    )
]
_CYCLES = [
    [{step, step[:3]} for step in cycle.split()]
    for cycle in (
        MONTHS,
        "spring summer autumn winter",
    )
]


def split_clearly(cell: str) -> list[str]:
    """Split at `or`, semicolons and bars, which always separate replies."""
    if len(cell) > _MAX_LENGTH or _ONE_PHRASE.fullmatch(cell):
        return [cell]
    return [part for part in _CLEAR.split(cell) if part] or [cell]


class Alternatives:
    """Splits the cells of one column. Whether a comma or a slash parts replies depends on the other cells."""

    def __init__(self, cells: Collection[str]) -> None:
        self._alone = {reply_key(cell): cell for cell in cells}
        self._mentions = Counter(key for cell in cells for key in {*map(reply_key, _finest(cell))})
        """How many different cells name each reply."""
        bare = [cell for cell in cells if cell.isalnum()]
        self._has_states = all(len(cell) == 1 for cell in bare)
        """Whether a reply is one character, as in a matrix of characters."""
        self._symbols = {symbol for cell in cells if "," not in cell and "." not in cell for symbol in cell}
        self._has_pairs = any(map(_DOUBLED.fullmatch, cells))
        """Beside A/A, a cell such as K/A is one reply in two parts."""

    def of(self, cell: str) -> list[str] | None:
        """None if the cell allows any reply."""
        if cell.isalpha() or len(cell) > _MAX_LENGTH or (self._has_pairs and re.fullmatch(r"\w+/\w+", cell)):
            return [cell]
        plain = _AFTERTHOUGHT.sub(r" or \1", _EITHER.sub("", cell))
        parts = [piece for part in self._listed(plain) for piece in self._pieces(part)]
        is_hedged = len(parts) == 1 and bool(_HEDGE.match(cell))
        if is_hedged and not self._is_known(_HEDGE.sub("", cell, 1), 0):
            return [cell]
        if is_hedged or "not" in parts[1:] or any(is_unknown(part) or part.endswith("?") for part in parts):
            return None
        parts = [_HEDGE.sub("", part, 1) if _HEDGE.match(part) else part for part in parts]
        noun = parts[-1].partition(" ")[2]  # as in `pale or dark brown`
        parts = [whole if noun and self._is_known(whole := f"{part} {noun}", 0) else part for part in parts]
        replies = [reply for part in parts for reply in self._spanned(part)]
        return None if _ANY in replies else replies

    def _listed(self, cell: str) -> list[str]:
        if self._has_states and re.fullmatch(r"\d(?:,\d)+", cell) and {*cell[::2]} <= self._symbols:
            return [*cell[::2]]
        if self._has_states and _SYMBOLS.fullmatch(cell) and not is_not_applicable(cell):
            states = re.findall(r"\w", cell)
            is_known = any(state.casefold() in self._alone for state in states)
            if is_known or ("/" in cell and cell.islower()) or ("/" not in cell and states[0].isdigit()):
                return states
        if not (found := _BRACKETED.fullmatch(cell)) or not re.match(r"[\w'\"]", found[1]):
            return split_clearly(cell)
        inside = found[1]
        if _SPAN.fullmatch(inside) and "," not in inside and cell[0] == "[":
            return [cell]
        if self._has_states and inside.isdigit():
            return [*inside]
        are_symbols = all(len(word) <= 2 for word in inside.split())
        parts = inside.split(",") if "," in inside else inside.split() if are_symbols else split_clearly(inside)
        return [_QUOTED.sub(r"\1\2", part.strip()) for part in parts if part.strip()] or [cell]

    def _pieces(self, part: str) -> list[str]:
        """Split at a comma or a slash if another cell names a part. A slash between whole words always splits."""
        if is_not_applicable(part) or is_unit(part) or _ONE_PHRASE.fullmatch(part):
            return [part]
        result: list[str] = []
        by_commas = _COMMA.split(part)
        for piece in by_commas if self._are_replies(by_commas) else [part]:
            by_slashes = [piece] if is_not_applicable(piece) else _split_at_slashes(piece)
            are_words = all(_WORDS.fullmatch(each) for each in by_slashes)
            result += by_slashes if are_words or self._are_replies(by_slashes) else [piece]
        return result

    def _are_replies(self, pieces: Sequence[str]) -> bool:
        if len(pieces) < 2 or not all(pieces):
            return False
        return any(self._is_known(piece) or _HEDGE.match(piece) for piece in pieces) or _are_colours(pieces)

    def _is_known(self, reply: str, own_mentions: int = 1) -> bool:
        key = reply_key(reply)
        return self._mentions[key] > own_mentions or (len(key) > 1 and key in TRUTHS)

    def _spanned(self, part: str) -> list[str]:
        """The ends of `low to high`, and the column's replies between them where the order is known."""
        if found := _FOOTNOTE.fullmatch(part):
            return [found[1]] if len(found[1]) > 1 and self._is_known(found[1], 0) else [part]
        bracketed = _BRACKETED.fullmatch(part)
        if not (found := _SPAN.fullmatch(bracketed[1] if bracketed else part)):
            return [part]
        low, high = found[1], found[2]
        if (between := _steps_between(reply_key(low), reply_key(high))) is not None:
            inner = [key for step in between for key in sorted(step) if self._mentions[key]]
            if any(step in cycle for cycle in _CYCLES for step in between[:1]):  # a player may name any month
                inner += [(min if len(low) == 3 else max)(step) for step in between if step.isdisjoint(inner)]
            return [low, *(self._alone.get(key, key) for key in inner), high]
        is_span = " to " in part.lower() and (
            _are_colours([low, high]) or all(self._is_known(end, 0) for end in (low, high))
        )
        if bracketed:  # a range whose order is kept elsewhere
            return [_ANY]
        return [low, high] if is_span else [part]


def relatives(key: str, keys: Collection[str]) -> list[str]:
    """The other replies of the column that a player might give for a row with this one.

    Whether `black and white` is a colour of its own or allows either is unclear, so the cell rules out neither.
    """
    if (negation := _NEGATION.fullmatch(key)) and negation[1] in keys:
        return [other for other in keys if other != negation[1]]
    if key in _EVERY:
        return [other for other in keys if other not in (*LACKING, "neither", NOT_APPLICABLE)]
    if key in _SYNONYMS:
        return [other for other in _SYNONYMS[key] if other in keys]
    if "+" in keys and VAGUE_TRUTHS.fullmatch(key):  # among grades such as + and ++
        return [other for other in ("+", "-") if other in keys]
    if key in ("y", "n"):
        return [other for other in keys if len(other) > 1 and TRUTHS.get(other) == TRUTHS[key] and other[0] == key]
    if key.isdigit() and key.startswith("0") and len(key) > 1:
        digits = [*key] if all(digit in keys for digit in key) else []
        return [other for other in (key.lstrip("0") or "0", *digits) if other in keys]
    if key.isalpha():
        return [key[:-1]] if key.endswith("s") and len(key) > 3 and key[:-1] in keys else []
    if key == NOT_APPLICABLE or (is_number(key) and "/" not in key):
        return []
    parts = [part for part in _JOINTS.split(key) if part]
    is_joined = len(parts) > 1
    if not is_joined:
        parts = key.split()
    if not parts:
        return []
    known = [part for part in parts if part in keys]
    if (is_joined and all(map(_WORDS.fullmatch, parts)) and " to " not in key) or _are_colours(parts):
        return known
    is_remark = key.endswith(")") or " to " in key
    return known if len(known) == len(parts) > 1 or (is_remark and parts[0] in keys) else []


def _split_at_slashes(text: str) -> list[str]:
    """Split at slashes. One inside a ratio is kept, but not one between two decimals."""
    pieces = text.split("/")
    return pieces if not is_number(text) and all(map(is_number, pieces)) else _SLASH.split(text)


def _finest(cell: str) -> list[str]:
    """Every piece that might be a reply."""
    if cell.isalpha() or len(cell) > _MAX_LENGTH or is_not_applicable(cell):
        return [cell]
    found = _BRACKETED.fullmatch(cell)
    parts = split_clearly(found[1] if found else cell)
    return [last for part in parts for piece in _COMMA.split(part) for last in _split_at_slashes(piece)]


def _are_colours(parts: Sequence[str]) -> bool:
    return all(_COLOURS.fullmatch(reply_key(part)) for part in parts)


def _steps_between(low: str, high: str) -> list[set[str]] | None:
    """None unless both are steps of one scale."""
    for scale in SCALES + _CYCLES:
        first, last = (next((at for at, step in enumerate(scale) if end in step), None) for end in (low, high))
        if first is None or last is None or first == last:
            continue
        if scale in _CYCLES:
            return (scale + scale)[first + 1 : last + (len(scale) if last < first else 0)]
        return scale[min(first, last) + 1 : max(first, last)]
    return None
