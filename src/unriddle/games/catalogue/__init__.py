"""Games that come built with the language. docs/reference/games.md describes each."""

from collections.abc import Callable
from typing import Any

from unriddle.games import families
from unriddle.games.game import Game
from unriddle.games.spec import Spec

BUILDERS = [entry.name for entry in families.REGISTRY if entry.builder]
"""The families that are written in the language."""


def load(spec: Spec, build: Callable[[Spec], tuple[str, Any]]) -> Game:
    from unriddle.games.logic.logic_game import LogicGame
    from unriddle.games.logic.twins import UpToTwins

    spec.allow(families.option_names(spec.family))
    size, builder = build(spec)
    name = f"{spec.family}:{size}" + "".join(f",{key}={value.lower()}" for key, value in sorted(spec.options.items()))
    joins_twins = spec.family == "blackbox" and spec.choice("twins", ("either", "apart")) == "either"
    kind = UpToTwins if joins_twins else LogicGame
    return kind(name, builder._description(), symmetric=spec.switch("symmetry", True))
