"""Columns of yes and no, and columns with a choice of replies."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from unriddle.readers.spellings import (
    CROSSES,
    FREQUENCIES,
    NO,
    TICKS,
    TRUTH_PAIRS,
    TRUTHS,
    VAGUE_TRUTHS,
    YES,
    fold,
    is_dash,
    is_not_applicable,
    is_unknown,
    reply_key,
    tidy,
)
from unriddle.readers.tables.alternatives import Alternatives, relatives
from unriddle.readers.tables.question import Cells, Question

_FEW_SPELLINGS = 12
_FIRM_TRUTHS = {"yes", "no", "true", "false", "\u2713", "\u2714", "\u2717", "\u2718"}
"""Beside these, another word is no third reply. Beside present and absent it often is."""
_RARE = 8
_CODE_LETTERS = 3
"""Beside this many other letters, y and n are codes too, as for yellow and brown."""
_ABSOLUTES = {"always": True, "never": False}
_WEAK_TICKS = {"(x)", "(\u2713)", "o", "\u25cb"}
"""In a chart of ticks, these mark a sign that shows only sometimes."""


class ChoiceReader:
    """What a gap, a dash or a cross means depends on the habits of the whole table."""

    def __init__(self, columns: Sequence[Cells], mark: str | None, is_literal: bool) -> None:
        self._mark, self._is_literal = mark, is_literal
        self._spellings = {YES: YES, NO: NO}
        """One spelling of each reply for the whole table, since a reply is also parsed without its question."""
        marks = [_marks(cells) for cells in columns if len(cells.distinct) <= _FEW_SPELLINGS]
        lone = Counter(max(keys) for keys in marks if len(keys) == 2 and "" in keys)
        own = {mark for mark, count in lone.items() if 2 * count > max(len(columns), 2) and len(mark) == 1}
        own = {mark for mark in own if not (mark.isdecimal() and columns[0].layout.grid.has_records)}
        self._ticks = TICKS | own - TRUTHS.keys()
        """A table may have a mark of its own, which most columns hold with nothing else."""
        self._has_plus = any("+" in keys for keys in marks)
        self._cross_is_no = any(keys & CROSSES and keys & (TICKS - CROSSES) for keys in marks)
        self._spelling_no = [keys for keys in marks if _spells_no(keys)]
        self._has_frequencies = any(keys & {YES, NO} and any(map(FREQUENCIES.fullmatch, keys)) for keys in marks)
        self._has_records = columns[0].layout.grid.has_records
        """There a gap beside yes or 1 is a missing value. Only beside a mark such as x does it mean no."""
        self._has_ticks = any(self._only_mark(keys) in self._ticks for keys in marks) or (
            not self._spelling_no and not self._has_records and any(map(self._only_mark, marks))
        )

    def read(self, cells: Cells, role: str) -> Question | None:
        """None if every cell is unknown. `role` is the option that names the column, if any does."""
        distinct = [*dict.fromkeys(cells.distinct.values())]
        if ticked := self._as_ticks(cells, role):
            return ticked
        known = [cell for cell in distinct if cell and not self._allows_any(cell, cells, role)]
        if self._is_literal:
            listed = {cell: [cell] for cell in known}
        else:
            alternatives = Alternatives(known)
            listed = {cell: parts for cell in known if (parts := alternatives.of(cell))}
            _add_lines(cells, listed)
        keys = {part: self._key(part) for parts in listed.values() for part in parts}
        truths = self._truths({*keys.values()})
        if self._has_frequencies and role != "questions" and keys and all(map(_says_how_often, keys.values())):
            truths = {YES: True, NO: False} | _ABSOLUTES
        if truths and not self._is_literal and self._is_yes_or_no(cells, listed, keys, truths, role):
            return self._yes_or_no(cells, listed, keys, truths)
        return self._choice(cells, listed, keys, role) if listed else None

    def _key(self, reply: str) -> str:
        if self._is_literal:
            return fold(reply)
        return "n/a" if is_not_applicable(reply) else reply_key(reply, self._mark)

    def _allows_any(self, cell: str, cells: Cells, role: str) -> bool:
        if self._is_literal:
            return False
        if is_dash(cell):
            others = _marks(cells) - {"-", ""}
            is_minus = any("+" in key for key in others) or (self._has_plus and all(len(key) < 4 for key in others))
            return not is_minus and not any(TRUTHS.get(key) and key.startswith("pos") for key in others)
        if cell in ("NA", "ND", "NT") and self._are_codes(cells):
            if role != "questions":
                cells.ask_about_misfits([cell], "a code like the others, or stands for a missing reply")
            return role != "questions"
        return is_unknown(cell)

    def _are_codes(self, cells: Cells) -> bool:
        """Whether the other replies are two capitals each, as EU and AU are."""
        others = {cell for cell in cells.distinct.values() if cell and not is_unknown(cell)}
        codes = {cell for cell in others if re.fullmatch("[A-Z]{2}", cell) and cell != "NO"}
        return 2 * len(codes) > len(others)

    def _as_ticks(self, cells: Cells, role: str) -> Question | None:
        """One mark, and gaps or dashes that mean no."""
        if len(cells.distinct) > _FEW_SPELLINGS and role != "ticks":
            return None
        keys = _marks(cells)
        if self._has_ticks and "" in keys and role != "questions":
            keys = {"x" if key in ("xx", "xxx") else key for key in keys}
        weak = {key for key in keys if key in _WEAK_TICKS or _says_how_often(key)} - _ABSOLUTES.keys()
        if role == "questions" or not (keys & self._ticks - weak and (self._has_ticks or role == "ticks")):
            weak = set()
        keys -= weak
        blanks = {"-"} if "-" in keys and role != "ticks" else {"", "-"}
        is_never_ticked = keys == {""} and self._has_ticks and not cells.layout.is_transposed
        if not (role == "ticks" or is_never_ticked or self._is_ticked(cells, keys, role)):
            return None
        meanings: dict[str, tuple[int, ...]] = {}
        for cell in cells.distinct.values():
            key = reply_key(cell)
            if key in blanks or TRUTHS.get(key) is False:
                meanings[cell] = (1,)
            elif cell and key not in weak and (key in TICKS or not is_unknown(cell)):
                meanings[cell] = (0,)
        return Question(cells.heading, "yes/no", (cells.at,), (YES, NO), cells.by_row(meanings, (0, 1)))

    def _only_mark(self, keys: set[str]) -> str | None:
        """A tick or a yes, if the column has nothing else but gaps and dashes."""
        marks = keys - {"", "-"}
        are_ticks = all(key in self._ticks or TRUTHS.get(key) for key in marks)
        is_mixed = bool(marks & CROSSES and marks - CROSSES)
        return min(marks) if marks and marks != keys and are_ticks and not is_mixed else None

    def _is_ticked(self, cells: Cells, keys: set[str], role: str) -> bool:
        mark = self._only_mark(keys)
        if mark is None or (mark in CROSSES and self._cross_is_no) or (mark == "+" and "-" in keys):
            return False
        if self._has_records and mark not in self._ticks:
            return False
        if mark in self._ticks or not self._spelling_no:
            return True
        # Other columns write their noes out, so a gap here may have been forgotten.
        gaps = sum(
            map(cells.texts.count, (text for text, cell in cells.distinct.items() if reply_key(cell) in ("", "-")))
        )
        others_have_gaps = any("" in other or ("-" in other and "+" not in other) for other in self._spelling_no)
        if gaps > 1 and not others_have_gaps and role != "questions":
            cause = f"{cells.heading[:80]!r} has gaps and never says no, though other columns do."
            cells.layout.ask_about_columns([cells.at], cause, ticks="a gap means no", questions="a gap allows either")
        return False

    def _truths(self, keys: set[str]) -> dict[str, bool]:
        """Those of the keys that say yes or no here."""
        truths = {key: TRUTHS[key] for key in keys if key in TRUTHS}
        if keys & {"+", "-"} and "0" in keys:  # a rise, a fall, or no change
            return {}
        if keys & {YES, NO}:
            truths |= {key: _ABSOLUTES[key] for key in keys & _ABSOLUTES.keys()}
        for tick in keys & TICKS - truths.keys():
            if tick in CROSSES and (self._cross_is_no or keys & TICKS - CROSSES):
                truths[tick] = False
            elif not any(truths.values()):
                truths[tick] = True
        return truths

    def _is_yes_or_no(
        self, cells: Cells, listed: dict[str, list[str]], keys: dict[str, str], truths: dict[str, bool], role: str
    ) -> bool:
        """Whether the column holds yes and no. Asks about the cells that do not fit."""
        odd = {key for key in keys.values() if key not in truths and key != "n/a"}
        if all(map(_is_letter, truths)) and sum(map(_is_letter, odd)) >= _CODE_LETTERS:
            return False
        is_firm = bool(truths.keys() & _FIRM_TRUTHS) or truths.keys() >= {"y", "n"}
        has_signs = bool(truths.keys() & {"+", "-"})
        if is_firm or has_signs or all(len(key) > 1 for key in truths):
            odd = {key for key in odd if not (_says_how_often if is_firm else VAGUE_TRUTHS.fullmatch)(key)}
        if not odd:
            return True
        if role == "questions" or len({*truths.values()}) < 2 or truths.keys() & {"present", "absent"}:
            return False
        if not is_firm and any(key.strip("+") == "" or key.lstrip("-").isdigit() for key in odd):  # grades or states
            return False
        misfits = [cell for cell, parts in listed.items() if any(keys[part] in odd for part in parts)]
        counts = Counter(cells.distinct[text] for text in cells.texts)
        unfit, known = sum(counts[cell] for cell in misfits), sum(counts[cell] for cell in listed)
        if unfit * (2 if is_firm else _RARE) > known:
            return False
        cells.ask_about_misfits(misfits, "neither yes nor no")
        return True

    def _yes_or_no(
        self, cells: Cells, listed: dict[str, list[str]], keys: dict[str, str], truths: dict[str, bool]
    ) -> Question:
        words = _words_for(truths)
        replies = {part: words[truths[key]] for part, key in keys.items() if key in truths}
        replies |= {part: part for part, key in keys.items() if key == "n/a"}
        clear = {
            cell: [replies[part] for part in parts] for cell, parts in listed.items() if {*parts} <= replies.keys()
        }
        has_vague_cells = len(clear) < len({*cells.distinct.values()})
        return self._question(cells, "yes/no", clear, [*words.values()] if has_vague_cells else [])

    def _choice(self, cells: Cells, listed: dict[str, list[str]], keys: dict[str, str], role: str) -> Question:
        firsts: dict[str, str] = {}
        for part, key in keys.items():
            firsts.setdefault(key, part)
        near = {key: [] if self._is_literal or role == "questions" else relatives(key, firsts) for key in firsts}
        replies = {
            cell: [firsts[key] for part in parts for key in (keys[part], *near[keys[part]])]
            for cell, parts in listed.items()
        }
        return self._question(cells, "choice", replies, [])

    def _question(
        self, cells: Cells, kind: Literal["yes/no", "choice"], listed: dict[str, list[str]], further: Sequence[str]
    ) -> Question:
        """A cell that is not listed allows any reply, the `further` ones included."""
        places: dict[str, int] = {}
        spelled: dict[str, int] = {}
        for reply in [*(reply for replies in listed.values() for reply in replies), *further]:
            if reply not in spelled:
                spelled[reply] = places.setdefault(self._spellings.setdefault(fold(reply), reply), len(places))
        meanings = {cell: tuple(sorted({spelled[reply] for reply in replies})) for cell, replies in listed.items()}
        return Question(
            cells.heading, kind, (cells.at,), tuple(places), cells.by_row(meanings, tuple(range(len(places))))
        )


def _add_lines(cells: Cells, listed: dict[str, list[str]]) -> None:
    """The lines of a cell may be several replies or one that is wrapped. A line that another cell names is a reply."""
    stacked = {text: cell for text, cell in cells.distinct.items() if "\n" in text.strip()}
    if not stacked:
        return
    plain = {cell for text, cell in cells.distinct.items() if text not in stacked}
    named = {reply_key(part) for cell in plain for part in listed.get(cell, ())}
    for text, cell in stacked.items():
        if cell not in plain and listed.get(cell) == [cell]:
            lines = [tidy(line) for line in text.splitlines() if line.strip()]
            replies = [line for line in lines if reply_key(line) in named]
            listed[cell] = replies if replies == lines else [cell, *replies]


def _marks(cells: Cells) -> set[str]:
    """The keys of the cells that are not unknown. A gap's is empty."""
    return {reply_key(cell) for cell in cells.distinct.values() if cell in TICKS or not is_unknown(cell)}


def _is_letter(key: str) -> bool:
    return len(key) == 1 and key.isalpha()


def _says_how_often(key: str) -> bool:
    return key in _ABSOLUTES or bool(FREQUENCIES.fullmatch(key) or VAGUE_TRUTHS.fullmatch(key))


def _spells_no(keys: set[str]) -> bool:
    marks = keys - {""} - (set() if "+" in keys else {"-"})
    return any(TRUTHS.get(key) is False for key in marks) and marks <= TRUTHS.keys() | TICKS | {"n/a"}


def _words_for(truths: dict[str, bool]) -> dict[bool, str]:
    """A column keeps one pair of words, such as positive and negative, or 1 and 0."""
    for yes, no in TRUTH_PAIRS:
        if truths.keys() <= {yes, no}:
            return {True: yes, False: no}
    return {True: YES, False: NO}
