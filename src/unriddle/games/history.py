"""A history as a person typed it, and the candidates that it leaves."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TypeAlias

import numpy as np

from unriddle.errors import InputError, Place, Variant
from unriddle.games.arrays import CANNOT_TELL, Array, History
from unriddle.games.game import Game, rich_table
from unriddle.games.typed import check_together, respelled

TypedHistory: TypeAlias = Iterable[str | tuple[str, str | None]]
"""Rows such as `"1122=1A0B"` or `("1122", "1A0B")`. A guess may stand without its reply."""
Row: TypeAlias = tuple[str, str | None]
"""A guess and its reply, if given, as the game spells them."""
_EXAMPLES = 5


def parse_rows(game: Game, history: TypedHistory, may_skip: bool = False) -> list[Row]:
    """Raises `InputError` for the first row that is malformed. `may_skip` allows "cannot tell" in a table."""
    from unriddle.games.shares import with_share_text

    rows: list[Row] = []
    history = with_share_text(game, [history] if isinstance(history, str) else [*history])
    for number, typed in enumerate(history, 1):
        try:
            rows.append(_parse_row(game, typed, may_skip and game.table_rules is not None))
        except InputError as error:
            raise error.restated(place=Place(row=number)) from None
    check_together(game, history)
    return rows


def read_rows(game: Game, history: TypedHistory) -> History:
    """The rows of a game. Raises `InputError` for one that is malformed, lacks its reply or follows the win."""
    rows = require_replies(parse_rows(game, history, may_skip=True))
    for number, (_, reply) in enumerate(rows[:-1], 1):
        if game.is_win(reply):
            raise InputError(f"the game was already won in row {number}.", place=Place(row=number + 1))
    return rows


def parse_played(game: Game, text: str) -> str:
    """The game's spelling of a guess that was played. In a word game it need not be in the list."""
    return game._parse_played(text)


def read_excluded(game: Game, exclude: Iterable[str]) -> set[str]:
    return {parse_played(game, guess) for guess in ([exclude] if isinstance(exclude, str) else exclude)}


def parse_move(game: Game, text: str) -> str:
    """As `parse_played`, for a guess that is about to be played. In a table it must be one of the questions."""
    return game.parse_guess(text) if game.table_rules else parse_played(game, text)


def forbidden(game: Game, history: History, guess: str) -> str | None:
    """Why the rules forbid a guess. A built-in list may lack words that the real game takes, so it bars none."""
    if game.traits.basis is None and game.table_rules is None:
        try:
            game.parse_guess(parse_played(game, guess))
        except InputError as error:
            return error.cause
    objection = game.objection(guess, history)
    return objection and f"{guess} is not allowed: {objection}."


def rows_against(game: Game, history: TypedHistory, secret: str) -> History:
    """The rows with the replies that `secret` gives. A reply that is given must agree."""
    secret = _read_secret(game, secret)
    rows: list[tuple[str, str]] = []
    for number, (guess, given) in enumerate(parse_rows(game, history, may_skip=True), 1):
        if given is not None and row_allows(game, secret, [*rows, (guess, given)]):
            rows.append((guess, given))
            continue
        if game.boards or rich_table(game):
            reply = game.reply_after(guess, secret, rows)
        else:
            reply = game.unchecked_reply(guess, secret)
        if given is None and not game.may_show(reply, reply):
            raise InputError(f"the secret does not tell which tile lied. Write {guess}=REPLY.", place=Place(row=number))
        if given is not None and not game.may_show(reply, given):
            lie = " before its one lie" if game.traits.has_random_lies else ""
            raise InputError(f"{secret} gives {guess} the reply {reply}{lie}, not {given}.", place=Place(row=number))
        rows.append((guess, given or reply))
    return read_rows(game, rows)


def reply_against(game: Game, history: History, row: Row, secret: str) -> str:
    """As `rows_against`, for one more row that is parsed already."""
    if game.boards or game.table_rules:  # no other reply depends on the history
        return rows_against(game, [*history, row], secret)[-1][1]
    truth = game.unchecked_reply(row[0], _read_secret(game, secret))
    is_true = row[1] in (None, truth) and game.may_show(truth, truth)
    return truth if is_true else rows_against(game, [row], secret)[-1][1]


def _read_secret(game: Game, text: str) -> str:
    is_open = game.traits.basis is not None and game.boards is None  # its list may lack the secret
    return parse_played(game, text) if is_open else game.parse_secret(text)


def first_reply(game: Game, history: History, guess: str, replies: Iterable[str], secret: str) -> str:
    """The true reply. Where a table's row allows several, it is the first such among `replies`, or the likeliest."""
    if game.traits.has_risk and (table := game.table_rules):
        row = game.reply_matrix.secret_numbers[secret]
        known = table.after(history, [1] * game.secret_count).of_row(row)
        return max(replies, key=lambda reply: known.after(guess, reply).weight)
    if rich_table(game):
        return next(reply for reply in replies if row_allows(game, secret, [*history, (guess, reply)]))
    return game.reply_after(guess, secret, history)


def false_rows(game: Game, history: History, secret: str) -> dict[int, str]:
    """For each row, from 1, whose reply `secret` contradicts: the true one."""
    if table := rich_table(game):
        row, known = game.reply_matrix.secret_numbers[secret], table.start()
        for number, (guess, reply) in enumerate(history, 1):
            before, known = known, known.after(guess, reply)
            if row not in known.shares:
                return {number: " or ".join(before.of_row(row).reply_counts(guess))}
        return {}
    truths = ((game.reply_after(guess, secret, history[:at]), reply) for at, (guess, reply) in enumerate(history))
    return {number: truth for number, (truth, reply) in enumerate(truths, 1) if not game.may_show(truth, reply)}


def row_allows(game: Game, secret: str, history: History) -> bool:
    """Whether the game is a table, and the row of that secret allows every reply."""
    table = game.table_rules
    return table is not None and game.reply_matrix.secret_numbers[secret] in table.after(history).shares


def first_objection(game: Game, rows: Sequence[Row], start: int = 0) -> InputError | None:
    """The error for the first guess that the rules forbid, from the index `start` on."""
    earlier = replied(rows[:start])
    for number, (guess, reply) in enumerate(rows[start:], start + 1):
        if objection := game.objection(guess, earlier):
            cause = f"{objection}. If {guess} was accepted, that reply is mistyped or the rules differ."
            return InputError(cause, place=Place(row=number))
        earlier += replied([(guess, reply)])
    return None


def require_replies(rows: Sequence[Row]) -> History:
    for number, (guess, reply) in enumerate(rows, 1):
        if reply is None:
            raise InputError(f"{guess} has no reply. Write GUESS=REPLY.", place=Place(row=number))
    return tuple(replied(rows))


def replied(rows: Sequence[Row]) -> list[tuple[str, str]]:
    return [(guess, reply) for guess, reply in rows if reply is not None]


def narrow(game: Game, history: History, candidates: Array | None = None) -> Array:
    """The numbers of those candidates, or secrets, that fit every row. There may be none."""
    left = np.arange(len(game.secrets)) if candidates is None else candidates
    for guess, reply in history:
        if not len(left):
            break
        left = game.reply_matrix.cells(guess, left).get(reply, left[:0])
    return left


def misfits(game: Game, rows: Sequence[Row]) -> Array:
    """[row, secret]: the secret would have given another reply."""
    missed = np.zeros((len(rows), len(game.secrets)), bool)
    for row, (guess, reply) in zip(missed, rows, strict=True):
        if reply is not None:
            row[:] = True
            row[narrow(game, [(guess, reply)])] = False
    return missed


def fitting_variants(game: Game, rows: Sequence[Row]) -> Iterator[Variant]:
    """The other rules under which every row fits."""
    for neighbour in game._neighbours:
        other = neighbour.game
        left = np.arange(other.secret_count)
        for guess, reply in replied(rows):
            cells = other.reply_matrix.cells(guess, left)
            left = np.concatenate([left[:0], *(cells[given] for given in cells if neighbour.typed(given) == reply)])
        if len(left):
            examples = tuple(other.secrets[secret] for secret in np.sort(left)[:_EXAMPLES])
            yield Variant(neighbour.rule, neighbour.spec, len(left), examples)


def _parse_row(game: Game, typed: object, may_skip: bool) -> Row:
    match respelled(game, typed):
        case str(text):
            return _parse_row(game, _split(game, text), may_skip)
        case (str(guess), str(reply)):
            guess = parse_played(game, guess)
            if may_skip and reply.strip() == CANNOT_TELL:
                return guess, CANNOT_TELL
            return guess, game.parse_reply_to(guess, reply)
        case (str(guess), None):
            return parse_played(game, guess), None
    raise InputError(f"expected GUESS=REPLY or a pair of strings, not {typed!r:.60}.")


def _split(game: Game, text: str) -> tuple[str, str | None]:
    """A guess and a reply may each hold an equals sign, so the guess is the longest start that is one."""
    first, *later = [*(at for at, character in enumerate(text) if character == "="), len(text)]
    end = first
    for at in later:
        with suppress(InputError):
            parse_played(game, text[:at])
            end = at
    return text[:end], text[end + 1 :] if end < len(text) else None
