"""The text that a number format makes of a value. The xlfmt library does the formatting."""

import re
from datetime import datetime

from xlfmt import format_value

_LOCAL_DATES = {14, *range(27, 32), *range(34, 37), *range(50, 59)}
"""Built-in formats that look different in each country. The file does not say which, so they are written as ISO."""
_LOCAL_FORMATS = dict.fromkeys(_LOCAL_DATES, "yyyy-mm-dd") | {22: "yyyy-mm-dd h:mm", 32: "h:mm", 33: "h:mm:ss"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]|general', re.IGNORECASE)
_IMPROPER_FRACTION = re.compile(r"(^|;)(?=[?#0]+/[1-9])")
"""xlfmt drops the whole part under a format such as `?/8`. It gets `# ?/8`, which shows the same value."""
_LONGEST_CODE = 255
"""The longest format code that Excel allows."""


class NumberFormat:
    def __init__(self, number: int, code: str | None, counts_from_1904: bool) -> None:
        """A built-in format has only its number, and a workbook's own has a code such as `0.0" mm"`."""
        self._code = _IMPROPER_FRACTION.sub(r"\1# ", (code or _built_in(number))[:_LONGEST_CODE])
        self._counts_from_1904 = counts_from_1904
        self._is_general = self._code.lower() in ("general", "@")
        symbols = _LITERALS.sub("", self._code)
        self.is_date = bool(re.search("[dmyhs]", symbols, re.IGNORECASE))
        self._changes_text = not self._is_general and ("@" in symbols or symbols.count(";") == 3)

    def show_number(self, value: float | datetime) -> str:
        # Excel's General shortens 12 digits to 1.23457E+11, which would give two part numbers the same name.
        if self._is_general and isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
            return str(int(value))
        try:
            text = format_value(value, self._code, self._counts_from_1904)
        except (ArithmeticError, ValueError):
            text = "##"
        # A spreadsheet fills the cell with # where the format cannot show the value, as for a negative date.
        return f"{value:.15g}" if text.startswith("##") else " ".join(text.split())

    def show_text(self, text: str) -> str:
        return str(format_value(text, self._code) if self._changes_text else text).strip()


def _built_in(number: int) -> str:
    if number == 0:
        return "General"
    from xlrd.formatting import std_format_strings

    return str(_LOCAL_FORMATS.get(number) or std_format_strings.get(number, "General"))
