"""From the spec of a table, through its description, to the game."""

import gc
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING, cast

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games import families
from unriddle.games.game import Game
from unriddle.games.spec import printable
from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.games.tables.table_game import table_game
from unriddle.games.weights import whole_weights
from unriddle.readers.grid import Grid
from unriddle.readers.opening import NEXUS, SPREADSHEETS, extension_of, is_delta, open_grid, open_text, split_options
from unriddle.readers.options import ReadingOptions
from unriddle.readers.spellings import tidy
from unriddle.readers.tables.description import Description
from unriddle.readers.tables.error_rates import is_rate
from unriddle.readers.tables.question import Question

if TYPE_CHECKING:
    from unriddle.readers.attributes.description import AttributeDescription
    from unriddle.readers.characters.questions import MatrixDescription

_TABLE_OPTIONS = [name for name in families.option_names("table") if name not in ("block", "gaps")]
_ATTRIBUTE_OPTIONS = [name for name in families.option_names("attributes") if name not in _TABLE_OPTIONS]
_DIAGNOSIS_OPTIONS = "notes", "questions", "chances", "ticks", "signs", "cells"
_OPTIONS = [*_TABLE_OPTIONS, *_ATTRIBUTE_OPTIONS]
RECORD_OPTIONS = [name for name in _OPTIONS if name not in ("sheet", "encoding", "header", "hidden")]


def describe(spec: str) -> "Description | MatrixDescription":
    """For a spreadsheet or records it is the description before `read`, which has the cells and their layout."""
    path, text = split_options(printable(spec))
    if extension_of(path) in SPREADSHEETS:
        options = ReadingOptions(text, _OPTIONS)
        return description_of(open_grid(path, options), options)
    if extension_of(path) == "json":
        from unriddle.readers.records import read_json

        options = ReadingOptions(text, [*RECORD_OPTIONS, "encoding"])
        return description_of(read_json(open_text(path, options), path).grid, options)
    from unriddle.readers.characters import delta, nexus
    from unriddle.readers.characters.questions import MatrixDescription

    if extension_of(path) in NEXUS:
        options = ReadingOptions(text, nexus.OPTIONS)
        return MatrixDescription(nexus.read_nexus(path, options), options)
    if not is_delta(path):
        raise InputError(f"{spec[:200]!r} is not the path of a table, followed by its options.")
    options = ReadingOptions(text, delta.OPTIONS)
    return MatrixDescription(delta.read_delta(path, options), options)


def description_of(grid: Grid, options: ReadingOptions) -> Description:
    """It refuses the options of the other way to play a table."""
    if not options.choice("guess", ("rows",)):
        for key in filter(options.__contains__, _ATTRIBUTE_OPTIONS):
            raise InputError(f"The option {key}= is for attribute games. Add ,guess=rows to the path, or remove it.")
        return Description(grid, options)
    from unriddle.readers.attributes.description import AttributeDescription

    has_rate = any(map(is_rate, options.every("errors")))
    for key in [*filter(options.__contains__, _DIAGNOSIS_OPTIONS), *["errors"] * has_rate]:
        raise InputError(
            f"The option {key}= does not go with guess=rows. `unriddle games attributes` lists those that do."
        )
    return AttributeDescription(grid, options)


def load(spec: str) -> Game:
    with _without_collection():
        description = describe(spec)
        if isinstance(description, Description):
            return game_from_description(spec, description)
        return table_game(spec, table_from_matrix(description))


def game_from_description(spec: str, description: Description) -> Game:
    with _without_collection():
        description.read()
    layout, [first, *_] = description.layout, description.name_columns
    if "guess" in layout.options:
        from unriddle.games.attributes.loader import game_of

        return game_of(spec, cast("AttributeDescription", description))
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


def _column(question: Question, cost: Fraction, step_places: Mapping[int, int]) -> Column:
    return Column(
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


def table_from_matrix(description: "MatrixDescription") -> Table:
    weights = description.weights
    return Table(
        description.names,
        tuple(_column(question, Fraction(1), {}) for question in description.questions),
        weights=whole_weights(description.matrix.source, weights) if weights else None,
        notes=description.notes,
        subject="Taxon",
        reading=tuple(description.sentences()),
    )


def table_from_description(description: Description) -> Table:
    source, questions, weights = description.layout.grid.source, description.questions, description.weights
    costs = description.costs or [Fraction(1)] * len(questions)
    if any(cost > limits.MAX_COST or 0 < cost * limits.MAX_COST < 1 for cost in (*costs, *description.steps.values())):
        raise TooLargeError(f"{source}: a cost may be at most {limits.MAX_COST:,}, and have 18 decimals. Scale them.")
    step_places = {at: place for place, at in enumerate(description.steps)}
    columns = (_column(question, cost, step_places) for question, cost in zip(questions, costs, strict=True))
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
