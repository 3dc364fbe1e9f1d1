"""Games that come built with the language. docs/reference/games.md describes each."""

from unriddle.games import families
from unriddle.games.game import Game
from unriddle.games.spec import Spec

BUILDERS = {entry.name: entry.builder for entry in families.REGISTRY if entry.builder}
"""The families that are written in the language."""


def load(spec: Spec) -> Game:
    from unriddle.games.logic.logic_game import LogicGame
    from unriddle.games.logic.twins import UpToTwins

    spec.allow(families.option_names(spec.family))
    size, builder = families.function(BUILDERS[spec.family])(spec)
    name = f"{spec.family}:{size}" + "".join(f",{key}={value.lower()}" for key, value in sorted(spec.options.items()))
    joins_twins = spec.family == "blackbox" and spec.choice("twins", ("either", "apart")) == "either"
    kind = UpToTwins if joins_twins else LogicGame
    return kind(name, builder._description(), symmetric=spec.switch("symmetry", True))
