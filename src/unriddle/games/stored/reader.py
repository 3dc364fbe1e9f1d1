"""From a file that `save_game` wrote, or the copy that a strategy carries, to its game. Nothing in it is trusted."""

import base64
import json
import re
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from unriddle.errors import InputError, Place, Remedy
from unriddle.files import read_text
from unriddle.games.arrays import Array
from unriddle.games.families import GAME_FORMAT
from unriddle.games.game import Game, as_goal
from unriddle.games.spec import Spec
from unriddle.games.stored.members import stored_names, stored_weights
from unriddle.games.stored.stored_game import (
    DIGITS,
    PACKED_VERSION,
    PLAIN_VERSION,
    StoredGame,
    check_size,
    digit_count,
    empty_numbers,
    own_secrets,
    wrong_win,
)

_KEYS = "format", "version", "goal", "secrets", "guesses", "weights", "replies", "winning_reply", "table"
_RECORDS, _ENCODING = re.compile(r"\s*\[\s*\{"), re.compile(r".*,\s*encoding\s*=([^,]*)", re.IGNORECASE)
_GUESS = re.compile(r",\s*guess\s*=", re.IGNORECASE)
_OTHER_FILE = re.compile(r'"format"\s*:\s*"unriddle-(strategy|equilibrium)"')


def load(spec: str) -> Game:
    found = re.fullmatch(r"(.+?\.json)\s*(,[^,=]*=.*)?", spec, re.IGNORECASE)
    assert found is not None
    path = found[1]
    text = read_text(path, encoding[1].strip() if (encoding := _ENCODING.search(found[2] or "")) else None)
    if _RECORDS.match(text) or (_GUESS.search(found[2] or "") and GAME_FORMAT not in text):
        from unriddle.games.tables.loader import load as load_table

        return load_table(spec)
    Spec.parse(f"saved{found[2] or ''}").allow(())
    if other := _OTHER_FILE.search(text):
        kind = "a strategy" if other[1] == "strategy" else "an equilibrium"
        raise InputError(f"{path} holds {kind}, not a game. `verify` reads it. Here name the game that it is for.")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError("Not valid JSON.", place=Place(path, error.lineno, error.colno)) from None
    except (ValueError, RecursionError):  # a number that is too long, or nesting that is too deep
        document = None
    if not isinstance(document, dict) or document.get("format") != GAME_FORMAT:
        raise InputError(
            f'{path} is not a game: it lacks "format": "{GAME_FORMAT}". `save_game` writes one. '
            "A table in JSON is an array of records."
        )
    try:
        return _game_of(path, document)
    except InputError as error:
        raise error.restated(place=Place(path)) from None


def restore(spec: str, contents: Mapping[str, Any]) -> Game:
    """A large game is carried only as a digest. It is then read from its file, if it was saved and is unchanged."""
    if "digest" not in contents:
        return _game_of(spec, contents)
    cause, remedy = f"The game {spec[:80]!r} is too large to be stored here", Remedy("Give it with {}.", "game")
    if not re.fullmatch(r".+\.json", spec, re.IGNORECASE | re.ASCII):
        raise InputError(f"{cause}.", remedy=remedy)
    try:
        game = load(spec)
    except InputError as error:
        raise InputError(f"{cause}, and its own file does not open. {error}", remedy=remedy) from None
    if game.provenance.contents != contents:
        raise InputError(f"{cause}, and its own file has changed.", remedy=remedy)
    return game


def _game_of(spec: str, contents: Mapping[str, Any]) -> StoredGame:
    version = contents.get("version")
    if contents.get("format") != GAME_FORMAT:
        raise InputError(f'The game lacks "format": "{GAME_FORMAT}".')
    if type(version) is not int or version not in (PLAIN_VERSION, PACKED_VERSION):
        raise InputError(f"The game has version {version!r:.20}, and this unriddle reads up to {PACKED_VERSION}.")
    for key in contents:
        if key not in _KEYS:
            raise InputError(f"The key {key!r:.40} does not belong in a game. The keys are {', '.join(_KEYS)}.")
    goal, secrets, replies = (
        as_goal(contents.get("goal")),
        stored_names(contents, "secrets"),
        stored_names(contents, "replies"),
    )
    guesses = secrets if contents.get("guesses") is None else stored_names(contents, "guesses")
    check_size("The game", len(secrets), len(guesses))
    read_table = _numbers if version == PLAIN_VERSION else _unpacked
    numbers = read_table(contents.get("table"), guesses, len(secrets), len(replies))
    winning_reply = contents.get("winning_reply")
    if winning_reply is not None or goal == "reveal":
        if winning_reply not in replies:
            raise InputError('"winning_reply" should be one of "replies".')
        if (wrong := wrong_win(numbers, own_secrets(guesses, secrets), replies.index(winning_reply))) is not None:
            guess = guesses[wrong]
            raise InputError(
                f"A guess must get the winning reply exactly when it is the secret. That fails for {guess!r:.40}."
            )
    return StoredGame(
        spec,
        goal=goal,
        secrets=secrets,
        guesses=guesses,
        replies=replies,
        numbers=numbers,
        winning_reply=winning_reply,
        weights=stored_weights(contents.get("weights"), len(secrets)),
    )


def _numbers(rows: object, guesses: list[str], secrets: int, replies: int) -> Array:
    """[guess, secret]: an index into the replies."""
    if not isinstance(rows, list) or len(rows) != len(guesses):
        raise InputError(f'"table" should be a list with a string for each of the {len(guesses)} guesses.')
    width, values = digit_count(replies), np.full(256, replies)  # any other character gives a number out of range
    values[DIGITS] = np.arange(len(DIGITS))
    powers = len(DIGITS) ** np.arange(width)[::-1]
    numbers = empty_numbers("the game", len(guesses), secrets, replies)
    for out, guess, row in zip(numbers, guesses, rows, strict=True):
        if not isinstance(row, str) or len(row) != secrets * width:
            raise InputError(f'In "table", the row of {guess!r:.40} should have {secrets * width} characters.')
        digits = values[np.frombuffer(row.encode("ascii", "replace"), np.uint8)]
        found = digits.reshape(secrets, width) @ powers
        if found.max() >= replies:
            raise InputError(f'In "table", the row of {guess!r:.40} holds something that is the number of no reply.')
        out[:] = found
    return numbers


def _unpacked(strips: object, guesses: list[str], secrets: int, replies: int) -> Array:
    """As `_numbers`, from a compressed table. No string is unpacked beyond the size that the names give."""
    fault = InputError(f'"table" should hold the numbers of {len(guesses)} times {secrets} replies, compressed.')
    if not isinstance(strips, list):
        raise fault
    numbers = empty_numbers("the game", len(guesses), secrets, replies)
    unfilled = numbers.reshape(-1)
    for strip in strips:
        unpacker = zlib.decompressobj()
        try:
            data = unpacker.decompress(base64.b64decode(strip, validate=True), unfilled.nbytes + 1)
            found = np.frombuffer(data, numbers.dtype.newbyteorder("<"))
        except (TypeError, ValueError, zlib.error):
            raise fault from None
        if not unpacker.eof or len(found) > len(unfilled) or found.max(initial=0) >= replies:
            raise fault
        unfilled[: len(found)] = found
        unfilled = unfilled[len(found) :]
    if len(unfilled):
        raise fault
    return numbers
