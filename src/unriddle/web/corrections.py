"""The options after a table's path, as corrections of its rows and columns: in words, and with one more."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import filterfalse, groupby, islice
from typing import Literal

from unriddle.errors import InputError
from unriddle.games.tables.loader import describe
from unriddle.readers.header import filled
from unriddle.readers.opening import split_options
from unriddle.readers.options import is_word
from unriddle.readers.tables.description import Description
from unriddle.readers.tables.error_rates import is_rate
from unriddle.readers.tables.layout import Layout

_COLUMN_ROLES = {
    "names": "Names",
    "weights": "How likely",
    "notes": "Notes",
    "ignore": "Left out",
    "only": "The only questions",
    "questions": "Question",
    "numbers": "Measurement",
    "chances": "Chances",
    "ticks": "Ticks",
    "signs": "Signs",
    "dates": "Dates",
    "years": "Years",
    "lists": "Lists",
    "values": "Equal or not",
    "slots": "Values that may change places",
}
_ROW_ROLES = {
    "header": "Headings",
    "skip": "Left out",
    "keep": "An answer",
    "costs": "Costs",
    "needs": "Needs",
    "errors": "Errors",
}
RULES = "costs", "needs", "errors"
_SINGLE = "names", "weights", "header", *RULES
"""Of these options the last holds. Others add up."""
_WORDS = {
    ("header", "no"): "There are no headings",
    ("header", "yes"): "There are headings",
    ("transpose", "yes"): "The questions are the rows",
    ("transpose", "no"): "The questions are the columns",
    ("hidden", "read"): "Hidden rows and columns are read",
    ("hidden", "skip"): "Hidden rows and columns are left out",
    ("guess", "rows"): "It is an attribute game",
    ("cells", "literal"): "Every cell is one reply",
    ("misfits", "unknown"): "A cell that does not fit its column is unknown",
    ("repeated", "first"): "Only the first row of a name counts",
    ("repeated", "apart"): "Rows of one name are different answers",
    ("weights", "no"): "All answers are equally likely",
    ("numbers", "all"): "All questions are measurements",
    ("numbers", "no"): "Numbers are replies",
    ("chances", "all"): "All cells are chances",
    **{(option, "no"): f"There are no {option}" for option in (*RULES, "notes", "signs")},
}
_VALUES = {
    "empty": "An empty cell means “{}”",
    "errors": "A reply is false {} of the time",
    "decimal": "The decimal mark is a {}",
    "date-starts": "Dates start with the {}",
    "first-year": "The earliest year is {}",
}
_SHOWN_NAMES = 6


@dataclass(frozen=True)
class Correction:
    option: str
    value: str = ""
    """What it says beside its rows or columns: all of `empty=no`, and the rate of `errors=5%:Gauge`."""
    axis: Literal["row", "column"] | None = None
    targets: tuple[int, ...] = ()
    """Indices into the layout."""

    def written(self, layout: Layout) -> str:
        if self.axis == "column":
            return f",{self.option}={self.value}{self.value and ':'}{layout.column_labels.reference(*self.targets)}"
        numbers = [layout.numbers[at] for at in self.targets]
        if self.option == "header" and numbers:
            return f",header={numbers[0]}"
        return f",{self.option}={self.value or _runs(numbers)}"

    def in_words(self, description: Description) -> str:
        if self.axis is None:
            usual = f"{self.option.replace('-', ' ').capitalize()}: {{}}"
            return _WORDS.get((self.option, self.value)) or _VALUES.get(self.option, usual).format(self.value)
        names = [self._name(description, at) for at in self.targets[:_SHOWN_NAMES]]
        more = f" and {len(self.targets) - len(names)} more" if len(self.targets) > len(names) else ""
        roles = _COLUMN_ROLES if self.axis == "column" else _ROW_ROLES
        role = f"False {self.value} of the time" if self.value else roles[self.option]
        return f"{role}: {', '.join(names)}{more}"

    def _name(self, description: Description, at: int) -> str:
        layout = description.layout
        name = layout.headings[at] if self.axis == "column" else description.row_name(at) or layout.first_cell(at)
        return f"“{name[:60]}”" if name else f"number {at + 1}"


def _runs(numbers: Iterable[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(sorted(numbers)), lambda p: p[1] - p[0]))
    return "+".join(f"#{run[0]}" if len(run) == 1 else f"#{run[0]}-{run[-1]}" for run in runs)


def opened(spec: str) -> Description:
    """Read as far as it goes, since a refused table needs corrections most."""
    description = describe(spec)
    if not isinstance(description, Description):
        raise InputError("Only a spreadsheet can be corrected here.")
    with suppress(InputError):
        description.read()
    return description


def corrections_in(options: str, description: Description) -> list[Correction]:
    """One for each option, in their order. An option that names no row or column of the table stays as it is."""
    pairs = (item.partition("=") for item in options.split(",") if item.strip())
    return [_parsed(option.strip().lower(), value.strip(), description) for option, _, value in pairs]


def _parsed(option: str, value: str, description: Description) -> Correction:
    layout, plain = description.layout, Correction(option, value)
    if is_word(option, value):
        return plain
    if option == "header":
        is_number = value.isdecimal() and len(value) < 10 and int(value) in layout.numbers
        return Correction(option, "", "row", (layout.numbers.index(int(value)),)) if is_number else plain
    if option == "errors" and is_rate(value):
        rate, _, names = value.partition(":")
        found, parts = Correction(option, rate, "column"), layout.column_labels.listed(names)
    elif option in _COLUMN_ROLES:
        found, parts = Correction(option, "", "column"), layout.column_labels.listed(value)
    elif option in _ROW_ROLES:
        found, parts = Correction(option, "", "row"), description.row_labels.listed(value)
    else:
        return plain
    if not all(indices for _, indices in parts):
        return plain
    return replace(found, targets=tuple(dict.fromkeys(at for _, indices in parts for at in indices)))


def spec_of(path: str, corrections: Iterable[Correction], layout: Layout) -> str:
    return path + "".join(each.written(layout) for each in corrections)


def with_choice(spec: str, choice: str) -> str:
    """The spec with one more option, such as `,ignore=Phone`, and without what that contradicts.

    `,title=#3` is a choice too, for which the reader has no option.
    """
    (path, options), description = split_options(spec), opened(spec)
    corrections, layout = corrections_in(options, description), description.layout
    is_title = choice.startswith(",title=")
    for chosen in corrections_in(choice.replace("title", "skip", 1) if is_title else choice, description):
        for each in _implied(chosen, description):
            corrections = [*_without(corrections, each), each]
        if is_title and chosen.targets and chosen.targets[0] < layout.header.stop and not _is_group(chosen, layout):
            corrections.pop()  # a row above the header is a title
    # Other headings give the same columns other names.
    after = describe(spec_of(path, (each for each in corrections if each.axis != "column"), layout))
    assert isinstance(after, Description)
    places = {origin: at for at, origin in enumerate(after.layout.column_origins)}
    moved = {at: places[origin] for at, origin in enumerate(layout.column_origins) if origin in places}
    corrections = [moved_to(each, moved) if each.axis == "column" else each for each in corrections]
    return spec_of(path, filter(has_effect, corrections), after.layout)


def moved_to(correction: Correction, places: dict[int, int]) -> Correction:
    return replace(correction, targets=tuple(places[at] for at in correction.targets if at in places))


def has_effect(correction: Correction) -> bool:
    return correction.axis is None or bool(correction.targets)


def _is_group(chosen: Correction, layout: Layout) -> bool:
    """Whether the row might be read as the headings of groups, unless it is left out."""
    row = chosen.targets[0]
    return row >= layout.header.start - 1 and filled(layout.rows[row]) > 1


def _implied(chosen: Correction, description: Description) -> list[Correction]:
    """A row that takes a role gives up the one that it had. The choice itself comes last."""
    if chosen.axis != "row" or chosen.option == "header":
        return [chosen]
    layout, row = description.layout, chosen.targets[0]
    before = description.row_type(row)
    if before in RULES and chosen.option in RULES and chosen.option != before:
        return [Correction(before, "no"), chosen]
    if before != "header":
        return [chosen]
    others = [at for at in layout.header if at != row]
    if not others and chosen.option == "skip":
        others = [*islice(filterfalse(layout.has_given_role, layout.body), 1)]
    return [Correction("header", "", "row", (others[0],)) if others else Correction("header", "no"), chosen]


def _without(corrections: list[Correction], chosen: Correction) -> list[Correction]:
    """A row or a column has one role. A rate of errors is no role, and goes only when its column is no question."""
    kept = []
    for each in corrections:
        is_rated = each.option == "errors" and is_rate(each.value)
        if each.option == chosen.option and not is_rated and (chosen.option in _SINGLE or each == chosen):
            continue
        stays = each.option == "only" or (is_rated and chosen.option not in ("names", "weights", "notes", "ignore"))
        if each.axis == chosen.axis and not stays:
            taken = set(chosen.targets)
            each = replace(each, targets=tuple(at for at in each.targets if at not in taken))
        kept.append(each)
    return [*filter(has_effect, kept)]
