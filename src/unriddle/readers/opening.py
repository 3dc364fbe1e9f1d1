"""From a path and its options to the cells of the file, be it text or a workbook."""

import os
import re

from unriddle.errors import InputError
from unriddle.files import names_in, read_text
from unriddle.readers.delimited import split_text
from unriddle.readers.grid import Grid
from unriddle.readers.options import ReadingOptions

WORKBOOKS = "xlsx", "xlsm", "xlsb", "xls", "ods"
SPREADSHEETS = "csv", "tsv", *WORKBOOKS
NEXUS = "nex", "nexus", "nxs"
DELTA_FILES = "chars", "items", "specs"
_EXTENSIONS = *SPREADSHEETS, *NEXUS, "json"
_SPEC = re.compile(rf"(.*?\.(?:{'|'.join(_EXTENSIONS)}))\s*(,[^,=]*=.*)?", re.IGNORECASE | re.DOTALL)
_BARE_SPEC = re.compile(r"(.*?)(,[^,=]*=.*)?", re.DOTALL)
_DELTA_FILE = re.compile(rf"({'|'.join(DELTA_FILES)})(?:\.(\w*))?", re.IGNORECASE | re.ASCII)


def split_options(spec: str) -> tuple[str, str]:
    """The path of a table, and the options after it. A path with a known extension may itself look like an option."""
    found = _SPEC.fullmatch(spec) or _BARE_SPEC.fullmatch(spec)
    assert found  # the second takes any text
    return found[1], found[2] or ""


def delta_part(name: str) -> str | None:
    """Which of DELTA's files has this name, if any. items.csv is a table of its own."""
    found = _DELTA_FILE.fullmatch(name)
    return found[1].lower() if found and (found[2] or "").lower() not in _EXTENSIONS else None


def is_delta(path: str) -> bool:
    """Whether the path is that of one of DELTA's files, or of any folder."""
    return bool(delta_part(os.path.split(path)[1]) or (path and names_in(path) is not None))


def extension_of(path: str) -> str:
    return path.rpartition(".")[2].lower() if "." in path else ""


def is_workbook(path: str) -> bool:
    return extension_of(path) in WORKBOOKS


def open_text(path: str, options: ReadingOptions) -> str:
    if "sheet" in options:
        raise InputError(f"{path} is no workbook, so it has no sheets. Remove sheet=.")
    return read_text(path, options.get("encoding") or None)


def open_grid(path: str, options: ReadingOptions) -> Grid:
    if not is_workbook(path):
        return split_text(open_text(path, options), path)
    from unriddle.readers.workbook import read_sheet

    return read_sheet(path, options.get("sheet"))
