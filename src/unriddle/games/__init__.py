"""What a game is, and the families of games."""

import sys
from types import ModuleType


class _Package(ModuleType):
    """The public function `unriddle.games` has this package's name, and importing the package would hide it."""

    def __call__(self, name: str | None = None) -> object:
        """Every family of games, or only the one with this name."""
        from unriddle.games.families import games

        return games(name)


sys.modules[__name__].__class__ = _Package
