"""The share text of a word game, pasted beside its guesses. This reads its layout, and the game its tiles."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from unriddle.errors import InputError
from unriddle.games.codes.spellings import SQUARES, with_squares
from unriddle.games.game import Game
from unriddle.games.words.boards import SEPARATOR, SOLVED
from unriddle.names import counted, listing

T = TypeVar("T")

_SQUARE = re.compile(f"[{SQUARES}]")
_OWN_REPLY = re.compile(rf"(?i)=\s*\W?[{SQUARES}]|feedback\s*:")
_PAIRED_HEADING = re.compile(r"(?i)(?:\bdaily\s+)?\b(?:qu|oct)ordle\s+(?:#?\d[\d,.]*|practice)")
_SCORES = re.compile(
    r"(?<!\S)(?:\d\u20e3|[🔟🕐-🕛🟥]){2}(?!\S)(?:\s+[A-Z]+\s+-\s+[A-Z]+)?"  # a practice game names its answers
)
_HEADINGS = re.compile(
    r"(?i)https?://\S+|\b(?:skill|luck)\s+\d+/99"
    r"|(?:\b(?:daily|free|mini|micro|midi|speed)\s+(?=[a-z]*dle))?#?\b[^\W\d]{1,30}\s+#?\d[\d,.]{0,9}(?:\s\d{3})?"
    r"\s+(?:🎉\s*)?[\dx&]{1,9}/\d+\*?(?!\S)"
)
"""The parts of a heading or a footer that hold a word which could pass for a guess."""


def with_share_text(game: Game, typed: Sequence[T]) -> Sequence[T | tuple[str, str]]:
    """Bare guesses take their replies from a share text, which is pasted whole or in pieces. Other rows are kept."""
    single = game.boards.single if game.boards else game
    codes, texts = single.code_format, [with_squares(text) for text in typed if isinstance(text, str)]
    if len(texts) < len(typed) or not (codes and codes.is_words and codes.has_tiles):
        return typed
    pasted = re.sub("[\ufe0e\ufe0f]", "", "\n".join(texts))
    is_paired = bool(_PAIRED_HEADING.search(pasted))
    if not (is_paired or _SQUARE.search(pasted)) or _OWN_REPLY.search(pasted) or _SQUARE.search("".join(codes.symbols)):
        return typed
    if is_paired:
        pasted = _SCORES.sub(" ", _PAIRED_HEADING.sub(" ", pasted))
    pasted = _HEADINGS.sub(" ", pasted)
    lines = [runs for line in pasted.splitlines() if (runs := _runs(line, codes.length))]
    if not lines:
        raise InputError("That share text has scores but no tiles. Give each move as GUESS=REPLY.")
    guesses = _guesses(game, _SQUARE.sub(" ", pasted))
    if game.boards is None:
        replies = [run for line in lines for run in line]
    else:
        replies = _board_rows(lines, game.boards.count, len(guesses), is_paired, lambda run: _wins(single, run))
    if len(guesses) != len(replies):
        found = f": {listing(guesses, 20)}" if guesses else ""
        raise InputError(
            f"The grid has {counted(len(replies), 'row')}. Give a guess for each, not {len(guesses)}{found}."
        )
    return list(zip(guesses, replies, strict=True))


def _runs(line: str, length: int) -> list[str]:
    """The squares of a line, a word's worth at a time. Blanks may stand between all of them."""
    runs = re.findall(f"[{SQUARES}]+", line)
    if len(runs) % length == 0 and all(len(run) == 1 for run in runs):
        return ["".join(runs[at : at + length]) for at in range(0, len(runs), length)]
    return runs


def _guesses(game: Game, text: str) -> list[str]:
    """The other words are the rest of the heading and the footer."""
    guesses = []
    for word in re.split(r"[\s,]+", text):
        with suppress(InputError):
            guesses.append(game._parse_played(word))
    return guesses


def _wins(single: Game, run: str) -> bool:
    return single.is_win(single.parse_reply(run))


def _board_rows(
    lines: list[list[str]], count: int, turns: int, is_paired: bool, wins: Callable[[str], bool]
) -> list[str]:
    """A line holds all boards, or else the boards stand in pairs, one pair below the other.

    The rows of a pair end when both its boards are solved, or after the last of the `turns`.
    """
    runs, widths = [run for line in lines for run in line], set(map(len, lines))
    if widths == {count} or (count == 2 and len(runs) % 2 == 0):
        columns = [runs[board::count] for board in range(count)]
    elif (is_paired or widths == {2}) and count % 2 == 0 and len(runs) % 2 == 0:
        columns = []
        while runs and len(columns) < count:
            left, right = runs[::2], runs[1::2]
            rows = min(max(_rows_to_win(left, wins), _rows_to_win(right, wins)), turns)
            columns += left[:rows], right[:rows]
            runs = runs[2 * rows :]
        longest = max(map(len, columns))
        is_cut = any(len(column) < longest and not any(map(wins, column)) for column in columns)
        after_wins = "".join(run for column in columns for run in column[_rows_to_win(column, wins) :])
        if runs or len(columns) < count or is_cut or len(set(after_wins)) > 1:  # a solved board is blank
            raise InputError(
                f"The grid does not fit {count} boards and {counted(turns, 'guess', 'guesses')}. "
                "Paste all of it, and give every guess."
            )
    else:
        raise InputError(f"The grid should have the tiles of all {count} boards on each line, or of two.")
    shown = [column[: _rows_to_win(column, wins)] for column in columns]
    return [
        SEPARATOR.join(column[row] if row < len(column) else SOLVED for column in shown)
        for row in range(max(map(len, shown)))
    ]


def _rows_to_win(column: Sequence[str], wins: Callable[[str], bool]) -> int:
    """All its rows, if none wins."""
    return next((row for row, run in enumerate(column, 1) if wins(run)), len(column))
