"""A script: a workbook's bytes in, one sheet's raw values as JSON out. It takes a sheet's name and the most cells.

A small file can make the parser ask for more memory than there is, which ends its process. So it has its own.
"""

import io
import json
import sys
from contextlib import suppress

_MOST_BYTES = 1 << 30


def sheet_rows(data: bytes, wanted: str, most_cells: int) -> list[list[str]]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted:
        names = [sheet.name for sheet in sheets if sheet.name.strip().casefold() == wanted.casefold()]
        names += [sheet.name for number, sheet in enumerate(sheets, 1) if str(number) == wanted]
    else:
        visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        names = [name for name in visible if book.get_sheet_by_name(name).height]
        names.sort(key=lambda name: book.get_sheet_by_name(name).width < 2)
    sheet = book.get_sheet_by_name(names[0])
    bottom, right = sheet.end or (0, 0)
    if (bottom + 1) * (right + 1) > most_cells:
        raise MemoryError
    rows = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
        merged = rows[top : bottom + 1]
        if left < len(rows[0]) and sum(bool(cell) for row in merged for cell in row) > 1:
            for row in merged:
                row[left : right + 1] = [rows[top][left]] * len(row[left : right + 1])
    return rows


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value).upper() if isinstance(value, bool) else str(value).strip()


if __name__ == "__main__":
    with suppress(ImportError, ValueError, OSError):  # not every system has these limits
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_BYTES, _MOST_BYTES))
    json.dump(sheet_rows(sys.stdin.buffer.read(), sys.argv[1], int(sys.argv[2])), sys.stdout)
