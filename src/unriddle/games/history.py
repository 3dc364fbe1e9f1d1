"""A history as a person typed it, and the candidates that it leaves."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from unriddle.errors import ContradictionError, InputError
from unriddle.games.game import Array, Game, History

TypedHistory: TypeAlias = Iterable[str | tuple[str, str | None]]
"""Rows such as `"1122=1A0B"` or `("1122", "1A0B")`. A guess may stand without its reply."""
Row: TypeAlias = tuple[str, str | None]
"""A guess and its reply, if given, as the game spells them."""


def parse_history(game: Game, history: TypedHistory) -> list[Row]:
    """Raises `InputError` for the first row that is malformed or that the rules forbid."""
    rows: list[Row] = []
    for number, typed in enumerate([history] if isinstance(history, str) else history, 1):
        try:
            guess, reply = _parse_row(game, typed)
            if objection := game.objection(guess, replied(rows)):
                raise InputError(objection)
        except InputError as error:
            raise type(error)(f"Row {number}: {error}") from None
        rows.append((guess, reply))
    return rows


def replied(rows: Sequence[Row]) -> list[tuple[str, str]]:
    return [(guess, reply) for guess, reply in rows if reply is not None]


def narrow(game: Game, history: History, candidates: Array | None = None) -> Array:
    """The numbers of those candidates, or secrets, that fit every row. There may be none."""
    left = np.arange(len(game.secrets)) if candidates is None else candidates
    for guess, reply in history:
        left = game._cells(guess, left).get(reply, left[:0])
    return left


def find_candidates(game: Game, rows: Sequence[Row]) -> Array:
    """The numbers of the secrets that fit every reply. Raises `ContradictionError` at the first row that none fits."""
    secrets = game.secrets
    candidates: Sequence[int] = range(len(secrets))
    for number, (guess, reply) in enumerate(rows, 1):
        if reply is None:
            continue
        candidates = [secret for secret in candidates if game.reply(guess, secrets[secret]) == reply]
        if not candidates:
            possible = any(game.reply(guess, secret) == reply for secret in secrets)
            fault = "contradicts the rows before it" if possible else f"fits no secret of {game.spec}"
            raise ContradictionError(f"Row {number}: {guess}={reply} {fault}.")
    return np.array(candidates)


def _parse_row(game: Game, typed: object) -> Row:
    match typed:
        case str():
            return _parse_row(game, _split(game, typed))
        case (str(guess), str(reply)):
            guess = game.parse_guess(guess)
            return guess, game._parse_reply_to(guess, reply)
        case (str(guess), None):
            return game.parse_guess(guess), None
    raise InputError(f"expected GUESS=REPLY or a pair of strings, not {typed!r:.60}.")


def _split(game: Game, text: str) -> tuple[str, str | None]:
    """A guess and a reply may each hold an equals sign, so the guess is the longest start that is one."""
    first, *later = [*(at for at, character in enumerate(text) if character == "="), len(text)]
    end = first
    for at in later:
        with suppress(InputError):
            game.parse_guess(text[:at])
            end = at
    return text[:end], text[end + 1 :] if end < len(text) else None
