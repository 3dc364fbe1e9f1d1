"""From the spec of a table, through its description, to the game."""

import gc
import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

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
            chances=question.chances,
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
    return replace(table, weights=None if weights is None else whole_weights(source, weights))
