"""DELTA's character list, and the directives that say more about the characters."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from graphlib import CycleError, TopologicalSorter

from unriddle.errors import InputError
from unriddle.readers.characters.delta_directives import CHARACTERS, DataSet, Directive
from unriddle.readers.characters.matrix import NUMBER, check_size
from unriddle.readers.spellings import tidy

RUN, WHOLE = r"[0-9]{1,9}(?:-[0-9]{1,9})?", r"[0-9]{1,9}"
_DELIMITER = re.compile(r"(?P<open>(?<![^\s<>])<)|(?P<close>>(?![^\s<>/]))|(?P<end>/(?!\S))")
"""In a description, a bracket inside a word is no delimiter, and nor is the slash of `and/or`."""
_FEATURE, _STATE = re.compile(rf"\s*#\s*({WHOLE})\.(?![0-9])"), re.compile(rf"\s*({WHOLE})\.(?!\S)")
_NEXT = re.compile(r"\s*(?:#|\Z)")


@dataclass(frozen=True)
class Wording:
    """A description as plain text."""

    full: str
    """Its comments stand in parentheses. The inner ones, which are the author's own notes, are left out."""
    short: str
    """Without comments. It may be empty."""


@dataclass
class Definition:
    """What is said of one character, apart from the items."""

    feature: Wording
    position: int
    states: list[str] = field(default_factory=list)
    unit: str = ""
    type: str = "UM"
    implicit: tuple[int, int | None] | None = None
    """Its state where an item leaves it out, and where an item names it without a value."""
    margin: tuple[Decimal, Decimal] = Decimal(0), Decimal(0)
    """The absolute and the relative error of a single value."""
    needs: dict[int, frozenset[int]] = field(default_factory=dict)

    @property
    def has_states(self) -> bool:
        return self.type in ("UM", "OM")


def plain(text: str) -> str:
    """Without RTF marks, and without the bar that keeps a letter in lower case."""
    text = tidy(text)
    if "\\" in text:
        from striprtf.striprtf import rtf_to_text

        try:
            text = rtf_to_text(f"{{{text}}}", errors="replace")  # it stops where its first group ends
        except (ValueError, TypeError, OverflowError):
            raise InputError(f"The RTF marks in {text[:80]!r} are damaged.") from None
    text = re.sub(r"(?<!\w)\|(?=\w)", "", text)
    return tidy("".join(letter if letter.isprintable() else " " for letter in text))


def read_wording(directive: Directive, start: int) -> tuple[Wording, int]:
    """The description that starts there, and the position after its slash."""
    text, depth, at, full, short = directive.file.text, 0, start, "", ""
    for found in _DELIMITER.finditer(text, start, directive.end):
        if (found["end"] and depth) or (found["close"] and not depth):
            continue
        full += text[at : found.start()] if depth < 2 else ""
        short += text[at : found.start()] if depth == 0 else " "
        at = found.end()
        if found["end"]:
            if re.search(r"\n\s*#", text[start:at]):
                break
            full, short = plain(re.sub(r"\(\s*\)", "", re.sub(r"\s+\)", ")", full))).replace("( ", "("), plain(short)
            is_all_comment = not short and full.count("(") == 1 and full[0] + full[-1] == "()"
            return Wording(full[1:-1] if is_all_comment else full, short), at
        depth += 1 if found["open"] else -1
        full += "(" if found["open"] and depth == 1 else ")" if found["close"] and depth == 0 else ""
    first = re.compile(r"\s*").match(text, start)
    raise directive.file.error(first.end() if first else start, "no / ends this description. Is a > missing?")


def read_definitions(data: DataSet) -> list[Definition]:
    listed = data.directives[CHARACTERS]
    definitions = [*_character_list(listed)]
    for found in _matches(data, "NUMBER OF CHARACTERS", WHOLE, "12"):
        if int(found[0]) != len(definitions):
            cause = f"this says {int(found[0])} characters, but {listed.file.path} lists {len(definitions)}."
            raise data.directives["NUMBER OF CHARACTERS"].file.error(found.start(), cause)
    for at, found in by_number(data, "CHARACTER TYPES", "E?(UM|OM|IN|RN|TE)", "3-5,RN", len(definitions)):
        definitions[at].type = found[2].upper()
    counts = {
        at: int(found[2]) for at, found in by_number(data, "NUMBERS OF STATES", f"({WHOLE})", "3,4", len(definitions))
    }
    for at, own in enumerate(definitions):
        if own.type == "IN" and len(own.states) == 1:  # published data sets give that type to a lone state
            own.type = "UM"
        if own.has_states != bool(own.states) or (own.has_states and own.unit):
            has = "a unit" if own.has_states and own.unit else "states" if own.states else "no states"
            cause = f"character {at + 1} has {has}, but its type under CHARACTER TYPES is {own.type}."
            raise listed.file.error(own.position, cause)
        if own.has_states and counts.get(at, len(own.states)) != len(own.states):
            cause = f"character {at + 1} has {len(own.states)} states, but NUMBERS OF STATES says {counts[at]}."
            raise listed.file.error(own.position, cause)
    for at, found in by_number(data, "IMPLICIT VALUES", f"({WHOLE})(?::({WHOLE}))?", "3,2:1", len(definitions)):
        first, *second = _states(data.directives["IMPLICIT VALUES"], found, definitions, at, found.groups()[1:])
        definitions[at].implicit = first, second[0] if second else None
    for at, found in by_number(data, "ABSOLUTE ERROR", f"({NUMBER})", "3,0.5", len(definitions)):
        definitions[at].margin = abs(Decimal(found[2])), Decimal(0)
    for at, found in by_number(data, "PERCENT ERROR", f"({NUMBER})", "3,10", len(definitions)):
        definitions[at].margin = Decimal(0), abs(Decimal(found[2])) / 100
    _read_dependencies(data, definitions)
    return definitions


def _character_list(directive: Directive) -> Iterator[Definition]:
    file, at, number = directive.file, directive.start, 0
    while skip_blanks(directive, at) < directive.end:
        number += 1
        found = _FEATURE.match(file.text, at, directive.end)
        if not found or int(found[1]) != number:
            raise file.error(skip_blanks(directive, at), f"character {number} should start here, as `#{number}. `.")
        feature, at = read_wording(directive, found.end())
        definition = Definition(feature, found.start(1))
        while not _NEXT.match(file.text, at, directive.end):
            state, expected = _STATE.match(file.text, at, directive.end), len(definition.states) + 1
            if int(state[1]) != expected if state else definition.states or definition.unit:
                raise file.error(skip_blanks(directive, at), f"state {expected} should start here, as `{expected}. `.")
            wording, at = read_wording(directive, state.end() if state else at)
            if state:
                definition.states.append(wording.full or f"state {expected}")
            else:
                definition.unit = wording.short
        yield definition


def skip_blanks(directive: Directive, at: int) -> int:
    found = re.compile(r"\S").search(directive.file.text, at, directive.end)
    return found.start() if found else directive.end


def _matches(data: DataSet, name: str, form: str, example: str) -> Iterator[re.Match[str]]:
    return data.directives[name].matches(form, example) if name in data.directives else iter(())


def by_number(data: DataSet, name: str, form: str, example: str, count: int) -> Iterator[tuple[int, re.Match[str]]]:
    """For data such as `3-5,RN`: the place of each character or item, with the match. `form` follows the comma."""
    total = 0
    for found in _matches(data, name, f"({RUN}),{form}", example):
        places = _places(data.directives[name], found, found[1], count)
        check_size(data.directives[name].file.path, total := total + len(places))
        yield from ((at, found) for at in places)


def _places(directive: Directive, found: re.Match[str], run: str, count: int) -> range:
    first, _, last = run.partition("-")
    if not 1 <= int(first) <= int(last or first) <= count:
        raise directive.file.error(found.start(), f"under {directive.name}, {run} should lie within 1 to {count}.")
    return range(int(first) - 1, int(last or first))


def _states(
    directive: Directive,
    found: re.Match[str],
    definitions: list[Definition],
    at: int,
    runs: Sequence[str],
) -> list[int]:
    if not definitions[at].has_states:
        raise directive.file.error(found.start(), f"under {directive.name}, character {at + 1} should have states.")
    return [state for run in runs if run for state in _places(directive, found, run, len(definitions[at].states))]


def _read_dependencies(data: DataSet, definitions: list[Definition]) -> None:
    """Fill in `needs`. Where a controlling character does not apply, neither do those that depend on it."""
    total, directive = 0, None
    for name in filter(
        data.directives.__contains__, ("DEPENDENT CHARACTERS", "INAPPLICABLE CHARACTERS", "APPLICABLE CHARACTERS")
    ):
        directive, named = data.directives[name], dict[tuple[int, int], set[int]]()
        for found in directive.matches(rf"({WHOLE}),({RUN}(?:/{RUN})*)((?::{RUN})+)", "4,1/2:7-9:12"):
            [control] = _places(directive, found, found[1], len(definitions))
            states = _states(directive, found, definitions, control, found[2].split("/"))
            for run in found[3].split(":")[1:]:
                places = _places(directive, found, run, len(definitions))
                check_size(directive.file.path, total := total + len(places) * len(states))
                for at in places:
                    named.setdefault((at, control), set()).update(states)
        for (at, control), listed in named.items():
            every = frozenset(range(len(definitions[control].states)))
            applies = every & listed if name == "APPLICABLE CHARACTERS" else every - listed
            definitions[at].needs[control] = definitions[at].needs.get(control, every) & applies
    if directive is None:
        return
    try:
        order = [*TopologicalSorter({at: own.needs for at, own in enumerate(definitions)}).static_order()]
    except CycleError as error:
        cause = f"character {error.args[1][0] + 1} depends on itself, perhaps through others."
        raise directive.file.error(directive.start, cause) from None
    for own in map(definitions.__getitem__, order):
        for control in [*own.needs]:
            check_size(directive.file.path, total := total + len(definitions[control].needs))
            for further, needed in definitions[control].needs.items():
                own.needs[further] = own.needs.get(further, needed) & needed
