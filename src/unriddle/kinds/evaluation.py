"""What a position is worth, and the cache that an evaluation may use."""

import hashlib
import json
from contextlib import AbstractContextManager
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, Protocol, TypeAlias

from unriddle.engine.matrix_search import WorkspaceSupplier
from unriddle.games.game import Game
from unriddle.games.rules import Rules
from unriddle.search.options import Resources

Source: TypeAlias = Literal["search", "cache", "strategy", "patterns"]


@dataclass(frozen=True)
class Best:
    """Guesses that are equally good in total and in the worst case. A value that is not known is None."""

    guesses: tuple[str, ...]
    total: int | None = None
    worst: int | None = None
    cost: Fraction | None = None
    worst_cost: Fraction | None = None


@dataclass(frozen=True)
class Evaluation:
    best: Best
    lower_bound: int
    """On the objective's value."""
    optimal: bool = False
    tied: tuple[str, ...] = ()
    """All guesses that attain the objective's value. Empty where that is not known; then `best` may lack some too."""
    winning: Best | None = None
    """The best among the candidates, where one may be guessed and there was time to find out."""
    source: Source = "search"
    seconds: float = 0.0
    is_estimate: bool = False
    """No complete strategy stands behind the guess, so nothing shows that it keeps to a limit on guesses."""
    wins: int | None = None
    """The weight that is found within the game's own turns, where the best chance was played for."""

    @property
    def preferred(self) -> tuple[str, ...]:
        """The best guesses, candidates first."""
        winning = set(self.winning.guesses if self.winning else ())
        return tuple(sorted(self.best.guesses, key=lambda guess: guess not in winning))


class Cache(Protocol):
    @property
    def remembers(self) -> bool:
        """Whether evaluated positions may be fetched and kept."""

    def fetch(self, fingerprint: str) -> Any: ...

    def keep(self, fingerprint: str, entry: Any) -> None: ...

    def workspace(self, rules: Rules, resources: Resources) -> AbstractContextManager[WorkspaceSupplier]:
        """Lends the whole game's matrix and bounds, if they are kept between searches."""


def fingerprint_for(cache: Cache, game: Game, described: object, data: bytes = b"") -> str | None:
    """None where nothing may be kept. `described` and `data` must hold all that decides the entry, the game too."""
    if not cache.remembers or game.provenance.identity is None:
        return None
    return hashlib.sha256(json.dumps(described).encode() + data).hexdigest()
