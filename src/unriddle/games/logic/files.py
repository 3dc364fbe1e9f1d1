"""Games in the language, from a `.game` file or from what a strategy carries."""

import re
from collections.abc import Mapping
from typing import Any

from unriddle.errors import InputError
from unriddle.files import read_text
from unriddle.games.game import Game
from unriddle.games.spec import Spec

GAME_SPEC = re.compile(r"(.+?\.game)\s*(,[^,=]*=.*|,[^/\\]*)?", re.IGNORECASE)


def load(spec: str, contents: Mapping[str, Any] | None = None) -> Game:
    """With `contents`, the file that `spec` names is not read."""
    from unriddle.games.logic.logic_game import LogicGame
    from unriddle.games.logic.parser import parse
    from unriddle.games.logic.twins import UpToTwins

    found = GAME_SPEC.fullmatch(spec)
    assert found is not None
    options = Spec.parse(f"file{found[2] or ''}")
    options.allow(["symmetry", "twins"])
    if options.argument:
        raise InputError(f"In the game {spec[:80]!r}, {options.argument[:40]!r} should have the form key=value.")
    text = read_text(found[1]) if contents is None else contents.get("text")
    if not isinstance(text, str):
        raise InputError('"contents" should hold the game under "text".')
    kind = UpToTwins if options.choice("twins", ("apart", "merge")) == "merge" else LogicGame
    return kind(spec, parse(text, found[1]), text, options.switch("symmetry", True))


def twins_advice(game: Game) -> str:
    """For the end of a message about secrets that nothing tells apart. Empty unless the game is a `.game` file."""
    found = GAME_SPEC.fullmatch(game.spec)
    return f" To make them one answer, add the option twins=merge, as in {found[1]},twins=merge" if found else ""
