"""Games that come built with the language. docs/catalogue.md describes each."""

import importlib

from unriddle.games.game import Game
from unriddle.games.spec import Spec

BUILDERS = {
    "coins": "coins.build",
    "string-matching": "mastermind.string_matching",
    "set-mastermind": "mastermind.with_sets",
    "ask-mastermind": "mastermind.with_questions",
    "bags": "bags.build",
    "blackbox": "blackbox.build",
    "code777": "code777.build",
}
_HAVE_TWINS = {"blackbox"}


def load(spec: Spec) -> Game:
    from unriddle.games.catalogue.twins import UpToTwins
    from unriddle.games.logic.game import LogicGame

    module, function = BUILDERS[spec.family].split(".")
    own = Spec(spec.family, spec.argument, {key: value for key, value in spec.options.items() if key != "symmetry"})
    size, builder = getattr(importlib.import_module(f"{__name__}.{module}"), function)(own)
    name = f"{spec.family}:{size}" + "".join(f",{key}={value.lower()}" for key, value in sorted(spec.options.items()))
    kind = (
        UpToTwins if spec.family in _HAVE_TWINS and spec.choice("twins", ("either", "apart")) == "either" else LogicGame
    )
    return kind(name, builder._description(), symmetric=spec.switch("symmetry", True))
