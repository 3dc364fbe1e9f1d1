"""Carries a table's corrections over to another version of its file.

A number may mean another row or column there. So a column is found by its heading, and a row by its cells or its name.
Where that is not sure, the correction is reported as lost.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import replace

from unriddle import limits
from unriddle.readers.opening import split_options
from unriddle.readers.spellings import fold
from unriddle.readers.tables.description import Description
from unriddle.readers.tables.layout import Layout
from unriddle.web.corrections import Correction, corrections_in, has_effect, moved_to, opened, spec_of
from unriddle.web.protocol import Fields


def carried(earlier: str, path: str) -> Fields:
    """`game` is the path with the corrections of the spec `earlier`, and `lost` has the others in words."""
    old = opened(earlier)
    given = [each for each in corrections_in(split_options(earlier)[1], old) if each.option != "sheet"]
    sheet, lost = _same_sheet(old, path)
    kept = [*sheet, *(each for each in given if each.axis is None)]
    new = opened(spec_of(path, kept, old.layout))

    def carry(corrections: Sequence[Correction], places: dict[int, int]) -> Description:
        for each in corrections:
            if missing := tuple(at for at in each.targets if at not in places):
                lost.append(replace(each, targets=missing).in_words(old))
        kept.extend(filter(has_effect, (moved_to(each, places) for each in corrections)))
        return opened(spec_of(path, kept, new.layout)) if corrections else new

    # Each step changes how the table lies for the next.
    by_row = [each for each in given if each.axis == "row"]
    new = carry([each for each in by_row if each.option == "header"], _header_places(old.layout, new.layout))
    new = carry([each for each in by_row if each.option != "header"], _row_places(old, new))
    carry([each for each in given if each.axis == "column"], _column_places(old.layout, new.layout))
    return {"game": spec_of(path, kept, new.layout), "lost": lost}


def sheet_reference(sheets: Sequence[str], name: str) -> str:
    """What the option calls a sheet. A comma would end its name."""
    return str(sheets.index(name) + 1) if "," in name else name.strip()


def _same_sheet(old: Description, path: str) -> tuple[list[Correction], list[str]]:
    """The option that chooses the sheet of the same name, or else the words for its loss."""
    name = old.layout.grid.sheet
    if name is None:
        return [], []
    grid = opened(path).layout.grid
    if name not in grid.sheets:
        return [], [f"The sheet “{name}”. Now “{grid.sheet}” is read"]
    is_needed = name != grid.sheet or "sheet" in old.layout.options
    return [Correction("sheet", sheet_reference(grid.sheets, name))] * is_needed, []


def _matched(old: Sequence[Hashable], new: Sequence[Hashable]) -> dict[int, int]:
    """From an index to the index of the same key. Repeated keys go in order, if there are still as many."""
    places: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, keys in enumerate((old, new)):
        for at, key in enumerate(keys):
            places[key][side].append(at)
    pairs = (zip(*sides, strict=True) for key, sides in places.items() if key and len(sides[0]) == len(sides[1]))
    return {before: after for each in pairs for before, after in each}


def _header_places(old: Layout, new: Layout) -> dict[int, int]:
    """A row of headings is the first that has most of them, and more than half."""
    places, rows = {}, [set(map(fold, row)) for row in new.rows[: limits.MAX_SHOWN_ROWS]]
    for at in old.header:
        headings = set(map(fold, old.rows[at])) - {""}
        shared = [len(headings & row) for row in rows]
        if 2 * max(shared, default=0) > len(headings):
            places[at] = shared.index(max(shared))
    return places


def _row_places(old: Description, new: Description) -> dict[int, int]:
    """The same cells come before the same name. Rows that share a name are told apart only by their cells."""
    names_at = next(iter(old.name_columns), 0)
    new_names_at = _column_places(old.layout, new.layout).get(names_at, next(iter(new.name_columns), 0))
    old_names = [fold(row[names_at]) for row in old.layout.rows]
    new_names = [fold(row[new_names_at]) for row in new.layout.rows]
    by_cells = _matched(*([tuple(filter(None, row)) for row in each.layout.rows] for each in (old, new)))
    return _matched(_unique(old_names), _unique(new_names)) | by_cells


def _unique(names: Sequence[str]) -> list[str]:
    """A name that stands several times becomes empty."""
    counts = Counter(names)
    return [name if counts[name] == 1 else "" for name in names]


def _column_places(old: Layout, new: Layout) -> dict[int, int]:
    """By the heading, with its group or without. A column that has none, or shares it, must have the same cells."""
    places: dict[int, int] = {}
    for old_keys, new_keys in zip(_column_keys(old), _column_keys(new), strict=True):
        taken = set(places.values())
        places = {at: to for at, to in _matched(old_keys, new_keys).items() if to not in taken} | places
    return places


def _column_keys(layout: Layout) -> list[Sequence[Hashable]]:
    own = [fold(heading) if layout.header else "" for heading in layout.own_headings]
    grouped = [fold(heading) if len(layout.header) > 1 else "" for heading in layout.headings]
    cells = [(heading, *(layout.rows[row][at] for row in layout.body)) for at, heading in enumerate(own)]
    return [grouped, _unique(own), cells]
