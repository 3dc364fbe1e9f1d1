"""Columns whose cells are values or lists of values, such as `fish; salt`."""

import re
from collections.abc import Mapping

from unriddle.readers.attributes.attribute import Attribute, by_members
from unriddle.readers.spellings import is_dash, is_not_applicable, reply_key, tidy
from unriddle.readers.tables.question import Cells

_OUTSIDE_BRACKETS = r"(?![^()]{0,200}\))"
_SURE = re.compile(rf"[;|\u2022\uff1b]{_OUTSIDE_BRACKETS}")
_LIKELY = [re.compile(sign + _OUTSIDE_BRACKETS) for sign in (r", and |, & |[,\u3001\uff0c]", "/")]
"""These also stand inside one value, as in `Paris, France` and `AC/DC`."""
_POSSIBLE = [re.compile(sign + _OUTSIDE_BRACKETS) for sign in (r"[&+]| and | or ", r"[-\u2013]", " ")]
_ARRAY = re.compile(r"\[(.*)\]|\{(.*)\}")
_ARRAY_MEMBER = re.compile(r""""([^"]*)"|'([^']*)'|([^,;\s][^,;]*)""")

_Members = Mapping[str, tuple[str, ...]]
"""From a cell as it stands in the file to its members."""


def read_values(cells: Cells) -> Attribute:
    """Each cell is one value, whatever it holds."""
    return _attribute(cells, _split(cells, None))


def has_sure_lists(cells: Cells) -> bool:
    return any(_SURE.search(cell) or _ARRAY.fullmatch(cell) for cell in cells.distinct.values())


def read_lists(cells: Cells, is_given: bool = False) -> Attribute:
    """It asks where a sign may part members as well as belong to one, unless an option says that they are lists."""
    if has_sure_lists(cells):
        return _attribute(cells, _split_further(_split(cells, _SURE)))
    whole = _split(cells, None)
    alone = {reply_key(cell) for members in whole.values() for cell in members}
    by_lines = {text: _parts(text.splitlines()) if "\n" in text else members for text, members in whole.items()}
    splits = [(by_lines, True), *((_split(cells, sign), sign in _LIKELY) for sign in (*_LIKELY, *_POSSIBLE))]
    for split, is_likely in splits:
        lists = {text: {*map(reply_key, members)} for text, members in split.items() if len(members) > 1}
        if not lists:
            continue
        if is_given or (is_likely and any(members & alone for members in lists.values())):
            return _attribute(cells, _split_further(split))
        # If no two cells share a member, both readings give the same marks.
        is_shared = sum(map(len, lists.values())) > len(set[str]().union(*lists.values()))
        doubtful = [text for text, members in lists.items() if (is_shared if is_likely else members <= alone)]
        if doubtful:
            cell = cells.distinct[doubtful[0]]
            reference = cells.layout.column_labels.reference(cells.at)
            cells.layout.ask(
                cells.place(cell),
                f"{cell[:40]!r} under {cells.heading[:80]!r} may be a list, or one value.",
                ("lists", reference, "a list, which gets Y where it overlaps another"),
                ("values", reference, "one value, which is equal or not"),
            )
            break
    return _attribute(cells, whole)


def _split(cells: Cells, sign: re.Pattern[str] | None) -> _Members:
    def members(cell: str) -> tuple[str, ...]:
        if sign is None or is_not_applicable(cell) or is_dash(cell):
            return _parts([cell])
        if array := _ARRAY.fullmatch(cell):
            return _parts(["".join(found) for found in _ARRAY_MEMBER.findall(array[1] or array[2] or "")])
        return _parts(sign.split(cell))

    return {text: members(cell) for text, cell in cells.distinct.items()}


def _split_further(lists: _Members) -> _Members:
    """In a column of lists, `a, b` or `a/b` is two members if each is one elsewhere."""
    known = {reply_key(member) for members in lists.values() for member in members}

    def parts(member: str) -> tuple[str, ...]:
        splits = (_parts(sign.split(member)) for sign in _LIKELY)
        return next((own for own in splits if len(own) > 1 and known.issuperset(map(reply_key, own))), (member,))

    return {text: tuple(part for member in members for part in parts(member)) for text, members in lists.items()}


def _parts(texts: list[str]) -> tuple[str, ...]:
    """A dash stands for a gap."""
    return tuple(part for part in map(tidy, texts) if part and not is_dash(part))


def _attribute(cells: Cells, members: _Members) -> Attribute:
    return by_members(cells.heading, [members[text] for text in cells.texts])
