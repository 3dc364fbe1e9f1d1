"""A table's cells as they lie in the file, with the role of each row and column, even if the table is refused."""

from dataclasses import asdict
from itertools import islice

from unriddle import limits
from unriddle.errors import Ambiguity, AmbiguousError, InputError
from unriddle.games.tables.loader import describe, table_from_description
from unriddle.readers.tables.description import Description
from unriddle.web.protocol import Fields

_ROLES = {None: "question", "yes/no": "question", "choice": "question", "measurement": "numbers"}


def grid_fields(spec: str) -> Fields:
    description, problem = describe(spec), None
    ambiguities: tuple[Ambiguity, ...] = ()
    try:
        description.read()
        table_from_description(description)
    except InputError as error:
        problem = str(error)
        ambiguities = error.ambiguities if isinstance(error, AmbiguousError) else ()
    layout, grid = description.layout, description.layout.grid
    width = max(map(len, grid.rows), default=0)
    records, fields = _records(description), _fields(description)
    down, across = (fields, records) if layout.is_transposed else (records, fields)
    row_roles = [down.get(at, {"role": "title"})["role"] for at in range(len(grid.rows))]
    shown = grid.rows[: limits.MAX_SHOWN_ROWS]
    return {
        "rows": [[*row, *[""] * (width - len(row))] for row in shown],
        "row_roles": row_roles,
        "column_roles": [across.get(at, {"role": "ignored"})["role"] for at in range(width)],
        "row_details": [down.get(at) for at in range(len(grid.rows) if layout.is_transposed else len(shown))],
        "column_details": [across.get(at) for at in range(width)],
        "transposed": layout.is_transposed,
        "sheets": grid.sheets,
        "reading": [] if problem else [*islice(description.sentences(), limits.MAX_SHOWN_ROWS)],
        "doubts": [each.cause for each in ambiguities],
        "ambiguities": [asdict(each) for each in ambiguities],
        "problem": problem,
    }


def _records(description: Description) -> dict[int, Fields]:
    """The table's rows, by their index in the file. `reference` is what an option calls one."""
    layout = description.layout
    return {
        origin: {"role": description.row_type(at), "number": layout.numbers[at], "reference": f"#{layout.numbers[at]}"}
        for at, origin in enumerate(layout.row_origins)
    }


def _fields(description: Description) -> dict[int, Fields]:
    """The table's columns. `option` is the one that names a column now."""
    layout, found = description.layout, {}
    for at, origin in enumerate(layout.column_origins):
        kind = description.column_type(at)
        found[origin] = {
            "role": _ROLES.get(kind, kind),
            "type": kind,
            "reference": layout.column_labels.reference(at),
            "option": description.given_roles.get(at),
        }
    return found
