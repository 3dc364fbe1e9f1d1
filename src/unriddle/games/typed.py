"""Rows of a history in forms that a game's parsers cannot read one part at a time."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from unriddle.games.codes.spellings import as_text, check_palette, colours_of, unbracketed
from unriddle.games.game import Game, one_board
from unriddle.readers.words.letters import letters

_MESSAGE = re.compile(
    r"(?is)\s*(?:\[game\]\s*)?(?:(?:you )?submitted|guess:) ([^|.=]{1,400}?)\s?[.|]\s*((?:feedback|correct)\b.*)"
)
"""A whole move in a log: `Submitted [1 2 3 4]. Feedback: ...` or `Guess: RED BLUE | Correct ...`."""


def respelled(game: Game, row: object) -> object:
    """A log's message or lists of pegs as a pair of texts, and a weighing with its pans in the game's order."""
    codes = one_board(game).code_format
    match row:
        case str() if codes and (message := _MESSAGE.fullmatch(row)):
            return respelled(game, message.groups())
        case (guess, reply) if codes:
            guess, reply = (as_text(part) if _is_list(part) else part for part in (guess, reply))
            if codes.is_words and isinstance(guess, str) and len(codes.split(guess.strip())) > codes.length:
                guess = _joined(guess)
            return guess, reply
        case (str(guess), str() | None as reply) if reordered := _method(game, "_reordered"):
            return reordered(guess, reply)
    return row


def _joined(word: str) -> str:
    """`[crane]`, `c r a n e` and a list of letters are all crane."""
    bare = unbracketed(word)
    parts = re.split(r",?\s+", bare.strip())
    return "".join(parts) if all(len(letters(part)) == 1 for part in parts) else bare


def check_together(game: Game, history: Sequence[object]) -> None:
    """Refuse rows that are each well formed, but spell the game's symbols or its tiles in ways that clash."""
    if (codes := one_board(game).code_format) and codes.has_tiles:
        check_palette({colour for row in history for colour in colours_of(_reply_text(row))})
    if not (check_names := _method(game, "_check_names")):
        return
    guesses = []
    for row in history:
        match row:
            case str():
                guesses.append(row.partition("=")[0])
            case (guess, _):
                guesses.append(as_text(guess) if _is_list(guess) else str(guess))
    check_names(guesses)


def _reply_text(row: object) -> str:
    match row:
        case str():
            return row.rpartition("=")[2] if "=" in row or _MESSAGE.fullmatch(row) else ""
        case (_, reply) if reply is not None:
            return as_text(reply) if _is_list(reply) else str(reply)
    return ""


def _method(game: Game, name: str) -> Any:
    """A method that only one family has, or None. A game with lies has that of the game beneath it."""
    return getattr(getattr(game, "truthful", game), name, None)


def _is_list(part: object) -> bool:
    return isinstance(part, list | tuple | np.ndarray)
