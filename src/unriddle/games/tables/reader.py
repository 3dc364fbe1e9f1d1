"""From a spreadsheet to a table game. docs/reference/formats.md gives the rules."""

import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from unriddle.errors import InputError
from unriddle.files import CONTROL, read_text
from unriddle.games import families
from unriddle.games.delimited import Row, split_rows, split_titles
from unriddle.games.game import Game
from unriddle.games.spec import Spec
from unriddle.games.tables.cells import CellReader
from unriddle.games.tables.doubts import doubts
from unriddle.games.tables.game import table_game
from unriddle.games.tables.layout import ColumnRole, Layout, RowRole
from unriddle.games.tables.model import Column, Table
from unriddle.games.tables.spelling import YES_OR_NO, fold
from unriddle.games.weights import whole_weights
from unriddle.names import counted

_VERSION = 2
_SPEC = re.compile(
    r"(?P<path>.*?\.(?:[ct]sv|(?P<workbook>xlsx?|ods)))\s*(?P<options>,[^,=]*=.*)?", re.IGNORECASE | re.DOTALL
)
_SPREADSHEET_ERROR = re.compile(r"#(?:REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|#{3,})")
_UNIT = re.compile(r"^[$\u00a3\u00a5\u20ac] ?|(?<=\d) ?(?:[$\u00a3\u00a5\u20ac]|[^\W\d_]{1,9}\.?)$")
_SHOWN_REPLIES = 6
_SHOWN_DOUBTS = 12
_log = logging.getLogger("unriddle")


@dataclass(frozen=True)
class Grid:
    """A table as it lies in its file, without blank rows. In a transposed one, rows have the roles of columns."""

    rows: tuple[tuple[str, ...], ...]
    row_roles: tuple[RowRole | ColumnRole, ...]
    column_roles: tuple[RowRole | ColumnRole, ...]
    is_transposed: bool
    doubts: tuple[str, ...]
    problem: str | None
    """Why the table is refused, if it is."""


@dataclass(frozen=True)
class _Source:
    path: str
    options: Spec
    is_workbook: bool

    @classmethod
    def parse(cls, spec: str) -> "_Source":
        if not (found := _SPEC.fullmatch(spec)):
            raise InputError(f"{spec[:200]!r} is not the path of a table, followed by its options.")
        options = Spec.parse(f"tables{found['options'] or ''}")
        options.allow(families.option_names("table"))
        if "sheet" in options.options and not found["workbook"]:
            raise InputError(f"{found['path']} is no workbook, so it has no sheets. Remove sheet=.")
        return cls(found["path"], options, bool(found["workbook"]))

    @property
    def is_literal(self) -> bool:
        return self.options.choice("cells", ("several", "literal")) == "literal"

    def read(self) -> tuple[list[Row], list[Row], list[str]]:
        """The titles, the rows below them, and doubts about the file."""
        if self.is_workbook:
            from unriddle.games.tables.workbook import read_sheet

            rows, found = read_sheet(self.path, self.options.options.get("sheet", ""))
        else:
            rows, found = split_rows(read_text(self.path), self.path), []
        titles, rows = split_titles(rows)
        if titles and not self.options.switch("header", True):
            found.append(f"{titles[-1].cells[-1][:80]!r} is skipped as a title. If it is a secret, fill in a reply.")
        return titles, rows, found


def load(spec: str) -> Game:
    source = _Source.parse(spec)
    titles, rows, found = source.read()
    for doubt in found:  # they may explain a refusal
        _log.warning("%s: %s", source.path, doubt)
    layout = Layout(source.path, rows, source.options, _VERSION)
    table = _table(source, layout)
    for notice in layout.notices:
        _log.info("%s: %s", source.path, notice)
    found = list(doubts(layout, table, source.is_literal))
    for doubt in found[:_SHOWN_DOUBTS]:
        _log.warning("%s: %s", source.path, doubt)
    if len(found) > _SHOWN_DOUBTS:
        _log.warning("%s: there are %s.", source.path, counted(len(found) - _SHOWN_DOUBTS, "more such doubt"))
    skipped = [f"Line {title.line}, {title.cells[-1][:80]!r}, is a title." for title in titles[:_SHOWN_DOUBTS]]
    return table_game(spec, replace(table, reading=(*skipped, *table.reading)))


def read_grid(spec: str) -> Grid:
    """The cells and their roles, even of a table that is refused. It raises only where there are no cells to show.

    An option may give a column, or the row of costs, by its number from 1. Titles are not counted.
    """
    source = _Source.parse(spec)
    titles, rows, found = source.read()
    layout, problem = Layout(source.path, rows, source.options, _VERSION), None
    try:
        found += doubts(layout, _table(source, layout), source.is_literal)
    except InputError as error:
        problem = str(error)
    by_row: dict[int, RowRole] = dict.fromkeys(layout.rows, "secret")
    by_row[layout.costs_at] = "costs"
    by_row[0] = "header"
    down: list[RowRole | ColumnRole] = [
        by_row.get(at, "ignored") for at in range(not layout.has_header, len(layout.grid))
    ]
    across: list[RowRole | ColumnRole] = [layout.roles.get(at, "ignored") for at in range(len(layout.headings))]
    row_roles, column_roles = (across, down) if layout.is_transposed else (down, across)
    title_roles: list[RowRole] = ["title"] * len(titles)
    cells = [row.cells[-1:] for row in titles] + [row.cells for row in rows]
    return Grid(
        tuple((*row, *[""] * (len(column_roles) - len(row))) for row in cells),
        (*title_roles, *row_roles),
        tuple(column_roles),
        layout.is_transposed,
        (*layout.notices, *found),
        problem,
    )


def _table(source: _Source, layout: Layout) -> Table:
    if layout.faults:
        raise layout.faults[0]
    _check_cells(layout)
    reader = CellReader(layout, layout.version == 1 or source.is_literal, source.is_workbook)
    names, weights = _names(layout), _weights(layout, reader)
    costs = _costs(layout, reader) if layout.costs_at else {}
    columns = {
        at: replace(column, cost=costs.get(at, column.cost))
        for at in layout.columns("question", "numbers")
        if (column := reader.column(at))
    }
    if not columns:
        raise layout.fault(0, 0, "the table has no question with replies below it.")
    noted = zip(*(layout.cells(at) for at in layout.columns("notes")), strict=True)
    notes = tuple("; ".join(filter(None, cells)) for cells in noted)
    _notice_rows_and_cells(layout, names, columns)
    return Table(
        names,
        tuple(columns.values()),
        weights,
        notes if any(notes) else None,
        has_costs=bool(layout.costs_at),
        subject=layout.headings[layout.names_at] if layout.has_header else "",
        reading=tuple(_reading(layout, names, columns)),
    )


def _check_cells(layout: Layout) -> None:
    for row, cells in enumerate(layout.grid):
        for at, cell in enumerate(cells):
            if found := CONTROL.search(cell):
                raise layout.fault(row, at, f"a cell holds the control character {found[0]!r}. Remove it.")
    used = layout.columns("question", "numbers", "weights")
    no_header = "Put a header row of questions above them, or add ,header=no."
    if used and all(fold(heading) in YES_OR_NO for heading in layout.headings[1:]):
        raise layout.fault(0, 0, f"these are replies. {no_header}")
    seen = set()
    for at in used:
        heading = layout.headings[at]
        if heading and fold(heading) in seen:
            message = f"two columns are named {heading[:80]!r}. Rename one. Are these replies? {no_header}"
            raise layout.fault(0, at, message)
        seen.add(fold(heading))
        for row, cell in zip(layout.rows, layout.cells(at), strict=True):
            if cell and not heading and layout.roles[at] != "weights":
                raise layout.fault(
                    row,
                    at,
                    f"{cell[:40]!r} stands under no question of the header on line {layout.place(0, at).line}. "
                    "Name its column, put quotes around a cell that holds the delimiter, or leave the column out "
                    f"with {layout.option('ignore', at)}.",
                )
            if _SPREADSHEET_ERROR.fullmatch(cell):
                raise layout.fault(row, at, f"{cell[:40]} is a spreadsheet's error. Mend the cell and save again.")


def _names(layout: Layout) -> tuple[str, ...]:
    at, names = layout.names_at, []
    spellings: dict[str, str] = {}
    for row, name in zip(layout.rows, layout.cells(at), strict=True):
        if not name:
            where = f"the cell under {layout.headings[at][:80]!r}" if at else "the first cell"
            raise layout.fault(row, at, f"{where} should name a secret, but it is empty.")
        if layout.grid[row] == layout.headings:
            raise layout.fault(row, at, "the header stands here again. Delete this row.")
        if layout.version == 1 and fold(name) in spellings:
            raise layout.fault(row, at, f"the secret {name[:80]!r} stands twice.")
        names.append(spellings.setdefault(fold(name), name))
    return tuple(names)


def _weights(layout: Layout, reader: CellReader) -> tuple[int, ...] | None:
    if not layout.columns("weights"):
        return None
    [at] = layout.columns("weights")
    try:
        numbers = reader.quantities(layout.cells(at), "weight", lambda row: layout.place(layout.rows[row], at))
    except InputError as error:
        remedy = f"If {layout.headings[at][:80]!r} is a question, add ,weights=no to the path."
        raise InputError(f"{error.cause} {remedy}", place=error.place) from None
    if layout.version == 1 and any(number.denominator > 1 for number in numbers):
        raise layout.fault(0, at, "the weights should be whole numbers.")
    return whole_weights(layout.source, numbers)


def _costs(layout: Layout, reader: CellReader) -> dict[int, Fraction]:
    """All may carry the same unit, as in $5 or 5 min."""
    row, questions = layout.costs_at, layout.columns("question", "numbers")
    cells = [layout.grid[row][at] for at in questions]
    remedy = f"If {layout.grid[row][layout.names_at][:80]!r} is a secret, add ,costs=no."
    if "" in cells:
        at = questions[cells.index("")]
        raise layout.fault(
            row,
            at,
            f"{layout.headings[at][:80]!r} has no cost. Fill it in, or if the column is no question, add "
            f"{layout.option('notes', at)} or {layout.option('ignore', at)}. {remedy}",
        )
    if len({tuple(_UNIT.findall(cell.replace(" ", ""))) for cell in cells if cell != "0"}) == 1:
        cells = [_UNIT.sub("", cell) for cell in cells]
    try:
        costs = reader.quantities(cells, "cost", lambda index: layout.place(row, questions[index]))
    except InputError as error:
        raise InputError(f"{error.cause} Give all costs in one unit. {remedy}", place=error.place) from None
    return dict(zip(questions, costs, strict=True))


def _notice_rows_and_cells(layout: Layout, names: Sequence[str], columns: Mapping[int, Column]) -> None:
    last = {name: row for row, name in enumerate(names)}
    if repeated := [name for row, name in enumerate(names) if last[name] != row]:
        layout.notices.append(f"rows with the same name, such as {repeated[0][:80]!r}, are forms of one secret.")
    vague = [
        (layout.grid[row][at] or layout.options["empty"], column.name)
        for at, column in columns.items()
        for row, allowed in zip(layout.rows, column.allowed, strict=True)
        if len(allowed) > 1
    ]
    if vague:
        cell, heading = vague[0]
        layout.notices.append(
            f"several replies are allowed in {counted(len(vague), 'cell')}, such as {cell[:40]!r} under "
            f"{heading[:80]!r}. To take each cell as one reply, add ,cells=literal."
        )


def _reading(layout: Layout, names: Sequence[str], columns: Mapping[int, Column]) -> Iterator[str]:
    row, column = ("column", "row") if layout.is_transposed else ("row", "column")
    if layout.has_header:
        yield f"The first {row} is the header."
    else:
        yield "There is no header, so the questions are numbered."
    if layout.costs_at:
        yield f"The {row} {layout.grid[layout.costs_at][layout.names_at]!r} gives the cost of each question."
    for at, role in sorted(layout.roles.items()):
        heading = layout.headings[at]
        subject = f"The {column} {heading!r}" if heading and layout.has_header else f"{column.title()} {at + 1}"
        if role == "names":
            yield f"{subject} has {counted(len(set(names)), 'name')} in {counted(len(names), row)}."
        elif role == "weights":
            yield f"{subject} says how likely each {row} is."
        elif role == "notes":
            yield f"{subject} has notes, which are shown with the answer."
        elif at in columns:
            cost = f" It costs {layout.grid[layout.costs_at][at]}." if layout.costs_at else ""
            yield f"{subject} {_described(columns[at])}{cost}"
        elif heading or any(layout.cells(at)):
            yield f"{subject} is left out."


def _described(column: Column) -> str:
    values = column.values
    if column.bands:
        text = f"has numbers from {values[0]} to {values[-1]}, and is asked by thresholds."
    else:
        more = f" and {len(values) - _SHOWN_REPLIES} more" if len(values) > _SHOWN_REPLIES else ""
        text = f"is a question: {', '.join(repr(value[:40]) for value in values[:_SHOWN_REPLIES])}{more}."
    if vague := sum(len(allowed) > 1 for allowed in column.allowed):
        text += f" {counted(vague, 'cell allows', 'cells allow')} several."
    return text
