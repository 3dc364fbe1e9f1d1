"""The rules and options of one game, checked before it starts, and the program's moves under them."""

import logging
import random
from dataclasses import replace

from unriddle import limits
from unriddle.advice.advise import advise_at
from unriddle.advice.grade import Grade, grade_from
from unriddle.advice.result import Advice
from unriddle.errors import NoStrategyError, NotFoundError, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.rules import Rules
from unriddle.kinds.cache import Cache
from unriddle.kinds.position import Position
from unriddle.kinds.registry import start
from unriddle.play.codebreakers import random_guess_at
from unriddle.play.codemakers import Devil
from unriddle.play.match import StagedMatch
from unriddle.search.options import Options, Resources, check_number
from unriddle.strategy.tree import Strategy

_SLOW_MOVES = 4
"""The time limit is divided by at most this number for each move's grade, since few moves need all of their share."""


class Setup:
    def __init__(
        self,
        rules: Rules,
        options: Options,
        resources: Resources,
        *,
        strategy: Strategy | None,
        cache: bool,
        at_random: bool,
        seed: int | None,
    ) -> None:
        check_number("The limit on guesses", options.max_guesses, 1)
        self.game, self.at_random = rules.game, at_random
        if not self.game.traits.has_lists and self.game.secret_count > limits.MAX_LISTED:
            raise TooLargeError(f"`play` takes at most {limits.MAX_LISTED} numbers. `advise` takes any.")
        self.opening = start(rules, resources.budget)
        self.opening.check()
        self._first = None if options.first is None else self.game.parse_guess(options.first)
        self._options, self._resources, self._cache = options, resources, Cache(cache)
        self._strategy, self._seed, self._chance = strategy, seed, random.Random(seed)
        self.advice: Advice | None = None
        """Behind the program's latest move."""

    def match(self, secret: str | None, has_devil: bool) -> StagedMatch:
        devil = Devil(self._resources, self._cache) if has_devil else None
        return StagedMatch(
            self.opening, seed=self._seed, secret=secret, max_guesses=self._options.max_guesses, devil=devil
        )

    def next_guess(self, position: Position, *, insist: bool = False) -> str | None:
        """The program's move as breaker, or None once the game is over or it is best to stop."""
        if not self.at_random:
            self.advice = self.advise(position, insist=insist)
            return self.advice.guess
        return self._first if self._first and not position.history else self.random_guess(position)

    def ending(self, position: Position) -> Position:
        """Where `next_guess` gave None: the position with its answer."""
        return position.stopped(self.advice.answer if self.advice else None)

    def random_guess(self, position: Position) -> str | None:
        return random_guess_at(position, random.Random(self._chance.getrandbits(64)))

    def advise(self, position: Position, *, insist: bool = False) -> Advice:
        """Where the limit on guesses cannot be guaranteed, say so and advise without it, unless told to `insist`."""
        self.game.reply_matrix.check_method(self._options.method)
        options = replace(self._options, first=None if position.history else self._first)
        try:
            return advise_at(position, options, self._resources, self._cache, self._strategy)
        except (NoStrategyError, NotFoundError):
            if insist or options.max_guesses is None:
                raise
        logging.getLogger("unriddle").info("No strategy was found that keeps to the limit of %d.", options.max_guesses)
        return advise_at(position, replace(options, max_guesses=None), self._resources, self._cache, self._strategy)

    def grade(self, history: History) -> Grade:
        """Grade the game without the limit on guesses, which a player may well have been unable to guarantee."""
        self.game.reply_matrix.check_method("exact")
        (limit, effort), moves = (self._resources.time_limit, self._resources.effort), min(len(history), _SLOW_MOVES)
        share = replace(self._resources, time_limit=limit and limit / moves, effort=effort and effort / moves).afresh()
        opening = self.opening
        if opening.rules.accuracy is not None:  # risks compare only at one miss cost
            opening = start(replace(opening.rules, accuracy=None, miss_cost=self.advise(opening).miss_cost))
        return grade_from(opening, history, Options(), share, self._cache)
