"""Columns whose cells give the chance of each reply: `90%` for yes, or `on (80%) or off (20%)`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from unriddle.errors import InputError
from unriddle.readers.numerals import likely_mark, parse_amount
from unriddle.readers.spellings import NO, YES, is_dash, is_unknown, reply_key, truth
from unriddle.readers.tables.alternatives import split_clearly
from unriddle.readers.tables.question import Cells, Question

_WITH_CHANCE = re.compile(r"(.+?) ?\(([\d.,]+ ?%)\)")
_SHARE = re.compile(r"[01]|0?[.,]\d+|1[.,]0+")
_PERCENTAGE = re.compile(r"0|(?:\d{1,2}(?:[.,]\d+)?|100(?:[.,]0+)?) ?%")
_UP_TO_100 = re.compile(r"[0-9]{1,2}|100")
_SLACK = Fraction(2, 100)
"""Rounded chances need not sum to exactly 1."""
_MAX_LENGTH = 400


def known_cells(cells: Cells) -> list[str]:
    return [*filter(_is_known, dict.fromkeys(cells.distinct.values()))]


def _is_known(cell: str) -> bool:
    return bool(cell) and not is_unknown(cell) and not is_dash(cell)


def _all_match(pattern: re.Pattern[str], cells: Cells) -> list[str]:
    """The known cells, or none if one does not match. Most columns show that in their first cell."""
    return known_cells(cells) if all(map(pattern.fullmatch, filter(_is_known, cells.distinct.values()))) else []


def lists_chances(cells: Cells) -> bool:
    return any(cell.endswith("%)") and _listed(cell) for cell in cells.distinct.values())


def are_percentages(cells: Cells) -> bool:
    return any(cell != "0" for cell in _all_match(_PERCENTAGE, cells))


def are_shares(cells: Cells) -> bool:
    """Whether all are from 0 to 1, and some lie between."""
    return any(cell.strip("0.,") not in ("", "1") for cell in _all_match(_SHARE, cells))


def bare_percentages(columns: Sequence[Cells]) -> list[int]:
    """The columns of whole numbers up to 100, if most have both ends of that scale, as charts of bacteria do."""
    numbers = {cells.at: [*map(int, known)] for cells in columns if (known := _all_match(_UP_TO_100, cells))}
    spanning = sum(min(own) <= 10 and max(own) >= 90 for own in numbers.values())
    return [at for at, own in numbers.items() if max(own) > 1] if 2 * spanning > max(len(columns), 2) else []


def read_chances(cells: Cells) -> Question | None:
    known = known_cells(cells)
    amounts = {cell: amount for cell in known if (amount := _amount(cell)) is not None}
    is_in_percent = any(amount > 1 for cell, amount in amounts.items() if "%" not in cell)
    listed: dict[str, dict[str, Fraction]] = {}
    for cell in known:
        if cell in amounts:
            chance = amounts[cell] / (100 if is_in_percent and "%" not in cell else 1)
            listed |= {cell: {YES: chance, NO: 1 - chance}} if chance <= 1 else {}
        elif own := _listed(cell):
            listed[cell] = own
        elif not re.search(r"\d ?%", cell):
            parts = [_spelled(part) for part in split_clearly(cell)]
            listed[cell] = dict.fromkeys(parts, Fraction(1, len({*parts})))
    if amounts:
        listed = {cell: own for cell, own in listed.items() if own.keys() <= {YES, NO}}
    cells.ask_about_misfits([cell for cell in known if cell not in listed], "no chance", may_be_replies=False)
    replies = {reply_key(reply): reply for own in reversed(listed.values()) for reply in reversed(own)}
    places = {key: at for at, key in enumerate(reversed(replies))}
    if not places:
        return None
    ordered = {
        cell: sorted((places[reply_key(reply)], chance) for reply, chance in own.items() if chance)
        for cell, own in listed.items()
    }
    return Question(
        cells.heading,
        "chances",
        (cells.at,),
        tuple(replies[key] for key in places),
        cells.by_row({cell: tuple(at for at, _ in own) for cell, own in ordered.items()}, tuple(places.values())),
        chances=cells.by_row(
            {cell: tuple(chance for _, chance in own) for cell, own in ordered.items()},
            (Fraction(1, len(places)),) * len(places),
        ),
    )


def _amount(text: str) -> Fraction | None:
    with suppress(InputError):
        return parse_amount(text, "chance", likely_mark(text))
    return None


def _spelled(reply: str) -> str:
    return {True: YES, False: NO, None: reply}[truth(reply)]


def _listed(cell: str) -> dict[str, Fraction] | None:
    """The chances must sum to 1, except that yes alone leaves the rest to no."""
    chances: dict[str, Fraction] = {}
    for part in split_clearly(cell[:_MAX_LENGTH].replace("), ", ") or ").replace(")/", ") or ")):
        if not (found := _WITH_CHANCE.fullmatch(part)) or (chance := _amount(found[2])) is None:
            return None
        chances[_spelled(found[1])] = chance
    total = sum(chances.values(), Fraction(0))
    if len(chances) == 1 and chances.keys() <= {YES, NO} and total <= 1:
        return {YES: 1 - total, NO: 1 - total} | chances
    if len({*map(reply_key, chances)}) < len(chances) or abs(total - 1) > _SLACK:
        return None
    return {reply: chance / total for reply, chance in chances.items()}
