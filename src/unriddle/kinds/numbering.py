"""Between the names and the numbers of a listed game, and the positions that hold their candidates by number."""

from collections.abc import Iterator

import numpy as np

from unriddle import limits
from unriddle.budget import Budget
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game
from unriddle.games.listing import list_in_time
from unriddle.games.pegs.peg_game import PegGame
from unriddle.games.rules import Rules
from unriddle.kinds.fingerprint import find_guesses
from unriddle.kinds.position import Position

_SPELLED_FROM = 100_000  # codes: from here on, naming them all takes a good part of a second
_MOST_SPELLED = 50_000


class Numbering:
    """By the game's lists."""

    avoids_lists = False

    def __init__(self, game: Game) -> None:
        self.game = game

    def all_secrets(self) -> Array:
        return np.arange(len(self.game.secrets))

    def secret_names(self, secrets: Array) -> Iterator[str]:
        return map(self.game.secrets.__getitem__, secrets.tolist())

    def guess_name(self, guess: int) -> str:
        return self.game.guesses[guess]

    def guess_number(self, guess: str) -> int:
        return self.game.reply_matrix.guess_numbers[guess]

    def own_guesses(self, secrets: Array) -> Array:
        """The guess that wins on each, or -1."""
        own: Array = self.game.reply_matrix.own_guess[secrets]
        return own

    def cells(self, guess: str, secrets: Array) -> dict[str, Array]:
        return self.game.reply_matrix.cells(guess, secrets)


class CodeNumbering(Numbering):
    """By rows of colours. Only the codes that are asked for get a name."""

    game: PegGame
    avoids_lists = True

    def all_secrets(self) -> Array:
        return np.arange(self.game.secret_count)

    def secret_names(self, secrets: Array) -> Iterator[str]:
        codes = self.game.symmetries.secrets
        return (self.game.spell(codes[secret].tolist()) for secret in secrets)

    def guess_name(self, guess: int) -> str:
        return self.game.spell(self.game.symmetries.guesses[guess].tolist())

    def guess_number(self, guess: str) -> int:
        return int(find_guesses(self.game.symmetries, np.array([self.game.colours(guess)]))[0])

    def own_guesses(self, secrets: Array) -> Array:
        symmetry = self.game.symmetries
        return secrets if symmetry.secrets is symmetry.guesses else find_guesses(symmetry, symmetry.secrets[secrets])

    def cells(self, guess: str, secrets: Array) -> dict[str, Array]:
        matrix, number = self.game.reply_matrix, np.array([self.guess_number(guess)])
        if self.game.is_plain and len(secrets) > self.game.guess_count // 8:
            labels = matrix.labels(number)[0][secrets]  # guess and secret may swap, and a row is quicker than a column
        else:
            labels = matrix.labels(secrets, number)[:, 0]
        cells = (secrets[labels == label] for label in np.flatnonzero(np.bincount(labels)).tolist())
        return {self.game.unchecked_reply(guess, next(self.secret_names(cell))): cell for cell in cells}


def numbering_for(game: Game) -> Numbering:
    if isinstance(game, PegGame) and _SPELLED_FROM <= max(game.secret_count, game.guess_count) <= limits.MAX_LISTED:
        return CodeNumbering(game)
    return Numbering(game)


class NumberedPosition(Position):
    def __init__(self, rules: Rules, history: History, numbers: Array) -> None:
        """`numbers` are rising."""
        super().__init__(rules, history)
        self.numbers, self._numbering = numbers, numbering_for(rules.game)

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> Position:
        list_in_time(rules.game, budget or Budget())
        return cls(rules, (), numbering_for(rules.game).all_secrets())

    @property
    def count(self) -> int:
        return len(self.numbers)

    def names(self) -> Iterator[str]:
        return self._named(self.numbers)

    @property
    def is_slow_to_reach(self) -> bool:
        return self._numbering.avoids_lists

    def census(self) -> tuple[tuple[str, ...], int]:
        if self._numbering.avoids_lists and self.count > _MOST_SPELLED:
            return (), self.count
        return tuple(self._named(self.numbers)), self.count

    def _named(self, numbers: Array) -> Iterator[str]:
        return self._numbering.secret_names(numbers)
