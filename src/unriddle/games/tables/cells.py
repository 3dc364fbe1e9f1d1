"""From the cells of one column to the replies that each row allows."""

import re
from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from fractions import Fraction

from unriddle import limits
from unriddle.errors import InputError, Place, TooLargeError
from unriddle.games.quantities import parse_numbers
from unriddle.games.tables.layout import Layout
from unriddle.games.tables.model import Column
from unriddle.games.tables.spelling import TRUTHS, YES_OR_NO, fold, is_number, number_key, tidy
from unriddle.readers.intervals import Interval

_TICKS = {"x", "\u2713", "\u2714", "\u2611"}
_OR = re.compile(r",? or ", re.IGNORECASE)
_SEPARATOR = re.compile(r"(?<!\d)[/,]|[/,](?!\d)")
_ONE_PHRASE = re.compile(
    r"n/a|#n/a|w/o|.*\bmore or less\b.*|(?:.*\d.*|one|two|three|four|five|six|seven|eight|nine|ten) or "
    r"(?:more|less|fewer|so|above|below|over|under|greater|higher|lower|longer|shorter|larger|smaller|older|younger"
    r"|later|earlier|newer)\b.*"
)
_RANGE = re.compile(r"([-\u2212]?[\d.,]+) ?(?:-|\u2013|to) ?([-\u2212]?[\d.,]+)")
_MAX_SPLIT = 400
"""A longer cell is prose."""


class CellReader:
    def __init__(self, layout: Layout, is_literal: bool, is_workbook: bool) -> None:
        self._layout, self._is_literal, self._is_workbook = layout, is_literal, is_workbook
        self._spellings = {"yes": "yes", "no": "no"}
        """One spelling of each reply for the whole table, since a reply is also parsed without its question."""

    def column(self, at: int) -> Column | None:
        """None if every cell is unknown."""
        cells = self._filled(at)
        distinct = list(dict.fromkeys(cells))
        known = [cell for cell in distinct if not self._is_unknown(cell)]
        if not known:
            return None
        alone = {self._meaning(cell) for cell in known}
        parts = {cell: self._parts(cell, alone) for cell in known}
        if self._layout.roles[at] == "numbers":
            values, numbers, places = self._numbers(at, cells, parts)
        else:
            (values, places), numbers = self._replies(at, cells, parts), None
        every = tuple(range(len(values)))
        allowed = tuple(places.get(cell, every) for cell in cells)
        points = [Decimal(number.numerator) / number.denominator for number in numbers or ()]
        bands = tuple(Interval.closed(point, point) for point in points) or None
        return Column(self._layout.headings[at], values, allowed, bands=bands, pays_each_threshold=bool(bands))

    def quantities(self, cells: Sequence[str], what: str, place_of: Callable[[int], Place]) -> list[Fraction]:
        """Numbers of 0 or more. Where a workbook holds the number 1.125, the point is a decimal point."""
        values = [Decimal(c) if self._is_workbook and re.fullmatch(r"[0-9]+\.[0-9]{2}[1-9]", c) else c for c in cells]
        return parse_numbers(values, what, place_of)

    def _is_unknown(self, cell: str) -> bool:
        # Na is sodium.
        return not self._is_literal and (cell in ("?", "NA", "na") or fold(cell) == "unknown")

    def _key(self, reply: str) -> str:
        return fold(reply) if self._is_literal else number_key(fold(reply))

    def _meaning(self, reply: str) -> str:
        return YES_OR_NO.get(key := self._key(reply), key)

    def _filled(self, at: int) -> list[str]:
        layout = self._layout
        cells = layout.cells(at)
        if "" not in cells:
            return cells
        if empty := tidy(layout.options.get("empty", "")):
            return [cell or empty for cell in cells]
        kinds = {self._key(cell) for cell in set(cells) if cell and not self._is_unknown(cell)}
        is_ticked = len(kinds) == 1 and all(kind in _TICKS or TRUTHS.get(kind) == "yes" for kind in kinds)
        if (is_ticked or not any(cells)) and layout.roles[at] == "question":
            return [cell if self._is_unknown(cell) else "yes" if cell else "no" for cell in cells]
        row = layout.rows[cells.index("")]
        raise layout.fault(
            row,
            at,
            f"{layout.grid[row][layout.names_at][:80]!r} has no reply to {layout.headings[at][:80]!r}. Fill the cell "
            "in, or say what every empty cell means by adding to the path, say, ,empty=no or ,empty=unknown. "
            f"If the column is no question, add {layout.option('ignore', at)}.",
        )

    def _parts(self, cell: str, alone: Collection[str]) -> list[str]:
        """The replies that a cell clearly lists. `alone` has the meanings of the column's whole cells."""
        if self._is_literal or len(cell) > _MAX_SPLIT or _ONE_PHRASE.fullmatch(fold(cell)):
            return [cell]
        either = _OR.split(cell)
        if any(part.count("(") != part.count(")") for part in either):
            return [cell]
        parts = [piece for part in either for piece in _pieces(part)]
        if not any(self._meaning(part) in alone for part in parts):
            parts = either
        return parts if all(parts) and not any(map(self._is_unknown, parts)) else [cell]

    def _replies(
        self, at: int, cells: Sequence[str], parts: dict[str, list[str]]
    ) -> tuple[tuple[str, ...], dict[str, tuple[int, ...]]]:
        keys = {part: self._key(part) for listed in parts.values() for part in listed}
        kinds = set(keys.values())
        if kinds <= TRUTHS.keys() and not kinds <= {"0", "1"}:
            replies = {part: TRUTHS[key] for part, key in keys.items()}
        else:
            self._check_synonyms(at, cells, parts)
            firsts: dict[str, str] = {}
            replies = {
                part: firsts.setdefault(key, self._spellings.setdefault(fold(part), part)) for part, key in keys.items()
            }
        places = {reply: place for place, reply in enumerate(dict.fromkeys(replies.values()))}
        return tuple(places), {
            cell: tuple(sorted({places[replies[part]] for part in listed})) for cell, listed in parts.items()
        }

    def _check_synonyms(self, at: int, cells: Sequence[str], parts: dict[str, list[str]]) -> None:
        """Among other replies, N may be north as well as no."""
        firsts: dict[str, str] = {}
        for cell, listed in parts.items():
            for key in map(fold, listed):
                if key in YES_OR_NO and (first := firsts.setdefault(YES_OR_NO[key], key)) != key:
                    raise self._layout.fault(
                        self._layout.rows[cells.index(cell)],
                        at,
                        f"{self._layout.headings[at][:80]!r} has the replies {first!r} and {key!r} among others. "
                        "Spell them alike if they are the same, and write them out if not.",
                    )

    def _numbers(
        self, at: int, cells: Sequence[str], parts: dict[str, list[str]]
    ) -> tuple[tuple[str, ...], tuple[Fraction, ...], dict[str, tuple[int, ...]]]:
        """A range such as 3-5 allows its ends, and every number of the column between them."""
        layout = self._layout
        spans = {cell: [self._ends(part) for part in listed] for cell, listed in parts.items()}
        rows = dict(zip(reversed(cells), reversed(layout.rows), strict=True))
        row_of = {end: rows[cell] for cell in spans for span in spans[cell] for end in span}
        texts = list(row_of)
        unsigned = [re.sub(r"^[-\u2212]", "", text) for text in texts]
        for text, digits in zip(texts, unsigned, strict=True):
            if not re.fullmatch(r"[-+\d.,/eE%' ]+", digits):
                message = f"{text[:40]!r} is no number, but {layout.headings[at][:80]!r} is listed in numbers=."
                raise layout.fault(row_of[text], at, f"{message} Put any unit in the heading, and ? for no value.")
        sizes = self.quantities(unsigned, "value", lambda index: layout.place(row_of[texts[index]], at))
        number = {text: size if text == u else -size for text, u, size in zip(texts, unsigned, sizes, strict=True)}
        written = {number[text]: text for text in reversed(texts)}
        numbers = tuple(sorted(written))
        rank = {value: place for place, value in enumerate(numbers)}
        places, total = {}, 0
        for cell, listed in spans.items():
            allowed: set[int] = set()
            for low, high in listed:
                if number[low] > number[high]:
                    raise InputError(f"the range {cell[:40]!r} runs downwards.", place=layout.place(rows[cell], at))
                allowed.update(range(rank[number[low]], rank[number[high]] + 1))
            if (total := total + len(allowed)) > limits.MAX_TABLE_CELLS:
                raise TooLargeError(f"{layout.source}: the ranges hold too many different numbers. Round them.")
            places[cell] = tuple(sorted(allowed))
        return tuple(written[value] for value in numbers), numbers, places

    def _ends(self, part: str) -> tuple[str, str]:
        found = None if self._is_literal or len(part) > _MAX_SPLIT else _RANGE.fullmatch(part)
        return (found[1], found[2]) if found else (part, part)


def _pieces(text: str) -> list[str]:
    """Cut at slashes and commas, but never inside a number. Nobody writes a number as 0/1 or 1/0."""
    if (is_number(text) and text not in ("0/1", "1/0")) or "(" in text or fold(text) == "n/a":
        return [text]
    for separator in "/,":
        if all(map(is_number, pieces := [piece.strip() for piece in text.split(separator)])):
            return pieces
    return [piece.strip() for piece in _SEPARATOR.split(text)]
