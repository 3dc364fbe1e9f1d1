"""The ordinary spellings of cells, and when two of them say the same."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from unriddle.names import without_overrides
from unriddle.readers.numerals import is_unclear, parse_number, show_number

YES, NO, NOT_APPLICABLE = "yes", "no", "n/a"

PLAIN_TRUTHS = dict.fromkeys(("yes", "y", "true", "1", "\u2713", "\u2714", "\u2611", "\u2705", "\u221a"), True)
PLAIN_TRUTHS |= dict.fromkeys(("no", "n", "false", "0", "\u2717", "\u2718", "\u2716", "\u2610", "\u274c"), False)
_PAIRS = "yes/no 1/0 +/- pos/neg +ve/-ve positive/negative present/absent t/f"
_FOREIGN_PAIRS = (
    "ja/nein ja/nee oui/non s\u00ed/no si/no sim/n\u00e3o wahr/falsch vrai/faux \u0434\u0430/\u043d\u0435\u0442"
)
TRUTH_PAIRS = [pair.split("/") for pair in f"{_PAIRS} {_FOREIGN_PAIRS}".split()]
TRUTHS = PLAIN_TRUTHS | {yes: True for yes, _ in TRUTH_PAIRS} | {no: False for _, no in TRUTH_PAIRS}
LACKING = "none", "absent", "no", "lacking"
"""In a measurement, these say that it does not apply."""
CROSSES = {"x", "\u00d7"}
"""A cross is a tick, unless it stands beside real ticks."""
TICKS = CROSSES | {"*", "\u2022", "\u25cf", "\u25a0", "\u2612", "\u2713", "\u2714", "\u2611", "\u2705", "\u221a"}
VAGUE_TRUTHS = re.compile(
    r"both|sometimes|usually|often|mostly|rarely|occasionally|possibly|possible|[vdwu]|\u00b1|weak(?:ly)?(?: \w+)?"
    r"|[(\[][-+][)\]]|[-+][a-z*\u2020\u2021]|w[-+]|(?:[-+]|yes|no) ?\(.*\)|manchmal|parfois|a veces"
)
"""Among yes and no, these allow either. Charts of bacteria write v, d and w for variable, differing and weak.

A remark or a footnote's mark after a sign stands for an exception.
"""
FREQUENCIES = re.compile(r"(?:very |less )?(?:(?:un)?common|rare|(?:in)?frequent|occasional|(?:un)?usual|seldom)")
"""Beside yes and no, these say how often a sign shows. Elsewhere they are replies."""
DITTOS = {'"', "\u201d", "\u3003", "ditto", "Ditto", "as above", "As above", "same as above", "Same as above"}
MONTHS = "january february march april may june july august september october november december"
_WHOLE_WORDS = {month[:3]: month for month in MONTHS.split()} | {"sept": "september"}

_UNKNOWN = re.compile(
    r"\?+|\.+|\u2026|\*|unknown|unk|variable|varies|varying|any|either|maybe|unsure|uncertain|don't know"
    r"|don't care|tb[cd]|nan|null|n\.[dkrt]\.?|n/[dkt]|no (?:data|info|information)|undetermined|untested"
    r"|not (?:known|sure|given|stated|specified|available|recorded|reported|tested|determined|examined)"
    r"|unbekannt|variabel|k\. ?a\.?|inconnue?|desconocid[oa]|sconosciut[oa]|onbekend"
)
_NOT_APPLICABLE = re.compile(r"n/a|n\.a\.?|not applicable|inapplicable|does not apply")
_ERROR = re.compile(r"#[^\W\d_a-z][^\Wa-z/]*(?:/0)?[!?]|#N/[ADB]|#NV|#{4,}|Err:\d{3}")
_DASHES = re.compile(r"^[-\u2010-\u2015\u2212]+$")
_LEADING_ZERO = re.compile(r"0\d")
_FULL_STOP = re.compile(r"(?<=[^\W\d_]{2})[.,;!]$")
_GRAM = re.compile(r"gram[- ]?(?:(\+|\+ve|pos|positive)|[-\u2013\u2212]|-ve|neg|negative)")
_JOINT = re.compile(r"(?<=[^\W\d_])[-_ ]+(?=[^\W\d_])")


def tidy(text: str) -> str:
    """The text on one line, with single blanks and composed accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.replace("\u200b", "").replace("\ufe0f", ""))
    return " ".join(text.split())


def fold(text: str) -> str:
    """Equal for two spellings of one name."""
    return tidy(without_overrides(text)).casefold()


def told_apart(names: Sequence[str]) -> list[str]:
    """A name that stands again is numbered, as in `Hot (2)`."""
    taken, counts, result = set(map(fold, names)), Counter[str](), []
    for name in names:
        key, unique = fold(name), name
        counts[key] += 1
        while name and counts[key] > 1 and fold(unique := f"{name} ({counts[key]})") in taken:
            counts[key] += 1
        taken.add(fold(unique))
        result.append(unique)
    return result


def reply_key(text: str, mark: str | None = None) -> str:
    """Equal for two spellings of one reply, such as `Pale-red.` and `pale red`, or 12 and 12.0.

    007 may be a code, so it stays as it is. So does 1.000, unless `mark` gives the decimal mark.
    """
    key = fold(text if text.isascii() else unicodedata.normalize("NFKC", text))
    key = key.replace("gray", "grey")
    if key.isalpha():
        return _WHOLE_WORDS.get(key, key)
    if gram := _GRAM.fullmatch(key):
        return "gram positive" if gram[1] else "gram negative"
    if is_dash(key):
        return "-"
    may_be_number = not _LEADING_ZERO.match(key) and (mark is not None or not is_unclear(key))
    if may_be_number and isinstance(number := parse_number(key, mark), Decimal):
        return show_number(number)
    return _JOINT.sub(" ", _FULL_STOP.sub("", key))


def truth(text: str) -> bool | None:
    return TRUTHS.get(reply_key(text))


def is_dash(text: str) -> bool:
    return bool(_DASHES.match(text))


def is_unknown(text: str) -> bool:
    """Whether the cell allows any reply. NA does, but Na is sodium."""
    return text in ("NA", "na", "ND", "nd", "NT", "nt") or bool(_UNKNOWN.fullmatch(text.casefold()))


def is_not_applicable(text: str) -> bool:
    return bool(_NOT_APPLICABLE.fullmatch(text.casefold()))


def is_error(text: str) -> bool:
    """Whether it is a spreadsheet's error in any language, such as #REF!, #BEZUG! or Err:502."""
    return bool(_ERROR.fullmatch(text))
