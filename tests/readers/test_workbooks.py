"""Workbooks give the cells that they show.

LibreOffice made the files in workbooks/ from `sample()`, with `soffice --headless --convert-to xls` and the like.
"""

import datetime
import io
import random
import struct
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest

from unriddle import InputError, TooLargeError, limits
from unriddle.files import only_uploads
from unriddle.readers.grid import Block
from unriddle.readers.workbook import read_sheet

SAMPLES = Path(__file__).with_name("workbooks")
SUFFIXES = ["xlsx", "xls", "ods"]
SHEET = "xl/worksheets/sheet1.xml"
TABLE = [["Name", "Wings"], ["ant", "no"], ["bee", "yes"]]
SHOWN = [
    (4.96, "0.0", "5.0"),
    (0.25, "0%", "25%"),
    (7, "0000", "0007"),
    (12, '0" mm"', "12 mm"),
    (1.5, "# ?/?", "1 1/2"),
    (1234.5, '"$"#,##0.00', "$1,234.50"),
    (0, '"yes";"yes";"no"', "no"),
    (0.1 + 0.2, "General", "0.3"),
    (4006381333931, "General", "4006381333931"),
    (True, "General", "TRUE"),
    (" two\nlines ", "General", "two\nlines"),
    (datetime.date(2024, 6, 7), "d-mmm", "7-Jun"),
]


def sample():
    book = workbook({"Read me": [["By", "us"]] * 3, "Old": TABLE, "Formats": [], "Layout": []})
    book["Old"].sheet_state = "hidden"
    for row, (value, code, _) in enumerate(SHOWN, 1):
        book["Formats"].append([f"r{row}", value])
        book["Formats"].cell(row, 2).number_format = code
    sheet = book["Layout"]
    for row in ["Title"], [], ["a", "tall", "=1/0"], [], ["b", None, '=""', "=1+1"], ["c", "x", "y"]:
        sheet.append(row)
    sheet.merge_cells("A1:H1")
    sheet.merge_cells("B3:B5")
    sheet.row_dimensions[6].hidden = sheet.column_dimensions["C"].hidden = True
    return book


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def read(data, wanted=""):
    with only_uploads({"book": data if isinstance(data, bytes) else saved(data)}):
        return read_sheet("book", wanted)


def stored(suffix):
    return (SAMPLES / f"sample.{suffix}").read_bytes()


def with_parts(data, parts):
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as new:
        for name, content in ({name: old.read(name) for name in old.namelist()} | parts).items():
            new.writestr(name, content)
    return file.getvalue()


def xlsx(rows, after="", before=""):
    xml = f"{before}<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>"
    return with_parts(saved(workbook({"S": TABLE})), {SHEET: xml})


def ods(cells, row=""):
    table = f'<table:table table:name="S"><table:table-row {row}>{cells}</table:table-row></table:table>'
    body = f"<office:body><office:spreadsheet>{table}</office:spreadsheet></office:body>"
    xml = f"<office:document>{body}</office:document>"
    return with_parts(stored("ods"), {"content.xml": xml})


def ods_cell(text, attributes=""):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_values_are_formatted(suffix):
    grid = read(stored(suffix))
    assert (grid.sheet, grid.sheets) == ("Formats", ["Read me", "Formats", "Layout"])
    assert [row[1] for row in grid.rows] == [text for _, _, text in SHOWN]
    assert (grid.decimal_mark, grid.dates) == (".", {(len(SHOWN) - 1, 1)})


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_the_layout(suffix):
    grid = read(stored(suffix), "LAYOUT")
    assert grid.rows == [["Title"], ["a", "tall", "#DIV/0!"], ["b", "", "", "2"], ["c", "x", "y"]]
    assert grid.lines == [1, 3, 5, 6]
    assert grid.merged == [Block(0, 0, 0, 3), Block(1, 1, 2, 1)]
    assert grid.errors == {(1, 2): "holds the error #DIV/0!"}
    assert (grid.hidden_rows, grid.hidden_columns) == ({3}, {2})


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_choosing_a_sheet(suffix):
    assert [read(stored(suffix), wanted).sheet for wanted in ("1", "3", "old")] == ["Read me", "Layout", "Old"]
    with pytest.raises(InputError, match="Choose from: Read me, Old, Formats, Layout"):
        read(stored(suffix), "4")


@pytest.mark.parametrize("cover", [[], [["Insects"], ["A key"], ["2024"]], [["By:", "us"], ["On:", "May"], ["V:", 2]]])
def test_a_cover_is_skipped(cover):
    assert read(workbook({"Sheet1": cover, "Sheet2": TABLE})).rows == TABLE


def test_sheets_without_a_table():
    assert read(workbook({"Notes": TABLE, "Sheet2": [["x"]]})).sheet == "Notes"
    assert read(workbook({"Sheet1": [], "Sheet2": [["x"]]})).rows == [["x"]]
    with pytest.raises(InputError, match="only empty sheets"):
        read(workbook({"Sheet1": []}))


@pytest.mark.parametrize(
    ("value", "code", "text"),
    [(1.25, "?/8", "1 2/8"), (45450, "mm-dd-yy", "2024-06-07"), (-1, "yyyy", "-1"), (1e300, "0.0", "1e+300")],
)
def test_awkward_formats(value, code, text):
    book = workbook({"S": [[value]]})
    book["S"]["A1"].number_format = code
    assert read(book).rows == [[text]]


@pytest.mark.parametrize("is_iso", [False, True])
def test_dates_that_count_from_1904(is_iso):
    book = workbook({"S": [[datetime.date(2024, 6, 7)]]})
    book.epoch, book.iso_dates = datetime.datetime(1904, 1, 1), is_iso
    assert read(book).rows == [["2024-06-07"]]


@pytest.mark.parametrize(
    "data",
    [
        workbook({"S": [["=1+1"]]}),
        xlsx("<row><c><f>1+1</f><v>0</v></c></row>"),  # XlsxWriter's placeholder, in a book that awaits calculation
        ods('<table:table-cell table:formula="of:=1+1"/>'),
    ],
    ids=["openpyxl", "zero", "ods"],
)
def test_a_formula_with_no_saved_value(data):
    assert read(data).errors == {(0, 0): "holds a formula with no saved value"}


def test_rich_text_and_cells_without_addresses():
    runs = "<r><t>猫_x000D_\n</t></r><r><t>cat</t></r><rPh><t>ネコ</t></rPh>"
    grid = read(xlsx(f'<row/><row><c/><c t="inlineStr"><is>{runs}</is></c></row>'))
    assert (grid.rows, grid.lines) == ([["", "猫\ncat"]], [2])


def test_a_value_under_a_merged_cell_is_not_seen():
    merge = '<mergeCells><mergeCell ref="A1:B1"/></mergeCells>'
    grid = read(xlsx('<row><c><v>1</v></c><c t="e"><v>#REF!</v></c><c><v>3</v></c></row>', merge))
    assert (grid.rows, grid.errors) == ([["1", "", "3"]], {})


@pytest.mark.parametrize(
    ("numbers", "mark"),
    [
        ({"1,234": 1.234}, ","),
        ({"1,234": 1234}, "."),
        ({"1.234,5 €": 1234.5, "12,5%": 0.125, "1,5E+03": 1500}, ","),
        ({"12": 12}, None),
        ({"1,5": 1.5, "2.5": 2.5}, None),
    ],
)
def test_the_decimal_mark_of_ods(numbers, mark):
    cells = [ods_cell(text, f'office:value-type="float" office:value="{value}"') for text, value in numbers.items()]
    assert read(ods("".join(cells))).decimal_mark == mark


def test_repeats_and_comments_in_ods():
    comment = "<office:annotation><text:p>check</text:p></office:annotation>"
    cells = ods_cell("a<text:s/><text:span>b</text:span>", 'table:number-columns-repeated="2"')
    cells += f'<table:table-cell table:number-columns-repeated="16000">{comment}</table:table-cell>'
    assert read(ods(cells, 'table:number-rows-repeated="2"')).rows == [["a b", "a b"]] * 2


def test_a_far_cell_matters_only_with_a_value_in_the_chosen_sheet():
    book = workbook({"Key": TABLE, "Scratch": TABLE})
    book["Key"]["XFD1048576"].number_format = "0.0"
    book["Scratch"]["XFD1048576"] = "x"
    assert read(book).rows == TABLE
    with pytest.raises(TooLargeError, match="XFD1048576"):
        read(book, "Scratch")


@pytest.mark.parametrize(
    ("limit", "message"),
    [("MAX_SHEET_BYTES", "unpacks"), ("MAX_WORKBOOK_SECONDS", "seconds"), ("MAX_SHEET_CELLS", "texts")],
)
def test_limits(limit, message, monkeypatch):
    monkeypatch.setattr(limits, limit, -1)
    with pytest.raises(TooLargeError, match=message):
        read(stored("xlsx"))


def test_small_files_that_expand():
    with pytest.raises(TooLargeError, match="one row"):
        read(xlsx(" " * (5 << 20)))
    with pytest.raises(TooLargeError, match="spans"):
        read(ods(ods_cell("x", 'table:number-columns-repeated="999999999"'), 'table:number-rows-repeated="999999999"'))
    for data in xlsx("<a>" * 100 + "</a>" * 100), xlsx("&a;", before='<!DOCTYPE w [<!ENTITY a "b">]>'):
        with pytest.raises(InputError, match="damaged"):
            read(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "is empty"),
        (b"Name,Wings\nant,no\n", r"rename it to end in \.csv"),
        (b"\xef\xbb\xbf\n<html><table>", "HTML or XML"),
        ('<?xml version="1.0"?>'.encode("utf-16"), "HTML or XML"),
        (stored("xlsx")[:2000], "damaged"),
        (stored("xls")[:2000], "damaged"),
        (with_parts(stored("xlsx"), {"xl/workbook.bin": ""}), "xlsb"),
        (with_parts(stored("ods"), {"META-INF/manifest.xml": "<m><m:encryption-data/></m>"}), "password"),
        (struct.pack("<HHHH12xHH6x", 0x809, 16, 0x600, 5, 0x2F, 6), "password"),  # the records BOF and FILEPASS
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


def test_an_xlsx_with_a_password():
    entry = "Workbook".encode("utf-16-le").ljust(64, b"\0") + b"\x12"
    renamed = "EncryptedPackage".encode("utf-16-le").ljust(64, b"\0") + b"\x22"
    with pytest.raises(InputError, match="password"):
        read(stored("xls").replace(entry, renamed))


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_damage_gives_a_table_or_a_clean_error(suffix):
    source, opened = random.Random(1), 0
    for _ in range(100):
        data = bytearray(stored(suffix))
        data[source.randrange(len(data))] = source.randrange(256)
        with suppress(InputError):
            opened += bool(read(bytes(data)).rows)
    assert 0 < opened < 100
