"""From the spec of a table, through its description, to the game."""

import gc
import logging
import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from itertools import product

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games import families
from unriddle.games.game import Game
from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.games.tables.table_game import table_game
from unriddle.games.weights import whole_weights
from unriddle.readers.opening import SPREADSHEETS, open_grid
from unriddle.readers.options import ReadingOptions
from unriddle.readers.spellings import tidy
from unriddle.readers.tables.description import Description

_SPEC = re.compile(
    rf"(?P<path>.*?\.(?:{'|'.join(SPREADSHEETS)}))\s*(?P<options>,[^,=]*=.*)?", re.IGNORECASE | re.DOTALL
)


def describe(spec: str) -> Description:
    """The description before `read`, which has the cells and their layout."""
    if not (found := _SPEC.fullmatch(spec)):
        raise InputError(f"{spec[:200]!r} is not the path of a table, followed by its options.")
    options = ReadingOptions(found["options"] or "", families.option_names("table"))
    return Description(open_grid(found["path"], options), options)


def load(spec: str) -> Game:
    with _without_collection():
        description = describe(spec)
        description.read()
    layout, [first, *_] = description.layout, description.name_columns
    if "names" not in layout.options and any(question.columns[0] < first for question in description.questions):
        where = "the last column" if first == layout.width - 1 else f"column {first + 1}"
        note = "%s: the names are taken from %s, %s."
        logging.getLogger("unriddle").info(note, layout.grid.source, where, layout.shown(first))
    return table_game(spec, table_from_description(description))


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading makes no cycles. Looking for them among the cells of a large table would double its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def table_from_description(description: Description) -> Table:
    source, questions, weights = description.layout.grid.source, description.questions, description.weights
    costs = description.costs or [Fraction(1)] * len(questions)
    if any(cost > limits.MAX_COST or 0 < cost * limits.MAX_COST < 1 for cost in (*costs, *description.steps.values())):
        raise TooLargeError(f"{source}: a cost may be at most {limits.MAX_COST:,}, and have 18 decimals. Scale them.")
    step_places = {at: place for place, at in enumerate(description.steps)}
    columns = (
        Column(
            question.name,
            question.replies,
            question.allowed,
            cost,
            question.bands,
            question.unit,
            error=question.error,
            steps=tuple(step_places[at] for at in question.steps),
            conditions=tuple(Condition(*condition) for condition in question.conditions),
        )
        for question, cost in zip(questions, costs, strict=True)
    )
    table = Table(
        description.names,
        tuple(columns),
        notes=description.notes,
        has_costs=description.costs is not None,
        subject=description.subject,
        reading=tuple(description.sentences()),
        steps=tuple(Step(tidy(description.layout.headings[at]), cost) for at, cost in description.steps.items()),
    )
    if any(question.chances for question in questions):
        table, weights = _spelled_out(table, description)
    return replace(table, weights=None if weights is None else whole_weights(source, weights))


def _spelled_out(table: Table, description: Description) -> tuple[Table, list[Fraction]]:
    """The replies that a row allows are equally likely. So a row with chances becomes a row for each set of replies."""
    chances = {at: question.chances for at, question in enumerate(description.questions) if question.chances}
    count = sum(math.prod(len(own[row]) for own in chances.values()) for row in range(len(table.names)))
    if count > limits.MAX_SEARCHED:
        raise TooLargeError(
            f"{description.layout.grid.source}: the chances allow more than {limits.MAX_SEARCHED:,} sets of replies. "
            "Name fewer questions with only=, or round small chances to 0."
        )
    rows, weights, cells = [], [], {at: list[tuple[int, ...]]() for at in chances}
    for row, weight in enumerate(description.weights or [Fraction(1)] * len(table.names)):
        for replies in product(*(zip(table.columns[at].allowed[row], chances[at][row], strict=True) for at in chances)):
            rows.append(row)
            weights.append(weight * math.prod(chance for _, chance in replies))
            for at, (reply, _) in zip(chances, replies, strict=True):
                cells[at].append((reply,))
    columns = (
        replace(column, allowed=tuple(cells.get(at) or (column.allowed[row] for row in rows)))
        for at, column in enumerate(table.columns)
    )
    notes = table.notes and tuple(table.notes[row] for row in rows)
    return replace(table, names=tuple(table.names[row] for row in rows), columns=tuple(columns), notes=notes), weights
