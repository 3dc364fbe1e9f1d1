"""A reply of marks as a person types it: letters, words, squares or arrows."""

import re
from collections.abc import Sequence

from unriddle.errors import InputError
from unriddle.games.codes.spellings import unbracketed
from unriddle.names import counted
from unriddle.readers.attributes.attribute import Attribute

# Orange is a partial match in these games, and not the green of Wordle's high contrast.
_SPELLINGS = {
    "G": "g green equal correct = 🟩 🟢 💚 ✅ ✔ ✓",
    "Y": "y o yellow orange partial ~ 🟨 🟧 🟡 🟠 💛 🧡",
    "B": "b r x black grey gray red wrong . _ 🟥 ⬛ ⬜ 🔴 ⚫ ⚪ ❌",
    "U": "u up higher ^ ↑ ⬆ 🔼 🔺 ▲ △ ⏫ 👆",
    "D": "d v down lower ↓ ⬇ 🔽 🔻 ▼ ▽ ⏬ 👇",
}
_MARKS = {spelling: mark for mark, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_TOKEN = re.compile("|".join([*(word for word in _MARKS if len(word) > 1), r"[^\s,;|/\ufe0e\ufe0f]"]))
_WINS = "win", "won", "correct"
_NO_SUCH_MARK = {
    "GB": "Its cells are single values. If the game compares them otherwise, see lists=, slots= and order=.",
    "GYB": "If the game gives arrows for it, see order=.",
    "GUD": "Type the arrow, whatever its colour. If the game shows none, add ,values={} to the path.",
}


def parse_marks(text: str, attributes: Sequence[Attribute]) -> str | None:
    """A letter for each attribute, or None for a word that says that the game is won."""
    typed = unbracketed(text).strip().lower()
    if typed in _WINS:
        return None
    marks = [_MARKS.get(token) for token in _TOKEN.findall(typed)]
    if None in marks or not marks:
        raise InputError(
            f"{text[:40]!r} is not a reply. Give G (equal), Y (in part), B (wrong), U (the secret is higher) or D "
            f"(lower), or the squares and arrows, for {columns_of(attributes)}."
        )
    if len(marks) != len(attributes):
        raise InputError(
            f"{text[:40]!r} has {counted(len(marks), 'mark')}, and a reply has {len(attributes)}: for "
            f"{columns_of(attributes)}. If the game shows other columns, list them in its order with ,only=A+B."
        )
    for place, (mark, attribute) in enumerate(zip(marks, attributes, strict=True), 1):
        if mark and mark not in attribute.marks:
            others, last = attribute.marks[:-1], attribute.marks[-1]
            raise InputError(
                f"Mark {place} is for {attribute.name[:80]!r}, and can be {', '.join(others)} or {last}, not {mark}. "
                + _NO_SUCH_MARK[attribute.marks[:3]].format(attribute.name[:80])
            )
    return "".join(filter(None, marks))


def columns_of(attributes: Sequence[Attribute]) -> str:
    return ", ".join(attribute.name[:40] for attribute in attributes)
