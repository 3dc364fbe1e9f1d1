"""From a spec to its game."""

from collections.abc import Callable

from unriddle.errors import unknown
from unriddle.games import pegs
from unriddle.games.game import Game
from unriddle.games.spec import Spec

_FAMILIES: dict[str, Callable[[Spec], Game]] = {"mastermind": pegs.load, "ab": pegs.load, "bulls": pegs.load}


def load_game(spec: str | Game) -> Game:
    """The game that `spec` names, such as `"mastermind:5x8"` or `"ab,leading-zero=no"`. A game is returned as it is."""
    if isinstance(spec, Game):
        return spec
    parsed = Spec.parse(spec)
    if parsed.family not in _FAMILIES:
        raise unknown("game", parsed.family, _FAMILIES)
    return _FAMILIES[parsed.family](parsed)
