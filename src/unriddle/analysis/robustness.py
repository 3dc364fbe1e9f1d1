"""Which secrets hold out longest against a known strategy, whichever symmetric variant of it is played (Arai).

The variant under a symmetry g needs as many guesses for a secret s as the strategy itself needs for g⁻¹(s). As g runs
through the group, g⁻¹(s) visits every member of the class of s equally often. So one replay stands for all variants.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from unriddle.analysis.classes.secrets import secret_classes
from unriddle.files import FilePath
from unriddle.games.game import Game, Goal
from unriddle.games.load import GameLike
from unriddle.kinds.registry import verifier_of
from unriddle.results import Displayed
from unriddle.strategy.replay import Score, tally
from unriddle.strategy.storage import as_strategy
from unriddle.strategy.tree import Strategy, weights_of


@dataclass(frozen=True)
class SecretClass:
    """The guesses that any one member needs, over all variants of the strategy."""

    example: str
    """The first member."""
    size: int
    least: int
    greatest: int
    mean: Fraction
    distribution: Mapping[int, int]
    """From a number of guesses to the members that need it. Over `size`, it is the share of the variants."""


@dataclass(frozen=True, repr=False)
class Robustness(Displayed):
    game: Game
    goal: Goal
    score: Score
    classes: tuple[SecretClass, ...]
    """In the order of their first members."""

    @property
    def best_by_least(self) -> tuple[SecretClass, ...]:
        """The classes that are sure to last longest."""
        most = max(each.least for each in self.classes)
        return tuple(each for each in self.classes if each.least == most)

    @property
    def best_by_mean(self) -> tuple[SecretClass, ...]:
        """The classes that last longest against a variant drawn at random."""
        most = max(each.mean for each in self.classes)
        return tuple(each for each in self.classes if each.mean == most)


def codemaker(strategy: Strategy | FilePath, game: GameLike | None = None, *, goal: Goal | None = None) -> Robustness:
    """How each class of secrets fares against a strategy, or the one in a file. `game` and `goal` replace its own.

    Raises `InvalidStrategyError` for the first secret on which it fails.
    """
    strategy = as_strategy(strategy, game, goal)
    game, needed = strategy.game, verifier_of(strategy.game).guesses_needed(strategy)
    members = defaultdict(list)
    for secret, number in enumerate(secret_classes(game).tolist()):
        members[number].append(secret)
    classes = (_summary(game.secrets[own[0]], [needed[secret] for secret in own]) for own in members.values())
    return Robustness(
        game, strategy.goal, tally(needed, weights_of(strategy), has_lies=not game.traits.has_average), tuple(classes)
    )


def _summary(example: str, needed: list[int]) -> SecretClass:
    mean, distribution = Fraction(sum(needed), len(needed)), dict(sorted(Counter(needed).items()))
    return SecretClass(example, len(needed), min(needed), max(needed), mean, distribution)
