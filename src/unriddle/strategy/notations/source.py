"""The text of a strategy file, read token by token, with line and column for every complaint."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

from unriddle import limits
from unriddle.errors import InputError, Place, TooLargeError, UnriddleError
from unriddle.files import CONTROL, place_in
from unriddle.games.game import Game, Goal
from unriddle.games.weights import Weighting
from unriddle.strategy.nesting import TOO_DEEP
from unriddle.strategy.tree import Leaf, Node

WORD = r'[^\s()\[\]{},;:*#="]+'
"""Anything that could be meant as a guess. Whether it is one is for the game to say."""
_BLANK = re.compile(r"\s*")
_WORD = re.compile(WORD)
# In Arai's notation # is also an entry, which a line break may put first.
_COMMENT = re.compile(r"\A(?:\s*#.*)+|^[ \t]*(?://|#(?![ \t]*(?:\)|$))).*", re.MULTILINE)
_Error = TypeVar("_Error", bound=UnriddleError)


def printable(message: str) -> str:
    return CONTROL.sub(lambda found: repr(found[0])[1:-1], message)


class Source:
    def __init__(self, name: str, text: str) -> None:
        self.name, self.text = name, _COMMENT.sub(lambda comment: re.sub(".", " ", comment[0]), text)
        """The text has blanks in place of comments."""
        self.notes: list[tuple[int, str]] = []
        """What is amiss but does not stop the reading, each with its position."""
        self.move_to(0)

    def move_to(self, position: int) -> None:
        """Go to the first token from `position` on."""
        blank = _BLANK.match(self.text, position)
        assert blank
        self.at = blank.end()

    @property
    def ended(self) -> bool:
        return self.at == len(self.text)

    def take(self, token: str | re.Pattern[str]) -> str:
        """Pass over the token if it is next, and return it. Otherwise return the empty string."""
        if isinstance(token, str):
            taken = token if self.text.startswith(token, self.at) else ""
        else:
            taken = found[0] if (found := token.match(self.text, self.at)) else ""
        self.move_to(self.at + len(taken))
        return taken

    def expect(self, token: str | re.Pattern[str], what: str = "") -> str:
        if taken := self.take(token):
            return taken
        raise self.expected(what or repr(token))

    def guess(self, depth: int) -> str:
        """The guess that follows `depth` others."""
        self.check_depth(depth, self.at)
        return self.expect(_WORD, "a guess")

    def check_depth(self, depth: int, position: int) -> None:
        if depth >= limits.MAX_DEPTH:
            raise self.blame(position, TooLargeError(TOO_DEEP))

    def expected(self, what: str) -> InputError:
        if self.ended:
            return self.blame(len(self.text.rstrip()), InputError(f"Expected {what}, but the file ends."))
        found = self.text[self.at : self.at + 12].split()[0]
        return self.blame(self.at, InputError(f"Expected {what}, but found {found!r}."))

    def place(self, position: int) -> Place:
        return place_in(self.name, self.text, position)

    def blame(self, position: int, error: _Error) -> _Error:
        """A copy of `error` that has this place."""
        placed = error.restated(place=self.place(position))
        placed.args = (printable(placed.cause),)
        return placed


@dataclass(frozen=True)
class Draft:
    """A file that has been parsed. Most notations mean nothing more until the game is known."""

    tree: Callable[[Game, Goal], Node | Leaf]
    codes: Collection[str] = ()
    """The distinct guesses and secrets that it spells out."""
    secret_count: int | None = None
    game: Game | None = None
    goal: Goal | None = None
    weights: Weighting | None = None
    miss_cost: Fraction | None = None
