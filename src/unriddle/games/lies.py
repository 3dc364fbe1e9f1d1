"""Any game, with up to a fixed number of false replies."""

from abc import abstractmethod
from collections import Counter
from dataclasses import replace
from functools import cached_property
from operator import attrgetter
from typing import Any, NoReturn

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game, require_plain
from unriddle.games.offers import Provenance, Traits
from unriddle.games.reply_matrix import NoMatrix

LYING_RATE = 0.3
"""The chance that the program, as codemaker, lies while it has a lie spare."""
NO_AVERAGE = (
    "With lies no average is defined: the number of guesses depends on when and how the codemaker lies, and the rules "
    "give no chances for that. Use the objective worst."
)


def _from_truthful(name: str) -> Any:
    """A member that lies do not change."""
    return property(attrgetter(f"truthful.{name}"))


class UnreliableGame(Game):
    """The secrets and guesses of `truthful`, under a rule by which replies may be false."""

    truthful: Game

    @cached_property
    def traits(self) -> Traits:
        return Traits(self.truthful.traits.guess_words, has_average=False, shares_subtrees=self.lies > 0)

    secrets = _from_truthful("secrets")
    guesses = _from_truthful("guesses")
    secret_count = _from_truthful("secret_count")
    guess_count = _from_truthful("guess_count")
    code_format = _from_truthful("code_format")
    remark = _from_truthful("remark")
    parse_guess = _from_truthful("parse_guess")
    _parse_played = _from_truthful("_parse_played")
    parse_secret = _from_truthful("parse_secret")
    parse_reply = _from_truthful("parse_reply")
    parse_reply_to = _from_truthful("parse_reply_to")
    replies_to = _from_truthful("replies_to")
    refusal = _from_truthful("refusal")
    answer = _from_truthful("answer")

    def _apply_rules(self, guess: str, secret: str) -> str:
        return self.truthful.unchecked_reply(guess, secret)

    @cached_property
    def provenance(self) -> Provenance:
        return replace(self.truthful.provenance, spec=self.spec)

    @cached_property
    def reply_matrix(self) -> Any:
        """Code that takes every reply for true must not get a matrix from this game."""
        return NoMatrix(self, self.refuse)

    @abstractmethod
    def refuse(self, need: str = "This needs true replies") -> NoReturn: ...

    @abstractmethod
    def misfits(self, guess: str, reply: str) -> Array:
        """[secret]: the row does not fit it. A candidate has at most `lies` such rows."""

    @abstractmethod
    def fitting_replies(self, guess: str, secrets: Array) -> Counter[str]:
        """For each reply, how many of `secrets` it fits."""


class LyingGame(UnreliableGame):
    """`reply` is the true reply. A winning one may be false, so no reply ends the game: one answer must remain.

    A position is the lies that each secret has *spare*: `lies`, less the replies that it contradicts.
    """

    def __init__(self, truthful: Game, lies: int) -> None:
        if lies > limits.MAX_LIES:
            raise TooLargeError(f"A game can have at most {limits.MAX_LIES} lies. Only ulam:N takes more.")
        if isinstance(truthful, UnreliableGame):
            raise InputError(f"{truthful.spec[:80]} has lies of its own. Leave out lies={lies}.")
        require_plain(truthful, "The option lies")
        if truthful.reply_matrix.features is not None:
            raise InputError(
                "Hard mode binds a player to earlier replies, which may be lies. Leave out one of the two."
            )
        self.truthful, self.lies = truthful, lies
        self.spec, self.goal, self.winning_reply = f"{truthful.spec},lies={lies}", "determine", None

    @cached_property
    def familiar(self) -> "LyingGame":
        return self if self.truthful.familiar is self.truthful else LyingGame(self.truthful.familiar, self.lies)

    def spare(self, history: History) -> Array:
        """[secret]: the lies that it has spare. Below 0 it is no candidate."""
        spare = np.full(len(self.secrets), self.lies, np.int64)
        for guess, reply in history:
            spare -= self.misfits(guess, reply)
        return spare

    def misfits(self, guess: str, reply: str) -> Array:
        row = np.ones(len(self.secrets), bool)
        row[self.truthful.reply_matrix.cells(guess, np.arange(len(row))).get(reply, [])] = False
        return row

    def fitting_replies(self, guess: str, secrets: Array) -> Counter[str]:
        return Counter({reply: len(cell) for reply, cell in self.truthful.reply_matrix.cells(guess, secrets).items()})

    def rules_in_words(self) -> list[str]:
        some = "One reply may be a lie" if self.lies == 1 else f"Up to {self.lies} replies may be lies"
        winning = "" if self.truthful.winning_reply is None else ", even a winning one"
        return [*self.truthful.rules_in_words(), f"{some}{winning}. The game ends when one answer remains."]

    def refuse(self, need: str = "This needs true replies") -> NoReturn:
        raise InputError(f"{need}, so it does not apply to {self.spec}. Leave out lies={self.lies}.")


def without_lies(game: Game) -> Game:
    return game.truthful if isinstance(game, UnreliableGame) else game


def require_truth(game: Game, need: str) -> None:
    """Refuse a game whose replies may be false. `need` says why, as in "A puzzle's clues are all true"."""
    if isinstance(game, UnreliableGame):
        game.refuse(need)
