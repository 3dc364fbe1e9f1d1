"""The description of a table under `guess=rows`. docs/reference/tables.md gives the rules."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from unriddle.errors import InputError
from unriddle.names import counted
from unriddle.readers import headings
from unriddle.readers.attributes.attribute import Attribute, by_members
from unriddle.readers.attributes.lists import has_sure_lists, read_lists, read_values
from unriddle.readers.attributes.orders import read_order
from unriddle.readers.grid import Grid
from unriddle.readers.numerals import is_number
from unriddle.readers.options import ReadingOptions
from unriddle.readers.spellings import DITTOS, fold, reply_key, told_apart, truth
from unriddle.readers.tables.description import ColumnType, Description, table_mark
from unriddle.readers.tables.names import is_numbering
from unriddle.readers.tables.question import Cells
from unriddle.readers.tables.screening import check_rows, screened

_COMPARISONS = "numbers", "dates", "years", "lists", "values", "slots"
"""The options that say how a column is compared."""
_LINK = re.compile(
    r"(?:https?://|www\.|data:image/|\.{0,2}/\w+/).+|.+\.(?:jpe?g|png|gif|svg|webp|avif|mp[34]|ogg|wav)(?:\?\S*)?",
    re.IGNORECASE,
)
_NO_NAME = re.compile(r"[;|]|^\[|^\d+[-/.]\w+[-/.]\d|^(?:\w+ \d\d?,?|\d\d? \w+) \d{4}$|^[-0-9a-f]{20,}$")
_PICTURES = re.compile(r"(?:\w+ ){0,2}(?:image|img|photo|picture|icon|sprite|portrait|thumbnail|avatar|url|link)s?")
_KEYS = re.compile(rf"{headings.IDENTIFIERS.pattern}|key|slug|uuid|uid|rk|(?:poke|national )?dex(?: no| number)?")
_NUMBERS = re.compile(r"#|no|nr")
"""Over numbers that repeat, these head an attribute, such as a shirt's number."""
_SLOT = re.compile(r"^(?:primary|secondary|tertiary|main|first|second|third|1st|2nd|3rd) | ?(?:\d|\b(?:i+|[abc]))$")
_TELLING_FROM = 8
"""With fewer rows than this, an attribute may well tell them all apart."""
_PROSE_WORDS = 8
_MANY_COLUMNS = 10


class AttributeDescription(Description):
    """It has `attributes` in place of questions, in the order of a reply's marks."""

    def __init__(self, grid: Grid, options: ReadingOptions) -> None:
        super().__init__(grid, options)
        self.attributes: list[Attribute] = []
        self._places: dict[int, int] = {}
        """From a column to its place among the attributes."""
        self._given: dict[int, str] = {}
        """From a column to the option that says how to compare it."""
        self._left_out: dict[int, str] = {}
        """From a column to what it holds."""

    def read(self) -> None:
        layout = self.layout
        columns = self._read_rows()
        self._rows.leave_out_rules()
        named = [screened(columns[at], "names", has_dittos=False) for at in self.name_columns]
        self.names = self._joined(named, " ", alike=True)
        has_dittos = DITTOS.isdisjoint(self.names)  # Ditto is a Pokemon too
        given = self._given = self._given_comparisons()
        found: dict[int, Attribute] = {}
        is_chosen = "only" in layout.options
        candidates = [
            columns[at] for at in self._ordered() if is_chosen or at in given or self._is_compared(columns[at])
        ]
        mark = table_mark(candidates) if candidates else None
        for cells in candidates:
            found[cells.at] = self._attribute(screened(cells, "notes", has_dittos), given.get(cells.at), mark)
        check_rows(layout, layout.header, [*found, *self.name_columns])
        self._places = {at: place for place, at in enumerate(found)}
        self.attributes = [*found.values()]
        for group in self._slot_groups(found, given):
            self._join_slots([columns[at] for at in group])
        self.weights = next((self._weights(columns[at]) for at, role in self._roles.items() if role == "weights"), None)
        self._settle_repeats(columns[0].rows)
        if layout.ambiguities and len(found) > _MANY_COLUMNS and not is_chosen:
            cause = "few games show so many columns. To settle most of this, list the game's in order with ,only=A+B."
            layout.ambiguities.insert(0, layout.options.ambiguity(layout.heading_place(0), cause))
        self._raise_ambiguities()
        if not self.attributes:
            cause = "the table has no column to compare. Name those of the game by adding ,only=A+B to the path."
            raise InputError(cause, place=layout.heading_place(0))
        self._check_scales()

    def _find_names(self, free: Sequence[int]) -> tuple[int, ...]:
        """Numbers, dates, links and lists may differ from row to row as names do. A column of words is preferred."""
        sample = self._rows.sample()
        columns = {at: [row[at] for row in sample] for at in free}
        headed = [at for at in free if headings.says(headings.NAMES, self.layout.own_headings[at])]
        worded = [at for at in free if 4 * sum(map(_is_no_name, columns[at])) < len(sample)]
        varied = [at for at in free if at in (*headed, *worded) and 2 * len({*columns[at]}) > len(sample)]
        likely = [at for at in varied if at in headed or _are_different(columns[at])] or varied
        return super()._find_names(likely or free)

    def _listed(self, value: str, key: str) -> list[int]:
        """The columns that one option lists, in its order."""
        columns = []
        for name, found in self.layout.column_labels.listed(value):
            if not found and (key, fold(name)) != ("numbers", "all"):
                raise InputError(f"{self.layout.grid.source} has no column {name[:80]!r}, which {key}= asks for.")
            columns += found
        return [*dict.fromkeys(columns)]

    def _given_comparisons(self) -> dict[int, str]:
        layout, given = self.layout, dict[int, str]()
        for key in _COMPARISONS:
            for at in (at for value in layout.options.every(key) for at in self._listed(value, key)):
                role = self._roles.get(at, "only")
                if (other := given.setdefault(at, key) if role in ("only", "numbers") else role) != key:
                    cause = f"the column {layout.shown(at)} is given two roles, by {other}= and by {key}=."
                    raise InputError(cause, place=layout.heading_place(at))
        return given

    def _ordered(self) -> list[int]:
        """The columns that may be attributes. The option `only` gives their order too."""
        layout = self.layout
        listed = [at for value in layout.options.every("only") for at in self._listed(value, "only")]
        hidden = layout.hidden()[1] if layout.options.get("hidden").lower() == "skip" else set()
        every = dict.fromkeys(listed) or [at for at in range(layout.width) if at not in hidden]
        return [at for at in every if self._roles.get(at, "only") in ("only", "numbers")]

    def _is_compared(self, cells: Cells) -> bool:
        """Whether a column that no option names is an attribute."""
        layout, heading = self.layout, self.layout.own_headings[cells.at]
        filled = [cell for cell in map(cells.distinct.__getitem__, cells.texts) if cell]
        if (
            "weights" not in layout.options
            and headings.says(headings.CHANCES, heading)
            and "weights" not in self._roles.values()
        ):
            self._roles[cells.at] = "weights"
            return False
        if content := _other_content(heading, filled, cells.at == 0):
            self._left_out[cells.at] = content
            return False
        are_numbers, is_long = all(map(is_number, filled)), len(filled) >= _TELLING_FROM
        if not heading:
            doubt = f"has no heading, but cells such as {filled[0][:40]!r}."
        elif headings.says(_KEYS, heading) and not (are_numbers and headings.says(_NUMBERS, heading)):
            doubt = "may be an attribute, or an identifier."
        elif is_long and is_numbering(filled):
            doubt = "may be an attribute, or only number the rows."
        elif is_long and _are_different(filled) and not any(re.search(r"[\d,;|/]", cell) for cell in filled[::2]):
            doubt = "differs in nearly every row, as names and titles do."
        else:
            return True
        kind = {"numbers" if are_numbers else "values": "the game compares it"}
        layout.ask_about_columns([cells.at], f"{layout.shown(cells.at)} {doubt}", **kind, ignore="leave it out")
        return False

    def _attribute(self, cells: Cells, given: str | None, mark: str | None) -> Attribute:
        if given in ("values", "slots"):
            return read_values(cells)
        if given == "lists":
            return read_lists(cells, is_given=True)
        if given is None and has_sure_lists(cells):
            return read_lists(cells)
        asked = len(self.layout.ambiguities)
        if ordered := read_order(cells, given, mark):
            return ordered
        return read_values(cells) if len(self.layout.ambiguities) > asked else read_lists(cells)

    def _slot_groups(self, found: dict[int, Attribute], given: dict[int, str]) -> Iterator[list[int]]:
        """The groups that the option `slots` gives. It asks about columns such as Type 1 and Type 2."""
        layout = self.layout
        taken: set[int] = set()
        for value in layout.options.every("slots"):
            group = [at for at in self._listed(value, "slots") if at in found]
            if len(group) < 2 or taken.intersection(group):
                raise InputError(
                    f"slots={value[:80]} should name two or more compared columns, each in no other group."
                )
            taken.update(group)
            yield group
        by_stem: dict[str, list[int]] = {}
        for at, attribute in found.items():
            if at not in given and attribute.marks == "GB" and layout.header:
                by_stem.setdefault(_SLOT.sub("", headings.plain(layout.own_headings[at])), []).append(at)
        for group in by_stem.values():
            words = [{reply_key(value) for value in found[at].values if truth(value) is None} for at in group]
            if any(one & other for one, other in combinations(words, 2)):
                layout.ask_about_columns(
                    group,
                    f"{layout.shown(group[0])} and {layout.shown(group[1])} share values.",
                    slots="a value gets Y if the secret has it in the other column",
                    values="each column is equal or not",
                )

    def _join_slots(self, group: Sequence[Cells]) -> None:
        """Give the attributes of these columns the same values, and each the others as partners."""
        places = [self._places[cells.at] for cells in group]
        slots = [self.attributes[place] for place in places]
        rows = [tuple(slot.values[at] for at in cell) for slot in slots for cell in slot.cells]
        joined, height = by_members("", rows), len(slots[0].cells)
        for index, (place, slot) in enumerate(zip(places, slots, strict=True)):
            cells = joined.cells[index * height : (index + 1) * height]
            partners = tuple(other for other in sorted(places) if other != place)
            self.attributes[place] = Attribute(slot.name, "slot", joined.values, cells, partners)

    def _settle_repeats(self, rows: Sequence[int]) -> None:
        """A guess must name one row. A row that only repeats another is dropped."""
        layout, choice = self.layout, self.layout.options.choice("repeated", ("first", "apart"))
        kept: dict[object, int] = {}
        for at, name in enumerate(self.names):
            kept.setdefault(name if choice == "first" else (name, *(own.cells[at] for own in self.attributes)), at)
        places, firsts = [*kept.values()], dict[str, int]()
        again = [at for at in places if firsts.setdefault(self.names[at], at) != at]
        if again and not choice:
            name = self.names[again[0]]
            layout.ask(
                layout.place(rows[again[0]]),
                f"{name[:80]!r} names two rows that differ.",
                ("repeated", "first", "only the first row of a name counts"),
                ("repeated", "apart", f"each row is a secret, and the second is {f'{name[:80]} (2)'!r}"),
            )
        for at in {*range(len(rows))}.difference(places):
            self._rows.left_out[rows[at]] = "a name that stands above too"
        self.names = tuple(told_apart([self.names[at] for at in places]))
        self.weights = self.weights and [self.weights[at] for at in places]
        self.attributes = [replace(own, cells=tuple(own.cells[at] for at in places)) for own in self.attributes]

    def _check_scales(self) -> None:
        used = {reply_key(value) for own in self.attributes if own.comparison == "order" for value in own.values}
        for scale in self.layout.options.every("order"):
            if used.isdisjoint(map(reply_key, scale.split("+"))):
                raise InputError(f"No column has the values of order={scale[:80]}. List them all, from the lowest up.")

    def column_type(self, at: int) -> ColumnType | None:
        if at in self._places:
            return "measurement" if self.attributes[self._places[at]].comparison == "order" else "choice"
        role = self._roles.get(at)
        return role if role in ("names", "weights") else "ignored" if role == "ignore" or self._places else None

    def comparison(self, at: int) -> str | None:
        """The option that compares the column as it is compared now, if it is."""
        if given := self._given.get(at):
            return given
        if at not in self._places:
            return None
        attribute = self.attributes[self._places[at]]
        return "numbers" if attribute.comparison == "order" else "lists" if "Y" in attribute.marks else "values"

    def _about(self, at: int, row: str) -> str:
        if at in self._places:
            attribute = self.attributes[self._places[at]]
            gaps = attribute.cells.count(())
            remark = f" {counted(gaps, 'cell has', 'cells have')} no value." if gaps else ""
            return f"gives mark {self._places[at] + 1}: {attribute.legend(self.attributes)}.{remark}"
        return f"holds {self._left_out[at]}, and is left out." if at in self._left_out else super()._about(at, row)


def _other_content(heading: str, filled: Sequence[str], is_first: bool) -> str | None:
    """What a column holds that is plainly no attribute."""
    if not filled:
        return "nothing"
    if 2 * sum(map(bool, map(_LINK.fullmatch, filled))) > len(filled) or headings.says(_PICTURES, heading):
        return "pictures or links"
    is_unique = len({*filled}) == len(filled)
    if heading.startswith("_") or (is_unique and headings.says(_KEYS, heading)):
        return "identifiers"
    if is_numbering(filled) and (not heading or (is_first and len(filled) >= _TELLING_FROM)):
        return "the numbers of the rows"
    words = sum(len(re.split("[;|,]", cell)[0].split()) for cell in filled) / len(filled)
    if _are_different(filled) and (headings.says(headings.NOTES, heading) or words >= _PROSE_WORDS):
        return "notes"
    return "other names" if _are_different(filled) and headings.plain(heading).endswith(" name") else None


def _is_no_name(cell: str) -> bool:
    return bool(is_number(cell) or _LINK.fullmatch(cell) or _NO_NAME.search(cell))


def _are_different(filled: Sequence[str]) -> bool:
    return 5 * len({*filled}) >= 4 * len(filled)
