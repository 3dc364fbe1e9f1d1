"""Gives each column that is asked one type, from all its cells, and reads it as that."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from unriddle.readers import headings
from unriddle.readers.spellings import fold, tidy, told_apart
from unriddle.readers.tables.chances import are_percentages, are_shares, bare_percentages, lists_chances, read_chances
from unriddle.readers.tables.choices import ChoiceReader
from unriddle.readers.tables.columns import Role
from unriddle.readers.tables.measurements import Measurements, range_of
from unriddle.readers.tables.question import Cells, Question
from unriddle.readers.tables.signs import read_signs

_LEAST, _GREATEST = "min|minimum|from|low|lower|least", "max|maximum|to|high|upper|greatest"


class QuestionReader:
    def __init__(
        self, columns: Sequence[Cells], roles: Mapping[int, Role], units: Sequence[str] | None, mark: str | None
    ) -> None:
        """`units` is the row of units, and `mark` the decimal mark that the table's numbers show."""
        self._columns, self._roles, self._units, self._mark = columns, roles, units, mark
        self._layout = columns[0].layout
        options = self._layout.options
        self._is_literal = options.choice("cells", ("several", "literal")) == "literal"
        self._choices = ChoiceReader(columns, mark or self._layout.grid.decimal_mark, self._is_literal)
        self._all_numbers, self._all_chances = (options.lists(key, "all") for key in ("numbers", "chances"))
        self._open = [cells for cells in columns if roles[cells.at] in ("asked", "only") and not self._is_literal]
        self._open = [cells for cells in self._open if not self._is_category(cells)]

    def _is_category(self, cells: Cells) -> bool:
        return not self._layout.is_transposed and self._layout.column_origins[cells.at] in self._layout.grid.categories

    def read(self) -> list[Question]:
        """The questions, in the order of their columns."""
        signs = [cells for cells in self._columns if self._roles[cells.at] == "signs"]
        questions = [*(read_signs(signs) if signs else ()), *self._ranges()]
        done = {cells.at for cells in signs} | {at for question in questions for at in question.columns}
        chances = self._chances([cells for cells in self._open if cells.at not in done])
        for cells in self._columns:
            if cells.at not in done and (question := read_chances(cells) if cells.at in chances else self._read(cells)):
                questions.append(question)
        return _with_distinct_names(sorted(questions, key=lambda question: question.columns[0]))

    def _read(self, cells: Cells) -> Question | None:
        role = self._roles[cells.at]
        if role == "chances":
            return read_chances(cells)
        if role == "numbers":
            return self._measurements(cells).question(is_given=True)
        if role in ("asked", "only") and self._is_category(cells):
            role = "questions"
        if role in ("asked", "only") and (self._all_numbers or not self._is_literal):
            found = self._measurements(cells)
            if (self._all_numbers and found.can_be_read) or (not self._is_literal and found.is_meant()):
                return found.question()
        return self._choices.read(cells, role)

    def _measurements(self, cells: Cells, heading: str = "") -> Measurements:
        """The unit is in the row of units, or in the `heading`, which by default is its own or its group's."""
        unit = tidy(self._units[cells.at]).strip("()[]-") if self._units else ""
        parts = [heading] if heading else [self._layout.own_headings[cells.at], cells.heading.rpartition(": ")[0]]
        return Measurements(cells, self._mark, unit or next(filter(None, map(headings.unit_of, parts)), ""))

    def _ranges(self) -> Iterator[Question]:
        """Two neighbours such as `Length min` and `Length max` are one measurement."""
        for least, greatest in pairwise(self._open):
            name, other = _without(_LEAST, least.heading), _without(_GREATEST, greatest.heading)
            is_one_heading = greatest.heading == f"{least.heading} (2)" and self._layout.grid.merged
            if is_one_heading:
                name = other = least.heading
            if name and fold(name) == fold(other):
                question = range_of(name, self._measurements(least, name), self._measurements(greatest, name))
                yield from [question] if question else []

    def _chances(self, columns: Sequence[Cells]) -> set[int]:
        """The columns to read as chances. It asks about those that may as well be measured."""
        found = {cells.at for cells in columns if lists_chances(cells)}
        if self._all_numbers and not self._all_chances:
            return found
        percentages, shares = ([cells.at for cells in columns if test(cells)] for test in (are_percentages, are_shares))
        percentages = sorted({*percentages, *bare_percentages(columns)})
        if self._all_chances:
            measured = ((cells.at, self._measurements(cells)) for cells in columns)
            return found | {*percentages, *shares} | {at for at, own in measured if own.are_percentages}
        by_column = {cells.at: cells for cells in columns}
        ambiguous = [
            at
            for at in sorted(percentages + (shares if 2 * len(shares) > max(len(columns), 2) else []))
            if not headings.says(headings.MEASURED, by_column[at].heading)
            and not headings.unit_of(by_column[at].heading).strip("%")
        ]
        if ambiguous:
            layout = self._layout
            reference = "all" if len(ambiguous) == len(columns) > 1 else layout.column_labels.reference(*ambiguous)
            more = f" and {len(ambiguous) - 1} more" if len(ambiguous) > 1 else ""
            layout.ask(
                layout.heading_place(ambiguous[0]),
                f"the numbers under {layout.shown(ambiguous[0])}{more} may be chances or measurements.",
                ("chances", reference, "each is the chance of the reply yes"),
                ("numbers", reference, "each is a measured value"),
            )
        return found | {*ambiguous}


def _without(words: str, heading: str) -> str:
    """The heading without one of these words. It is empty if it has none."""
    rest, count = re.subn(rf"(?<![a-z])(?:{words})(?![a-z])\.?", " ", heading, count=1, flags=re.IGNORECASE)
    return tidy(rest.replace("( )", "").replace("_ _", "_")).strip("_-:,. ") if count else ""


def _with_distinct_names(questions: Sequence[Question]) -> list[Question]:
    """Make the questions' names distinct, since a sign may have the name of a column."""
    names = told_apart([question.name for question in questions])
    return [replace(question, name=name) for question, name in zip(questions, names, strict=True)]
