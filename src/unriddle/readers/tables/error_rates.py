"""How often each question gives a false reply: the option `errors`, and the row `Errors`."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from unriddle.errors import InputError, Place
from unriddle.readers.numerals import likely_mark, parse_amount
from unriddle.readers.options import ReadingOptions
from unriddle.readers.spellings import fold, is_dash, tidy
from unriddle.readers.tables.layout import Layout
from unriddle.readers.tables.question import Question

_MOST = Fraction(1, 2)


def is_rate(text: str) -> bool:
    """Whether a value of the option is meant as a rate. Any other names a row."""
    return text.lstrip("-+.")[:1].isdigit()


def given_rate(options: ReadingOptions) -> Fraction:
    rates = [value for value in options.every("errors") if is_rate(value) and ":" not in value]
    return _rate(rates[-1], None) if rates else Fraction(0)


def column_rates(layout: Layout) -> dict[int, Fraction]:
    """From a column to the rate that an option such as `errors=5%:Gauge+Belt` gives it."""
    rates: dict[int, Fraction] = {}
    for value in filter(is_rate, layout.options.every("errors")):
        rate, has_columns, names = value.partition(":")
        for name, columns in layout.column_labels.listed(names) if has_columns else ():
            if not columns:
                raise InputError(f"{layout.grid.source} has no column {name[:80]!r}, which errors= asks for.")
            rates |= dict.fromkeys(columns, _rate(rate, None))
    return rates


def with_rate(question: Question, rate: Fraction) -> Question:
    """A question with one reply has no other that could replace it."""
    return replace(question, error=rate) if rate and len(question.replies) > 1 else question


def with_errors(questions: Sequence[Question], layout: Layout, row: int | None, is_in_percent: bool) -> list[Question]:
    """A rate that is given for a column comes first, then the row's, and then the one that is given for all."""
    usual, given, found = given_rate(layout.options), column_rates(layout), []
    for question in questions:
        cells = {at: tidy(layout.rows[row][at]) for at in question.columns if row is not None}
        rate = usual
        for at, cell in reversed(cells.items()):
            if row is not None and cell and not is_dash(cell):
                text = "0" if fold(cell) in ("none", "no", "never") else cell
                rate = _rate(f"{text}%" if is_in_percent and "%" not in text else text, layout.place(row, at))
        found.append(with_rate(question, next((given[at] for at in question.columns if at in given), rate)))
    return found


def _rate(text: str, place: Place | None) -> Fraction:
    try:
        rate = parse_amount(text, "rate of errors", "," if text.startswith("0,") else likely_mark(text))
    except InputError as error:
        raise error.restated(place=place) from None
    if rate > _MOST:
        cause = f"the rate of errors {text[:40]!r} is over a half. Give the share of false replies, such as 5% or 0.05."
        raise InputError(cause if place else cause[0].upper() + cause[1:], place=place)
    return rate
