"""The one typed description of a table. Nothing after it sees a raw cell. docs/reference/tables.md gives the rules."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from operator import itemgetter
from typing import Literal, TypeAlias

from unriddle.errors import AmbiguousError, InputError
from unriddle.names import counted
from unriddle.readers.grid import Grid
from unriddle.readers.intervals import BOTTOM, TOP, UNMEASURED
from unriddle.readers.measures import numbers_in, parse_measure
from unriddle.readers.numerals import decimal_mark, parse_amounts
from unriddle.readers.options import Labels, ReadingOptions
from unriddle.readers.spellings import fold, is_dash, tidy
from unriddle.readers.tables.column_types import QuestionReader
from unriddle.readers.tables.columns import ColumnRoles, Role, given_roles, is_cost
from unriddle.readers.tables.error_rates import with_errors
from unriddle.readers.tables.layout import Layout
from unriddle.readers.tables.names import find_names
from unriddle.readers.tables.needs import NeedsRow
from unriddle.readers.tables.question import Cells, Question
from unriddle.readers.tables.rows import RowRoles
from unriddle.readers.tables.screening import check_rows, screened
from unriddle.readers.units import convert

ColumnType: TypeAlias = Literal[
    "names", "weights", "notes", "ignored", "yes/no", "choice", "measurement", "chances", "signs", "step"
]
RowType: TypeAlias = Literal["title", "header", "secret", "costs", "needs", "errors", "ignored"]

_NO_QUESTIONS: tuple[Role, ...] = "names", "weights", "notes", "ignore"
_SHOWN_REPLIES, _SHOWN_ROWS = 6, 12


class Description:
    """It starts with the layout. `read` fills in the rest, as far as it gets, so a refused table has types too."""

    def __init__(self, grid: Grid, options: ReadingOptions) -> None:
        self.layout = Layout(grid, options)
        self._rows = RowRoles(self.layout)
        self.given_roles: dict[int, Role] = {}
        self._roles: dict[int, Role] = {}
        self.names: tuple[str, ...] = ()
        self.questions: list[Question] = []
        self.weights: list[Fraction] | None = None
        self.notes: tuple[str, ...] | None = None
        self.costs: list[Fraction] | None = None
        """[question]"""
        self.steps: dict[int, Fraction] = {}
        """From the column of each step to its cost."""

    def read(self) -> None:
        """Raises `AmbiguousError` with every place that has several plausible readings."""
        layout = self.layout
        columns = self._read_rows()
        needs = None if self._rows.needs is None else NeedsRow(layout, self._rows.needs)
        self.steps = dict.fromkeys(self._find_steps(needs, columns), Fraction(0))
        self._roles |= dict.fromkeys(self.steps, "ignore")
        self._roles = ColumnRoles(columns, self._roles, self._row(self._rows.costs)).roles
        columns = [
            cells if self._roles[cells.at] == "ignore" else screened(cells, self._roles[cells.at]) for cells in columns
        ]
        used = {at for at, role in self._roles.items() if role != "ignore"} | self.steps.keys()
        check_rows(layout, [*layout.header, self._rows.costs, self._rows.needs, self._rows.errors], used)
        asked = [cells for cells in columns if self._roles[cells.at] not in _NO_QUESTIONS]
        if asked:
            self.questions = QuestionReader(asked, self._roles, self._row(self._rows.units), table_mark(asked)).read()
        self._check_costs()
        self._raise_ambiguities()
        if not self.questions:
            raise InputError(
                "the table has no question with replies below it. If a column was taken for something else, name it "
                "by adding ,questions=HEADING to the path.",
                place=layout.heading_place(0),
            )
        self.names = self._joined([columns[at] for at in self.name_columns], " ", alike=True)
        if noted := [cells for cells in columns if self._roles[cells.at] == "notes"]:
            self.notes = notes if any(notes := self._joined(noted, "; ")) else None
        self.weights = next((self._weights(cells) for cells in columns if self._roles[cells.at] == "weights"), None)
        if costs := self._costs():
            self.costs = costs[: len(self.questions)]
            self.steps = dict(zip(self.steps, costs[len(self.questions) :], strict=True))
        errors = self._rows.errors
        is_in_percent = errors is not None and "%" in self._rows.name(errors)
        self.questions = with_errors(self.questions, layout, errors, is_in_percent)
        if needs:
            self.questions = needs.apply(self.questions, self.steps)

    def _read_rows(self) -> list[Cells]:
        """Find the names and the rows of the secrets. It returns their cells, by column."""
        layout = self.layout
        layout.check_orientation()
        self._raise_ambiguities()  # all else depends on the orientation, and then on the names
        self.given_roles = given_roles(layout)
        self._roles = dict(self.given_roles)
        if "names" not in self._roles.values():
            free = [at for at in range(layout.width) if at not in self._roles]
            if not free:
                raise InputError("the options leave no column for the names.", place=layout.heading_place(0))
            self._roles |= dict.fromkeys(self._find_names(free), "names")
            self._raise_ambiguities()
        self._rows.settle(self.name_columns[0])
        rows = self._rows.secrets
        by_column = zip(*map(layout.rows.__getitem__, rows), strict=True)
        return [Cells(layout, at, rows, texts) for at, texts in enumerate(by_column)]

    def _find_names(self, free: Sequence[int]) -> tuple[int, ...]:
        return find_names(self.layout, self._rows.sample(), free)

    def _find_steps(self, needs: NeedsRow | None, columns: Sequence[Cells]) -> list[int]:
        """The columns that the row of needs names, and that have no replies."""
        named = sorted(needs.named_columns()) if needs else []
        free = [at for at in named if self._roles.get(at, "only") == "only"]
        steps = [at for at in free if all(not text or is_dash(text) for text in columns[at].tidied.values())]
        for at in steps:
            if not is_cost((self._row(self._rows.costs) or [""] * self.layout.width)[at]):
                cause = f"{self.layout.shown(at)} has no replies, so it is a step. Give it a cost, in a row Cost."
                raise InputError(cause, place=self.layout.heading_place(at))
        return steps

    @property
    def name_columns(self) -> list[int]:
        return [at for at, role in self._roles.items() if role == "names"]

    @property
    def subject(self) -> str:
        """The heading of the names, such as Fault. It may be empty."""
        return self.layout.own_headings[self.name_columns[-1]] if self.layout.header else ""

    @property
    def row_labels(self) -> Labels:
        return self._rows.labels

    def row_name(self, at: int) -> str:
        return self._rows.name(at)

    def _row(self, at: int | None) -> Sequence[str] | None:
        return None if at is None else self.layout.rows[at]

    def _raise_ambiguities(self) -> None:
        if self.layout.ambiguities:
            raise AmbiguousError.about(*self.layout.ambiguities)

    def _joined(self, columns: Sequence[Cells], between: str, alike: bool = False) -> tuple[str, ...]:
        """With `alike`, texts that differ only in letter case get the first one's spelling."""
        texts = [[*map(cells.tidied.__getitem__, cells.texts)] for cells in columns]
        joined = texts[0] if len(texts) == 1 else [between.join(filter(None, row)) for row in zip(*texts, strict=True)]
        spellings: dict[str, str] = {}
        return tuple(spellings.setdefault(text.casefold(), text) for text in joined) if alike else tuple(joined)

    def _weights(self, cells: Cells) -> list[Fraction]:
        distinct = [*cells.distinct.values()]
        try:
            amounts = parse_amounts(distinct, "weight", lambda at: cells.place(distinct[at]), self._usual_mark)
        except InputError as error:
            remedy = f"If {cells.heading[:80]!r} does not say how likely each row is, add ,weights=no to the path."
            raise InputError(f"{error.cause} {remedy}", place=error.place) from None
        return [*map(dict(zip(cells.distinct, amounts, strict=True)).__getitem__, cells.texts)]

    @property
    def _usual_mark(self) -> str | None:
        return self.layout.options.decimal_mark or self.layout.grid.decimal_mark

    def _cost_cells(self) -> list[tuple[int, str]]:
        """For each question and then each step, the column with its cost, and that cell. Columns may share one."""
        row = self._row(self._rows.costs) or ()
        columns = [next((at for at in each.columns if row[at]), each.columns[0]) for each in self.questions if row]
        return [(at, tidy(row[at])) for at in [*columns, *self.steps]]

    def _check_costs(self) -> None:
        layout, row = self.layout, self._rows.costs
        free = [*dict.fromkeys(at for at, cell in self._cost_cells() if not is_cost(cell))]
        if row is not None and free:
            more = f", nor have {len(free) - 1} more" if len(free) > 1 else ""
            reference = layout.column_labels.reference(*free)
            readings = [("notes", reference, "show it with the answer"), ("ignore", reference, "leave it out")]
            may_go = len(free) < len(self.questions) and all(self._roles[at] in ("asked", "only") for at in free)
            layout.ask(
                layout.place(row, free[0]),
                f"{layout.shown(free[0])} has no cost{more}. Fill it in if it is a question.",
                *(readings if may_go else ()),
                ("skip", self._rows.labels.reference(row), "leave all costs out"),
                *([("costs", "no", "the row is a secret")] if len(free) == len(self.questions) else ()),
            )

    def _costs(self) -> list[Fraction] | None:
        """Of the questions and the steps. Units, as in $5 or 5 min, are converted to the first."""
        layout, row, cells = self.layout, self._rows.costs, self._cost_cells()
        if row is None:
            return None
        mark = layout.options.decimal_mark or decimal_mark(number for _, cell in cells for number in numbers_in(cell))
        unit, amounts = "", list[object]()
        remedy = f"If {self._rows.name(row)[:80]!r} is a secret, add ,costs=no to the path."
        try:
            for at, cell in cells:
                try:
                    measure = parse_measure(cell, mark or self._usual_mark)
                except InputError as error:
                    raise error.restated(place=layout.place(row, at)) from None
                if measure is None or not measure.unit or not measure.is_point:
                    amounts.append("0" if fold(cell) == "free" else cell)
                    continue
                unit = unit or measure.unit
                if (amount := convert(measure.interval.start.number, measure.unit, unit)) is None:
                    raise InputError(f"the cost {cell[:40]!r} is not in {unit}.", place=layout.place(row, at))
                amounts.append(Fraction(amount).limit_denominator(10**9))
            return parse_amounts(amounts, "cost", lambda at: layout.place(row, cells[at][0]), mark or self._usual_mark)
        except InputError as error:
            raise InputError(f"{error.cause} {remedy}", place=error.place) from None

    @cached_property
    def _questions_by_column(self) -> dict[int, list[Question]]:
        found: dict[int, list[Question]] = {}
        for question in self.questions:
            for at in question.columns:
                found.setdefault(at, []).append(question)
        return found

    def column_type(self, at: int) -> ColumnType | None:
        """None where the reading ended before the column had one."""
        role = self._roles.get(at)
        if questions := self._questions_by_column.get(at):
            return questions[0].type
        if at in self.steps:
            return "step"
        if role in ("names", "weights", "notes"):
            return role
        return "ignored" if role == "ignore" or self.questions else None

    def row_type(self, at: int) -> RowType:
        if at < self.layout.header.stop:
            return "header" if at in self.layout.header else "title"
        roles: dict[int | None, RowType] = {
            self._rows.costs: "costs",
            self._rows.needs: "needs",
            self._rows.errors: "errors",
        }
        return roles.get(at, "ignored" if at in self._rows.left_out else "secret")

    def sentences(self) -> Iterator[str]:
        """How each row and column was read."""
        layout, grid = self.layout, self.layout.grid
        row, column = ("column", "row") if layout.is_transposed else ("row", "column")
        if len(grid.sheets) > 1:
            yield f"The sheet {grid.sheet!r} is read, of {len(grid.sheets)}."
        left_out = dict.fromkeys(range(layout.header.start), "a title") | self._rows.left_out
        for at, what in sorted(left_out.items(), key=itemgetter(0))[:_SHOWN_ROWS]:
            yield f"{row.title()} {layout.numbers[at]}, {layout.first_cell(at)[:80]!r}, is {what}."
        if len(left_out) > _SHOWN_ROWS:
            yield f"{counted(len(left_out) - _SHOWN_ROWS, f'more {row} is', f'more {row}s are')} no secret either."
        if grid.has_records:
            yield "The keys of the records are the header, and a missing value is a gap."
        elif layout.header:
            numbers = " and ".join(str(layout.numbers[at]) for at in layout.header)
            yield f"{row.title()}{'s' if len(layout.header) > 1 else ''} {numbers}: the header."
        else:
            yield "There is no header, so the questions are numbered."
        special = {
            self._rows.costs: "gives the cost of each question",
            self._rows.needs: "says what must come before each question",
            self._rows.errors: "says how often each question's reply is false",
        }
        for special_row, meaning in special.items():
            if special_row is not None:
                yield f"The {row} {self._rows.name(special_row)!r} {meaning}."
        costs = dict(self._cost_cells())
        for at, heading in enumerate(layout.headings):
            if heading or self.column_type(at) != "ignored":
                subject = f"The {column} {heading!r}" if heading and layout.header else f"{column.title()} {at + 1}"
                cost = f" It costs {costs[at]}." if at in costs else ""
                own = self._questions_by_column.get(at)
                rules = about_rules(own[0], self.questions, layout.headings) if own else ""
                yield f"{subject} {self._about(at, row)}{cost}{rules}"

    def _about(self, at: int, row: str) -> str:
        match self.column_type(at):
            case "names":
                return f"has {counted(len(set(self.names)), 'name')} in {counted(len(self.names), row)}."
            case "weights":
                return f"says how likely each {row} is."
            case "step":
                return "is a step, which is paid once."
            case "notes":
                return "has notes, which are shown with the answer."
            case "ignored" | None:
                return "is left out."
            case "signs" if at != self._questions_by_column[at][0].columns[0]:
                return "lists more signs."
            case "signs":
                return f"lists signs. Each of the {len(self._questions_by_column[at])} is a question of yes or no."
        return about_question(self._questions_by_column[at][0], at)


def about_rules(question: Question, questions: Sequence[Question], headings: Sequence[str]) -> str:
    """The errors and needs of one of the questions."""
    needs = [repr(headings[step]) for step in question.steps]
    for place, values in question.conditions:
        other = questions[place]
        needs.append(repr(f"{other.name}={' or '.join(other.replies[value] for value in sorted(values))}"))
    text = f" Its reply is false {float(100 * question.error):.6g}% of the time." if question.error else ""
    return f"{text} It needs {' and '.join(needs)}." if needs else text


def about_question(question: Question, at: int) -> str:
    replies = question.replies
    if at != question.columns[0]:
        return f"gives the upper ends of {question.name!r}."
    if question.bands:
        whole = question.bands[0]._replace(end=max(band.end for band in question.bands[-2:] if band != UNMEASURED))
        text = "is a measurement." if whole == (BOTTOM, TOP) else f"is a measurement: {whole.shown(question.unit)}."
    else:
        more = f" and {len(replies) - _SHOWN_REPLIES} more" if len(replies) > _SHOWN_REPLIES else ""
        kind = {"chances": "gives the chances of", "choice": "is a choice of", "yes/no": "is a question of"}[
            question.type
        ]
        text = f"{kind} {', '.join(repr(reply[:40]) for reply in replies[:_SHOWN_REPLIES])}{more}."
    sizes = [*map(len, question.allowed)] if len(replies) > 1 and not question.chances else []
    if unknown := sizes.count(len(replies)):
        text += f" {counted(unknown, 'cell allows', 'cells allow')} any reply."
    if not question.bands and (several := len(sizes) - sizes.count(1) - unknown):
        text += f" {counted(several, 'cell allows', 'cells allow')} several."
    return text


def table_mark(columns: Sequence[Cells]) -> str | None:
    """The decimal mark that the option gives, or that the table's numbers show."""
    some = (cell for cells in columns for cell in [*cells.distinct.values()][:200] if "." in cell or "," in cell)
    return columns[0].layout.options.decimal_mark or decimal_mark(
        number for cell in some for number in numbers_in(cell)
    )
