"""Excel's old binary .xls, through xlrd."""

import io
from functools import cache

import xlrd

from unriddle.readers.grid import Block
from unriddle.readers.sheets.formats import NumberFormat
from unriddle.readers.sheets.sheet import Sheet, Tab


class XlsBook:
    def __init__(self, data: bytes) -> None:
        self._book = xlrd.open_workbook(
            file_contents=data, logfile=io.StringIO(), formatting_info=True, on_demand=True, ragged_rows=True
        )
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
