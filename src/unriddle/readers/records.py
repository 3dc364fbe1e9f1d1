"""From a data frame or a list of records to its cells, as text that the reader of tables takes for the same value."""

import datetime
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from itertools import pairwise
from numbers import Number
from typing import Any, NamedTuple

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, Place, TooLargeError
from unriddle.readers.grid import Grid
from unriddle.readers.headings import NAMES, says
from unriddle.readers.numerals import show_number
from unriddle.readers.spellings import NO, YES

_SURROGATE = re.compile("[\ud800-\udfff]")


class Records(NamedTuple):
    grid: Grid
    index_width: int = 0
    """The number of first columns that come from an index of names."""


def read_json(text: str, source: str) -> Records:
    def as_record(pairs: list[tuple[str, object]]) -> dict[str, object]:
        if len(record := dict(pairs)) < len(pairs):
            keys = sorted(key for key, _ in pairs)
            twice = next(key for key, following in pairwise(keys) if key == following)
            raise InputError(f"a record has the key {twice[:80]!r} twice.", place=Place(source))
        return record

    try:
        return read_records(_unwrapped(json.loads(text, object_pairs_hook=as_record), source), source)
    except json.JSONDecodeError as error:
        raise InputError("Not valid JSON.", place=Place(source, error.lineno, error.colno)) from None
    except InputError:
        raise
    except (ValueError, RecursionError):
        raise InputError(f"{source} has a number that is too long, or nesting that is too deep.") from None


def _unwrapped(document: object, source: str) -> object:
    """The records in an object that has one array of them, or that maps each name to its record or to its cells."""
    if not isinstance(document, dict):
        return document
    arrays = [value for value in document.values() if isinstance(value, list) and value and isinstance(value[0], dict)]
    if len(arrays) == 1:
        return arrays[0]
    if all(isinstance(value, dict) for value in document.values()):
        are_named = any(says(NAMES, key) for record in document.values() for key in record)
        return [record if are_named else {"Name": name} | record for name, record in document.items()]
    if not arrays and all(isinstance(value, list) for value in document.values()):
        rows = ((name, enumerate(cells, 2)) for name, cells in document.items())
        return [{"Name": name} | {f"Column {number}": cell for number, cell in cells} for name, cells in rows]
    raise InputError(f"{source} should hold one array of records, with a record for each secret.")


def read_records(data: object, source: str) -> Records:
    """A key that a record lacks is a missing value."""
    if hasattr(type(data), "columns"):
        return _read_frame(data, source)
    if isinstance(data, str | bytes | Mapping) or not isinstance(data, Iterable):
        raise InputError(f"A table is made from a data frame or a list of dicts, not from {type(data).__name__}.")
    records = [*data]
    for at, record in enumerate(records):
        if not isinstance(record, Mapping):
            cause = f"a record should map headings to cells, and this is {type(record).__name__}."
            raise InputError(cause, place=Place(source, row=at + 1))
    keys = _keys(records)
    _check_size(source, len(records), len(keys))
    return Records(_grid(source, keys, [[record.get(key) for record in records] for key in keys]))


def _keys(records: Sequence[Mapping[Any, Any]]) -> list[Any]:
    """In the order of the first record that has them all, or else as they appear."""
    keys = [*dict.fromkeys(key for record in records for key in record)]
    return next(([*record] for record in records if len(record) == len(keys)), keys)


def _read_frame(data: Any, source: str) -> Records:
    """An index of pandas comes first, unless it only numbers the rows."""
    import narwhals as nw

    try:
        frame = nw.from_native(data)
    except (TypeError, ValueError) as error:
        raise InputError(f"{source} cannot be read as a data frame. {str(error).splitlines()[0][:200]}") from None
    frame = frame.collect() if isinstance(frame, nw.LazyFrame) else frame
    _check_size(source, *frame.shape)
    headings, columns, are_names = list[object](), list[Sequence[object]](), True
    index = nw.maybe_get_index(frame)
    for level, name in enumerate(() if index is None else index.names):
        values = index.get_level_values(level)  # type: ignore[union-attr]
        is_numeric = values.dtype.kind in "iuf"
        if name is not None or not is_numeric:
            headings.append("Name" if name is None else name)
            columns.append(_values(nw.from_native(values.to_series(), series_only=True)))
            are_names &= not is_numeric
    width, categories = len(headings), set()
    for series in frame.iter_columns():
        if series.dtype in (nw.Categorical, nw.Enum):
            categories.add(len(headings))
        headings.append(series.name)
        columns.append(_values(series))
    return Records(_grid(source, headings, columns, categories), width if are_names else 0)


def _values(series: Any) -> list[object]:
    import narwhals as nw

    values = series.to_list()
    is_short = series.dtype == nw.Float32  # as a Python float its 0.1 is 0.10000000149
    pairs = zip(values, series.is_null().to_list(), strict=True)
    return [None if is_null else np.float32(value) if is_short else value for value, is_null in pairs]


def _check_size(source: str, height: int, width: int) -> None:
    if height * width > limits.MAX_TABLE_CELLS:
        raise TooLargeError(f"{source} spans more than {limits.MAX_TABLE_CELLS:,} cells, the most of a table.")
    if not height or width < 1:
        raise InputError(f"{source} is empty. It needs a record for each secret, with a name and some replies.")


def _grid(
    source: str, headings: Sequence[object], columns: Sequence[Sequence[object]], categories: Set[int] = frozenset()
) -> Grid:
    header = [": ".join(filter(None, map(str, own))) if isinstance(own, tuple) else str(own) for own in headings]
    rows, lines, errors = [[_SURROGATE.sub("\ufffd", heading) for heading in header]], [0], {}
    for number, values in enumerate(zip(*columns, strict=True), 1):
        cells = [*map(_text, values)]
        for at in (at for at, cell in enumerate(cells) if cell is None) if None in cells else ():
            errors[len(rows), at] = f"holds a {type(values[at]).__name__} that is no reply"
        if any(row := ["#NESTED" if cell is None else cell for cell in cells]):
            rows.append(row)
            lines.append(number)
    return Grid(source, rows, lines, decimal_mark=".", errors=errors, has_records=True, categories=categories)


def _text(value: object, is_inner: bool = False) -> str | None:
    """None for what no cell can hold. A list allows each of its members."""
    if isinstance(value, str):
        return None if not value.isascii() and _SURROGATE.search(value) else value.strip()
    if value is None or type(value).__name__ in ("NAType", "NaTType"):  # those of pandas, which may be absent
        return ""
    if isinstance(value, bool | np.bool_):
        return YES if value else NO
    if isinstance(value, float | np.floating | Decimal):
        if not math.isfinite(value):
            return "" if math.isnan(value) else None
        return show_number(Decimal(f"{value:.15g}" if isinstance(value, float) else str(value)))
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, Number):
        return str(value)
    if isinstance(value, list | tuple | Set | np.ndarray) and not is_inner:
        parts = [_text(member, is_inner=True) for member in value]
        texts = [part for part in parts if part]
        return None if None in parts else "; ".join(sorted(texts) if isinstance(value, Set) else texts)
    return None if isinstance(value, Iterable) else str(value)
