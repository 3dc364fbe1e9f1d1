"""From a spec to its game."""

from collections.abc import Callable, Mapping
from typing import Any

from unriddle.errors import InputError, unknown
from unriddle.games import pegs
from unriddle.games.game import Game
from unriddle.games.spec import Spec

_FAMILIES: dict[str, Callable[[Spec], Game]] = {"mastermind": pegs.load, "ab": pegs.load, "bulls": pegs.load}
_RESTORERS: dict[str, Callable[[str, Mapping[str, Any]], Game]] = {}
"""For the families that read files. Each takes the spec and contents of any shape, and checks both."""


def load_game(spec: str | Game) -> Game:
    """The game that `spec` names, such as `"mastermind:5x8"` or `"ab,leading-zero=no"`. A game is returned as it is."""
    if isinstance(spec, Game):
        return spec
    parsed = Spec.parse(spec)
    if parsed.family not in _FAMILIES:
        raise unknown("game", parsed.family, _FAMILIES)
    return _FAMILIES[parsed.family](parsed)


def restore_game(spec: str, contents: object) -> Game:
    """The game whose `_contents` these are. The files that `spec` names are not read."""
    family = Spec.parse(spec).family
    if family not in _RESTORERS:
        raise InputError(f'The game {spec[:80]!r} is not read from files, so it takes no "contents".')
    if not isinstance(contents, Mapping):
        raise InputError('"contents" should be an object.')
    return _RESTORERS[family](spec, contents)
