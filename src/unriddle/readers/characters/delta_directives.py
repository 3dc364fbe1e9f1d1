"""The three files of a DELTA data set, and the directives in them."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from unriddle.errors import InputError
from unriddle.files import names_in
from unriddle.readers.characters.matrix import Text
from unriddle.readers.opening import DELTA_FILES, delta_part
from unriddle.readers.options import ReadingOptions

CHARACTERS, ITEMS = "CHARACTER LIST", "ITEM DESCRIPTIONS"
_USED = (
    *(CHARACTERS, ITEMS, "CHARACTER TYPES", "NUMBER OF CHARACTERS", "NUMBERS OF STATES", "IMPLICIT VALUES"),
    *("DEPENDENT CHARACTERS", "INAPPLICABLE CHARACTERS", "APPLICABLE CHARACTERS", "ITEM ABUNDANCES", "ITEM WEIGHTS"),
    *("ABSOLUTE ERROR", "PERCENT ERROR", "ACCEPT DUPLICATE VALUES", "INPUT FILE"),
)
_WITHOUT_MEANING = (
    "SHOW",
    "COMMENT",
    "HEADING",
    "MAXIMUM NUMBER OF STATES",
    "MAXIMUM NUMBER OF ITEMS",
    "DATA BUFFER SIZE",
)
_SPELLINGS = {name: name for name in (*_USED, *_WITHOUT_MEANING)} | {"CHARACTER DESCRIPTIONS": CHARACTERS}
_PHRASES = {
    re.compile(r"[^\S\n]+".join(rf"{word[:3]}[A-Z]*" for word in spelling.split()), re.IGNORECASE): name
    for spelling, name in _SPELLINGS.items()
}
"""Only the first three letters of each word count."""
_STAR = re.compile(r"(?<!\S)\*[^\S\n]*(?=[A-Za-z]{3})")
_ITEM = re.compile(r"^[^\S\n]*#.*/(?!\S)", re.MULTILINE)
_OTHER_PHRASE = re.compile(r"[A-Z]{3,30}\b(?: +[A-Z]{2,30}\b){0,3}")


class Directive(NamedTuple):
    name: str
    file: Text
    start: int
    end: int
    """Of its data."""

    def matches(self, form: str, example: str) -> Iterator[re.Match[str]]:
        """Each word of its data must have this form."""
        pattern = re.compile(form, re.IGNORECASE)
        for word in re.compile(r"\S+").finditer(self.file.text, self.start, self.end):
            if not (found := pattern.fullmatch(self.file.text, *word.span())):
                raise self.file.error(word.start(), f"under {self.name}, {word[0][:40]!r} should be like {example}.")
            yield found


class DataSet:
    def __init__(self, path: str, options: ReadingOptions) -> None:
        self.paths = _paths(path)
        self.directives: dict[str, Directive] = {}
        self.unused: list[str] = []
        for own, first in zip(self.paths, (CHARACTERS, ITEMS, ""), strict=True):
            for directive in _directives(Text(own, options), first):
                self._add(directive)
        for name, own in zip((CHARACTERS, ITEMS), self.paths, strict=False):
            if name not in self.directives:
                raise InputError(f"{own} has no directive *{name}, so it is no file of a DELTA data set.")

    def _add(self, directive: Directive) -> None:
        name, file, start, end = directive
        if name == "INPUT FILE":
            if not delta_part(file.text[start:end].strip()):
                raise file.error(start, "only chars, items and specs are read. Paste that file's directives here.")
        elif name in ("SHOW", "COMMENT") and _ITEM.search(file.text, start, end):
            raise file.error(start, f"this {name} would hide the descriptions after it. Move it above their directive.")
        elif name in self.directives:
            raise file.error(start, f"the directive {name} stands twice.")
        elif name in _USED:
            self.directives[name] = directive
        elif name not in (*_WITHOUT_MEANING, *self.unused):
            self.unused.append(name)


def _directives(file: Text, first: str) -> Iterator[Directive]:
    """A file that starts with a # needs no directive: it is the `first`."""
    text = file.text
    name, start = first if text.lstrip().startswith("#") else "", 0
    for star in _STAR.finditer(text):
        starts_line = not text[text.rfind("\n", max(star.start() - 200, 0), star.start()) + 1 : star.start()].strip()
        known = next(((own, found) for form, own in _PHRASES.items() if (found := form.match(text, star.end()))), None)
        own, found = known or ("", _OTHER_PHRASE.match(text, star.end()))
        # Descriptions hold stars of their own, as footnote marks and signs of multiplication.
        is_text = name in (CHARACTERS, ITEMS, "SHOW", "COMMENT")
        if not found or (not found[0].isupper() and (not starts_line or own not in _USED)):
            continue
        if is_text and not starts_line and own not in _USED:
            continue
        if name:
            yield Directive(name, file, start, star.start())
        elif text[: star.start()].strip():
            raise file.error(len(text) - len(text.lstrip()), "this stands before the first directive, such as *SHOW.")
        name, start = own or " ".join(found[0].split()), found.end()
    if name:
        yield Directive(name, file, start, len(text))
    elif text.strip():
        raise InputError(f"{file.path} has no directive, such as *CHARACTER TYPES, so it is no DELTA file.")


def _paths(path: str) -> list[str]:
    """Those of chars, items and specs. Beside one that is given, the others have its extension, or none."""
    folder, given, names = path, "", names_in(path)
    if names is None:
        folder, given = os.path.split(path)
        names = [*(names_in(folder) or ()), given]
    found = []
    for part in DELTA_FILES:
        own = [given] if delta_part(given) == part else sorted(name for name in names if delta_part(name) == part)
        own = _with_extension(own, os.path.splitext(given)[1]) or _with_extension(own, "") or own  # noqa: PTH122
        if len(own) > 1:
            raise InputError(
                f"Both {own[0][:80]} and {own[1][:80]} may be DELTA's {part}. Give the path of one of them."
            )
        if not own and not given:
            raise InputError(f"The folder {path[:200]} is no DELTA data set, since it has no file named {part}.")
        name = own[0] if own else part + os.path.splitext(given)[1]  # noqa: PTH122
        found.append(f"{folder.rstrip('/')}/{name}" if folder else name)  # reading a missing one says so
    return found


def _with_extension(names: Sequence[str], extension: str) -> list[str]:
    return [name for name in names if name[len("chars") :].lower() == extension.lower()]
