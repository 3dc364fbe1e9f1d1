"""What each row below the header is: a secret, a rule for the questions, or no part of the table, such as a note."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise, takewhile

from unriddle.errors import InputError
from unriddle.readers import headings
from unriddle.readers.header import filled, first_cell, likeness
from unriddle.readers.measures import starts_with_number
from unriddle.readers.options import Labels, is_word
from unriddle.readers.spellings import PLAIN_TRUTHS, TICKS, fold, is_dash, tidy
from unriddle.readers.tables.error_rates import is_rate
from unriddle.readers.tables.layout import Layout

_NOTE = re.compile(
    r"(?:sources?|notes?|key|legend|abbreviations|symbols|quelle|fuente)(?: ?:.*|)"
    r"|[*\u2020\u2021\u00a9\u00b9\u00b2\u00b3].+"
    r"|(?:#|//) .*|.*\bhttps?://.*|.+ = .+|.{1,3}=.+|(?:adapted |data |taken )?(?:from|after) .+|page \d+.*"
    r"|(?:last )?(?:exported|generated|printed|updated|created|compiled)\b.*|.*:|(?:\S+ ){6,}.*|\(?\d+ rows?\b.*"
)
_SKIPPED = "left out"
_COST_WORD = re.compile("cost|time|price|duration|minutes|effort|kosten|co[u\u00fb]t", re.IGNORECASE)
_RULE_WORD = re.compile("need|requi|depend|only|error|false", re.IGNORECASE)
_SHARE = re.compile(r".*%|0?[.,]\d+|0|none|no|never", re.IGNORECASE)
_FEW_ROWS, _SAMPLED_ROWS, _SENTENCE_WORDS = 3, 200, 6


class RowRoles:
    """The role of each row. Roles that do not depend on the names are found first, and `settle` finds the rest."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._rows = layout, layout.rows
        self.costs: int | None = None
        self.units: int | None = None
        self.needs: int | None = None
        self.errors: int | None = None
        self.left_out: dict[int, str] = {}
        """From a row to what it is, such as `a footnote`."""
        self._kept: set[int] = set()
        self._names_at = 0
        header = [layout.rows[at] for at in layout.header]
        self.secrets = [at for at in layout.body if self._rows[at] not in header]
        self.left_out = dict.fromkeys(set(layout.body).difference(self.secrets), "the header again")
        self._lone = {at for at in self.secrets if filled(self._rows[at]) < 2}

    def sample(self) -> list[Sequence[str]]:
        """Rows that are most likely secrets, from all over the table."""
        full = [at for at in self.secrets if at not in self._lone or self._layout.width == 2] or self.secrets
        rows = [self._rows[at] for at in full[:: max(len(full) // (5 * _SAMPLED_ROWS), 1)]]
        ends = {*range(4), *range(len(rows) - 3, len(rows))}
        return [row for at, row in enumerate(rows) if at not in ends or not _is_special(row)] or rows

    def settle(self, names_at: int) -> None:
        self._names_at = names_at
        for at in self._given("skip"):
            self._leave_out(at, _SKIPPED)
        self._kept = set(self._given("keep"))
        self._find_costs()
        self.needs = self._find_rules("needs", headings.NEEDS, "say what each question needs first")
        self.errors = self._find_rules("errors", headings.ERRORS, "give each question's rate of false replies")
        self._find_hidden()
        is_drawn = not self._layout.grid.has_records  # records have no footnotes or sub-headings
        if is_drawn:
            self._find_footnotes()
            self._find_other_table()
        self._find_rows_about_columns()
        self._find_totals()
        if is_drawn:
            self._find_sub_headings()
        self._find_nameless()
        self.secrets = self._open()
        if not self.secrets:
            raise InputError("the table has no row for a secret.", place=self._layout.heading_place(names_at))

    def leave_out_rules(self) -> None:
        """For a game that has no costs, needs or errors."""
        for row in self.costs, self.needs, self.errors:
            if row is not None:
                self.left_out[row] = "about questions, and left out"
        self.costs = self.needs = self.errors = None

    @cached_property
    def labels(self) -> Labels:
        return Labels([tidy(row[self._names_at]) for row in self._rows], self._layout.numbers)

    def name(self, row: int) -> str:
        return tidy(self._rows[row][self._names_at])

    def _open(self) -> list[int]:
        """The rows that have no other role so far."""
        special = self.costs, self.needs, self.errors
        return [at for at in self.secrets if at not in self.left_out and at not in special]

    def _leave_out(self, row: int, what: str) -> None:
        if row not in self._kept and row in self._layout.body:
            self.left_out.setdefault(row, what)

    def _given(self, key: str) -> list[int]:
        return sorted(self.labels.given(self._layout.options, key, f"{self._layout.grid.source} has no row"))

    def _ask(self, rows: Sequence[int], cause: str, meaning: str) -> None:
        """Ask about these rows. They are left out meanwhile, so that their cells raise no further questions."""
        if rows := [at for at in rows if at not in self._kept and self.left_out.get(at) != _SKIPPED]:
            reference, first = self.labels.reference(*rows), tidy(first_cell(self._rows[rows[0]]))[:80]
            more = f", like {len(rows) - 1} more," if len(rows) > 1 else ""
            readings = [("skip", reference, meaning)]
            if named := [at for at in rows if self.name(at)]:
                readings.append(("keep", self.labels.reference(*named), "secrets" if more else "a secret"))
            self._layout.ask(self._layout.place(rows[0]), f"the row {first!r}{more} {cause}", *readings)
            self.left_out |= dict.fromkeys(rows, "ambiguous")

    def _likeness(self, row: int) -> float:
        """The share of its cells that are of a kind that the secrets have too."""
        others = [other for other in self._sample if other is not self._rows[row]]
        return likeness(self._rows[row], others, self._names_at)[0]

    @cached_property
    def _sample(self) -> list[Sequence[str]]:
        return self.sample()[:_SAMPLED_ROWS]

    def _find_costs(self) -> None:
        layout, given = self._layout, self._layout.options.get("costs")
        if given:
            found = [at for at in self.labels.find(given) if at in layout.body and not is_word("costs", given)]
            if not found and fold(given) != "no":
                raise InputError(f"{layout.grid.source} has no row {given[:80]!r}, so it cannot give the costs.")
        else:
            rows = [
                at for at in self._open() if at not in self._kept and _COST_WORD.search(self._rows[at][self._names_at])
            ]
            found = [at for at in rows if headings.says(headings.COSTS, self.name(at))]
            found = found or [at for at in rows if self._holds_costs(at)]
        if len(found) > 1:
            cause = f"the rows {self.name(found[0])[:80]!r} and {self.name(found[1])[:80]!r} may both give the costs."
            readings = [("costs", self.labels.reference(at), f"{self.name(at)[:80]!r} does") for at in found]
            layout.ask(layout.place(found[1]), cause, *readings, ("costs", "no", "they are secrets"))
            self.left_out |= dict.fromkeys(found[1:], "ambiguous")
        if found:
            self.costs = found[0]
        if found and given:
            for at in self._open():
                if headings.says(headings.COSTS, self._rows[at][self._names_at]):
                    self._leave_out(at, "other costs")

    def _holds_costs(self, row: int) -> bool:
        """Whether a row holds costs, where its name, such as Time or `Cost overrun`, may also be a secret's."""
        cells = {cell for at, cell in enumerate(self._rows[row]) if cell and at != self._names_at}
        if not headings.says(headings.LIKE_COSTS, self.name(row)) or not all(map(starts_with_number, cells)):
            return False
        if not cells or cells <= {cell for other in self._sample if other is not self._rows[row] for cell in other}:
            return False
        if self._likeness(row) < 0.5:
            return True
        cause = f"the row {self.name(row)[:80]!r} may give the cost of each question."
        readings = ("costs", self.labels.reference(row), "the costs"), ("costs", "no", "a secret")
        self._layout.ask(self._layout.place(row), cause, *readings)
        return False

    def _find_rules(self, key: str, names: re.Pattern[str], meaning: str) -> int | None:
        """The row of needs or of errors. A secret may have such a name too, but then its cells are like the others'."""
        layout = self._layout
        if given := [value for value in layout.options.every(key) if key == "needs" or not is_rate(value)]:
            found = [at for at in self.labels.find(given[-1]) if at in layout.body and not is_word(key, given[-1])]
            if not found and fold(given[-1]) != "no":
                raise InputError(f"{layout.grid.source} has no row {given[-1][:80]!r}, which {key}= asks for.")
            return found[0] if found else None
        named = (
            at for at in self._open() if at not in self._kept and _RULE_WORD.search(self._rows[at][self._names_at])
        )
        found = [at for at in named if headings.says(names, self.name(at)) and not self._has_only_replies(at)]
        if len(found) > 1 or (found and not self._holds_rules(found[0], key)):
            readings = [(key, f"#{layout.numbers[at]}", "it does") for at in found]
            cause = f"the row {self.name(found[-1])[:80]!r} may {meaning}."
            layout.ask(layout.place(found[-1]), cause, *readings, (key, "no", "it is a secret"))
            self.left_out |= dict.fromkeys(found, "ambiguous")
            return None
        return found[0] if found else None

    def _cells(self, row: int) -> set[str]:
        return {cell for at, cell in enumerate(self._rows[row]) if cell and at != self._names_at and not is_dash(cell)}

    def _has_only_replies(self, row: int) -> bool:
        """Whether it has cells, all of them words that stand in the same column of other rows too."""
        others = [other for other in self._sample if other is not self._rows[row]]
        cells = [(at, cell) for at, cell in enumerate(self._rows[row]) if cell in self._cells(row)]
        return bool(cells) and all(
            not starts_with_number(cell) and any(fold(other[at]) == fold(cell) for other in others)
            for at, cell in cells
        )

    def _holds_rules(self, row: int, key: str) -> bool:
        """Among chances, rates of errors look like a secret's cells. Above all secrets they are taken for rates."""
        is_first = all(_is_special(self._rows[at]) for at in self.secrets if at < row and at not in self.left_out)
        if key == "errors":
            are_shares = all(map(_SHARE.fullmatch, self._cells(row)))
            return self._likeness(row) < 0.5 or (is_first and are_shares)
        return is_first or self._likeness(row) < 0.5 or any("=" in cell for cell in self._cells(row))

    def _find_hidden(self) -> None:
        layout = self._layout
        rows, columns = layout.hidden()
        rows &= set(self._open())
        columns = {at for at in columns if any(self._rows[row][at] for row in self.secrets)}
        choice = layout.options.choice("hidden", ("read", "skip"))
        if (rows or columns) and not choice:
            place = layout.place(min(rows)) if rows else layout.heading_place(min(columns))
            readings = ("hidden", "read", "read what is hidden too"), ("hidden", "skip", "read only what is shown")
            layout.ask(place, f"this {'row' if bool(rows) != layout.is_transposed else 'column'} is hidden.", *readings)
        for at in rows if choice == "skip" else ():
            self._leave_out(at, "hidden")

    def _find_footnotes(self) -> None:
        """Find the footnotes: rows that end the table and fill few of its columns."""
        layout, rows = self._layout, self._open()
        most = 1 if layout.width < 4 else 2

        def is_short(at: int) -> bool:
            return filled(self._rows[at]) <= most or self._is_note(at)

        tail = [*takewhile(is_short, reversed(rows[1:]))][::-1]
        above = rows[1 : len(rows) - len(tail)]
        is_spaced = bool(tail) and 2 * sum(map(layout.follows_gap, above)) > len(above)
        for index, at in enumerate(tail):
            is_apart = layout.follows_gap(at) and not is_spaced
            is_note = self._is_note(at) or at in layout.banners
            if is_note or (is_apart and at in self._lone and not self._has_only_ticks):
                for note in tail[index:] if is_apart else [at]:
                    self._leave_out(note, "a footnote")
            elif is_apart and (at in self._lone or not self._has_only_ticks):
                self._ask(tail[index:], "stands apart from the table, and has few cells.", "no part of the table")
            if is_apart:
                return

    def _find_other_table(self) -> None:
        """Find a second table. It starts after a blank row, with another header or a row unlike the secrets."""
        layout, rows = self._layout, self._open()
        heading = layout.own_headings[self._names_at]
        for index, at in enumerate(rows[_FEW_ROWS:], _FEW_ROWS):
            is_header = bool(heading) and self._rows[at][self._names_at] == heading
            if (
                at not in self._lone
                and (is_header or layout.follows_gap(at))
                and self._kept.isdisjoint(rows[index:][:2])
            ):
                above = [self._rows[row] for row in rows[max(index - _SAMPLED_ROWS, 0) : index]]
                is_total = headings.says(headings.TOTALS, first_cell(self._rows[at]))
                is_unlike = likeness(self._rows[at], above, self._names_at)[0] < 0.2
                if not is_total and (is_unlike or is_header or not self.name(at)):
                    self._ask(rows[index:], "may belong to another table.", "no part of the table")
                    return

    def _is_note(self, row: int) -> bool:
        """Whether the row is a note. A note that holds the delimiter has several cells."""
        text = fold(first_cell(self._rows[row])[:400])
        if len(text) <= 3 and filled(self._rows[row]) == 2 < self._layout.width and self._explains_mark(row):
            return True
        if not _NOTE.fullmatch(text):
            return False
        is_sentence = text.count(" ") >= _SENTENCE_WORDS and not re.search("[:=]", text)
        if row in self._lone:
            return not (is_sentence and self._has_long_names)
        may_be_secret = all(self._rows[row]) and ":" not in text
        return not (is_sentence or may_be_secret or self._likeness(row))

    def _explains_mark(self, row: int) -> bool:
        """Whether the row explains a mark, as in a legend where `+` stands beside `positive`."""
        mark, meaning = filter(None, self._rows[row])
        return mark in self._replies and len(meaning) > 3 and not self._likeness(row)

    @cached_property
    def _replies(self) -> set[str]:
        return {cell for row in self._sample for at, cell in enumerate(row) if at != self._names_at}

    def _find_rows_about_columns(self) -> None:
        """Rows such as Unit or Help stand between the header and the secrets."""
        for at in self._open():
            name = self.name(at)
            if headings.is_about_columns(name) and (name[0] == "#" or self._likeness(at) < 0.5):
                self._leave_out(at, "about the columns")
                if headings.says(headings.UNITS, name):
                    self.units = at
            elif not self._rows[at][0].startswith("# "):
                break
        for at in self._open():
            if self._rows[at][0].startswith("# ") and (
                at in self._lone or not (self._rows[at][-1] or self._likeness(at))
            ):
                self._leave_out(at, "a comment")

    def _find_totals(self) -> None:
        for at in reversed(self._open()[1:]):
            cells = [cell for cell in self._rows[at] if cell]
            if not headings.says(headings.TOTALS, cells[0]) or not all(map(starts_with_number, cells[1:])):
                break
            self._leave_out(at, "a total")

    def _find_sub_headings(self) -> None:
        """A row with nothing but a name heads the rows below it, or is a secret of which nothing is written."""
        rows = self._open()
        lone = [at for at in rows if at in self._lone and at not in self._kept]
        for at in lone:
            if at in self._layout.banners or not self.name(at) or self._is_note(at):
                self._leave_out(at, "a sub-heading")
        lone = [at for at in lone if at not in self.left_out]
        if not lone or len(lone) == len(rows):
            return
        following = dict(pairwise(rows))
        are_heads = lone[0] == rows[0] and all(following.get(at, at) not in self._lone for at in lone)
        may_be_blank = self._has_only_ticks or "empty" in self._layout.options or self._layout.width < 3
        if are_heads and len(lone) > 1 and not may_be_blank:
            for at in lone:
                self._leave_out(at, "a sub-heading")
        elif not may_be_blank or (are_heads and len(lone) > 1):
            self._ask(lone, "has a name and nothing else.", "a sub-heading or a note")

    def _find_nameless(self) -> None:
        nameless = [at for at in self._open() if not self._rows[at][self._names_at].strip()]
        self._kept.difference_update(nameless)
        self._ask(
            nameless,
            f"has no name under {self._layout.shown(self._names_at)}. Fill it in if it is a secret.",
            "leave it out",
        )

    @cached_property
    def _has_long_names(self) -> bool:
        return any(row[self._names_at].count(" ") >= _SENTENCE_WORDS for row in self._sample)

    @cached_property
    def _has_only_ticks(self) -> bool:
        """Whether the table has only ticks. Then a row without cells says no to every question."""
        marks = TICKS | {key for key, is_yes in PLAIN_TRUTHS.items() if is_yes} | {"+", ""}
        columns = [set(map(fold, set(cells))) for cells in zip(*self._sample, strict=True)]
        del columns[self._names_at]
        return any(cells <= marks for cells in columns) and all(cells <= marks or "" in cells for cells in columns)


def _is_special(row: Sequence[str]) -> bool:
    """Whether the row seems to give costs, needs, errors or totals, whichever column has the names."""
    is_named = any(
        headings.says(names, first_cell(row)) for names in (headings.TOTALS, headings.NEEDS, headings.ERRORS)
    )
    return is_named or any(headings.says(headings.COSTS, cell) for cell in set(row))
