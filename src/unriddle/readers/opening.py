"""From a path and its options to the cells of the file, be it text or a workbook."""

from unriddle.errors import InputError
from unriddle.files import read_text
from unriddle.readers.delimited import split_text
from unriddle.readers.grid import Grid
from unriddle.readers.options import ReadingOptions

WORKBOOKS = "xlsx", "xlsm", "xlsb", "xls", "ods"
SPREADSHEETS = "csv", "tsv", *WORKBOOKS


def is_workbook(path: str) -> bool:
    return path.rpartition(".")[2].lower() in WORKBOOKS


def open_text(path: str, options: ReadingOptions) -> str:
    if "sheet" in options:
        raise InputError(f"{path} is no workbook, so it has no sheets. Remove sheet=.")
    return read_text(path, options.get("encoding") or None)


def open_grid(path: str, options: ReadingOptions) -> Grid:
    if not is_workbook(path):
        return split_text(open_text(path, options), path)
    from unriddle.readers.workbook import read_sheet

    return read_sheet(path, options.get("sheet"))
