"""The rows that versions 1 and 2 took from a file. Only a digest that those rows must match makes them count."""

import codecs
import csv
import io
import itertools
import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from unriddle import limits
from unriddle.errors import InputError, UnriddleError
from unriddle.files import read_bytes
from unriddle.games.tables.versions_1_2.meaning import parse_spec
from unriddle.games.tables.versions_1_2.sheet_values import sheet_rows
from unriddle.machine import IS_BROWSER

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_FENCED = re.compile(r"(\s*)```[\w+-]*[ \t]*(\n.*\n)[ \t]*```", re.DOTALL)
_SECONDS = 60


def rows_of(spec: str) -> list[list[str]]:
    """Without blank rows, titles, the rule under a header, and blank columns on the left."""
    path, is_workbook, options = parse_spec(spec)
    data = read_bytes(path)
    try:
        rows = _sheet_rows(data, options.options.get("sheet", "")) if is_workbook else _text_rows(_text(data))
    except (csv.Error, UnicodeError, subprocess.SubprocessError):
        raise InputError(f"{path} is no table under version 1 or 2 of the format.") from None
    width = max(map(len, rows), default=0)
    rows = list(itertools.dropwhile(lambda row: not any(row[:-1]) and not len(row) == width == 2, rows)) or rows
    if len(rows) > 1 and all(re.fullmatch(r":?-{3,}:?", cell) for cell in rows[1] if cell):
        del rows[1]
    margin = min((next(at for at, cell in enumerate(row) if cell) for row in rows), default=0)
    return [row[margin:] for row in rows]


def _sheet_rows(data: bytes, wanted: str) -> list[list[str]]:
    if IS_BROWSER:  # there a parser that runs out of memory ends only its own worker
        try:
            rows = sheet_rows(data, wanted[:200], limits.MAX_TABLE_CELLS)
        except UnriddleError:
            raise
        except Exception as error:
            raise subprocess.SubprocessError from error
        return [row for row in map(_trimmed, rows) if row]
    script = Path(__file__).with_name("sheet_values.py")
    command = [sys.executable, "-P", str(script), wanted[:200], str(limits.MAX_TABLE_CELLS)]
    done = subprocess.run(command, input=data, capture_output=True, timeout=_SECONDS, check=True)
    return [row for row in map(_trimmed, json.loads(done.stdout)) if row]


def _text(data: bytes) -> str:
    encodings = [encoding for mark, encoding in _MARKS.items() if data.startswith(mark)]
    if data[:2].count(0) == 1:
        encodings.append("utf-16-be" if data[0] == 0 else "utf-16-le")
    data = data.removeprefix(codecs.BOM_UTF8)
    for encoding in (*encodings, "utf-8", "cp1252", "latin-1"):  # the last takes any bytes
        with suppress(UnicodeDecodeError):
            text = data.decode(encoding)
            break
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    fenced = _FENCED.fullmatch(text.rstrip())
    return fenced[1] + fenced[2] if fenced else text


def _text_rows(text: str) -> list[list[str]]:
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*(?=\n|$)', text, re.IGNORECASE):
        return list(_split(text[declared.end() :], declared[1]))
    return list(_split(text, max("\t;|,", key=lambda delimiter: _even_rows(text, delimiter))))


def _even_rows(text: str, delimiter: str) -> int:
    """How many of the first rows `delimiter` splits into the same number of cells."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        widths.update(map(len, itertools.islice(_split(text[: 1 << 20], delimiter), 200)))
    return max((count for width, count in widths.items() if width > 1), default=0)


def _split(text: str, delimiter: str) -> Iterator[list[str]]:
    # The last row holds the end mark, alone or in a cell whose quote was never closed.
    for raw in csv.reader(io.StringIO(f"{text}\n\uffff"), delimiter=delimiter, skipinitialspace=True):
        if raw and raw[-1].endswith("\uffff"):
            return
        cells = [cell.strip() for cell in raw]
        if row := _trimmed([cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell for cell in cells]):
            yield row


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells
