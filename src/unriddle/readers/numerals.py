"""The one parser of numbers as people write them: 1 200, -0.25, 0,25, 12.5%, 8e-7, 1/3 or 1 1/2."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from numbers import Rational, Real

from unriddle.errors import InputError, Place, TooLargeError

_MAX_DIGITS = 400  # more than any float has, in its digits or in its exponent
_SIGN = r"(?P<sign>[-+\u2212])?"
_RATIO = re.compile(rf"{_SIGN}(?:(?P<whole>\d{{1,9}}) )?(?P<above>\d{{1,9}})\s*/\s*(?P<below>[1-9]\d{{0,8}})", re.ASCII)
_UNCLEAR = re.compile(rf"{_SIGN}[1-9]\d{{0,2}}[.,]\d{{3}}")
_GROUP_SIGNS = " \u00a0\u2009\u202f'\u2019_"
_BY_MARK = {
    mark: re.compile(
        rf"{_SIGN}(?=[{mark}]?\d)"
        rf"(?P<whole>\d*|\d{{1,3}}(?:[{_GROUP_SIGNS}]\d{{3}})+|[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+)"
        rf"(?:[{mark}](?P<part>\d+))?(?:[eE](?P<power>[-+]?\d{{1,3}}))?[{_GROUP_SIGNS}]*(?P<percent>%)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_SAME_DIGITS = str.maketrans("23456789", "1" * 8)
_WITHOUT_GROUPS = str.maketrans("", "", f"{_GROUP_SIGNS}.,")


def narrowed(text: str) -> str:
    """The text with the usual signs in place of the full-width ones of East Asian keyboards."""
    return text if text.isascii() else text.translate(_FULL_WIDTH)


def is_number(text: str) -> bool:
    return len(text) <= _MAX_DIGITS and bool(_marks(text := narrowed(text)) or _RATIO.fullmatch(text))


def is_unclear(text: str) -> bool:
    """Whether its mark may group thousands as well as start the decimals, as in 1.200."""
    return bool(_UNCLEAR.fullmatch(text))


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that these numbers show to be the decimal one, if they agree on one."""
    shapes = {text.translate(_SAME_DIGITS) for text in texts if "." in text or "," in text}
    marks = {fitting[0] for text in shapes if len(fitting := _marks(text)) == 1}
    return marks.pop() if len(marks) == 1 else None


def likely_mark(text: str) -> str:
    """A guess at the decimal mark, for uses where a mistake costs only a question."""
    return "," if "," in text and not is_unclear(text) else "."


def parse_number(text: str, mark: str | None = None, what: str = "number") -> Decimal | Fraction | None:
    """The exact value, or None if the text is no number. Only a ratio gives a `Fraction`.

    `mark` is the decimal mark, if it is known. Without it, 1.200 is refused. `what` names the number in a message.
    """
    if len(text) > _MAX_DIGITS:
        return None
    if not (marks := _marks(text := narrowed(text))):
        if not (ratio := _RATIO.fullmatch(text)):
            return None
        size = int(ratio["whole"] or 0) + Fraction(int(ratio["above"]), int(ratio["below"]))
        return size if ratio["sign"] in (None, "+") else -size
    if not is_unclear(text):
        # In 1.200% or 1.200e3 the one mark is a decimal mark.
        mark = next((each for each in marks if each in text), marks[0])
    elif mark is None:
        whole = text.translate(_WITHOUT_GROUPS)
        raise InputError(f"the {what} {text} may have thousands or decimals. Write {whole} or {text}0.")
    found = _BY_MARK[mark].fullmatch(text)
    assert found
    sign, part = "" if found["sign"] in (None, "+") else "-", found["part"] or ""
    power = int(found["power"] or 0) - len(part) - (2 if found["percent"] else 0)
    return Decimal(f"{sign}{found['whole'].translate(_WITHOUT_GROUPS)}{part}e{power}")


def parse_amount(value: object, what: str, mark: str | None = None) -> Fraction:
    """A number of 0 or more, such as a weight, given as text or as a number. A float counts as it is printed."""
    if isinstance(value, Rational) and not isinstance(value, bool) and int(value.numerator) >= 0:
        return Fraction(int(value.numerator), int(value.denominator))
    if isinstance(value, Real | Decimal):
        value, mark = str(value), "."
    text = value.strip() if isinstance(value, str) else ""
    if len(text) > _MAX_DIGITS:
        raise TooLargeError(f"a {what} can have at most {_MAX_DIGITS} digits.")
    number = parse_number(text, mark, what)
    if number is None or number < 0:
        raise InputError(f"the {what} {str(value)[:40]!r} is not a number of 0 or more.")
    return Fraction(number)


def parse_amounts(
    values: Sequence[object], what: str, place_of: Callable[[int], Place], usual_mark: str | None = None
) -> list[Fraction]:
    """A column of amounts. The clear ones settle whether 1.200 has decimals, or else `usual_mark` does.

    `place_of` takes an index.
    """
    texts = [value for value in values if isinstance(value, str)]
    mark = decimal_mark(texts) or usual_mark
    has_percent = any(text.endswith("%") for text in texts)
    amounts = []
    for at, value in enumerate(values):
        try:
            amounts.append(parse_amount(value, what, mark))
            if has_percent and amounts[-1] >= 1 and not str(value).endswith("%"):
                raise InputError(f"the {what} {str(value)[:40]} stands among percentages. Write % after all or none.")
        except InputError as error:
            raise error.restated(place=place_of(at)) from None
    return amounts


def show_number(number: Decimal) -> str:
    """The number without an exponent, groups or trailing zeros. `parse_number` reads it back with the mark `.`."""
    text = f"{number:f}"
    text = text.rstrip("0").rstrip(".") if "." in text else text
    return "0" if text == "-0" else text


def _marks(text: str) -> list[str]:
    """The decimal marks with which the text is a number."""
    return [mark for mark, pattern in _BY_MARK.items() if pattern.fullmatch(text)]
