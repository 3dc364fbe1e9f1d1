"""Which columns name the secrets."""

import re
from collections.abc import Sequence

from unriddle.readers import headings
from unriddle.readers.measures import starts_with_number
from unriddle.readers.spellings import TICKS, TRUTHS, fold, is_unknown
from unriddle.readers.tables.layout import Layout


def find_names(layout: Layout, sample: Sequence[Sequence[str]], free: Sequence[int]) -> tuple[int, ...]:
    """The first of the `free` columns, unless another plainly has the names. It asks where two may."""
    columns = {at: [fold(row[at]) for row in sample] for at in free}
    free = [at for at in free if any(columns[at])] or free
    counts = {at: len({*columns[at]} - {""}) for at in free}

    def says(pattern: re.Pattern[str], at: int) -> bool:
        return bool(layout.header) and headings.says(pattern, layout.own_headings[at])

    worded = [at for at in free if not _are_replies(columns[at]) and not says(headings.NOTES, at)]
    named = [at for at in worded if not says(headings.IDENTIFIERS, at) and not _are_codes(columns[at])]
    headed = [at for at in free if says(headings.NAMES, at) and 2 * columns[at].count("") <= len(sample)]
    if genus_and_species := _genus_and_species(layout, columns, free):
        return genus_and_species
    first = free[0]
    is_number = says(headings.IDENTIFIERS, first) or is_numbering(columns[first]) or _are_codes(columns[first])
    if is_number and not says(headings.NAMES, first):
        first = next((at for at in named if at in headed or 2 * counts[at] > len(sample)), first)
    rivals = [at for at in headed if at != first]
    is_unique = counts[first] == len(sample)
    if first in headed and not says(headings.RANKS, first):
        rivals = [at for at in rivals if counts[at] > counts[first] and 2 * counts[first] <= len(sample)]
        return _ask(layout, [first, *rivals]) if rivals else (first,)
    if rivals:
        best = max(rivals, key=counts.__getitem__)
        is_question = says(headings.PROBLEMS, first) or says(headings.QUESTIONS, first) or first not in worded
        is_plain = " " not in headings.plain(layout.own_headings[best]) and counts[best] == counts[first]
        if (
            counts[best] > counts[first]
            or is_plain
            or is_question
            or (not is_unique and best == free[-1] and len(free) > 2)
        ):
            return (best,)
    if is_unique and not says(headings.WEIGHTS, first) and (first in worded or not layout.header or len(sample) > 2):
        return (first,)
    unique = [at for at in named if at != first and counts[at] == len(sample)]
    if first not in worded:
        likely = unique[-1:] or [at for at in worded if at == free[-1]]
        return (likely[0],) if likely else (first,) if is_unique or len(free) == 1 else _ask(layout, [first, free[-1]])
    if says(headings.RANKS, first) and unique:
        return (unique[0],)
    if 2 * counts[first] <= len(sample) and (unique or layout.header) and len(free) > 2:
        others = [at for at in free if counts[at] > counts[first] and not _are_replies(columns[at])]
        return _ask(
            layout, [first] * (counts[first] > 1) + (sorted(others, key=lambda at: -counts[at])[:4] or [free[-1]])
        )
    return (first,)


def is_numbering(cells: Sequence[str]) -> bool:
    """Whether the cells count up by one, as `1.` and `2.` do."""
    digits = [cell.rstrip(".)").removesuffix(".0") for cell in cells]
    return any(digits == [str(start + at) for at in range(len(cells))] for start in (0, 1))


def _ask(layout: Layout, columns: Sequence[int]) -> tuple[int]:
    readings = (("names", layout.column_labels.reference(at), f"{layout.shown(at)} does") for at in columns)
    layout.ask(layout.heading_place(columns[0]), "it is not clear which column names the secrets.", *readings)
    return (columns[0],)


def _are_replies(cells: Sequence[str]) -> bool:
    """Whether the cells look like replies. Single letters do not, since they may as well be names."""
    distinct = {*cells} - {""}
    if len(distinct) == len(cells) and all(cell.isalpha() and len(cell) == 1 for cell in distinct):
        return False
    return all(cell in TRUTHS or cell in TICKS or is_unknown(cell) or starts_with_number(cell) for cell in distinct)


def _are_codes(cells: Sequence[str]) -> bool:
    """Whether the cells are codes such as B-001."""
    return len(cells) > 2 and all(re.fullmatch(r"[a-z]{0,4}[-_ ]?0\d+|[a-z]{1,4}[-_]?\d{3,}", cell) for cell in cells)


def _genus_and_species(layout: Layout, columns: dict[int, list[str]], free: Sequence[int]) -> tuple[int, int] | None:
    """A species in one word is no name without its genus."""
    places = {headings.plain(layout.own_headings[at]): at for at in free}
    genus, species = places.get("genus"), places.get("species", places.get("epithet"))
    if genus is None or species is None:
        return None
    pairs = zip(columns[genus], columns[species], strict=True)
    return None if any(name.startswith((f"{first} ", f"{first[:1]}. ")) for first, name in pairs) else (genus, species)
