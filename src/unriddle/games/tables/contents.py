"""A table as JSON values, as strategies and certificates store it.

It holds only what the game uses: no column that was left out, no title, and no cell as it was typed.

These are the keys of version 3:

- `names`: A name for each row. `subject` is their heading, if they have one.
- `weights`, `notes`: A whole number, or a text, for each row. Either may be absent.
- `weights_rounded`: True if the weights were rounded, else absent.
- `name`, `values`: A question, and its replies. In a measurement the values are its bands, in words.
- `allowed`: A cell for each row, with one blank between cells. A cell lists the values that the row allows, by their
  places from 0, as in `1` or `0,2-4`.
- `cost`: A whole number or a fraction, as text. It stands in every column or in none.
- `bands`, `unit`: Only in a measurement: a rising interval for each value, and the unit if there is one.
- `pays_each_threshold`: True in a measurement that came from version 2, where each threshold costs again.
- `chances`: As `allowed`, with the chance of each value that a cell allows, as in `9/10,1/10`.
- `error`: The chance of a false reply.
- `steps`: In the table, each step's `name` and `cost`. In a column, the places of the steps that it needs.
- `conditions`: For each reply that a column needs: the place of the other `column`, and the `values` that will do.
"""

import re
from collections.abc import Collection, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from typing import Any

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.files import CONTROL
from unriddle.games.tables.model import Column, Condition, Step, Table
from unriddle.readers.intervals import UNMEASURED, Cut, Interval
from unriddle.results import RoundedWeights

VERSION = 3
_TABLE_KEYS = ("version", "subject", "names", "weights", "weights_rounded", "notes", "columns", "steps")
_COLUMN_KEYS: tuple[str, ...] = ("name", "values", "bands", "unit", "cost", "pays_each_threshold", "allowed")
_COLUMN_KEYS += ("chances", "error", "steps", "conditions")
_NUMBER = r"-?[0-9]{1,2000}(?:\.[0-9]{1,2000})?(?:E[-+][0-9]{1,4})?"
_BAND = re.compile(rf"(\(-Infinity|[\[(]{_NUMBER}),(Infinity\)|{_NUMBER}[\])])")
_FRACTION = re.compile(r"[0-9]{1,2000}(?:/[1-9][0-9]{0,1999})?")
_RUN = re.compile(r"([0-9]{1,9})(?:-([0-9]{1,9}))?")
_MAX_PLACES = 4 * limits.MAX_TABLE_CELLS
"""The most places in the distinct cells of all columns. A few characters can stand for many, and each takes memory."""


def contents_of(table: Table) -> dict[str, Any]:
    return _without_defaults(
        version=VERSION,
        subject=table.subject,
        names=list(table.names),
        weights=list(table.weights or ()),
        weights_rounded=isinstance(table.weights, RoundedWeights),
        notes=list(table.notes or ()),
        columns=[_column_contents(column, table.has_costs) for column in table.columns],
        steps=[{"name": step.name, "cost": str(step.cost)} for step in table.steps],
    )


def _column_contents(column: Column, has_cost: bool) -> dict[str, Any]:
    texts = {cell: _cell_text(cell) for cell in set(column.allowed)}
    return _without_defaults(
        name=column.name,
        values=list(column.values),
        bands=[_band_text(band) for band in column.bands or ()],
        unit=column.unit,
        cost=str(column.cost) if has_cost else "",
        pays_each_threshold=column.pays_each_threshold,
        allowed=" ".join(map(texts.__getitem__, column.allowed)),
        chances=" ".join(",".join(map(str, cell)) for cell in column.chances or ()),
        error=str(column.error or ""),
        steps=list(column.steps),
        conditions=[{"column": each.column, "values": sorted(each.values)} for each in column.conditions],
    )


def _without_defaults(**fields: object) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value}


def _cell_text(places: tuple[int, ...]) -> str:
    """The places 0, 2, 3 and 4 are `0,2-4`."""
    if len(places) == 1:
        return str(places[0])
    runs: list[list[int]] = []
    for place in places:
        if runs and runs[-1][1] == place - 1:
            runs[-1][1] = place
        else:
            runs.append([place, place])
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


def _band_text(band: Interval) -> str:
    """As in `[9,12)`."""
    opening, closing = "(" if band.start.is_above else "[", "]" if band.end.is_above else ")"
    return f"{opening}{band.start.number},{band.end.number}{closing}"


def table_of(contents: Mapping[str, Any]) -> Table:
    """The table that `contents` describe. They may come from anyone, so all is checked."""
    _check_keys(contents, _TABLE_KEYS)
    names = _lines(contents.get("names"), "names")
    weights, notes, stored = contents.get("weights"), contents.get("notes"), contents.get("columns")
    if weights is not None:
        _require(isinstance(weights, list) and len(weights) == len(names), "weights", "have a number for each row")
        _require(all(type(weight) is int and weight >= 0 for weight in weights), "weights", "be whole and not negative")
        _require(0 < sum(weights) <= limits.MAX_TOTAL_WEIGHT, "weights", f"sum to 1 to {limits.MAX_TOTAL_WEIGHT:,}")
    if notes is not None:
        _require(isinstance(notes, list) and len(notes) == len(names), "notes", "have a text for each row")
        notes = tuple(_text(note, "notes") for note in notes)
    if not (isinstance(stored, list) and stored and all(isinstance(column, dict) for column in stored)):
        raise _damaged("columns", "be a list of one or more objects")
    has_costs = "cost" in stored[0]
    _require(all(("cost" in column) == has_costs for column in stored), "cost", "stand in every column or in none")
    cells = _CellReader(len(names))
    columns = tuple(_column(column, cells) for column in stored)
    _require(len({column.name for column in columns}) == len(columns), "name", "differ between the columns")
    subject = _text(contents.get("subject", ""), "subject")
    kind = RoundedWeights if contents.get("weights_rounded") is True else tuple
    steps = tuple(map(_step, _objects(contents, "steps")))
    _require(has_costs or not steps, "steps", "stand only in a table with costs")
    _check_needs(columns, len(steps))
    return Table(names, columns, kind(weights) if weights else None, notes, has_costs, subject, steps=steps)


def _step(stored: Mapping[str, Any]) -> Step:
    _check_keys(stored, ("name", "cost"))
    return Step(_lines([stored.get("name")], "name")[0], _cost(stored.get("cost")))


def _condition(stored: Mapping[str, Any]) -> Condition:
    _check_keys(stored, ("column", "values"))
    [column], values = _places([stored.get("column")], "conditions"), _places(stored.get("values"), "conditions")
    return Condition(column, frozenset(values))


def _check_needs(columns: Sequence[Column], step_count: int) -> None:
    for column in columns:
        _require(all(step < step_count for step in column.steps), "steps", "give places among the table's steps")
        for condition in column.conditions:
            other = columns[condition.column] if condition.column < len(columns) else None
            fits = other and not other.bands and 0 <= max(condition.values, default=-1) < len(other.values)
            _require(fits, "conditions", "give replies of a column that is no measurement")
    try:
        TopologicalSorter({at: [each.column for each in own.conditions] for at, own in enumerate(columns)}).prepare()
    except CycleError:
        raise _damaged("conditions", "form no cycle") from None


class _CellReader:
    """Reads the cells of every column, within one limit on their size."""

    def __init__(self, row_count: int) -> None:
        self._row_count, self._room = row_count, _MAX_PLACES

    def allowed(self, text: object, value_count: int) -> tuple[tuple[int, ...], ...]:
        cells = text.split(" ") if isinstance(text, str) else []
        _require(len(cells) == self._row_count, "allowed", "be a text with a cell for each row")
        every = tuple(range(value_count))
        places = {cell: self._places(cell, every) for cell in set(cells)}
        return tuple(map(places.__getitem__, cells))

    def _places(self, cell: str, every: tuple[int, ...]) -> tuple[int, ...]:
        places: list[int] = []
        for run in cell.split(","):
            if not (found := _RUN.fullmatch(run)):
                raise _damaged("allowed", "have cells such as 1 or 0,2-4")
            first, last = int(found[1]), int(found[2] or found[1])
            is_rising = first <= last and not (places and first <= places[-1])
            _require(is_rising and last < len(every), "allowed", "give places among the values, in rising order")
            places += every[first : last + 1]
        self._room -= len(places)
        if self._room < 0:
            raise TooLargeError(f"The cells of the stored table allow more than {_MAX_PLACES:,} values in all.")
        return tuple(places)


def _column(stored: Mapping[str, Any], cells: _CellReader) -> Column:
    _check_keys(stored, _COLUMN_KEYS)
    [name], values = _lines([stored.get("name")], "name"), _lines(stored.get("values"), "values")
    _require(len(set(values)) == len(values), "values", "differ within a column")
    pays_each, error = stored.get("pays_each_threshold", False), _fraction(stored.get("error", "0"), "error")
    _require(error < 1 and (not error or len(values) > 1), "error", "be below 1, in a column with several values")
    allowed = cells.allowed(stored.get("allowed"), len(values))
    _require(isinstance(pays_each, bool), "pays_each_threshold", "be true or false")
    unit = _text(stored.get("unit", ""), "unit")
    _require(not re.search("[<\u2264\n]", unit), "unit", "be able to stand in a threshold")
    return Column(
        name,
        values,
        allowed,
        _cost(stored.get("cost", "1")),
        bands=_bands(stored["bands"], len(values)) if "bands" in stored else None,
        unit=unit,
        pays_each_threshold=pays_each,
        chances=_chances(stored["chances"], allowed) if "chances" in stored else None,
        error=error,
        steps=_places(stored.get("steps", []), "steps"),
        conditions=tuple(map(_condition, _objects(stored, "conditions"))),
    )


def _fraction(stored: object, key: str) -> Fraction:
    if not (isinstance(stored, str) and _FRACTION.fullmatch(stored)):
        raise _damaged(key, 'be a text such as "3" or "5/2"')
    return Fraction(stored)


def _cost(stored: object) -> Fraction:
    cost = _fraction(stored, "cost")
    _require(cost <= limits.MAX_COST, "cost", f"be at most {limits.MAX_COST:,}")
    return cost


def _chances(stored: object, allowed: Sequence[tuple[int, ...]]) -> tuple[tuple[Fraction, ...], ...]:
    cells = stored.split(" ") if isinstance(stored, str) else []
    read = {cell: tuple(_fraction(part, "chances") for part in cell.split(",")) for cell in set(cells)}
    _require(all(all(own) and sum(own) == 1 for own in read.values()), "chances", "be positive and sum to 1")
    chances = tuple(map(read.__getitem__, cells))
    _require([*map(len, chances)] == [*map(len, allowed)], "chances", "have a chance for each value that is allowed")
    return chances


def _places(stored: object, key: str) -> tuple[int, ...]:
    if not (isinstance(stored, list) and all(type(place) is int and place >= 0 for place in stored)):
        raise _damaged(key, "hold places, counted from 0")
    _require(len(set(stored)) == len(stored), key, "hold no place twice")
    return tuple(stored)


def _objects(stored: Mapping[str, Any], key: str) -> list[Mapping[str, Any]]:
    found = stored.get(key, [])
    if not (isinstance(found, list) and all(isinstance(each, dict) for each in found)):
        raise _damaged(key, "be a list of objects")
    return found


def _bands(stored: object, count: int) -> tuple[Interval, ...]:
    bands = tuple(map(_band, _lines(stored, "bands")))
    _require(len(bands) == count, "bands", "be as many as the values")
    _require(all(band.start < band.end for band in bands), "bands", "each hold a number")
    _require(all(lower.end <= upper.start for lower, upper in pairwise(bands)), "bands", "rise and not overlap")
    return bands


def _band(text: str) -> Interval:
    if text == _band_text(UNMEASURED):
        return UNMEASURED
    if not (found := _BAND.fullmatch(text)):
        raise _damaged("bands", 'be intervals such as "[9,12)"')
    start, end = found.groups()
    return Interval(Cut(Decimal(start[1:]), start[0] == "("), Cut(Decimal(end[:-1]), end[-1] == "]"))


def _lines(stored: object, key: str) -> tuple[str, ...]:
    """One or more texts. Each is one line, and none is blank."""
    if not (isinstance(stored, list) and stored and all(isinstance(text, str) and text.strip() for text in stored)):
        raise _damaged(key, "hold text, and none that is blank")
    joined = _text(" ".join(stored), key)
    _require(joined.splitlines() == [joined], key, "hold no line break")
    return tuple(stored)


def _text(stored: object, key: str) -> str:
    if not isinstance(stored, str) or CONTROL.search(stored):
        raise _damaged(key, "hold text without control characters")
    return stored


def _check_keys(stored: Mapping[str, Any], known: Collection[str]) -> None:
    for key in stored:
        if key not in known:
            raise InputError(f"The stored table has the unknown key {str(key)[:40]!r}.")


def _require(holds: object, key: str, demand: str) -> None:
    if not holds:
        raise _damaged(key, demand)


def _damaged(key: str, demand: str) -> InputError:
    return InputError(f'The stored table is damaged: "{key}" should {demand}.')
