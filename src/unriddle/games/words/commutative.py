"""Nerdle with commutative answers: a guess also wins if it is the secret with its operands swapped.

Every other guess gets its tiles from the secret as it is written. So the secrets of one *class*, on which the same
guesses win, can still be told apart, and they cannot be merged into one.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from unriddle.errors import InputError
from unriddle.games.arrays import WIN, Array
from unriddle.games.game import Neighbour
from unriddle.games.reply_matrix import NoMatrix
from unriddle.games.words.generated import commutes
from unriddle.games.words.word_game import WordGame


class CommutativeGame(WordGame):
    @cached_property
    def plain(self) -> WordGame:
        """The same equations, where only the secret itself wins."""
        settings = replace(self.settings, spec=self.spec.replace(",commutative=yes", ""))
        return WordGame(settings, self.secrets, self.guesses)

    def _apply_rules(self, guess: str, secret: str) -> str:
        return str(self.winning_reply) if commutes(guess, secret) else super()._apply_rules(guess, secret)

    def rules_in_words(self) -> list[str]:
        return [*super().rules_in_words(), "The secret with its operands swapped wins too, as 2+1=3 does for 1+2=3."]

    @cached_property
    def guess_classes(self) -> Array:
        """[guess]: the first guess that wins on the same secrets."""
        classes, heads = np.arange(self.guess_count, dtype=np.int32), defaultdict[str, list[int]](list)
        for number, guess in enumerate(self.guesses):
            alike = heads["".join(sorted(guess)) + guess.partition("=")[2]]
            classes[number] = next((head for head in alike if commutes(guess, self.guesses[head])), number)
            if classes[number] == number:
                alike.append(number)
        return classes

    @cached_property
    def secret_classes(self) -> Array:
        classes: Array = self.guess_classes[self.reply_matrix.own_guess]
        return classes

    def labels(self, secrets: Array, guesses: Array | None = None) -> Array:
        """As `ReplyMatrix.labels`, but a guess may have the label `WIN` several times."""
        labels = self.plain.reply_matrix.labels(secrets, guesses)
        classes = self.guess_classes if guesses is None else self.guess_classes[guesses]
        labels[self.secret_classes[secrets, None] == classes] = WIN
        return labels

    @cached_property
    def reply_matrix(self) -> Any:
        """The engine, its bounds and the checker rely on one winner for each guess, so they must get no labels."""
        return _Cells(self, self.refuse)

    @cached_property
    def _neighbours(self) -> Sequence[Neighbour]:
        return [Neighbour("swapped operands do not win", self.plain, self.plain.spec)]

    def refuse(self, what: str = "This command") -> NoReturn:
        raise InputError(f"{what} needs each guess to win on one secret only. Leave out commutative=yes.")


class _Cells(NoMatrix):
    game: CommutativeGame

    def cells(self, guess: str, secrets: Array) -> dict[str, Array]:
        """Only a secret without a black tile has the symbols of the guess, and might commute with it."""
        game, cells = self.game, {}
        wins = np.zeros(game.secret_count, bool)
        for reply, cell in game.plain.reply_matrix.cells(guess, secrets).items():
            if "B" not in reply:
                wins[cell] = [commutes(guess, game.secrets[secret]) for secret in cell.tolist()]
            cells[reply] = cell[~wins[cell]]
        cells[str(game.winning_reply)] = secrets[wins[secrets]]
        return {reply: cell for reply, cell in cells.items() if len(cell)}
