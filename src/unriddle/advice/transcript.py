"""A game on one line of JSON, and its grade. A bad move is marked, and the other moves are graded."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from unriddle.advice.grade import Grade, Grader, Move, ignores_replies, surcharge
from unriddle.errors import ContradictionError, InputError
from unriddle.games.game import Game
from unriddle.games.history import Row, forbidden, parse_rows, replied, reply_against, rows_against
from unriddle.games.shares import with_share_text
from unriddle.kinds.position import Position
from unriddle.kinds.registry import start

_FORMS = 'Give "history" as a list of [guess, reply], or "guesses" as a list with "secret".'


@dataclass(frozen=True)
class Fault:
    """A move that gets no grade."""

    kind: str
    """unreadable, illegal, repeated or contradictory."""
    cause: str
    guess: object
    reply: object = None
    ignores_replies: bool | None = None


@dataclass(frozen=True)
class Transcript:
    rows: tuple[Row | Fault, ...]
    secret: str | None


def read_object(line: str) -> dict[str, Any]:
    def refuse(name: str) -> NoReturn:
        raise ValueError(f"{name} is no JSON value")

    try:
        line.encode()
        fields = json.loads(line, parse_constant=refuse)
        json.dumps(fields, allow_nan=False)  # parts of it are printed again
    except UnicodeError:
        raise InputError("This line is not UTF-8. Save the file as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        cause = f"{error.msg}, column {error.colno}" if isinstance(error, json.JSONDecodeError) else error
        raise InputError(f"This is not JSON ({cause}). Write one whole object on each line.") from None
    if not isinstance(fields, dict):
        raise InputError(f"Each line should hold one JSON object. {_FORMS}")
    return fields


def read_transcript(game: Game, fields: dict[str, Any]) -> Transcript:
    history, guesses, secret = map(fields.get, ("history", "guesses", "secret"))
    typed = guesses if history is None else history
    if not isinstance(typed, list) or (guesses is not None and (history is not None or secret is None)):
        raise InputError(_FORMS)
    if not typed:
        raise InputError("There is no move to grade.")
    if secret is not None:
        if not isinstance(secret := _text(secret), str):
            raise InputError(f"The secret should be a string, not {secret!r:.40}.")
        rows_against(game, (), secret)  # refuses a secret that the game lacks
    pairs = [(guess, None) for guess in typed] if history is None else with_share_text(game, typed)
    return Transcript(tuple(_read_row(game, row, secret is not None) for row in pairs), secret)


def _text(value: object) -> Any:
    return str(value) if type(value) is int else value


def _read_row(game: Game, typed: Any, has_secret: bool) -> Row | Fault:
    is_pair = isinstance(typed, list | tuple) and len(typed) == 2
    given = typed if is_pair else (typed, None)
    try:
        [(guess, reply)] = parse_rows(game, [(_text(typed[0]), _text(typed[1])) if is_pair else typed], may_skip=True)
    except InputError as error:
        return Fault("unreadable", error.cause, *given)
    except ValueError:  # a share grid holds several rows
        return Fault("unreadable", "Give one guess and its reply.", *given)
    if reply is None and not has_secret:
        return Fault("unreadable", f"{guess} has no reply.", guess)
    return guess, reply


def grade_transcript(grader: Grader, transcript: Transcript) -> tuple[Grade, list[Move | Fault]]:
    """The grade of the good moves, and the outcome of every row."""
    game, notices = grader.opening.game, tuple[str, ...]()
    if grader.opening.basis is not None and (last := _widened(grader.opening, transcript)):
        grader, notices = Grader(start(last.rules), grader.options, grader.resources, grader.cache), last.notices
    position, length, par = grader.opening, 0, grader.par()
    outcomes: list[Move | Fault] = []
    for row in transcript.rows:
        before = position
        position, fault = (before, row) if isinstance(row, Fault) else _play(before, row, transcript.secret)
        outcomes.append(fault or grader.move(before, position))
        if not before.is_won:
            length += 1 + surcharge(before, position)
    moves = tuple(move for move in outcomes if isinstance(move, Move))
    return Grade(
        game, moves, position.is_over, par, length, notices, position.basis, **position.rules.weight_flags
    ), outcomes


def _widened(opening: Position, transcript: Transcript) -> Position | None:
    """The last position, if the rows fit only a secret that the list lacks."""
    rows = [row for row in transcript.rows if not isinstance(row, Fault)]
    with suppress(InputError, ContradictionError):
        played = replied(rows) if transcript.secret is None else rows_against(opening.game, rows, transcript.secret)
        last = opening.after(played)
        if last.notices and tuple(last.history) == tuple(played):
            return last
    return None


def _play(before: Position, row: Row, secret: str | None) -> tuple[Position, Fault | None]:
    """The player saw the reply that is given to an illegal guess, so it counts. No other bad move tells anything."""
    game, (guess, reply) = before.game, row

    def fault(kind: str, cause: str) -> Fault:
        return Fault(kind, cause, *row, ignores_replies(before, guess))

    if before.is_won:
        return before, fault("illegal", "The game was already won.")
    if any(guess == played for played, _ in before.history):
        return before, fault("repeated", f"{guess} was played before.")
    objection = forbidden(game, before.history, guess)
    illegal = fault("illegal", objection) if objection else None
    if illegal and reply is None:
        return before, illegal
    if secret is not None:
        try:
            reply = reply_against(game, before.history, row, secret)
        except InputError as error:
            return before, illegal or fault("contradictory", error.cause)
    assert reply is not None
    with suppress(ContradictionError):
        after = before.split(guess).get(reply) if illegal else before.after([(guess, reply)])
        if after is not None and not after.notices:
            return after, illegal
    cause = "contradicts the rows before it" if before.history else "fits no secret"
    return before, illegal or fault("contradictory", f"{guess}={reply} {cause}.")
