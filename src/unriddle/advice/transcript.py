"""A game on one line of JSON, and its grade. A bad move is marked, and the other moves are graded."""

import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn

from unriddle.advice.grade import Grade, Grader, Move, ignores_replies, surcharge
from unriddle.errors import ContradictionError, InputError
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.history import Row, forbidden, parse_rows, replied, reply_against, rows_against
from unriddle.games.prompts.messages import move_in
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
    start: History = ()
    """The rows that the player was given. They get no grade."""


@dataclass(frozen=True)
class GradedGame:
    grade: Grade
    """Of the good moves."""
    outcomes: list[Move | Fault]
    """Of every row."""
    won: bool
    """Whether it was finished within the turns."""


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
    given, typed = ([], history) if guesses is None else ([] if history is None else history, guesses)
    if not (isinstance(typed, list) and isinstance(given, list)) or (guesses is not None and secret is None):
        raise InputError(_FORMS)
    if not typed:
        raise InputError("There is no move to grade.")
    if secret is not None:
        if not isinstance(secret := _text(secret), str):
            raise InputError(f"The secret should be a string, not {secret!r:.40}.")
        given = rows_against(game, given, secret)  # refuses a secret that the game lacks
    rows, played = list[Row | Fault](), {guess for guess, _ in given}
    for row in with_share_text(game, typed) if guesses is None else [(guess, None) for guess in typed]:
        rows.append(read := _read_row(game, row, secret is not None, played))
        if not isinstance(read, Fault):
            played.add(read[0])
    return Transcript(tuple(rows), secret, tuple(given))


def _text(value: object) -> Any:
    return str(value) if type(value) is int else value


def _read_row(game: Game, typed: Any, has_secret: bool, played: Collection[str]) -> Row | Fault:
    is_pair = isinstance(typed, list | tuple) and len(typed) == 2
    given = typed if is_pair else (typed, None)
    try:
        [(guess, reply)] = _parsed(game, (_text(typed[0]), _text(typed[1])) if is_pair else typed, played)
    except InputError as error:
        return Fault("unreadable", error.cause, *given)
    except ValueError:  # a share grid holds several rows
        return Fault("unreadable", "Give one guess and its reply.", *given)
    if reply is None and not has_secret:
        return Fault("unreadable", f"{guess} has no reply.", guess)
    return guess, reply


def _parsed(game: Game, row: Any, played: Collection[str]) -> list[Row]:
    """The guess of a pair may be a player's whole message."""
    try:
        return parse_rows(game, [row], may_skip=True)
    except InputError:
        if not (isinstance(row, tuple) and isinstance(row[0], str)):
            raise
    return parse_rows(game, [(move_in(game, row[0], played), row[1])], may_skip=True)


def grade_transcript(grader: Grader, transcript: Transcript) -> GradedGame:
    game, notices = grader.opening.game, tuple[str, ...]()
    if grader.opening.basis is not None and (last := _widened(grader.opening, transcript)):
        grader = Grader(start(last.rules), grader.options, grader.resources, grader.cache, grader.lists_best)
        notices = last.notices
    position = grader.opening.after(transcript.start)
    length, par, used = 0, grader.par(position), len(transcript.start)
    outcomes: list[Move | Fault] = []
    for row in transcript.rows:
        before = position
        position, fault = (before, row) if isinstance(row, Fault) else _play(before, row, transcript.secret)
        outcomes.append(fault or grader.move(before, position))
        if not before.is_won:
            length += 1 + surcharge(before, position)
        if not (before.is_over or (game.traits.turns and position is before and _was_refused(fault))):
            used += 1 + surcharge(before, position)
    moves = tuple(move for move in outcomes if isinstance(move, Move))
    grade = Grade(game, moves, position.is_over, par, length, notices, position.basis, **position.rules.weight_flags)
    turns = grader.options.max_guesses or game.traits.turns
    return GradedGame(grade, outcomes, position.is_over and (turns is None or used <= turns))


def _was_refused(fault: Fault | None) -> bool:
    """A game with turns of its own counts none for such a move."""
    return fault is not None and fault.kind in ("unreadable", "illegal") and fault.reply is None


def _widened(opening: Position, transcript: Transcript) -> Position | None:
    """The last position, if the rows fit only a secret that the list lacks."""
    rows = [*transcript.start, *(row for row in transcript.rows if not isinstance(row, Fault))]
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
    if not game.traits.has_random_lies and any(guess == played for played, _ in before.history):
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
