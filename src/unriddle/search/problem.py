"""A position to solve, and the checks that every search makes before it starts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unriddle.errors import NoStrategyError
from unriddle.games.arrays import Array, History, distinct
from unriddle.games.game import Game, Goal, has_matrix
from unriddle.games.logic.files import twins_advice
from unriddle.games.rules import Rules
from unriddle.games.weights import Weighting
from unriddle.search.counting import counting_bounds, weighted_bound


@dataclass(frozen=True, eq=False)
class Problem:
    game: Game
    goal: Goal
    consistent: bool
    candidates: Array
    """Indices into the game's secrets, rising."""
    weights: Sequence[int] | None
    """One for each candidate."""
    history: History = ()
    """What led here. It matters only where it decides which guesses are legal."""
    weighting: Weighting | None = None
    """In a whole game: the weights that its strategy keeps."""

    @classmethod
    def whole(cls, rules: Rules) -> "Problem":
        secrets = np.arange(len(rules.game.secrets))
        return cls(rules.game, rules.goal, rules.consistent, secrets, rules.weights, weighting=rules.weighting)

    def narrowed(self, candidates: Array, history: History) -> "Problem":
        """A later position of a whole game. If all that is left weighs nothing, it is weighed alike."""
        weights = self.weights and [self.weights[secret] for secret in candidates.tolist()]
        weights = weights if weights and any(weights) else None
        return Problem(self.game, self.goal, self.consistent, candidates, weights, history)

    @property
    def weight(self) -> int:
        return len(self.candidates) if self.weights is None else sum(self.weights)

    @property
    def weight_array(self) -> Array:
        """[candidate]: its weight, which is 1 where none are given."""
        return np.array(self.weights or [1] * len(self.candidates), np.int64)

    @cached_property
    def names(self) -> list[str]:
        secrets = self.game.secrets
        return [secrets[secret] for secret in self.candidates.tolist()]

    @cached_property
    def answers(self) -> Array:
        """[candidate]: a number for what has to be found out about it."""
        asked = map(self.game.answer, self.names) if self.goal == "determine" else self.names
        numbers: dict[str, int] = {}
        return np.array([numbers.setdefault(answer, len(numbers)) for answer in asked], np.int32)

    @property
    def reveals(self) -> bool:
        """Whether the kernels play until the secret is guessed."""
        return self.goal == "reveal" or self.game.reply_matrix.ends_by_guessing

    @property
    def is_settled(self) -> bool:
        return not self.answers.any()

    @property
    def is_partial(self) -> bool:
        """Whether some candidates share an answer."""
        return bool(self.answers.max() + 1 < len(self.candidates))

    @cached_property
    def is_weighted(self) -> bool:
        """False where the weights only scale the total."""
        return self.weights is not None and len(set(self.weights)) > 1

    def likeliest(self, count: int) -> tuple[tuple[str, float], ...]:
        """Up to so many candidates with their chances, where those differ."""
        if not self.is_weighted:
            return ()
        weights, name = self.weight_array, self.game.reply_matrix.secret_at
        order = np.argsort(-weights, kind="stable")[:count]
        names = map(name, self.candidates[order].tolist())
        return tuple(zip(names, (weights[order] / weights.sum()).tolist(), strict=True))

    @cached_property
    def revealed(self) -> Array | None:
        """The features that a legal guess must have. None where that rule does not apply or candidates alone play."""
        features = self.game.reply_matrix.features
        if features is None or self.consistent:
            return None
        played = self.game.reply_matrix.played_features([guess for guess, _ in self.history])
        shared: Array = np.bitwise_or.reduce(played) & features[self.game.reply_matrix.own_guess[self.candidates[0]]]
        return shared

    def legal_guesses(self) -> Array:
        """Rising."""
        matrix = self.game.reply_matrix
        if self.consistent:
            own = matrix.own_guess[self.candidates]
            return distinct(own[own >= 0])
        if matrix.features is not None and self.revealed is not None:
            return np.flatnonzero(~(self.revealed & ~matrix.features).any(axis=1))
        return np.arange(self.game.guess_count)

    def counting_bounds(self) -> tuple[int, int]:
        """Lower bounds on the total and the worst case."""
        total, worst = counting_bounds(self.game, self.goal, int(self.answers.max()) + 1)
        if self.weights is not None:
            total = total * min(self.weights) if self.is_partial else weighted_bound(self.game, self.goal, self.weights)
        return total, worst

    @cached_property
    def has_dead_ends(self) -> bool:
        """Whether play could leave candidates of which none may be guessed, and no other legal guess."""
        return self.consistent and bool((self.game.reply_matrix.own_guess[self.candidates] < 0).any())

    def check(self) -> None:
        """Refuse unless, dead ends apart, every subset of the candidates can be finished. Searches rely on that."""
        game = self.game
        if game.guess_generator and not has_matrix(game):  # its search finds out as it goes
            return
        unguessable = np.flatnonzero(game.reply_matrix.own_guess[self.candidates] < 0)
        if not len(unguessable):
            return
        example = self.names[unguessable[0]]
        if self.goal == "reveal":
            raise NoStrategyError(
                f"The secret {example} is not a legal guess, so it cannot be revealed. Use the goal `determine`."
            )
        self.require_distinct()

    def require_distinct(self) -> None:
        if groups := self.confused():
            listing = _abridged([_abridged(group, ", ") for group in groups], "; ")
            guess = self.game.traits.guess_words[0]
            cause = f"No {guess} tells these secrets apart, so there is no strategy: {listing}."
            raise NoStrategyError(cause + twins_advice(self.game))

    def confused(self) -> list[list[str]]:
        """The groups of candidates that differ in their answers but in no reply."""
        if self.game.reply_matrix.tells_all_apart:
            return []
        groups, step = [np.arange(len(self.candidates))], 256
        for start in range(0, self.game.guess_count, step):
            guesses = np.arange(start, min(start + step, self.game.guess_count))
            members = np.concatenate(groups)
            owners = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
            labels = self.game.reply_matrix.labels(self.candidates[members], guesses)
            refined = defaultdict(list)
            for member, owner, row in zip(members.tolist(), owners.tolist(), labels, strict=True):
                refined[owner, row.tobytes()].append(member)
            groups = [np.array(group) for group in refined.values() if len(set(self.answers[group])) > 1]
            if not groups:
                break
        return [[self.names[member] for member in group] for group in groups]


def _abridged(items: Sequence[str], separator: str, shown: int = 12) -> str:
    return separator.join([*items[:shown], f"and {len(items) - shown} more"] if len(items) > shown else items)
