"""Seeded positions of graded difficulty, each with its prompt, its secret and its best play."""

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from unriddle.advice.grade import Grader, gradable
from unriddle.advice.regret import USUAL_EFFORT
from unriddle.errors import InputError, Remedy
from unriddle.games.game import one_board
from unriddle.games.load import GameLike
from unriddle.games.prompts.prompt import Prompt
from unriddle.games.rules import Rules, require_sure
from unriddle.kinds.cache import Cache
from unriddle.kinds.position import Position
from unriddle.kinds.registry import start
from unriddle.play.match import StagedMatch
from unriddle.results import Displayed
from unriddle.search.options import Options, Resources, check_number

_LEVELS = 5
_WALKS, _MOST_WALKS = 8, 200
"""Random games that are played for a task's own level, and before the whole range is given up."""
_TRIED_GUESSES = 4


@dataclass(frozen=True, repr=False)
class Task(Displayed):
    id: str
    prompt: str
    """What the environment first observes after this history."""
    history: tuple[tuple[str, str], ...]
    secret: str
    candidates: int
    difficulty: int
    """From 1 to 5: the fifth of the range of candidates, on a logarithmic scale."""
    best: tuple[str, ...]
    """The best next guesses, as in `Move`."""
    par: Fraction | None
    """The average of best play from here. With costs it is the expected cost."""
    proved: bool
    """False if the effort ran out, so that `best` and `par` are the best found."""

    _shown = ("id", "history", "secret", "candidates", "par")


def tasks(
    game: GameLike,
    count: int = 10,
    *,
    seed: int = 0,
    candidates: tuple[int, int] = (2, 50),
    max_guesses: int | None = None,
    effort: float | None = None,
    rules: str | None = None,
) -> list[Task]:
    """Positions with the least to the most `candidates`. The same seed gives the same tasks on any machine.

    The difficulties take turns, and a larger count only adds tasks. `effort` is for each task's best play.
    """
    return [*each_task(game, count, seed, candidates, max_guesses, effort, rules)]


def each_task(
    game: GameLike,
    count: int,
    seed: int,
    candidates: tuple[int, int],
    max_guesses: int | None,
    effort: float | None,
    rules: str | None,
) -> Iterator[Task]:
    check_number("The count", count, 1)
    check_number("The seed", seed, 0)
    check_number("The limit on guesses", max_guesses, 1)
    resources = Resources(effort=USUAL_EFFORT if effort is None else effort)
    game = gradable(game)
    require_sure(game, "A task")
    prompt = Prompt(game, max_guesses, rules)
    drawer = _Drawer(start(Rules.of(game)), candidates, prompt.turns)
    for number in range(count):
        position, secret = drawer.draw(number % _LEVELS + 1, random.Random(f"task {seed} {number}"))
        grader, history = Grader(position, Options(), resources, Cache()), tuple(position.history)
        best, proved = grader.best()
        level, text = drawer.level(position.count), prompt.text(history)
        yield Task(f"{seed}-{number + 1}", text, history, secret, position.count, level, best, grader.par(), proved)


class _Drawer:
    """Plays at random against a drawn secret, until few enough candidates are left."""

    def __init__(self, opening: Position, candidates: tuple[int, int], turns: int) -> None:
        match candidates:
            case (int(least), int(most)) if 1 <= least <= most:
                self._least, self._most = least, min(most, opening.count)
            case _:
                raise InputError(f"The candidates should be a rising range from 1 up, not {candidates!r:.40}.")
        if least > opening.count:
            raise InputError(f"{opening.game.spec} starts with {opening.count} candidates, so none has {least}.")
        self._opening, self._turns = opening, turns
        self._drawn: set[object] = set()

    def level(self, count: int) -> int:
        """Whole numbers are compared, so that no rounding can differ between machines."""
        least, end = self._least, self._most + 1
        return sum(count**_LEVELS >= least ** (_LEVELS - level) * end**level for level in range(_LEVELS))

    def draw(self, level: int, chance: random.Random) -> tuple[Position, str]:
        """A new task of that level. Failing that, the nearest level will do, and then a task that was drawn before."""
        found: list[tuple[Position, str]] = []

        def flaws(task: tuple[Position, str]) -> tuple[bool, int]:
            return (tuple(task[0].history), task[1]) in self._drawn, abs(self.level(task[0].count) - level)

        for walk in range(1, _MOST_WALKS + 1):
            found += self._walk(level, chance)
            if found and (flaws(best := min(found, key=flaws)) == (False, 0) or walk >= _WALKS):
                self._drawn.add((tuple(best[0].history), best[1]))
                return best
        cause = (
            f"Random play of {self._opening.game.spec} met no position with {self._least} to {self._most} candidates"
        )
        raise InputError(f"{cause} and turns to spare.", remedy=Remedy("Widen {}.", "candidates"))

    def _walk(self, level: int, chance: random.Random) -> Iterator[tuple[Position, str]]:
        """The positions of one game that lie in the range. Two turns are kept back where there are several."""
        position, secret = self._opening, self._opening.draw_secret(chance)
        while not position.is_over:
            if self._least <= position.count <= self._most:
                yield position, secret
            if self._distance(position, level) <= 0 or len(position.history) + 2 >= self._turns:
                return
            tried = [after for _ in range(_TRIED_GUESSES) if (after := self._step(position, secret, chance))]
            if not tried:
                return
            distances = [self._distance(after, level) for after in tried]
            position = min(zip(distances, tried, strict=True), key=lambda pair: (pair[0] < 0, abs(pair[0])))[1]

    def _distance(self, position: Position, level: int) -> float:
        """Levels above the wanted one."""
        if position.is_over or position.count < self._least:
            return -math.inf
        return _LEVELS + 1 - level if position.count > self._most else self.level(position.count) - level

    def _step(self, position: Position, secret: str, chance: random.Random) -> Position | None:
        """After a random guess, or None if the game refuses it."""
        game = position.game
        if game.code_format is None and game is one_board(game):
            guess = position.draw_guess(chance)
        elif game is one_board(game):
            guess = position.draw_candidate(chance)
        else:
            guess = chance.choice(one_board(game).familiar.secrets)
        if guess is None or any(guess == played for played, _ in position.history):
            return None
        with suppress(InputError):
            match = StagedMatch(position, secret=secret, max_guesses=self._turns, liar=chance)
            match.guess(guess)
            return match.position
        return None
