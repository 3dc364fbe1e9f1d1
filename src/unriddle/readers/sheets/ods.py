"""OpenDocument's .ods. It stores the text that each cell shows, in the language of its author."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from unriddle.readers.grid import Block
from unriddle.readers.sheets.archive import Archive
from unriddle.readers.sheets.sheet import Sheet, Tab

_CONTENT = "content.xml"
_SHEET_DEPTH = 3
"""The depth of a sheet's element: it lies in the document, its body and the spreadsheet."""
_NUMBER = re.compile(r"(\d[\d\s'\u2019]*[.,][\d.,]*\d|[.,]\d+)(E[+-]?\d+)?")
_WHOLE_PART = re.compile(r"\d*|[1-9]\d*(\D\d{2,3})*\D\d{3}")
_ERROR = re.compile(r"#(N/A|[A-Z/0]+[!?])|Err:\d+")
_VALUES = ("office:string-value", "office:value", "office:date-value", "office:time-value")
_SPACES = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}


class OdsBook:
    def __init__(self, archive: Archive) -> None:
        self._archive = archive
        self.tabs: list[Tab] = []
        hidden_styles = set()
        last = None
        for element, table in self._find("table-properties", "table-column", "table-row"):
            if table is None:
                if element.get("table:display") == "false":
                    hidden_styles.add(element.get("style:name"))
            elif table is not last:
                self.tabs.append(Tab(table.get("table:name", ""), table.get("table:style-name") not in hidden_styles))
                last = table

    def fill(self, index: int, sheet: Sheet) -> None:
        marks: set[str] = set()
        row = column = 0
        for element in self._rows_and_columns(index):
            is_hidden = element.get("table:visibility", "visible") != "visible"
            if element.tag == "table:table-column":
                count = _count(element, "table:number-columns-repeated")
                if is_hidden:
                    sheet.hide_columns(column, count)
                column += count
            else:
                count = _count(element, "table:number-rows-repeated")
                if is_hidden:
                    sheet.hide_rows(row, count)
                _read_row(element, range(row, row + count), sheet, marks)
                row += count
        sheet.decimal_mark = marks.pop() if len(marks) == 1 else None

    def _find(self, *tags: str) -> Iterator[tuple[Element, Element | None]]:
        """The elements of sheets, each with its sheet. The properties of a style come with its name, and no sheet."""
        for element, ancestors in self._archive.find(_CONTENT, *tags):
            if element.tag == "style:table-properties":
                element.set("style:name", ancestors[-1].get("style:name", ""))
                yield element, None
            elif len(ancestors) > _SHEET_DEPTH and ancestors[_SHEET_DEPTH].tag == "table:table":
                yield element, ancestors[_SHEET_DEPTH]

    def _rows_and_columns(self, index: int) -> Iterator[Element]:
        last, current = None, -1
        for element, table in self._find("table-column", "table-row"):
            if table is not last:
                last, current = table, current + 1
            if current > index:
                return
            if current == index:
                yield element


def _read_row(cells: Element, rows: range, sheet: Sheet, marks: set[str]) -> None:
    """Equal cells that follow each other are stored once, and so are equal rows."""
    end = 0
    for cell in cells:
        start, end = end, end + _count(cell, "table:number-columns-repeated")
        if cell.tag != "table:table-cell":
            continue
        kind = cell.get("office:value-type")
        paragraphs = [_paragraph(child) for child in cell if child.tag == "text:p"]
        is_formula = "table:formula" in cell.attrib
        is_unsaved = is_formula and kind is None and not paragraphs
        if kind == "boolean":
            text = "TRUE" if cell.get("office:boolean-value") == "true" else "FALSE"
        elif paragraphs:
            text = "\n".join(paragraphs).strip()
        else:
            text = next((cell.attrib[name].strip() for name in _VALUES if name in cell.attrib), "")
        if not text and not is_unsaved:
            continue
        is_error = cell.get("calcext:value-type") == "error" or (is_formula and _ERROR.fullmatch(text))
        if kind in ("float", "percentage", "currency") and ("." in text or "," in text):
            marks.update(_decimal_mark(text, float(cell.get("office:value", "nan"))))
        height, width = _count(cell, "table:number-rows-spanned"), _count(cell, "table:number-columns-spanned")
        # The farthest cell comes first, so that a vast repeat is refused at once.
        for row in reversed(rows):
            for column in reversed(range(start, end)):
                if is_unsaved:
                    sheet.put_unsaved_formula(row, column)
                elif is_error:
                    sheet.put_error(row, column, text)
                else:
                    sheet.put(row, column, text)
                if kind in ("date", "time"):
                    sheet.dates.add((row, column))
                if height > 1 or width > 1:
                    sheet.merge(Block(row, column, row + height - 1, column + width - 1))


def _count(element: Element, name: str) -> int:
    value = element.get(name)
    return 1 if value is None else max(1, int(value))


def _paragraph(element: Element) -> str:
    text = element.text or ""
    for child in element:
        if child.tag in _SPACES:
            text += _SPACES[child.tag]  # a run of spaces becomes one
        elif child.tag.startswith("text:"):
            text += _paragraph(child)
        text += child.tail or ""
    return text


def _decimal_mark(text: str, value: float) -> str:
    """The one mark with which the text is the rounded value, if any. `1,234` has `,` for 1.234, and `.` for 1234."""
    match = _NUMBER.search(text[:100])
    if not match:
        return ""
    target = abs(value) * (100 if "%" in text else 1)
    scale = float(f"1{match[2] or ''}")
    fitting = ""
    for mark in ".,":
        whole, _, fraction = match[1].partition(mark)
        if _WHOLE_PART.fullmatch(whole) and (fraction.isdecimal() or not fraction):
            digits = "".join(filter(str.isdecimal, whole))
            if abs(float(f"0{digits}.{fraction}") * scale - target) < 0.6 * scale / 10 ** len(fraction):
                fitting += mark
    return fitting if len(fitting) == 1 else ""
