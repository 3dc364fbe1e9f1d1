"""The ways in which people type a reply. Each function takes the text and the length of a code."""

import re
from collections.abc import Collection

import numpy as np

from unriddle.errors import InputError

_PAIR = re.compile(r"(\d{1,3})(?:\s*[/,:-]\s*|\s+)(\d{1,3})")
_TERM = re.compile(r"\s*(?:([+-])\s*(\d{1,3})|(\d{1,3})\s*([a-z]+))\s*[,/]?")
_BY_POSITION = re.compile(r"correct colou?r, position: (\d+)[\s|,]+correct colou?r, wrong position: (\d+)")
_IN_PLACE = {"a", "+", "bull", "bulls", "black", "blacks"}
_MISPLACED = {"c", "w", "-", "cow", "cows", "white", "whites"}

_EMOJI = {
    "green": "🟩🟢",
    "yellow": "🟨🟡",
    "purple": "🟪🟣",
    "orange": "🟧🟠",
    "blue": "🟦🔵",
    "red": "🟥🔴",
    "black": "⬛⚫",
    "white": "⬜⚪",
}
SQUARES = "".join(_EMOJI.values())
_COLOURS = {
    **{name: colour for colour, emoji in _EMOJI.items() for name in (colour, *emoji)},
    **dict.fromkeys(("grey", "gray"), "grey"),
}
_DARK = "black", "white", "grey"
_PALETTES = (
    {"green", "yellow", *_DARK},
    {"green", "purple", *_DARK},  # Nerdle
    {"orange", "blue", *_DARK},  # Wordle in high contrast
    {"green", "yellow", "red"},
)
"""The colours that one game shows together. In any other company a colour may mean something else."""
_TWO_MEANINGS = {
    "red": "red is absent in some games, but misplaced or in place in others",
    "orange": "orange is in place in Wordle's high contrast, but misplaced in other games",
    "blue": "blue is misplaced in Wordle's high contrast, but absent or in place in other games",
    "purple": "purple is misplaced in Nerdle, but means something else beside yellow",
}
_TILES = {
    **dict.fromkeys(("g", "2", "green", "orange", "correct"), "G"),
    **dict.fromkeys(("y", "p", "1", "yellow", "purple", "blue", "present", "misplaced"), "Y"),
    **dict.fromkeys(("b", "0", "x", "-", "_", ".", "red", "absent", *_DARK), "B"),
}
_TILE = re.compile("|".join([*(name for name in _TILES if len(name) > 1), "gray", r"[^\s,\ufe0e\ufe0f]"]))
_TAGGED = re.compile(r"([^\s,<(]?)\s?(?:<(\w+)>|\((\w+|[-✓])\))[\s,]*")
_TICKS = {"✓": "g", "-": "y", "x": "b"}
_SHORTCODE = re.compile(rf":(?:large_)?({'|'.join(_EMOJI)})(?:_large)?_square:")
_FEEDBACK = re.compile(r"(?is).*\bfeedback\s*:")
_TURNS_LEFT = re.compile(r"(?i)you have \d+ guess(?:es)? left\.?\s*$")
_IN_PLACE_ONLY = r"[>\s]*(?:entry denied\.?[>\s]*)?(?:likeness\s*[=:]?\s*)?\+?(\d{1,3})\s*"
_MARK = re.compile(r"bull|black|cow|white|[^\s,\ufe0e\ufe0f]")
_MARKS = {
    **dict.fromkeys(("b", "+", "bull", "black", "⚫", "●", "⬛", "🎯"), "A"),
    **dict.fromkeys(("c", "w", "cow", "white", "⚪", "○", "⬜"), "B"),
    **dict.fromkeys("._▫", ""),
}
_LIST = re.compile(r"\s*(?:\[(.*)\]|\((.*)\)|\{(.*)\}|<(.*)>)\s*", re.DOTALL)


def unbracketed(text: str) -> str:
    """What stands in brackets or in a Python list, without quotes: `['R', 'G']` is `R, G`."""
    found = _LIST.fullmatch(text)
    return re.sub("['\"]", "", found[found.lastindex or 0]).strip().removesuffix(",") if found else text


def as_text(value: object) -> str:
    """A list, tuple or array of pegs or counts as it would be typed. Raises `InputError` for anything else."""
    if not isinstance(value, list | tuple | np.ndarray):
        raise InputError(f"Expected text or a list of pegs, not {value!r:.60}.")
    return f"[{', '.join(map(str, value))}]"


def feedback_of(text: str) -> str:
    """Without the words that a log puts around a reply: all up to `Feedback:`, and the count of guesses left."""
    if start := _FEEDBACK.match(text):
        text = text[start.end() :]
    return _TURNS_LEFT.sub("", text).strip()


def with_squares(text: str) -> str:
    """A chat's codes such as `:large_green_square:` become the squares."""
    return _SHORTCODE.sub(lambda found: _EMOJI[found[1]][0], text)


def _without_pegs(text: str) -> str:
    """In lower case, with `1 black peg(s) and 2 white pegs.` as `1 black, 2 white`."""
    text = re.sub(r"(?<=[a-z])(?: pegs?)?(?:\(s\))?(?![a-z])", "", text.lower()).replace(" and ", ", ")
    if found := _BY_POSITION.fullmatch(text):
        return f"{found[1]}a{found[2]}b"
    return text.removesuffix(".") if re.match(r"\d", text) else text


def parse_pegs(text: str, length: int) -> str:
    reply = parse_counts(text, length)
    if reply == f"{length - 1}A1B":
        swapped = f" Did you mean 1A{length - 1}B?" if length > 2 else ""
        raise InputError(
            f"The reply {reply} cannot occur with {length} pegs: the misplaced one has nowhere else to go.{swapped}"
        )
    return reply


def parse_counts(text: str, length: int) -> str:
    plain = _without_pegs(unbracketed(text)).replace("\u2212", "-")
    if (bare := re.fullmatch(r"0*([1-9]\d{0,2})\s*b", plain)) and int(count := bare[1]) <= length:
        raise InputError(
            f"{text[:40]!r} is ambiguous: B is misplaced in 1A2B, but bulls in 1b2c. "
            f"Write 0A{count}B for {count} misplaced, or {count}A0B for {count} in place."
        )
    if plain in ("-", "-" * length):
        raise InputError(
            f"{text[:40]!r} is ambiguous: a dash is a misplaced peg in +--, but no peg in bw--. "
            f"Write 0A{len(plain)}B for {len(plain)} misplaced, or 0A0B for none."
        )
    if (counts := _counts(plain) or _marks(plain, length)) is None:
        raise InputError(
            f"{text[:40]!r} is not a reply. Write one in place and two misplaced as 1A2B, 1/2, +1-2, 1b2c or bww."
        )
    black, white = counts
    if black + white > length:
        raise InputError(f"The reply {black}A{white}B cannot occur with {length} pegs.")
    return f"{black}A{white}B"


def _marks(text: str, length: int) -> tuple[int, int] | None:
    """One mark for each peg. A dash is misplaced beside +, and an empty hole beside other marks."""
    marks = _MARK.findall(text)
    meanings = _MARKS | {"-": "B" if set(marks) <= set("+-._") else ""}
    if not marks or not set(marks) <= meanings.keys() or ("+" in marks and not meanings["-"]):
        return None
    pegs = [meanings[mark] for mark in marks]
    return None if "" in pegs and len(pegs) != length else (pegs.count("A"), pegs.count("B"))


def _counts(text: str) -> tuple[int, int] | None:
    """In place and misplaced. A count that is left out is 0."""
    if re.fullmatch(r"0\s*b?|none", text):
        return 0, 0
    if pair := _PAIR.fullmatch(text):
        return int(pair[1]), int(pair[2])
    terms = [(sign or word, int(after or before)) for sign, after, before, word in _TERM.findall(text)]
    if not terms or _TERM.sub("", text):
        return None
    # B is whichever count the other letter leaves.
    b_in_place = any(mark in _MISPLACED for mark, _ in terms)
    blacks = [count for mark, count in terms if mark in _IN_PLACE or (mark == "b" and b_in_place)]
    whites = [count for mark, count in terms if mark in _MISPLACED or (mark == "b" and not b_in_place)]
    if len(blacks) > 1 or len(whites) > 1 or len(blacks) + len(whites) < len(terms):
        return None
    return sum(blacks), sum(whites)


def parse_black(text: str, length: int) -> str:
    unit = rf"(?:a|bulls?|blacks?|(?:/\s*{length})?(?:\s*correct)?)\.?"
    if re.fullmatch(r"[>\s]*exact match!?", text.lower()):  # Fallout's win
        return f"{length}A"
    found = re.fullmatch(_IN_PLACE_ONLY + unit, _without_pegs(text))
    if not found or int(found[1]) > length:
        raise InputError(f"{text[:40]!r} is not a reply. Give the number in place, from 0A to {length}A.")
    return f"{int(found[1])}A"


def parse_jotto(text: str, length: int) -> str:
    if text.lower() == "win":
        return "win"
    if not re.fullmatch(r"[0-9]{1,3}", text) or int(text) > length:
        raise InputError(f"{text[:40]!r} is not a reply. Give the number of letters in common, 0 to {length}, or win.")
    return str(int(text))


def parse_slots(text: str, length: int) -> str:
    tiles = _read_tiles(text)[1]
    reply = "".join(_TILES.get(tile, "?") for tile in tiles)
    if len(reply) != length or "?" in reply:
        raise InputError(
            f"{text[:40]!r} is not a reply. Give {length} of G (in place), Y (misplaced) and B (absent), "
            "or of 2, 1 and 0, or the coloured squares."
        )
    check_palette(tiles)
    return reply


def _read_tiles(text: str) -> tuple[str, list[str]]:
    """The guess, where the reply repeats it, and each tile's mark or the name of its colour."""
    text, echo = with_squares(text.strip().lower()), ""
    text = re.sub(r"<(\w+)>(\S)</\1>", r"\2<\1>", text)
    if (tagged := _TAGGED.findall(text)) and not _TAGGED.sub("", text):
        echo, marks = "".join(letter for letter, _, _ in tagged), [one or other for _, one, other in tagged]
        if all(mark in _TICKS for _, _, mark in tagged):  # as in c(✓) r(-) a(x)
            marks = [_TICKS[mark] for mark in marks]
    else:
        above, _, below = text.partition("\n")
        if len(spelled := above.split()) == len(_TILE.findall(below)) > 1 and max(map(len, spelled)) == 1:
            echo, text = "".join(spelled), below
        marks = _TILE.findall(unbracketed(text))
    return echo, [_COLOURS.get(mark, mark) for mark in marks]


def echoed_guess(text: str) -> str:
    """The letters that a reply repeats, as in `s<green> l<red>` or on a line above the tiles. Empty if it has none."""
    return _read_tiles(feedback_of(text))[0]


def colours_of(text: str) -> set[str]:
    return set(_read_tiles(feedback_of(text))[1]) & set(_COLOURS.values())


def check_palette(tiles: Collection[str]) -> None:
    """Refuse colours that no known game shows together."""
    colours = set(tiles) & set(_COLOURS.values())
    if "red" in colours and "b" in tiles:
        colours.add("black")
    if not any(colours <= palette for palette in _PALETTES):
        doubtful = next(colour for colour in _TWO_MEANINGS if colour in colours)
        raise ambiguous_colour(doubtful, f"beside {' and '.join(sorted(colours - {doubtful}))}")


def ambiguous_colour(colour: str, where: str) -> InputError:
    return InputError(
        f"The colour {colour} is ambiguous {where}: {_TWO_MEANINGS[colour]}. "
        "Write G (in place), Y (misplaced) and B (absent)."
    )


def parse_tiles(text: str, length: int) -> str:
    reply = parse_slots(text, length)
    if reply.replace("G", "") == "Y":
        raise InputError(f"The reply {reply} cannot occur: the misplaced one has nowhere else to go.")
    return reply
