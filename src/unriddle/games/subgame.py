"""A game with fewer or more guesses than it came with."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from unriddle.errors import InputError
from unriddle.games.arrays import Array
from unriddle.games.game import Game, generates
from unriddle.games.lies import LyingGame
from unriddle.games.offers import Provenance
from unriddle.games.reply_matrix import ReplyMatrix
from unriddle.games.words.fibble import FibbleGame
from unriddle.games.words.word_game import WordGame

_SHARED = "parse_reply", "parse_reply_to", "replies_to", "objection", "answer", "rules_in_words", "traits"


class Subgame(Game):
    """Some secrets and guesses of `whole`, by rising numbers. It has no symmetries, and nothing is cached for it."""

    def __init__(self, whole: Game, secrets: Array, guesses: Array) -> None:
        self.whole, self.kept_secrets, self.kept_guesses = whole, secrets, guesses
        self.spec, self.goal, self.winning_reply = whole.spec, whole.goal, whole.winning_reply
        vars(self).update({name: getattr(whole, name) for name in _SHARED})
        vars(self).update(_apply_rules=whole.unchecked_reply, _parse_played=whole._parse_played)

    @cached_property
    def secrets(self) -> Sequence[str]:
        return tuple(map(self.whole.secrets.__getitem__, self.kept_secrets.tolist()))

    @cached_property
    def guesses(self) -> Sequence[str]:
        return tuple(map(self.whole.guesses.__getitem__, self.kept_guesses.tolist()))

    @property
    def weights(self) -> Sequence[int] | None:
        weights = self.whole.weights
        return weights and [weights[secret] for secret in self.kept_secrets.tolist()]

    def parse_guess(self, text: str) -> str:
        if (guess := self.whole.parse_guess(text)) not in self.reply_matrix.guess_numbers:
            raise InputError(f"{guess} is excluded.")
        return guess

    @cached_property
    def provenance(self) -> Provenance:
        return replace(self.whole.provenance, is_fixed=False)

    @cached_property
    def reply_matrix(self) -> "_Submatrix":
        return _Submatrix(self)


class _Submatrix(ReplyMatrix[Subgame]):
    @property
    def _whole(self) -> ReplyMatrix[Game]:
        return self.game.whole.reply_matrix

    @property
    def label_count(self) -> int:
        return self._whole.label_count

    def fill(self, out: Array, secrets: Array, guesses: Array | None) -> None:
        kept = self.game.kept_guesses
        self._whole.fill(out, self.game.kept_secrets[secrets], kept if guesses is None else kept[guesses])

    def _likeness(self, guess: str, secrets: Array) -> Array:
        return self._whole._likeness(guess, self.game.kept_secrets[secrets])

    @cached_property
    def features(self) -> Array | None:
        features = self._whole.features
        return None if features is None else features[self.game.kept_guesses]

    def played_features(self, guesses: Sequence[str]) -> Array:
        return self._whole.played_features(guesses)


def without(game: Game, guesses: Collection[str]) -> Game:
    """The game in which these are neither guesses nor secrets."""
    if isinstance(game, LyingGame):
        return LyingGame(without(game.truthful, guesses), game.lies)
    if isinstance(game, FibbleGame):
        return FibbleGame(game.truthful._without(guesses))
    if isinstance(game, WordGame) or game.boards is not None:
        return game._without(guesses)
    if game.number_ranges is not None or generates(game) or game.reply_matrix.ends_by_guessing:
        raise InputError(f"The guesses of {game.spec} are generated, not listed, so none can be excluded.")
    struck = guesses if game.winning_reply is not None else ()  # a question may share its name with a secret
    secrets = np.flatnonzero([secret not in struck for secret in game.secrets])
    kept = np.flatnonzero([guess not in guesses for guess in game.guesses])
    if not len(secrets) or not len(kept):
        raise InputError(f"Every {game.traits.guess_words[0] if len(secrets) else 'secret'} is excluded.")
    return Subgame(game, secrets, kept)


def allowing(game: Game, text: str) -> Game:
    """The game itself, or a word game with that guess added to its list. The secrets keep their numbers."""
    return game._allowing(game._parse_played(text))
