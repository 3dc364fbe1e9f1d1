"""A DELTA data set (Dallwitz and Paine, Definition of the DELTA format): its items, and the matrix that they make."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction

from unriddle.errors import AmbiguousError, InputError
from unriddle.files import place_in
from unriddle.names import counted
from unriddle.readers.characters.delta_characters import (
    WHOLE,
    Definition,
    Wording,
    by_number,
    read_definitions,
    read_wording,
    skip_blanks,
)
from unriddle.readers.characters.delta_directives import ITEMS, DataSet
from unriddle.readers.characters.matrix import INAPPLICABLE, NUMBER, Cell, Character, Matrix, check_size, rules_out
from unriddle.readers.intervals import Interval
from unriddle.readers.options import ReadingOptions
from unriddle.readers.spellings import fold, tidy
from unriddle.readers.units import is_unit

OPTIONS = "encoding", "skip", "only", "ignore", "errors", "weights", "notes", "misfits"

_OUTSIDE, _BRACKET = re.compile(r"[\s<>]"), re.compile("[<>]")
_ATTRIBUTE = re.compile(rf"({WHOLE})(?:,(.*))?")
_STATES = re.compile(rf"{WHOLE}(?:-{WHOLE})*")
_RANGE = re.compile(rf"(?:\(({NUMBER})-\))?({NUMBER})(?:-({NUMBER}))?(?:-({NUMBER}))?(?:\(-({NUMBER})\))?")


@dataclass
class _Item:
    name: Wording
    main: "_Item | None"
    """The item of which it is a variant."""
    cells: dict[int, Cell] = field(default_factory=dict)
    positions: dict[int, int] = field(default_factory=dict)
    """Of the attributes that the item itself has."""
    texts: dict[int, str] = field(default_factory=dict)


def read_delta(path: str, options: ReadingOptions) -> Matrix:
    data = DataSet(path, options)
    definitions = read_definitions(data)
    reader = _ItemReader(data, definitions, options)
    items = reader.read()
    characters = [_character(at, own, items) for at, own in enumerate(definitions)]
    reading = [
        f"The DELTA files {', '.join(data.paths[:2])} and {data.paths[2]} have "
        f"{counted(len(definitions), 'character')} of {counted(len(items), 'item')}.",
        "A range reaches to its extreme values. States that are joined by & are each a reply, as with /.",
    ]
    if variants := sum(item.main is not None for item in items):
        reading.append(f"{counted(variants, 'item is a variant', 'items are variants')}, filled in from the main item.")
    if reader.misfits:
        reading.append(
            f"{counted(len(reader.misfits), 'attribute does', 'attributes do')} not fit, and allow any reply."
        )
    if data.unused:
        reading.append(f"These directives are not used: {', '.join(data.unused[:12])}.")
    weights = None if options.choice("weights", ("no",)) else _weights(data, len(items))
    if weights:
        reading.append("The abundances or weights of the items say how likely each is.")
    return Matrix(path, [*_names(items)], characters, reading, weights)


class _ItemReader:
    def __init__(self, data: DataSet, definitions: Sequence[Definition], options: ReadingOptions) -> None:
        self._directive, self._definitions, self._options = data.directives[ITEMS], definitions, options
        self._file, self._may_repeat = self._directive.file, "ACCEPT DUPLICATE VALUES" in data.directives
        self._is_lenient = bool(options.choice("misfits", ("unknown",)))
        self.misfits: list[tuple[int, str]] = []
        """The position of each attribute that does not fit its character, with the cause."""

    def read(self) -> list[_Item]:
        directive, text, items = self._directive, self._file.text, list[_Item]()
        at, need_count = directive.start, sum(len(own.needs) for own in self._definitions)
        while (at := skip_blanks(directive, at)) < directive.end:
            if text[at] == "#":
                is_variant = text.startswith("#+", at)
                name, end = read_wording(directive, at + 1 + is_variant)
                if not (items if is_variant else name.full):
                    raise self._file.error(at, "the item needs a name, and the first cannot be a variant.")
                items.append(_Item(name, (items[-1].main or items[-1]) if is_variant else None))
                check_size(self._file.path, len(items) * max(len(self._definitions), need_count // 8))
                at = end
            elif items:
                at = self._read_attribute(items[-1], at)
            else:
                raise self._file.error(at, "an item should start here, as in `# Poa annua/`.")
        if not items:
            raise InputError(f"{self._file.path} has no item.")
        for item in items:
            self._fill_in(item)
        if self.misfits and not self._is_lenient:
            position, cause = min(self.misfits)
            more = f" It is the first of {len(self.misfits)} that do not fit." if len(self.misfits) > 1 else ""
            reading = "misfits", "unknown", "what does not fit allows any reply"
            place = place_in(self._file.path, text, position)
            raise AmbiguousError.about(self._options.ambiguity(place, cause + more, reading))
        return items

    def _read_attribute(self, item: _Item, start: int) -> int:
        """Returns the position after it."""
        code, comments, end = self._split(start)
        found = _ATTRIBUTE.fullmatch(code)
        if not found or not 1 <= int(found[1]) <= len(self._definitions):
            cause = f"should be an attribute such as 3,1/2, of a character from 1 to {len(self._definitions)}."
            raise self._file.error(start, f"{self._file.text[start:end][:40]!r} {cause}")
        at, cell = int(found[1]) - 1, None
        definition = self._definitions[at]
        try:
            if at in item.positions and not self._may_repeat:
                raise InputError("stands twice")
            if definition.type == "TE" and found[2] not in (None, "U", "V", "-"):
                raise InputError("has a value, but its type is TE")
            if definition.type == "TE":
                item.texts[at] = " ".join(comments)
            elif found[2] is not None:
                cell = _cell(found[2], definition)
            elif definition.implicit and definition.implicit[1] is not None:
                cell = frozenset([definition.implicit[1]])
        except InputError as error:
            self.misfits.append((start, f"in {item.name.full[:80]!r}, character {at + 1} {error.cause}."))
        item.cells[at], item.positions[at] = cell, start
        return end

    def _split(self, start: int) -> tuple[str, list[str], int]:
        """The attribute without its comments, those without their inner ones, and the position after it."""
        text, end, at, depth = self._file.text, self._directive.end, start, 0
        code, comments, opening = list[str](), list[str](), start
        while found := (_BRACKET if depth else _OUTSIDE).search(text, at, end):
            if depth < 2:
                (comments if depth else code).append(text[at : found.start()])
            if found[0].isspace():
                return "".join(code), comments, found.start()
            opening, at = opening if depth else found.start(), found.end()
            if (depth := depth + (1 if found[0] == "<" else -1)) < 0:
                raise self._file.error(found.start(), "this > closes no comment.")
        if depth:
            raise self._file.error(opening, "this comment is never closed.")
        return "".join([*code, text[at:end]]), comments, end

    def _fill_in(self, item: _Item) -> None:
        """Add what is implicit, or said in the main item. Then check the item against the dependencies."""
        if item.main:
            item.cells, item.texts = item.main.cells | item.cells, item.main.texts | item.texts
        for at, own in enumerate(self._definitions):
            if own.implicit:
                item.cells.setdefault(at, frozenset([own.implicit[0]]))
        for at, position in item.positions.items():
            has_value = (item.cells[at] or {INAPPLICABLE}) != {INAPPLICABLE}
            for control, states in self._definitions[at].needs.items() if has_value else ():
                if rules_out(item.cells.get(control), states):
                    cause = f"character {at + 1} has a value, but character {control + 1} makes it inapplicable."
                    self.misfits.append((position, f"in {item.name.full[:80]!r}, {cause}"))
                    item.cells[control] = None


def _cell(code: str, definition: Definition) -> Cell:
    """`/` is or, `&` is and, and `-` is to. V allows every state, and U also that the character does not apply."""
    found, is_unknown = set[int | Interval](), False
    for part in re.split("[/&]", code.upper()):
        if part == "-":
            found.add(INAPPLICABLE)
        elif part == "V" and definition.has_states:
            found.update(range(len(definition.states)))
        elif part in ("U", "V"):
            is_unknown = True
        else:
            found.update(_states(part, definition) if definition.has_states else [_interval(part, definition)])
    return None if is_unknown else frozenset(found)


def _states(part: str, definition: Definition) -> Sequence[int]:
    """Only in an ordered character does a range hold the states between its ends."""
    states = [int(number) - 1 for number in part.split("-")] if _STATES.fullmatch(part) else [-1]
    if not all(0 <= state < len(definition.states) for state in states):
        raise InputError(f"has {part[:40]!r}, but its states are 1 to {len(definition.states)}")
    return range(min(states), max(states) + 1) if definition.type == "OM" else states


def _interval(part: str, definition: Definition) -> Interval:
    found = _RANGE.fullmatch(part)
    numbers = [Decimal(number) for number in found.groups() if number] if found else []
    if not numbers or numbers != sorted(numbers):
        raise InputError(f"has {part[:40]!r}, which is no number or rising range")
    absolute, relative = definition.margin
    margin = absolute + relative * abs(numbers[0]) if len(numbers) == 1 and definition.type == "RN" else 0
    return Interval.closed(numbers[0] - margin, numbers[-1] + margin)


def _character(at: int, definition: Definition, items: Sequence[_Item]) -> Character:
    """A unit such as `mm long` belongs to the name. Its first word alone measures."""
    feature, unit = definition.feature, definition.unit
    character = Character(
        tidy(f"{feature.full} ({unit})") if unit and feature.full else feature.full or unit,
        [item.cells.get(at) for item in items],
        definition.states or None,
        next(filter(is_unit, unit.split()[:1]), ""),
        is_integer=definition.type == "IN",
        short_name=feature.short,
        needs=definition.needs,
    )
    if definition.type == "TE":
        character.texts = [item.texts.get(at, "") for item in items]
    return character


def _names(items: Sequence[_Item]) -> Iterator[str]:
    """A comment, which mostly gives the author, stays only where it tells two taxa apart."""
    counts = Counter(fold(item.name.short) for item in items if not item.main)
    for item in items:
        name = item.main.name if item.main and fold(item.name.short) in ("", fold(item.main.name.short)) else item.name
        yield name.short if name.short and counts[fold(name.short)] < 2 else name.full


def _weights(data: DataSet, count: int) -> list[Fraction] | None:
    """An abundance a stands for the weight 2^(a - 5)."""
    weights = [Fraction(1)] * count
    for at, found in by_number(data, "ITEM ABUNDANCES", r"(10(?:\.0*)?|[0-9]\.?|[0-9]?\.[0-9]{1,9})", "3,7", count):
        weights[at] = Fraction(round(100 * 2 ** float(found[2])), 3200)
    for at, found in by_number(data, "ITEM WEIGHTS", rf"(?![-0.]*(?!\S))(?!-)({NUMBER})", "3,0.5", count):
        weights[at] = Fraction(Decimal(found[2]))
    return weights if len(set(weights)) > 1 else None
