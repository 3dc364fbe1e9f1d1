"""The arrays of quoted strings in a file of JavaScript, TypeScript, Python or JSON. Nothing in it is run."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import TypeAlias

from unriddle.errors import InputError, Place
from unriddle.names import counted, listing

Strings: TypeAlias = list[tuple[int, str]]
"""Each with its line."""

_PROGRAM = re.compile(r"\.(?:[cm]?[jt]sx?|py)$", re.IGNORECASE)
_DATA = re.compile(r"""\A[\s\[]*\{|(?:[=:]|\bdefault)\s*(?:[\w. ]{1,20}\()?[\[({]\s*(?:["'`{]|//|#)""")
_TOKEN = re.compile(
    r"""(?P<comment>//.*|(?<![^\s,\[(])\#.*|/\*(?s:.*?)(?:\*/|\Z))
    |(?P<string>"{3}(?s:.*?)"{3}|'{3}(?s:.*?)'{3}|"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|`[^`]*+`)
    |(?<=[=(,:])[ ]?/(?:[^/\\\n]|\\.){1,200}+/  # a regular expression may hold quotes
    |[\w$]+|\.{3}|\S""",
    re.VERBOSE,
)
_NAME = re.compile(r"""([\w$]+)["']?\s*(?::[^=\n{};"']*=|[:=])\s*(?:[\w.<> ]*\(\s*)*$""")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|(['\"/\\]))")
_KEYWORDS = {"default", "return", "in", "of"}
_COLLECTIONS = {"set", "frozenset", "tuple", "list", "sorted"}
_SHOWN = 12
_SPREAD = "\0"
"""Marks the name of an array that is spread into another. No text file holds this character."""


@dataclass
class _Bracket:
    mark: str
    position: int
    line: int
    is_array: bool
    """False for an index, a call or a block."""
    strings: Strings = field(default_factory=list)
    keys: Strings = field(default_factory=list)
    """Those whose value is a number."""
    fields: dict[str, Strings] = field(default_factory=dict)
    """The strings that are values, by their key. An array collects those of its records."""


def array_strings(path: str, text: str, wanted: str | None) -> Strings | None:
    """The strings of the file's one array, or of those in `wanted`, such as `a+b`. None for a plain list."""
    is_program = bool(_PROGRAM.search(path))
    if not (wanted or is_program or path.lower().endswith(".json") or _DATA.search(text)):
        return None
    arrays: dict[str, Strings] = {}
    for name, strings in _arrays(path, text):
        arrays[f"{name}-{len(arrays) + 1}" if name in arrays else name] = strings
    if not arrays:
        if wanted or text.lstrip().startswith("{") or (is_program and "=" in text):
            raise InputError(f'{path} has no array of quoted words, such as ["crane", "slate"].')
        return None
    names = wanted.split("+") if wanted else [*arrays]
    if (wanted or len(arrays) == 1) and all(name in arrays for name in names):
        return _with_spreads(path, names, arrays)
    largest = sorted(arrays, key=lambda name: -len(arrays[name]))
    shown = listing([f"{name} ({counted(len(arrays[name]), 'word')})" for name in largest], _SHOWN)
    cause = f"has no array {wanted[:40]!r}. It has" if wanted else f"has {len(arrays)} arrays:"
    both = f", or join several, as in {path}#{largest[0]}+{largest[1]}" if len(largest) > 1 else ""
    raise InputError(f"{path} {cause} {shown}. Name one after the path, as in {path}#{largest[0]}{both}.")


def _with_spreads(path: str, names: list[str], arrays: dict[str, Strings]) -> Strings:
    """`[...answers, "other"]` holds the words of `answers` too."""
    found: Strings = []
    pending = [*dict.fromkeys(names)]
    for name in pending:
        for line, string in arrays[name]:
            if not string.startswith(_SPREAD):
                found.append((line, string))
            elif string[1:] not in arrays:
                cause = f"the array takes words from {string[1:41]!r}, which is no array in this file. Copy them in."
                raise InputError(cause, place=Place(path, line))
            elif string[1:] not in pending:
                pending.append(string[1:])
    return found


def _arrays(path: str, text: str) -> Iterator[tuple[str, Strings]]:
    tokens = [token for token in _TOKEN.finditer(text) if not token["comment"]]
    texts = [*(token[0] for token in tokens), "", ""]  # the blanks also stand before the first token
    stack, line, position = [_Bracket("", 0, 1, False)], 1, 0
    for at, token in enumerate(tokens):
        line, position = line + text.count("\n", position, token.start()), token.start()
        inner, before, after = stack[-1], texts[at - 1], texts[at + 1]
        if token["string"]:
            string = _unquoted(token[0])
            if after == "." and texts[at + 2] == "split":
                yield _name(text, position), [(line, word) for word in re.findall(r"[^\s,;|]+", string)]
            elif after == ":":
                inner.keys += [(line, string)] if texts[at + 2].isdecimal() else []
            elif before == ":":
                inner.fields.setdefault(re.sub(r"\W", "", texts[at - 2])[:40] or "list", []).append((line, string))
            elif before in (inner.mark, ",") or inner.mark == "[":
                inner.strings.append((line, string))
        elif token[0] in ("[", "(", "{"):
            stack.append(_Bracket(token[0], position, line, _opens_array(token[0], before, texts[at - 2], inner)))
        elif token[0] in ("]", ")", "}") and len(stack) > 1:
            stack.pop()
            if inner.is_array and stack[-1].is_array and stack[-1].mark == "[":
                _merge(inner, stack[-1])
            elif inner.is_array:
                yield from _named(inner, _name(text, inner.position))
        elif token[0] in ("...", "*") and inner.is_array and inner.mark == "[" and before in ("[", ","):
            inner.strings.append((line, _SPREAD + after))
    if unclosed := next((bracket for bracket in stack if bracket.is_array and (bracket.strings or bracket.keys)), None):
        raise InputError(
            f"this {unclosed.mark} is never closed. Is the file cut off?", place=Place(path, unclosed.line)
        )


def _opens_array(mark: str, before: str, earlier: str, outer: _Bracket) -> bool:
    if mark == "[":
        is_index = before in (")", "]") or bool(re.fullmatch(r"[\w$]+", before))
        return before in _KEYWORDS or not is_index or not earlier  # a title may stand above JSON
    if before == "(":
        return earlier in _COLLECTIONS
    return before in ("", "=", ":", "default") or (outer.is_array and before in ("[", ","))


def _merge(element: _Bracket, array: _Bracket) -> None:
    array.strings += element.strings
    for key, strings in element.fields.items():
        array.fields.setdefault(key, []).extend(strings)


def _named(bracket: _Bracket, name: str) -> Iterator[tuple[str, Strings]]:
    if bracket.mark == "[":
        yield from bracket.fields.items()
    if bracket.strings and (bracket.mark != "(" or len(bracket.strings) > 1):
        yield name, bracket.strings
    elif len(bracket.keys) > 2 and not bracket.fields:  # words with their counts
        yield name, bracket.keys


def _name(text: str, position: int) -> str:
    """The variable or key that is given the value at this position."""
    found = _NAME.search(text, max(0, position - 100), position)
    return found[1] if found else "list"


def _unquoted(token: str) -> str:
    inside = token[3:-3] if token.startswith(('"""', "'''")) else token[1:-1]
    if "\\" in inside:
        inside = _ESCAPE.sub(lambda found: found[3] or chr(int(found[1] or found[2], 16)), inside)
        inside = inside.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins the halves of an emoji
    return inside.strip()
