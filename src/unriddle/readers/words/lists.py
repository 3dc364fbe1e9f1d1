"""Users' lists of words, in the layouts that they come in. docs/reference/formats.md describes them."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from unriddle import limits
from unriddle.errors import AmbiguousError, InputError, Option, Place, TooLargeError
from unriddle.readers import headings
from unriddle.readers.delimited import split_text
from unriddle.readers.grid import Grid
from unriddle.readers.header import count_footers, filled, find_header
from unriddle.readers.measures import starts_with_number
from unriddle.readers.opening import is_workbook, open_grid, open_text
from unriddle.readers.options import Labels, ReadingOptions
from unriddle.readers.words.arrays import array_strings
from unriddle.readers.words.letters import fold, has_two_is, letters, misfit

_OPTIONS = "column", "header", "sheet", "encoding"
_WITH_OPTIONS = re.compile(rf"(.+?)((?:#(?:{'|'.join(_OPTIONS)})=[^#]*)*)", re.IGNORECASE | re.DOTALL)
_COMMENT = re.compile(r'(?:^"?|(?<=[\s,;]))(?:#|//).*|^"?sep=.*')
_BULLET = re.compile(r"^\s*[-*\u2022\u2013]\s+(?=\w)")
_ENTRY = re.compile(r"^([^\W\d_]+)(?::| [-=\u2013\u2014]) ([^\d\n].*)", re.MULTILINE)
_ESCAPED = re.compile(r'"[^"\\]*(?:\\u[0-9a-fA-F]{4}[^"\\]*)+"')
_SEPARATOR = re.compile(r'(?:="|[\s,;|\[\]"\u201c\u201d\u201e])+')
_SINGLE_QUOTED = re.compile(r"^['\u2018](.*)['\u2019]$")
_COUNT = re.compile(r"[-+(]?\.?\d[\d.:/'-]*(?:e[-+]?\d+)?[%)]?")
"""A number, a rank or a date beside a word."""
_SAMPLED_ROWS = 200
_log = logging.getLogger("unriddle")


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    words: list[str]
    has_count: bool = False


@dataclass(frozen=True)
class _File:
    path: str
    options: ReadingOptions
    text: str
    """The file's text, or all the cells of a workbook."""
    grid: Grid | None = None
    """The cells, if the file is a workbook."""
    array: str | None = None
    """The name of the array to read, as in `lists.ts#words`."""

    @property
    def numbers(self) -> Sequence[int]:
        """The line numbers of `text`."""
        return self.grid.lines if self.grid else range(1, self.text.count("\n") + 2)

    def ask(self, line: int, cause: str, *readings: tuple[str, object, str]) -> AmbiguousError:
        return AmbiguousError.about(self.options.ambiguity(Place(self.path, line), cause, *readings))


def read_lists(paths: Sequence[str], length: int | None, punctuation: bool = False) -> list[set[str]]:
    """The words of each file. A `length` picks those that have it; otherwise all must have the usual one.

    With `punctuation`, every printing character is a letter, and only blanks separate words.
    """
    files = [_open(path) for path in paths]
    dotless, picks = any(has_two_is(file.text) for file in files), length is not None
    lists = []
    for file in files:
        if not (lines := _read(file, length, punctuation, dotless)):
            raise InputError(f"{file.path} lists no word.")
        length = length or _usual_length(lines)
        lists.append(_words(file.path, lines, length, picks, punctuation))
    return lists


def _open(given: str) -> _File:
    """Options follow the path after #, since commas part those of the game. A file's own name may hold # too."""
    found = _WITH_OPTIONS.fullmatch(given)
    assert found
    path, options = found[1], ReadingOptions(found[2], _OPTIONS, "#")
    if is_workbook(path):
        grid = open_grid(path, options)
        return _File(path, options, "\n".join(" ".join(row).replace("\n", " ") for row in grid.rows), grid)
    name, _, array = path.rpartition("#")
    try:
        return _File(path, options, open_text(path, options))
    except InputError:
        if not name or not re.fullmatch(r"[\w$+-]+", array):
            raise
    return _File(name, options, open_text(name, options), array=array)


def _read(file: _File, length: int | None, punctuation: bool, dotless: bool) -> list[_Line]:
    wanted = file.array or ("list" if punctuation and re.match(r'\s*\[\s*"', file.text) else None)
    if file.grid is None and (strings := array_strings(file.path, file.text, wanted)) is not None:
        return [_Line(number, [fold(word, dotless)]) for number, word in strings if word]
    if cells := _column_of_words(file, length, punctuation):
        return [*_lines([(number, fold(cell, dotless)) for number, cell in cells], punctuation)]
    text = fold(file.text if punctuation else _without_meanings(file.text, length), dotless)
    lines = [*_lines([*zip(file.numbers, text.split("\n"), strict=False)], punctuation)]
    return lines and _below_titles(file, lines, length or _usual_length(lines), punctuation)


def _without_meanings(text: str, length: int | None) -> str:
    """A glossary has lines such as `crane - a bird`. Their first words have one length, and the others do not."""
    some = [line for line in text.split("\n", _SAMPLED_ROWS)[:_SAMPLED_ROWS] if line.strip()]
    entries = [found for line in some if (found := _ENTRY.fullmatch(line))]
    if len(entries) < 2 or 2 * len(entries) <= len(some):
        return text
    length = length or len(entries[0][1])
    fitting = sum(len(found[1]) == length for found in entries)
    others = [word for found in entries for word in re.findall(r"\w+", found[2])]
    is_glossary = 2 * fitting > len(entries) and 2 * sum(len(word) == length for word in others) < len(others)
    return _ENTRY.sub(r"\1", text) if is_glossary else text


def _column_of_words(file: _File, length: int | None, punctuation: bool) -> list[tuple[int, str]]:
    """The line and the text of each cell in the column of words. Empty unless the file is a table with a header."""
    try:
        # A plain list need not be valid CSV, and may be long, so its start decides whether it is a table.
        start = file.grid or split_text(file.text, file.path, _SAMPLED_ROWS)
    except InputError:
        return []
    rows = start.rows[:_SAMPLED_ROWS]
    header = find_header(rows, start.lines, file.options, lambda at: not _may_head_columns(rows, at)).rows
    names = [cell.casefold() for cell in rows[header[-1]]] if header else []
    body = [row for row in rows[header.stop :] if not _COMMENT.match(row[0])]
    if filled(names) < 2 or not body or sum(1 < len(row) <= len(names) for row in body) * 2 < len(body):
        if "column" in file.options:
            raise InputError(f"{file.path} is no table with a header, so it has no columns. Remove #column=.")
        return []
    column = _choose_column(file, start.lines[header[-1]], names, body, length, punctuation)
    grid = file.grid or split_text(file.text, file.path)
    found = [
        (line, row)
        for line, row in zip(grid.lines[header.stop :], grid.rows[header.stop :], strict=True)
        if column < len(row) and not _COMMENT.match(row[0])
    ]
    found = found[: len(found) - count_footers([row for _, row in found])]
    return [(line, row[column]) for line, row in found]


def _may_head_columns(rows: Sequence[Sequence[str]], at: int) -> bool:
    """Titles count too. A row of words has no counts below it, and cells of one length."""
    cells, below = [cell for cell in rows[at] if cell], rows[at + 1 : at + 6]
    if at and _is_headed(rows[at - 1]):
        return False
    if len(cells) < 2:
        return any(filled(row) > 1 for row in below)
    if any(map(starts_with_number, cells)):
        return " " in cells[0]
    has_counts = all(any(map(starts_with_number, row)) for row in below if filled(row) > 1)
    return _is_headed(cells) or " " in cells[0] or (bool(below) and has_counts)


def _is_headed(row: Sequence[str]) -> bool:
    cells = [cell for cell in row if cell]
    has_counts = any(headings.says(kind, cell) for kind in (headings.WEIGHTS, headings.RANKING) for cell in cells)
    return any(headings.says(headings.WORDS, cell) for cell in cells) and (has_counts or len({*map(len, cells)}) > 1)


def _choose_column(
    file: _File, line: int, names: Sequence[str], body: Sequence[Sequence[str]], length: int | None, punctuation: bool
) -> int:
    labels = Labels(names, range(1, len(names) + 1))
    if given := file.options.get("column"):
        if not (found := labels.find(given)):
            raise InputError(f"{file.path} has no column {given[:40]!r}. It has {', '.join(names[:12])[:200]}.")
        return found[0]
    columns = [[row[at] for row in body if at < len(row) and row[at]] for at in range(len(names))]
    filled_columns = [at for at, cells in enumerate(columns) if cells]
    headed = [at for at in filled_columns if headings.says(headings.WORDS, names[at])]
    worded = [at for at in filled_columns if not all(map(_COUNT.fullmatch, columns[at]))]
    fitting = [at for at in worded if _are_words(columns[at], length, punctuation)]
    choices = headed or fitting or worded or filled_columns
    if len(choices) > 1:
        readings = (("column", labels.reference(at), f"the words are under {names[at][:40]!r}") for at in choices)
        raise file.ask(line, "several columns may hold the words.", *readings)
    return choices[0]


def _are_words(cells: Sequence[str], length: int | None, punctuation: bool) -> bool:
    fitting = [cell for cell in cells if misfit(cell, length or len(letters(cells[0])), punctuation) is None]
    return 2 * len({*fitting}) > len(cells)


def _lines(rows: Sequence[tuple[int, str]], punctuation: bool) -> Iterator[_Line]:
    for number, line in rows:
        if line.isalpha():
            yield _Line(number, [line])
        elif punctuation:
            yield from [_Line(number, line.split())] if line.strip() and not line.startswith("# ") else []
        else:
            cells = _SEPARATOR.split(_ESCAPED.sub(_unescape, _COMMENT.sub("", _BULLET.sub("", line))))
            tokens = [token for cell in cells if (token := _SINGLE_QUOTED.sub(r"\1", cell))]
            # Numbers are counts or ranks beside a word, and words where they stand alone.
            if words := [token for token in tokens if not _COUNT.fullmatch(token)] or tokens:
                yield _Line(number, words, len(words) < len(tokens))


def _unescape(quoted: re.Match[str]) -> str:
    with suppress(ValueError):
        return f" {fold(json.loads(quoted[0]))} "
    return quoted[0]


def _usual_length(lines: list[_Line]) -> int:
    """The usual length of the words. Each line has one vote, so that a long title cannot outvote a short list."""
    votes: Counter[int] = Counter()
    for line in lines:
        votes.update(len(letters(word)) for word in (line.words if len(lines) == 1 else line.words[-1:]))
    return votes.most_common(1)[0][0]


def _below_titles(file: _File, lines: list[_Line], length: int, punctuation: bool) -> list[_Line]:
    below = lines[5:] or lines[-1:]
    is_column, has_counts = all(len(line.words) == 1 for line in below), all(line.has_count for line in below)

    def is_data(at: int) -> bool:
        line = lines[at]
        count, fits = len(line.words), sum(misfit(word, length, punctuation) is None for word in line.words)
        is_heading = not line.has_count and all(headings.says(headings.WORDS, word) for word in line.words)
        if at == len(lines) - 1:
            return True
        if has_counts and not line.has_count and (is_heading or (count > 1 and is_column)):
            return False
        if fits == count:
            is_sorted = len(lines) > 3 and all(one.words <= other.words for one, other in pairwise(lines[at : at + 50]))
            if (
                "header" not in file.options
                and not is_sorted
                and (is_heading or (count > 1 and is_column and len(below) > 2))
            ):
                cause = f"{' '.join(line.words)[:40]!r} may be a heading, or belong to the list."
                raise file.ask(line.number, cause, ("header", line.number, "a heading"), ("header", "no", "no heading"))
            return True
        # Words that mostly fit are a row of the list with a mistake in it, unless they speak of words.
        is_about_words = any(headings.says(headings.WORDS, word) or "word" in word for word in line.words)
        is_mistyped = count / 2 < fits < count and not is_about_words
        is_prose = count > 1 and (is_column or 2 * fits < count) and not is_mistyped
        return not (
            is_heading or is_prose or line.words[-1].endswith(":") or not any(map(str.isalnum, "".join(line.words)))
        )

    if lines[-1].has_count and headings.says(headings.TOTALS, lines[-1].words[0]):
        texts = dict(zip(file.numbers, file.text.split("\n"), strict=False))
        cells = [_SEPARATOR.split(texts[line.number].strip()) for line in lines]
        lines = lines[: len(lines) - count_footers(cells)]
    rows = [line.words for line in lines[:_SAMPLED_ROWS]]
    return lines[find_header(rows, [line.number for line in lines[: len(rows)]], file.options, is_data).body :]


def _words(path: str, lines: list[_Line], length: int, picks: bool, punctuation: bool) -> set[str]:
    words, faults = set(), []
    for line in lines:
        for word in line.words:
            if fault := misfit(word, length, punctuation):
                faults.append((line.number, fault))
            else:
                words.add(word)
    if faults:
        number, fault = faults[0]
        place = Place(path, number)
        more = f", and {len(faults) - 1} more do not fit" if len(faults) > 1 else ""
        if not words:
            hint = (
                " If signs are letters, add punctuation=yes." if fault.endswith("no letter") and not punctuation else ""
            )
            raise InputError(f"{fault}. The file has no word of {length} letters.{hint}", place=place)
        if not picks:
            raise InputError(
                f"{fault}{more}. Correct it, put # and a blank before a title, or take only the words that fit "
                f"with words:{length},answers=...",
                place=place,
            )
        _log.warning("%s: %s%s. Only the %d words that fit are taken.", place, fault, more, len(words))
    if len(words) > limits.MAX_LISTED:
        raise TooLargeError(f"{path} has more than {limits.MAX_LISTED:,} words, the most that a game can list.")
    if numbered := next((line for line in lines if line.has_count), None):
        note = "%s: numbers beside the words are ignored. To weigh the answers, give %s."
        _log.info(note, Place(path, numbered.number), Option("weights"))
    return words
