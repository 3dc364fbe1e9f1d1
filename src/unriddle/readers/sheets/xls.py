"""Excel's old binary .xls, through xlrd."""

import io
import struct
from functools import cache

import olefile
import xlrd

from unriddle.readers.grid import Block
from unriddle.readers.sheets.formats import NumberFormat
from unriddle.readers.sheets.sheet import Sheet, Tab, has_password


class XlsBook:
    def __init__(self, source: str, data: bytes) -> None:
        records = _records(source, data) if data.startswith(olefile.MAGIC) else data
        if not records.startswith(b"\x09"):
            raise ValueError("The records are not those of a workbook.")
        try:
            self._book = xlrd.open_workbook(
                file_contents=records, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
            )
        except xlrd.XLRDError as error:
            if "encrypted" in str(error):
                raise has_password(source) from None
            raise
        states = self._book._sheet_visibility  # the public attribute would load every sheet
        self.tabs = [Tab(name, not state) for name, state in zip(self._book.sheet_names(), states, strict=True)]
        self._format = cache(self._read_format)

    def fill(self, index: int, sheet: Sheet) -> None:
        stored = self._book.sheet_by_index(index)
        for row in range(stored.nrows):
            for column, (kind, value) in enumerate(zip(stored.row_types(row), stored.row_values(row), strict=True)):
                if kind in (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK):
                    continue
                if kind == xlrd.XL_CELL_ERROR:
                    sheet.put_error(row, column, xlrd.error_text_from_code.get(value, "#N/A"))
                    continue
                style = self._format(stored.cell_xf_index(row, column))
                if kind == xlrd.XL_CELL_TEXT:
                    text = style.show_text(value)
                elif kind == xlrd.XL_CELL_BOOLEAN:
                    text = "TRUE" if value else "FALSE"
                else:
                    text = style.show_number(float(value))
                    if style.is_date:
                        sheet.dates.add((row, column))
                if text:
                    sheet.put(row, column, text)
        for top, below, left, beyond in stored.merged_cells:
            if top < below and left < beyond:
                sheet.merge(Block(top, left, below - 1, beyond - 1))
        for row, info in stored.rowinfo_map.items():
            if info.hidden:
                sheet.hide_rows(row)
        for column, info in stored.colinfo_map.items():
            if info.hidden:
                sheet.hide_columns(column)
        self._book.unload_sheet(index)

    def _read_format(self, style: int) -> NumberFormat:
        number = self._book.xf_list[style].format_key if style < len(self._book.xf_list) else 0
        code = self._book.format_map[number].format_str if number in self._book.format_map else None
        is_built_in = self._book.biff_version >= 50 and code == xlrd.formatting.std_format_strings.get(number)
        return NumberFormat(number, None if is_built_in else code, bool(self._book.datemode))


def _records(source: str, data: bytes) -> bytes:
    """The workbook inside a compound file. xlrd can find it too, but never returns if the sectors form a loop.

    olefile follows a loop as far as the stated sizes, so those are checked against the size of the file.
    """
    sector_power, *sector_counts = struct.unpack_from("<30xH12xI16xI4xI", data)
    if sector_power not in (9, 12) or max(sector_counts) << sector_power > len(data):
        raise ValueError("The header states more sectors than there are.")
    with olefile.OleFileIO(io.BytesIO(data)) as streams:
        if streams.exists("EncryptedPackage"):  # an .xlsx with a password
            raise has_password(source)
        name = "Workbook" if streams.exists("Workbook") else "Book"
        if max(streams.root.size, streams.get_size(name)) > len(data):
            raise ValueError("A stream is larger than the file.")
        return bytes(streams.openstream(name).read())
