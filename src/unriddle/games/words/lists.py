"""Users' lists of words, in the layouts that they come in. docs/reference/formats.md describes them."""

import json
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from unriddle import limits
from unriddle.errors import InputError, Option, Place, TooLargeError
from unriddle.files import read_text
from unriddle.games.delimited import Row, is_rule, parse_rows, split_header
from unriddle.games.words.arrays import Strings, array_strings
from unriddle.games.words.letters import fold, has_two_is, letters, stray_character
from unriddle.names import counted

_COMMENT = re.compile(r'(?:^"?|(?<=[\s,;]))(?:#|//).*|^"?sep=.*')
_BULLET = re.compile(r"^\s*[-*\u2022\u2013]\s+(?=\w)")
_ESCAPED = re.compile(r'"[^"\\]*(?:\\u[0-9a-fA-F]{4}[^"\\]*)+"')
_SEPARATOR = re.compile(r'(?:="|[\s,;|\[\]"\u201c\u201d\u201e])+')
_SINGLE_QUOTED = re.compile(r"^['\u2018](.*)['\u2019]$")
_NUMBER = re.compile(r"[-+(]?\.?\d[\d.:/'-]*(?:e[-+]?\d+)?[%)]?")
_HEADING = re.compile(r"(word|answer|solution|secret|guess|guesse|list|wordlist)s?")
_COUNT_HEADINGS = "count", "counts", "freq", "rank", "score", "weight", "index"
_MAX_TITLES = 5
_log = logging.getLogger("unriddle")


@dataclass(frozen=True, slots=True)
class _Line:
    number: int
    words: list[str]
    has_count: bool


def read_lists(paths: Sequence[str], length: int | None, punctuation: bool = False) -> list[set[str]]:
    """The words of each file. A `length` picks those that have it; otherwise all must have the usual one.

    With `punctuation`, every printing character is a letter, and only blanks separate words.
    """
    files = [_read(path) for path in paths]
    dotless, picks = any(has_two_is(text) for _, text, _ in files), length is not None
    lists = []
    for path, text, wanted in files:
        strings = array_strings(path, text, wanted)
        if strings is None and punctuation:
            strings = _between_blanks(path, text)
        column = []
        if strings is None:
            text = fold(text, dotless)
            column = _word_column(path, text)
            lines = list(_lines(column or enumerate(text.split("\n"), 1)))
        else:
            lines = [_Line(number, [fold(word, dotless)], False) for number, word in strings if word]
        if not lines:
            raise InputError(f"{path} lists no word.")
        length = length or _usual_length(lines)
        if lines[-1].words == ["total"] and (column or lines[-1].has_count):
            _log.warning("%s, line %d: 'total' is taken as a word. If it is a sum, delete it.", path, lines[-1].number)
        if strings is None and not column:
            lines = _below_titles(path, lines, length)
        lists.append(_words(path, lines, length, picks, punctuation))
    return lists


def _read(path: str) -> tuple[str, str, str | None]:
    """The file, its text, and the array that `lists.ts#words` names. A file's own name may hold # too."""
    file, _, wanted = path.rpartition("#")
    try:
        return path, read_text(path), None
    except InputError:
        if not file or not re.fullmatch(r"[\w$+-]+", wanted):
            raise
    return file, read_text(file), wanted


def _between_blanks(path: str, text: str) -> Strings:
    if re.match(r'\s*\[\s*"', text):
        return array_strings(path, text, "list") or []
    lines = enumerate(text.split("\n"), 1)
    return [(number, word) for number, line in lines if not line.startswith("# ") for word in line.split()]


def misfit(word: str, length: int, punctuation: bool = False) -> str | None:
    """Why this is no word of the game."""
    unprintable = (character for character in word if character.isspace() or not character.isprintable())
    if stray := next(unprintable, None) if punctuation else stray_character(word):
        return f"{word[:40]!r} holds {stray!r}, which is no letter"
    count = len(letters(word))
    return None if count == length else f"{word[:40]!r} has {counted(count, 'letter', 'letters')}, not {length}"


def _word_column(path: str, text: str) -> list[tuple[int, str]]:
    """The line and the text of each cell under a heading such as `word`. Empty unless the file is such a table."""

    def word_columns(row: Row) -> list[int]:
        return [at for at, cell in enumerate(row.cells) if _HEADING.fullmatch(cell)]

    def is_header(row: Row) -> bool:
        lengths = {len(cell) for cell in row.cells if cell}  # cells of one length may be a row of words
        is_table = len(lengths) > 1 or any(cell in _COUNT_HEADINGS for cell in row.cells)
        return row.line <= _MAX_TITLES + 1 and len(word_columns(row)) == 1 and is_table

    def has_header(line: str) -> bool:
        with suppress(InputError):
            return any(map(is_header, parse_rows(line, path)))
        return False

    # A plain list need not be valid CSV, so the whole text is parsed only if one of its first lines is a header.
    if not any(map(has_header, text.split("\n")[: _MAX_TITLES + 1])):
        return []
    header, rows = split_header(parse_rows(text, path), is_header=is_header)
    rows = [row for row in rows if not _COMMENT.match(row.cells[0]) and not is_rule(row.cells)]
    widths = [len(row.cells) for row in rows]
    if header is None or len(header.cells) not in widths or widths[0] > len(header.cells):
        return []
    [column] = word_columns(header)
    _log.info("%s: only the column %r is read.", Place(path, header.line), header.cells[column])
    return [(row.line, row.cells[column]) for row in rows if column < len(row.cells)]


def _lines(rows: Iterable[tuple[int, str]]) -> Iterator[_Line]:
    for number, line in rows:
        if line.isalpha():
            yield _Line(number, [line], False)
            continue
        cells = _SEPARATOR.split(_ESCAPED.sub(_unescape, _COMMENT.sub("", _BULLET.sub("", line))))
        tokens = [token for cell in cells if (token := _SINGLE_QUOTED.sub(r"\1", cell))]
        # Numbers are counts or ranks beside a word, and words where they stand alone.
        if words := [token for token in tokens if not _NUMBER.fullmatch(token)] or tokens:
            yield _Line(number, words, len(words) < len(tokens))


def _unescape(quoted: re.Match[str]) -> str:
    with suppress(ValueError):
        return f" {fold(json.loads(quoted[0]))} "
    return quoted[0]


def _usual_length(lines: list[_Line]) -> int:
    """Each line has one vote, so that a long title cannot outvote a short list."""
    votes: Counter[int] = Counter()
    for line in lines:
        votes.update(len(letters(word)) for word in (line.words if len(lines) == 1 else line.words[-1:]))
    return votes.most_common(1)[0][0]


def _below_titles(path: str, lines: list[_Line], length: int) -> list[_Line]:
    def fitting(line: _Line) -> int:
        return sum(misfit(word, length) is None for word in line.words)

    below = lines[_MAX_TITLES:] or lines[-1:]
    is_column = all(len(line.words) == 1 for line in below)
    has_counts = all(line.has_count for line in below)
    for start, line in enumerate(lines[:-1][: _MAX_TITLES + 1]):
        count, fits, text = len(line.words), fitting(line), " ".join(line.words)[:40]
        is_heading = not line.has_count and all(map(_HEADING.fullmatch, line.words))
        # Above words with counts, a line of several words and no count names the columns.
        is_header = has_counts and not line.has_count and (is_heading or (count > 1 and is_column))
        if fits == count and not is_header:
            if _HEADING.fullmatch(line.words[0]) or (count > 1 and is_column and len(below) > 2):
                note = "%s, line %d: %r is taken as part of the list. If it is a title, put # before it."
                _log.warning(note, path, line.number, text)
            return lines[start:]
        # Words that mostly fit are a row of the list with a mistake in it, unless they speak of words.
        is_about_words = any(_HEADING.fullmatch(word) or "word" in word for word in line.words)
        is_mistyped = count / 2 < fits < count and not is_about_words
        is_prose = count > 1 and (is_column or 2 * fits < count) and not is_mistyped
        if not (is_heading or is_prose or text.endswith(":") or not any(map(str.isalnum, text))):
            return lines[start:]
        _log.info("%s, line %d: %r is skipped as a title.", path, line.number, text)
    return lines[min(len(lines) - 1, _MAX_TITLES + 1) :]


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
