"""A mix for each side, and what the codebreaker's guarantees."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from unriddle.analysis.classes.secrets import secret_classes
from unriddle.errors import InputError
from unriddle.games.game import Game, Goal, require_plain
from unriddle.games.rules import check_rules
from unriddle.results import Displayed
from unriddle.strategy.tree import Strategy


@dataclass(frozen=True)
class SecretShare:
    """The codemaker takes this class with `probability`, and then any of its secrets alike."""

    secrets: tuple[str, ...] = field(repr=False)
    probability: Fraction

    @property
    def example(self) -> str:
        return self.secrets[0]

    @property
    def size(self) -> int:
        return len(self.secrets)


@dataclass(frozen=True)
class TreeShare:
    """The codebreaker takes this strategy with `probability`, and plays it under a uniformly random symmetry."""

    strategy: Strategy
    probability: Fraction
    means: tuple[Fraction, ...]
    """[class]: the guesses that each of its secrets then needs on average."""


@dataclass(frozen=True, repr=False)
class Equilibrium(Displayed):
    game: Game
    goal: Goal
    max_guesses: int | None
    consistent: bool
    classes: tuple[SecretShare, ...]
    mixture: tuple[TreeShare, ...]
    lower_bound: Fraction
    """No strategy averages fewer guesses against `classes`."""
    seconds: float = field(default=0.0, compare=False)

    @property
    def upper_bound(self) -> Fraction:
        """What `mixture` averages against the worst secret."""
        parts = ([tree.probability * mean for mean in tree.means] for tree in self.mixture)
        return max(sum(column, Fraction()) for column in zip(*parts, strict=True))

    @property
    def optimal(self) -> bool:
        return self.lower_bound == self.upper_bound

    @property
    def value(self) -> Fraction | None:
        """None unless the bounds meet."""
        return self.lower_bound if self.optimal else None


class SecretGroups:
    """The secrets by class.

    A uniformly random symmetry takes a secret to each of its class alike. So a tree played under one needs, on any
    secret, its mean over the class, and the codemaker loses nothing by treating the secrets of a class alike.
    """

    def __init__(self, game: Game) -> None:
        members: dict[int, list[int]] = {}
        for secret, number in enumerate(secret_classes(game).tolist()):
            members.setdefault(number, []).append(secret)
        self._secrets, self._members = game.secrets, list(members.values())
        self.sizes = [len(group) for group in self._members]

    def totals(self, needed: Sequence[int]) -> tuple[int, ...]:
        return tuple(sum(int(needed[secret]) for secret in group) for group in self._members)

    def means(self, totals: Sequence[int]) -> tuple[Fraction, ...]:
        return tuple(Fraction(total, size) for total, size in zip(totals, self.sizes, strict=True))

    def shares(self, chances: Sequence[Fraction]) -> tuple[SecretShare, ...]:
        names = (tuple(self._secrets[secret] for secret in group) for group in self._members)
        return tuple(map(SecretShare, names, chances))

    def whole_weights(self, chances: Sequence[Fraction]) -> list[int]:
        """[class]: the least whole weight of each of its secrets."""
        each = [chance / size for chance, size in zip(chances, self.sizes, strict=True)]
        scale = math.lcm(*(chance.denominator for chance in each))
        return [int(chance * scale) for chance in each]

    def by_secret(self, weights: Sequence[int]) -> list[int]:
        spread = {secret: weight for group, weight in zip(self._members, weights, strict=True) for secret in group}
        return [spread[secret] for secret in range(len(spread))]


def check_game(game: Game) -> None:
    check_rules(game, game.goal)
    require_plain(game, "An equilibrium")
    if not game.traits.has_average:
        raise InputError(
            f"An equilibrium is about the average number of guesses, and {game.spec} has only a worst case. "
            "`solve` finds that."
        )
