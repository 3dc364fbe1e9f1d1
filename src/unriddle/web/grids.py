"""A table's cells as they lie in the file, with the role of each row and column, even if the table is refused."""

from dataclasses import asdict
from itertools import islice
from typing import TYPE_CHECKING

from unriddle import limits
from unriddle.errors import Ambiguity, AmbiguousError, InputError
from unriddle.games.tables.loader import describe, game_from_description
from unriddle.readers.attributes.description import AttributeDescription
from unriddle.readers.opening import split_options
from unriddle.readers.tables.description import Description
from unriddle.readers.tables.question import Question
from unriddle.web.corrections import corrections_in
from unriddle.web.protocol import Fields
from unriddle.web.versions import sheet_reference

if TYPE_CHECKING:
    from unriddle.readers.characters.questions import MatrixDescription

_SHOWN_REPLIES = 8
_ROLES = {None: "question", "yes/no": "question", "choice": "question", "measurement": "numbers"}


def grid_fields(spec: str) -> Fields:
    description, problem = describe(spec), None
    if not isinstance(description, Description):
        return _matrix_fields(description)
    ambiguities: tuple[Ambiguity, ...] = ()
    try:
        game_from_description(spec, description)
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
        "sheet": grid.sheet,
        "sheet_references": [sheet_reference(grid.sheets, name) for name in grid.sheets],
        "corrections": [
            {"option": each.option, "text": each.in_words(description)}
            for each in corrections_in(split_options(spec)[1], description)
        ],
        "questions": [] if problem else _questions(description),
        "reading": [] if problem else [*islice(description.sentences(), limits.MAX_SHOWN_ROWS)],
        "doubts": [each.cause for each in ambiguities],
        "ambiguities": [asdict(each) for each in ambiguities],
        "problem": problem,
        "noisy": any(each.error or each.chances for each in description.questions),
    }


def _matrix_fields(description: "MatrixDescription") -> Fields:
    """NEXUS and DELTA have no cells to show as they lie, so these are the questions as they were read."""
    questions, names = description.questions, description.names
    most = limits.MAX_SHOWN_ROWS - 1
    columns = [[_shown(own, cell) for cell in own.allowed[:most]] for own in questions]
    details = [
        {"role": _ROLES[own.type], "type": own.type, "reference": f"#{own.columns[0] + 1}", "option": None}
        for own in questions
    ]
    secrets = [{"role": "secret", "number": row + 1, "reference": f"#{row + 1}"} for row in description.rows[:most]]
    return {
        "rows": [["Taxon", *(own.name for own in questions)], *map(list, zip(names, *columns, strict=False))],
        "row_roles": ["header", *["secret"] * len(names)],
        "column_roles": ["names", *(own["role"] for own in details)],
        "row_details": [None, *secrets],
        "column_details": [None, *details],
        "transposed": False,
        "sheets": (),
        "sheet": None,
        "sheet_references": [],
        "corrections": [],
        "questions": [],
        "reading": [*islice(description.sentences(), limits.MAX_SHOWN_ROWS)],
        "doubts": [],
        "ambiguities": [],
        "problem": None,
        "noisy": any(each.error for each in questions),
    }


def _shown(question: Question, cell: tuple[int, ...]) -> str:
    if len(cell) == len(question.replies) > 1:
        return "?"
    replies = [question.replies[place] for place in cell]
    return " or ".join(
        replies if len(replies) <= _SHOWN_REPLIES else [*replies[: _SHOWN_REPLIES - 2], "...", replies[-1]]
    )


def _questions(description: Description) -> list[Fields]:
    """The cost, the needs and the rate of errors of each column that is asked, and then of each step."""
    layout, questions = description.layout, description.questions
    found: dict[int, Fields] = {}
    for place, question in enumerate(questions):
        at = question.columns[0]
        needs = [layout.headings[step] for step in question.steps]
        for other, values in ((questions[place], values) for place, values in question.conditions):
            needs.append(f"{other.name}: {' or '.join(other.replies[value] for value in sorted(values))}")
        own = {
            "name": layout.headings[at] if question.type == "signs" else question.name,
            "reference": layout.column_labels.reference(at),
            "cost": description.costs and str(description.costs[place]),
            "error": float(question.error),
            "needs": needs,
        }
        found.setdefault(at, own)
    for at, cost in description.steps.items():
        found[at] = {"name": layout.headings[at], "reference": None, "cost": str(cost), "error": None, "needs": []}
    return [*found.values()]


def _records(description: Description) -> dict[int, Fields]:
    """The table's rows, by their index in the file. `reference` is what an option calls one."""
    layout = description.layout
    return {
        origin: {
            "role": description.row_type(at),
            "number": layout.numbers[at],
            "reference": f"#{layout.numbers[at]}",
        }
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
            "comparison": description.comparison(at) if isinstance(description, AttributeDescription) else None,
        }
    return found
