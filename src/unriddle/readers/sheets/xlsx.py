"""Excel's .xlsx and .xlsm (ECMA-376).

No library gives a cell's format, its saved value, its errors and the merged cells in one pass over one sheet.
"""

import posixpath
import re
from datetime import datetime
from functools import lru_cache
from xml.etree.ElementTree import Element

from unriddle import limits
from unriddle.readers.grid import Block
from unriddle.readers.sheets.archive import Archive, local_name
from unriddle.readers.sheets.formats import NumberFormat
from unriddle.readers.sheets.sheet import Sheet, Tab, too_large

_TRUE = ("1", "true")
_DIGITS = "0123456789"
_ESCAPE = re.compile(r"_x(00[01][0-9A-Fa-f]|005[Ff])_")
"""A control character, or the underscore of a text that looks like such an escape."""
_MOST_STYLES = 1 << 18


class XlsxBook:
    def __init__(self, source: str, archive: Archive) -> None:
        self._source, self._archive = source, archive
        main = dict(self._links("").values())["officeDocument"]
        links = self._links(main)
        self.tabs: list[Tab] = []
        self._parts: list[str] = []
        self._counts_from_1904 = self._awaits_calculation = False
        for element, _ in archive.find(main, "sheet", "workbookPr", "calcPr"):
            self._counts_from_1904 |= element.get("date1904") in _TRUE
            self._awaits_calculation |= element.get("fullCalcOnLoad") in _TRUE
            link = next((links.get(value) for name, value in element.items() if name.endswith(":id")), None)
            if link and link[0] == "worksheet":
                self.tabs.append(Tab(element.attrib["name"], element.get("state", "visible") == "visible"))
                self._parts.append(link[1])
        parts = {kind: part for kind, part in links.values() if part in archive}
        self._texts = self._read_texts(parts["sharedStrings"]) if "sharedStrings" in parts else []
        self._general = NumberFormat(0, None, self._counts_from_1904)
        self._formats = self._read_formats(parts["styles"]) if "styles" in parts else {}
        self._show_number = lru_cache(1 << 16)(_show_number)

    def fill(self, index: int, sheet: Sheet) -> None:
        row = -1
        for element, _ in self._archive.find(self._parts[index], "row", "col", "mergeCell"):
            tag = local_name(element.tag)
            if tag == "mergeCell":
                corners = [_address(corner) for corner in element.attrib["ref"].split(":")]
                (top, bottom), (left, right) = (sorted(pair) for pair in zip(corners[0], corners[-1], strict=True))
                sheet.merge(Block(top, left, bottom, right))
            elif tag == "col" and "min" in element.attrib and _is_hidden(element, "width"):
                first, last = int(element.attrib["min"]), int(element.attrib["max"])
                sheet.hide_columns(first - 1, last - first + 1)
            elif tag == "row":
                row = int(element.get("r", row + 2)) - 1
                if not 0 <= row < limits.MAX_SHEET_CELLS:
                    raise ValueError("No sheet has such a row.")
                if _is_hidden(element, "ht"):
                    sheet.hide_rows(row)
                self._read_row(element, row, sheet)

    def _read_row(self, cells: Element, row: int, sheet: Sheet) -> None:
        prefix = cells.tag.removesuffix("row")
        value_tag, formula_tag, inline_tag = prefix + "v", prefix + "f", prefix + "is"
        column = -1
        for cell in cells:
            name = cell.get("r")
            column = _column(name.rstrip(_DIGITS)) if name else column + 1
            if not len(cell):
                continue
            kind, value = cell.get("t", "n"), cell.findtext(value_tag)
            style = self._formats.get(cell.get("s", "0"), self._general)
            if cell.find(formula_tag) is not None and self._is_unsaved(kind, value):
                sheet.put_unsaved_formula(row, column)
                continue
            if kind == "inlineStr" and (inline := cell.find(inline_tag)) is not None:
                text = style.show_text(_rich_text(inline))
            elif not value:
                continue
            elif kind == "s":
                text = style.show_text(self._texts[int(value)])
            elif kind == "n":
                text = self._show_number(style, value)
                if style.is_date:
                    sheet.dates.add((row, column))
            elif kind == "b":
                text = "TRUE" if value in _TRUE else "FALSE"
            elif kind == "d":
                text = _show_iso_date(style, value)
                sheet.dates.add((row, column))
            elif kind == "e":
                sheet.put_error(row, column, value)
                continue
            else:
                text = style.show_text(_unescaped(value))
            if text:
                sheet.put(row, column, text)

    def _is_unsaved(self, kind: str, value: str | None) -> bool:
        """Whether a formula lacks its value. Some programs save 0, and ask the spreadsheet to calculate on opening."""
        if kind in ("str", "inlineStr"):
            return value is None and kind == "str"
        return not value or (self._awaits_calculation and kind == "n" and value == "0")

    def _links(self, part: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that this one refers to, by the id of the reference."""
        folder, name = posixpath.split(part)
        links = {}
        for link, _ in self._archive.find(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"].replace("\\", "/")))
            links[link.attrib["Id"]] = (posixpath.basename(link.attrib["Type"]), target.lstrip("/"))
        return links

    def _read_texts(self, part: str) -> list[str]:
        texts = []
        for element, _ in self._archive.find(part, "si"):
            texts.append(_rich_text(element))
            if len(texts) > limits.MAX_SHEET_CELLS:
                raise too_large(self._source, f"it has over {limits.MAX_SHEET_CELLS:,} different texts")
        return texts

    def _read_formats(self, part: str) -> dict[str, NumberFormat]:
        """The number formats, by the number of the style that a cell names."""
        codes, numbers = {}, []
        for element, ancestors in self._archive.find(part, "numFmt", "xf"):
            group, number = local_name(ancestors[-1].tag), int(element.get("numFmtId", 0))
            if group == "numFmts":
                codes[number] = element.get("formatCode")
            elif group == "cellXfs":
                numbers.append(number)
            if len(codes) + len(numbers) > _MOST_STYLES:
                raise too_large(self._source, f"it has over {_MOST_STYLES:,} styles")
        formats = {number: NumberFormat(number, codes.get(number), self._counts_from_1904) for number in set(numbers)}
        return {str(style): formats[number] for style, number in enumerate(numbers)}


def _show_number(style: NumberFormat, value: str) -> str:
    return style.show_number(float(value))


def _show_iso_date(style: NumberFormat, value: str) -> str:
    return style.show_number(datetime.fromisoformat(value)) if style.is_date and "-" in value else value


def _is_hidden(element: Element, size: str) -> bool:
    return element.get("hidden") in _TRUE or element.get(size) == "0"


def _rich_text(element: Element) -> str:
    """The runs of a text, without the phonetic guides that Japanese Excel adds."""
    text = ""
    for child in element:
        tag = local_name(child.tag)
        if tag == "t":
            text += child.text or ""
        elif tag == "r":
            text += child.findtext(child.tag[:-1] + "t", "")
    return _unescaped(text)


def _unescaped(text: str) -> str:
    if "_x" in text:
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


@lru_cache(1 << 14)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Za-z]{1,3}", letters):
        raise ValueError("No sheet has such a column.")
    number = 0
    for letter in letters.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number - 1


def _address(name: str) -> tuple[int, int]:
    letters = name.rstrip(_DIGITS)
    return int(name[len(letters) :]) - 1, _column(letters)
