"""One sheet of a workbook, as it looks on screen. `sheets/` has a file for each format."""

import re

from unriddle.errors import InputError, UnriddleError, unknown
from unriddle.files import read_bytes
from unriddle.readers.grid import Grid
from unriddle.readers.sheets.sheet import Book, Sheet, Tab, has_password

_ZIP = b"PK"
_XLS = (b"\xd0\xcf\x11\xe0", b"\x09\x00", b"\x09\x02", b"\x09\x04", b"\x09\x08")
"""A compound file, or the bare records of the oldest versions."""
_COVER_NAME = re.compile(
    r"\W*\d*\W*(read\W?me|cover|title|about|intro(duction)?|instructions?|notes?|meta\W?data|info(rmation)?|help"
    r"|(table of )?contents|legend|licen[cs]e|(data )?dictionary|how to use)( ?(first|page|sheet))?\W*",
    re.IGNORECASE,
)


def read_sheet(path: str, wanted: str) -> Grid:
    """`wanted` is a sheet's name in any letter case, or its number. Without it, the first visible table is read."""
    data = read_bytes(path)
    try:
        book = _open(path, data)
        if not wanted:
            return _first_table(path, book)
        grid = _read(path, book, _find_tab(book.tabs, wanted))
    except (UnriddleError, ImportError, MemoryError):
        raise
    except Exception as error:  # the parsers raise errors of every kind on a damaged file
        raise InputError(f"{path} is damaged, or is no workbook. Save it again, as .xlsx or .csv.") from error
    if not grid.rows:
        raise InputError(f"The sheet {grid.sheet!r} of {path} is empty.")
    return grid


def _open(path: str, data: bytes) -> Book:
    """The format is told by the content, since workbooks are often renamed."""
    if data.startswith(_ZIP):
        return _open_zipped(path, data)
    if data.startswith(_XLS):
        from unriddle.readers.sheets.xls import XlsBook

        return XlsBook(path, data)
    if not data:
        raise InputError(f"{path} is empty.")
    start = data[:1000].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    if start.startswith((b"<", b"MIME-Version")):
        raise InputError(f"{path} is HTML or XML, not a workbook. Open it in a spreadsheet, and save it as .xlsx.")
    raise InputError(f"{path} is no workbook. If it is text, such as CSV, rename it to end in .csv.")


def _open_zipped(path: str, data: bytes) -> Book:
    from unriddle.readers.sheets.archive import Archive

    archive = Archive(path, data)
    if "xl/workbook.bin" in archive:
        raise InputError(f"{path} is a binary workbook (.xlsb), which cannot be read. Save it as .xlsx or .csv.")
    if "_rels/.rels" in archive:
        from unriddle.readers.sheets.xlsx import XlsxBook

        return XlsxBook(path, archive)
    from unriddle.readers.sheets.ods import OdsBook

    manifest = "META-INF/manifest.xml"
    if manifest in archive and any(archive.find(manifest, "encryption-data")):
        raise has_password(path)
    return OdsBook(archive)


def _find_tab(tabs: list[Tab], wanted: str) -> int:
    """A name comes before a number. Numbers count the visible sheets, as the user does."""
    for index, tab in enumerate(tabs):
        if tab.name.strip().casefold() == wanted.strip().casefold():
            return index
    visible = [index for index, tab in enumerate(tabs) if tab.is_visible]
    for number, index in enumerate(visible, 1):
        if str(number) == wanted.strip():
            return index
    raise unknown("sheet", wanted, [tab.name for tab in tabs])


def _read(path: str, book: Book, index: int) -> Grid:
    sheet = Sheet(path, book.tabs[index].name)
    book.fill(index, sheet)
    return sheet.to_grid([tab.name for tab in book.tabs if tab.is_visible])


def _first_table(path: str, book: Book) -> Grid:
    """Sheets that are named like a cover are tried last. If none has a table, the first with any text is taken."""
    visible = [index for index, tab in enumerate(book.tabs) if tab.is_visible]
    visible.sort(key=lambda index: bool(_COVER_NAME.fullmatch(book.tabs[index].name[:40].replace("_", " "))))
    best, most_rows = None, -1
    for index in visible:
        grid = _read(path, book, index)
        # A cover has lines of prose, and pairs such as `Author:` and a name.
        rows = sum(len(row) - row.count("") > 1 and not (len(row) == 2 and row[0].endswith(":")) for row in grid.rows)
        if rows >= 3:
            return grid
        if grid.rows and rows > most_rows:
            best, most_rows = grid, rows
    if best is None:
        raise InputError(f"{path} has only empty sheets.")
    return best
