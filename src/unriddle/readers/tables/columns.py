"""What each column is for: a question, the weights, notes, or nothing that the game needs."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import groupby
from typing import Literal, TypeAlias

from unriddle.errors import InputError
from unriddle.readers import headings
from unriddle.readers.measures import starts_with_number
from unriddle.readers.numerals import is_number, likely_mark, parse_amount
from unriddle.readers.options import WORDS, is_word
from unriddle.readers.spellings import MONTHS, TICKS, fold, is_dash, is_unknown, reply_key, truth
from unriddle.readers.tables.layout import Layout
from unriddle.readers.tables.names import is_numbering
from unriddle.readers.tables.question import Cells
from unriddle.readers.tables.signs import are_lists, stem

Role: TypeAlias = Literal[
    "names", "weights", "notes", "ignore", "signs", "numbers", "chances", "ticks", "questions", "only", "asked"
]
"""Each is the option that gives it. A column that is `asked`, or named by `only`, gets its type from its cells."""
GIVEN_ROLES: tuple[Role, ...] = (
    "names", "weights", "notes", "ignore", "signs", "numbers", "chances", "ticks", "questions", "only"
)  # fmt: skip

_CONTACT = re.compile(
    r"[^\s@]+@[^\s@]+\.\w+|(?:https?://|www\.)\S+|\S+\.(?:jpe?g|png|gif|svg|pdf|tiff?)|\d{4}-\d\d-\d\d.*|\d\d?[./]\d\d?[./]\d{4}"
    r"|\+\d[\d ()./-]{6,}|\(?0\d[\d ()./-]{6,}|\(?\d{3}\)?[ .-]\d{3}[ .-]\d{4}|\d{3}-0\d{3}",
    re.IGNORECASE,
)
"""Addresses, pictures, dates and telephone numbers."""
_LATIN_RANK = re.compile(r".*(?:aceae|idae|inae|ales|formes|ptera|ota|ophyta|opsida|family)")
_TIMES_OF_YEAR = {*MONTHS.split(), "spring", "summer", "autumn", "fall", "winter"}
_SAMPLED = 200
_TELLING_FROM = 8
"""With fewer rows than this, a real question may well tell them all apart."""
_PROSE_WORDS = 8


def given_roles(layout: Layout) -> dict[int, Role]:
    """The roles that the options give, in the order of the options."""
    roles: dict[int, Role] = {}
    for key in GIVEN_ROLES:
        values = layout.options.every(key)
        for value in values[-1:] if key in ("names", "weights") else values:
            for name, columns in layout.column_labels.listed(value):
                if is_word(key, name):
                    continue
                if not columns and fold(name) not in WORDS.get(key, ()):
                    shown = ", ".join(repr(heading[:30]) for heading in layout.headings[:12] if heading)
                    cause = f"no column is named {name[:80]!r}, as {key}= asks. The headings start with {shown}."
                    raise InputError(cause, place=layout.place(layout.header.start))
                for at in columns:
                    if roles.setdefault(at, key) != key and key != "only":
                        cause = f"the column {name[:80]!r} is given two roles, by {roles[at]}= and by {key}=."
                        raise InputError(cause, place=layout.heading_place(at))
    return roles


class ColumnRoles:
    """Gives a role to each column that has none from an option."""

    def __init__(self, columns: Sequence[Cells], roles: dict[int, Role], costs: Sequence[str] | None) -> None:
        self._layout, self._costs = columns[0].layout, costs
        self.roles = dict(roles)
        self._subject = next(self._layout.own_headings[at] for at, role in roles.items() if role == "names")
        if self._layout.options.get("hidden").lower() == "skip":
            self.roles = dict.fromkeys(self._layout.hidden()[1], "ignore") | self.roles  # type: ignore[assignment]
        self._find_weights([cells for cells in columns if cells.at not in self.roles])
        self._find_signs([cells for cells in columns if cells.at not in self.roles])
        free = [cells for cells in columns if cells.at not in self.roles]
        self._may_ask = "only" not in self._layout.options
        self._is_only_question = len(free) == 1 and not {*self.roles.values()} - {"names", "weights", "notes", "ignore"}
        for cells in free:
            role = self._role(cells)
            self.roles[cells.at] = "ignore" if role == "asked" and not self._may_ask else role

    def _find_weights(self, free: Sequence[Cells]) -> None:
        layout = self._layout
        if "weights" in layout.options or not layout.header:
            return
        numeric = [cells for cells in free if not self._has_cost(cells) and _are_amounts(cells)]
        sure = [cells.at for cells in numeric if self._are_surely_weights(cells)]
        if len(sure) > 1:
            readings = [("weights", layout.column_labels.reference(at), f"{layout.shown(at)} does") for at in sure]
            cause = f"both {layout.shown(sure[0])} and {layout.shown(sure[1])} may say how likely each row is."
            layout.ask(layout.heading_place(sure[1]), cause, *readings, ("weights", "no", "they are questions"))
        for at in sure:
            self.roles[at] = "weights" if at == sure[0] else "ignore"
        for cells in numeric if not sure and "only" not in layout.options else ():
            heading = layout.own_headings[cells.at]
            is_named = headings.says(headings.WEIGHTS, heading) or headings.says(headings.LIKE_WEIGHTS, heading)
            if (is_named and headings.unit_of(heading) in ("", "%")) or (len(numeric) == 1 and _sum_to_one(cells)):
                cause = f"{layout.shown(cells.at)} may be a measurement, or say how likely each row is."
                layout.ask_about_columns(
                    [cells.at], cause, numbers="a measurement", weights="how likely each row is", ignore="leave it out"
                )
                self.roles[cells.at] = "ignore"

    def _are_surely_weights(self, cells: Cells) -> bool:
        """Whether the column holds weights. A fault has no mass, so there Weight says how likely it is."""
        heading = self._layout.own_headings[cells.at]
        if headings.unit_of(heading) not in ("", "%"):
            return False
        if headings.says(headings.CHANCES, heading):
            return True
        is_about_faults = any(headings.says(kind, self._subject) for kind in (headings.FAULTS, headings.PROBLEMS))
        may_be_mass = headings.plain(heading).startswith("weight") and not is_about_faults and not _sum_to_one(cells)
        return headings.says(headings.WEIGHTS, heading) and not may_be_mass

    def _find_signs(self, free: Sequence[Cells]) -> None:
        layout = self._layout
        if "signs" in layout.options or "only" in layout.options or layout.options.get("cells").lower() == "literal":
            return
        # A heading such as Symptoms may stand over several columns, of which only the first has it.
        stems, last = {}, ""
        for cells in free:
            last = stems[cells.at] = stem(layout.own_headings[cells.at]) if layout.own_headings[cells.at] else last
        for name, run in groupby(free, key=lambda cells: stems[cells.at]):
            columns, is_named = [*run], bool(headings.SIGNS.fullmatch(name))
            if not (len(columns) > 1 or (is_named and name.endswith("s"))) or not are_lists(columns):
                continue
            indices = [cells.at for cells in columns]
            self.roles |= dict.fromkeys(indices, "signs")
            if not is_named:
                cause = f"the columns from {layout.shown(indices[0])} on may together list the signs of each row."
                layout.ask_about_columns(
                    indices, cause, signs="each sign is a question", questions="each column is a question"
                )

    def _has_cost(self, cells: Cells) -> bool:
        return self._costs is not None and is_cost(self._costs[cells.at])

    def _role(self, cells: Cells) -> Role:
        layout, heading = self._layout, self._layout.own_headings[cells.at]
        texts = [*filter(None, cells.texts[:: max(len(cells.texts) // _SAMPLED, 1)])] or [*filter(None, cells.distinct)]
        known = [text for text in dict.fromkeys(texts) if not is_unknown(text) and not is_dash(text)]
        if not heading:
            if not texts or (cells.at == 0 and is_numbering(cells.texts)):
                return "ignore"
            first = cells.distinct[texts[0]]
            return self._ask(cells, f"has no heading, but cells such as {first[:40]!r}. Does a cell lack its quotes?")
        if self._may_ask and (shape := self._other_shape(cells)):
            cause = f"{layout.shown(cells.at)} suggests {shape}. Give each secret a row, and each question a column."
            layout.ask_about_columns([cells.at], cause, questions="the table is laid out so, and this is a question")
            return "ignore"
        if self._has_cost(cells) or heading.endswith("?") or {*map(truth, known)} == {True, False}:
            return "asked"
        may_be_notes = fold(layout.options.get("notes")) != "no"
        if headings.says(headings.NOTES, heading):
            return "notes" if may_be_notes else "asked"
        if known and all(truth(text) is not None or fold(text) in TICKS for text in known):
            return "asked"
        if headings.says(headings.IDENTIFIERS, heading) or (known and all(map(_CONTACT.fullmatch, known))):
            return "ignore"
        if not known:
            return "asked"
        if self._costs is not None and len(cells.distinct) == 1 < len(
            cells.texts
        ):  # it has no cost, and would tell nothing
            return "ignore"
        if all(map(starts_with_number, known)) and not headings.says(headings.LIKE_IDENTIFIERS, heading):
            return (
                "ignore"
                if cells.at == 0 and len(cells.texts) >= _TELLING_FROM and is_numbering(cells.texts)
                else "asked"
            )
        return self._role_of_words(cells, known, len(texts), may_be_notes)

    def _other_shape(self, cells: Cells) -> str | None:
        """What the file is, if this column shows that it is no table of secrets and questions."""
        heading, before = (self._layout.own_headings[at] for at in (cells.at, max(cells.at - 1, 0)))
        if headings.says(headings.LEADS, heading):
            return "a key of numbered steps"
        names_questions = headings.says(headings.QUESTIONS, before) or fold(before) == "character"
        if names_questions and self.roles.get(cells.at - 1) != "names" and headings.says(headings.STATES, heading):
            return "a row for each single reply"
        return None

    def _role_of_words(self, cells: Cells, known: Sequence[str], count: int, may_be_notes: bool) -> Role:
        """`known` has the different cells among `count` that are filled."""
        heading = self._layout.own_headings[cells.at]
        words = sum(len(text.split()) for text in known) / len(known)
        are_different = 5 * len({*map(fold, known)}) >= 4 * count and 2 * count >= min(len(cells.texts), _SAMPLED)
        is_first = cells.at < next(at for at, role in self.roles.items() if role == "names")
        if headings.says(headings.RANKS, heading) and (
            "genus" in fold(heading) or 2 * sum(bool(_LATIN_RANK.fullmatch(fold(text))) for text in known) > len(known)
        ):
            return "ignore"
        if headings.says(headings.CHECKS, heading) and are_different and words >= 2 and not self._is_only_question:
            return self._ask(cells, "may be a question, or say what to do.")
        if headings.says(headings.PROBLEMS, heading) or headings.says(headings.QUESTIONS, heading):
            return "asked"
        if may_be_notes and headings.says(headings.LIKE_NOTES, heading):
            return "notes" if words >= 2.5 else self._ask(cells, "may be a question, or say what to do.")
        if headings.says(headings.NAMES, heading) and (are_different or headings.plain(heading).endswith("name")):
            return "ignore"
        if headings.plain(heading) == "date" and all(reply_key(text) in _TIMES_OF_YEAR for text in known):
            return "asked"  # a month or a season is observed, unlike the day on which a row was written
        if headings.says(headings.LIKE_IDENTIFIERS, heading) or headings.says(headings.CHANCES, heading):
            return self._ask(cells, "may be a question, or a fact that a player cannot observe.")
        is_numbered = stem(heading) != headings.plain(heading)
        if (
            self._is_only_question
            or is_numbered
            or not are_different
            or 2 * sum(map(starts_with_number, known)) > len(known)
        ):
            return "asked"
        if may_be_notes and words >= _PROSE_WORDS:
            return "notes"
        are_lists_of_replies = any(re.search(r"[,;/|]| or ", text) for text in known) and words < 5
        if not are_lists_of_replies and (count >= _TELLING_FROM or (count > 2 and (words >= 2.5 or is_first))):
            return self._ask(cells, "differs in nearly every row, as names and remedies do.")
        return "asked"

    def _ask(self, cells: Cells, cause: str) -> Role:
        if self._may_ask:
            self._layout.ask_about_columns(
                [cells.at],
                f"{self._layout.shown(cells.at)} {cause}",
                questions="it is a question",
                notes="show it with the answer",
                ignore="leave it out",
            )
        return "ignore"


def is_cost(cell: str) -> bool:
    return fold(cell) == "free" or any(map(str.isdigit, cell))


def _are_amounts(cells: Cells) -> bool:
    """Whether most cells are amounts. Not all need be, so that a mistyped one is reported."""
    some = [*filter(None, cells.texts[:_SAMPLED])]
    return 2 * sum(map(is_number, some)) > len(some) or (len(some) == 2 and any(map(is_number, some)))


def _sum_to_one(cells: Cells) -> bool:
    if len(cells.texts) > 5 * _SAMPLED or not any(re.search("[.,%]|[0-9]{2}", text) for text in cells.distinct):
        return False
    with suppress(InputError):
        total = float(sum(min(parse_amount(text, "weight", likely_mark(text)), Fraction(200)) for text in cells.texts))
        return abs(total - 1) < 0.02 or (cells.heading.endswith(("%", "%)")) and abs(total - 100) < 2)
    return False
