"""Fibble: Wordle in which exactly one tile lies in every row but the winning one."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NoReturn

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.codes.spellings import feedback_of, parse_slots
from unriddle.games.lies import UnreliableGame
from unriddle.games.offers import Traits
from unriddle.games.words.word_game import WordGame


class FibbleGame(UnreliableGame):
    """`reply` is the true row of tiles. A row that is all green is the win, and is never shown otherwise."""

    truthful: WordGame

    def __init__(self, truthful: WordGame) -> None:
        if truthful.length > limits.MAX_FIBBLE_LETTERS:
            raise TooLargeError(
                f"With fibble=yes a word can have at most {limits.MAX_FIBBLE_LETTERS} letters, not {truthful.length}."
            )
        self.truthful = truthful
        self.spec, self.goal, self.winning_reply = f"{truthful.spec},fibble=yes", "reveal", truthful.winning_reply

    @cached_property
    def traits(self) -> Traits:
        return replace(self.truthful.traits, has_average=False, has_random_lies=True)

    @property
    def weights(self) -> Sequence[int] | None:
        return self.truthful.weights

    @cached_property
    def familiar(self) -> "FibbleGame":
        return self if self.truthful.familiar is self.truthful else FibbleGame(self.truthful.familiar)

    def rules_in_words(self) -> list[str]:
        return [*self.truthful.rules_in_words(), "Exactly one tile is false in every reply but the winning one."]

    def parse_reply(self, text: str) -> str:
        """With a false tile, even rows such as GGGGY occur."""
        return parse_slots(feedback_of(text), self.truthful.length)

    def parse_reply_to(self, guess: str, text: str) -> str:
        reply = self.parse_reply(text)
        self.truthful._check_echo(guess, text)
        return reply

    def false_tiles(self, guess: str, shown: str) -> Array:
        """[secret, place]: its true tile is not the one shown."""
        false = np.zeros((self.secret_count, len(shown)), bool)
        for truth, cell in self.truthful.reply_matrix.cells(guess, np.arange(self.secret_count)).items():
            false[cell] = [ours != theirs for ours, theirs in zip(truth, shown, strict=True)]
        return false

    def misfits(self, guess: str, reply: str) -> Array:
        would_win: Array = np.arange(self.secret_count) == self.reply_matrix.secret_numbers.get(guess, -1)
        if reply == self.winning_reply:
            return ~would_win
        misfits: Array = would_win | (self.false_tiles(guess, reply).sum(axis=1) != 1)
        return misfits

    def fitting_replies(self, guess: str, secrets: Array) -> Counter[str]:
        sizes: Counter[str] = Counter()
        for truth, cell in self.truthful.reply_matrix.cells(guess, secrets).items():
            sizes.update(dict.fromkeys(self.shown_for(truth), len(cell)))
        return sizes

    def shown_for(self, truth: str) -> list[str]:
        """The rows that may be shown in place of the true one."""
        changed = {truth[:at] + tile + truth[at + 1 :] for at in range(len(truth)) for tile in "GYB"}
        return [truth] if truth == self.winning_reply else sorted(changed - {truth, str(self.winning_reply)})

    def may_show(self, truth: str, shown: str) -> bool:
        return shown in self.shown_for(truth)

    @staticmethod
    def refuse(need: str = "") -> NoReturn:
        raise InputError(
            "Only `advise`, `play` and `grade` take fibble=yes: a word may show any of several rows of tiles, and "
            "neither the searches nor strategies allow for that. Leave it out, or use lies=N for whole replies that "
            "are false."
        )
