"""A request as a worker sees it, and the library's errors as the page sees them."""

import hashlib
import secrets
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Any

from cachetools import LRUCache

import unriddle
from unriddle import errors, store
from unriddle.front.json_output import error_fields
from unriddle.games.game import Game
from unriddle.kinds import cache
from unriddle.names import right_so_often
from unriddle.web.protocol import Fields, required

_KINDS = (
    (errors.TooLargeError, "too-large"),
    (errors.ContradictionError, "contradiction"),
    (errors.InvalidStrategyError, "invalid-strategy"),
    (errors.NoStrategyError, "no-strategy"),
    (errors.NotFoundError, "not-found"),
)
_OPTION_WORDS = {"max_guesses": "the limit on guesses", "first": "the first guess", "consistent": "consistent play"}
_games = LRUCache[object, tuple[Game, list[str]]](4)
"""The latest, each with what loading it had to say. A page asks about one game many times."""
_uploader = ""
"""The client whose uploads may be in this process's caches."""


@dataclass(frozen=True)
class Task:
    fields: Fields
    uploads: Mapping[str, bytes]
    notices: list[str]
    report: Callable[[Fields], None]

    def __getitem__(self, key: str) -> Any:
        return required(self.fields, key)

    def get(self, key: str, default: object = None) -> Any:
        return self.fields.get(key, default)

    def given(self, *keys: str) -> Fields:
        return {key: self.fields[key] for key in keys if key in self.fields}

    def state_accuracy(self, subject: str, accuracy: Fraction | None) -> None:
        """In a game with a risk, the page shows it among the notices."""
        if accuracy is not None:
            self.notices.append(right_so_often(subject, accuracy))

    def game(self) -> Game:
        key = self["game"], *((name, hashlib.sha256(data).digest()) for name, data in self.uploads.items())
        if key not in _games:
            _games[key] = unriddle.load_game(self["game"]), [*self.notices]
        game, notices = _games[key]
        self.notices.extend(notices)
        return game


def keep_apart(client: str | None, has_uploads: bool) -> None:
    """Call before each task. An answer from a cache would show that someone else has uploaded the same file."""
    global _uploader
    store.scope = (client or secrets.token_hex(16)) if has_uploads else ""
    if has_uploads and store.scope != _uploader:
        if _uploader:
            _games.clear()
            cache.forget()
        _uploader = store.scope


def failure(error: errors.UnriddleError) -> Fields:
    kind = next((name for kind, name in _KINDS if isinstance(error, kind)), "input")
    place = asdict(error.place or errors.Place())
    numbers = {key: place[key] for key in ("row", "line", "column") if place[key] is not None}
    missing = {"missing": error.name} if isinstance(error, errors.NotUploadedError) else {}
    asked = {"ambiguities": [*map(asdict, error.ambiguities)]} if isinstance(error, errors.AmbiguousError) else {}
    return {"kind": kind, **error_fields(error, option_in_words), "cause": error.cause, **numbers, **missing, **asked}


def option_in_words(option: errors.Option) -> str:
    """As the page labels it, such as "the time limit" or "the method two-phase"."""
    name = _OPTION_WORDS.get(option.name, "the " + option.name.replace("_", " "))
    return name if option.value is None or option.value is True else f"{name} {option.value}"
