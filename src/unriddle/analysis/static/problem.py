"""What static sets need to know of a game."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from unriddle import limits
from unriddle.analysis.static.pairs import confused
from unriddle.errors import InputError, TooLargeError
from unriddle.games.game import Game
from unriddle.games.lies import without_lies
from unriddle.games.rules import check_rules
from unriddle.search.problem import Problem


class StaticRules:
    def __init__(self, game: Game) -> None:
        check_rules(game, game.goal)
        self.game, self.truthful = game, without_lies(game)
        self.need = 2 * game.lies + 1
        # A game without a matrix of true replies refuses here, with its own reason.
        self.width = max(self.truthful.reply_matrix.label_count - (self.truthful.winning_reply is None), 2)
        """No guess has more replies."""
        if self.truthful.reply_matrix.features is not None:
            raise InputError("Hard mode binds a guess to earlier replies, and a static set has none. Leave out hard.")
        if self.truthful.secret_count > limits.MAX_SEARCHED:
            raise TooLargeError(
                f"{game.spec} has {self.truthful.secret_count} secrets, and `static` takes at most "
                f"{limits.MAX_SEARCHED}. Use a smaller game."
            )
        self.everything = np.arange(len(self.truthful.secrets))
        self.problem = Problem(self.truthful, "determine", False, self.everything, None)

    @cached_property
    def answer_count(self) -> int:
        return int(self.problem.answers.max()) + 1

    def confusion(self, guesses: Sequence[str]) -> tuple[str, str] | None:
        """Two secrets that the guesses confuse. It goes by their names, and uses no matrix of a search."""
        labels = np.zeros((len(self.everything), len(guesses)), np.uint16)
        for column, guess in zip(labels.T, guesses, strict=True):
            for label, cell in enumerate(self.truthful.reply_matrix.cells(guess, self.everything).values()):
                column[cell] = label
        pairs = confused(labels, self.problem.answers, self.need).tolist()
        if not pairs:
            return None
        first, second = min(pairs)
        return self.problem.names[first], self.problem.names[second]
