"""Dordle and Quordle: each guess is played on several boards, whose words are drawn independently."""

import itertools
import math
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NoReturn

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Boards, Game
from unriddle.games.offers import Traits
from unriddle.games.reply_matrix import NoMatrix
from unriddle.games.words.word_game import WordGame
from unriddle.readers.words.letters import letters

SOLVED = "-"
"""What a board shows that was solved in an earlier row."""
HIDDEN = "?"
"""Stands for tiles that the player cannot see. It rules out no word, not even the guess."""
SEPARATOR = "/"


class BoardsGame(Game):
    """A secret is `drill/bumpy` and a reply `GGGGG/BBBBB`. The game is won once every board's word was guessed."""

    def __init__(self, single: WordGame, count: int) -> None:
        self.single, self.count = single, count
        self.spec, self.goal = f"{single.spec},boards={count}", "reveal"
        self.winning_reply = SEPARATOR.join([str(single.winning_reply)] * count)

    @property
    def boards(self) -> Boards:
        return Boards(self.single, self.count)

    @cached_property
    def traits(self) -> Traits:
        return replace(
            self.single.traits,
            when_too_large="`advise` and `play` take any number of words.",
            has_products=True,
            reply_depends_on="the boards that were solved before",
        )

    @cached_property
    def secrets(self) -> Sequence[str]:
        """Every combination of words. Only a complete strategy needs this list."""
        if self.secret_count > limits.MAX_BOARD_COMBINATIONS:
            raise TooLargeError(
                f"{self.spec} has more than {limits.MAX_BOARD_COMBINATIONS:,} combinations of words, the most that "
                f"are listed. {self.traits.when_too_large}"
            )
        return tuple(map(SEPARATOR.join, itertools.product(self.single.secrets, repeat=self.count)))

    @property
    def secret_count(self) -> int:
        return int(self.single.secret_count**self.count)

    @property
    def guesses(self) -> Sequence[str]:
        return self.single.guesses

    @property
    def weights(self) -> Sequence[int] | None:
        if self.single.weights is None or not self.secrets:
            return None
        return [*map(math.prod, itertools.product(self.single.weights, repeat=self.count))]

    def words(self, secret: str) -> list[str]:
        """The word of each board. The secret is cut by length, since an equation may hold the separator."""
        spelled, length = letters(secret), self.single.length
        return ["".join(spelled[at : at + length]) for at in range(0, len(spelled), length + 1)]

    def parse_guess(self, text: str) -> str:
        return self.single.parse_guess(text)

    def _parse_played(self, text: str) -> str:
        return self.single._parse_played(text)

    def refusal(self, guess: str) -> str | None:
        return self.single.refusal(guess)

    @cached_property
    def familiar(self) -> "BoardsGame":
        return self if self.single.familiar is self.single else BoardsGame(self.single.familiar, self.count)

    def _without(self, guesses: Collection[str]) -> "BoardsGame":
        return BoardsGame(self.single._without(guesses), self.count)

    def _allowing(self, guess: str) -> "BoardsGame":
        return BoardsGame(self.single._allowing(guess), self.count)

    def parse_secret(self, text: str) -> str:
        words = re.split(r"\s*[/,]\s*|\s+", text.strip())
        words = words if len(words) == self.count else self.words(text.strip())
        if len(words) != self.count:
            example = SEPARATOR.join([self.single.secrets[0]] * self.count)
            raise InputError(f"{text[:80]!r} is not a word for each of {self.count} boards, as in {example}.")
        return SEPARATOR.join(map(self.single.parse_secret, words))

    def parse_reply(self, text: str) -> str:
        parts = re.split("[/|]" if re.search("[/|]", text) else r"[,\s]+", text.strip())
        if len(parts) != self.count:
            raise InputError(
                f"{text[:80]!r} is not a reply for each of {self.count} boards. "
                f"Put {SEPARATOR} between them, and write {SOLVED} for a board that was solved earlier, "
                f"or {HIDDEN} for one that is hidden."
            )
        replies = [self._parse_board(part.strip()) for part in parts]
        if set(replies) == {SOLVED}:
            raise InputError("That reply shows every board as solved earlier, so the game was over before it.")
        return SEPARATOR.join(replies)

    def _parse_board(self, text: str) -> str:
        if text in (HIDDEN, HIDDEN * self.single.length):
            return HIDDEN
        return SOLVED if text == SOLVED else self.single.parse_reply(text)

    def may_show(self, truth: str, shown: str) -> bool:
        pairs = zip(truth.split(SEPARATOR), shown.split(SEPARATOR), strict=True)
        return all(seen in (true, HIDDEN) for true, seen in pairs)

    def _apply_rules(self, guess: str, secret: str) -> str:
        return SEPARATOR.join(self.single.unchecked_reply(guess, word) for word in self.words(secret))

    def reply_after(self, guess: str, secret: str, history: History) -> str:
        played = {earlier for earlier, _ in history}
        shown = zip(self.words(self.parse_secret(secret)), self.reply(guess, secret).split(SEPARATOR), strict=True)
        return SEPARATOR.join(SOLVED if word in played else reply for word, reply in shown)

    def is_win(self, reply: str) -> bool:
        return set(reply.split(SEPARATOR)) <= {SOLVED, self.single.winning_reply}

    def rules_in_words(self) -> list[str]:
        return [
            f"Each guess is played on {self.count} boards, and each board's word must be guessed. On each board:",
            *self.single.rules_in_words(),
            f"The boards' replies stand side by side with {SEPARATOR} between them. A solved board shows {SOLVED}.",
        ]

    @property
    def _contents(self) -> Mapping[str, Any] | None:
        return self.single.provenance.contents

    @cached_property
    def reply_matrix(self) -> Any:
        """A reply depends on the boards that were solved earlier, so no matrix holds it."""
        return NoMatrix(self, self.refuse)

    def refuse(self, what: str = "This command") -> NoReturn:
        raise InputError(f"{what} applies to one board only, and {self.spec} has {self.count}.")
