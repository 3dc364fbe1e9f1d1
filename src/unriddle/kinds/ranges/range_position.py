"""A position of the Rényi-Ulam game, whose candidates are ranges of numbers."""

import math
import random
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NoReturn

from unriddle.budget import Budget
from unriddle.errors import ContradictionError, InputError, Remedy
from unriddle.games.arrays import History
from unriddle.games.history import false_rows
from unriddle.games.lies import LYING_RATE
from unriddle.games.rules import Rules
from unriddle.games.ulam import Ranges, UlamGame, common, size, spell_counts, spell_set
from unriddle.kinds.cache import Cache
from unriddle.kinds.details import Details, Doubt, Layer
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.game_info import Info, VolumeCounter
from unriddle.kinds.position import Position
from unriddle.kinds.ranges.ulam_bounds import lower_bound
from unriddle.kinds.ranges.ulam_search import UlamSearch
from unriddle.search.counting import volume_bound
from unriddle.search.objective import WORST
from unriddle.search.options import Options, Resources
from unriddle.search.value import Value

_MOST_NAMED = 1_000
_FEW_NUMBERS, _FEW_LIES = 64, 2


class RangePosition(Position):
    game: UlamGame

    @classmethod
    def whole(cls, rules: Rules, budget: Budget | None = None) -> "RangePosition":
        return cls(rules, ())

    @classmethod
    def info(cls, rules: Rules, time_limit: float, volumes: VolumeCounter) -> Info:
        game, count = rules.game, rules.game.secret_count
        worst = volume_bound([0] * game.lies + [count], 2)
        return Info(game, rules.goal, count, None, None, worst, True, {"no": count - 1, "yes": count}, [])

    @cached_property
    def _layers(self) -> list[Ranges]:
        return self.game.layers(self.history)

    @property
    def count(self) -> int:
        return sum(map(size, self._layers))

    def names(self) -> Iterator[str]:
        return (name for layer in self._layers for name in _named(layer))

    def census(self) -> tuple[tuple[str, ...], int]:
        return tuple(sorted(self.names(), key=int)) if self.count <= _MOST_NAMED else (), self.count

    def split(self, guess: str) -> Mapping[str, "RangePosition"]:
        return {reply: cell for reply in self.game.replies_to(guess) if (cell := self._cell(guess, reply))}

    def _cell(self, guess: str, reply: str) -> "RangePosition | None":
        cell = RangePosition(self.rules, (*self.history, (guess, reply)))
        cell._layers = self.game.layers_after(self._layers, guess, reply)
        return cell if cell.count else None

    def reply_counts(self, guess: str) -> Mapping[str, int]:
        inside = self._count_among(self.game.asked(guess, self._layers))
        return {reply: count for reply, count in (("yes", inside), ("no", self.count - inside)) if count}

    def _count_among(self, numbers: Ranges) -> int:
        return sum(size(common(layer, numbers)) for layer in self._layers)

    def details(self) -> Details:
        named = tuple(
            Layer(lies, size(layer), tuple(_named(layer)) if size(layer) <= _MOST_NAMED else ())
            for lies, layer in enumerate(self._layers)
        )
        doubts, layers = [], self.game.layers(())
        for row, (guess, reply) in enumerate(self.history, 1):
            inside = self._count_among(self.game.asked(guess, layers))
            doubts.append(Doubt.among(self.count, row, self.count - inside if reply == "yes" else inside))
            layers = self.game.layers_after(layers, guess, reply)
        return Details(named, tuple(doubts))

    def stands_for(self, guess: str) -> str:
        return spell_set(self.game.asked(guess, self._layers))

    def draw_secret(self, chance: random.Random) -> str:
        if self.rules.given_weights is not None:
            return super().draw_secret(chance)  # the game refuses to list its secrets
        return str(chance.randint(1, self.game.secret_count))

    def draw_candidate(self, chance: random.Random) -> str:
        parts = [part for layer in self._layers for part in layer]
        return str(chance.choice(chance.choices(parts, [*map(len, parts)])[0]))

    def draw_reply(self, guess: str, secret: str, chance: random.Random) -> str:
        truth = super().draw_reply(guess, secret, chance)
        if len(false_rows(self.game, self.history, secret)) >= self.game.lies or chance.random() >= LYING_RATE:
            return truth
        return chance.choice([reply for reply in self.game.replies_to(guess) if reply != truth])

    def draw_guess(self, chance: random.Random) -> NoReturn:
        raise InputError("ulam has no list of questions to draw a random one from.")

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        excess = f"more than {self.game.lies}" if self.game.lies else "one"
        return ContradictionError(f"No number fits: each contradicts {excess} of the replies in rows 1 to {at + 1}.")

    def suited_to(self, options: Options, has_strategy: bool = False) -> Position:
        if has_strategy:
            raise InputError(
                "Advice for ulam is worked out on the spot,", remedy=Remedy("so {} does not apply.", "strategy")
            )
        return self

    def search(self, options: Options, resources: Resources) -> UlamSearch:
        return UlamSearch(self.game, self.history, options, resources)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        search = self.search(options, resources)
        search.improve()
        if (worst := search.upper) is None:
            raise search.not_found()
        guess = self.stands_for(self.game.parse_guess(options.first or spell_counts(search.question)))
        if not guess:
            raise InputError(f"{options.first} asks about no number.")
        value = Value(worst=worst, lower=search.lower, proved=worst == search.lower)
        return Evaluation((guess,), value, seconds=search.seconds)

    def devil_cells(self, guess: str) -> Mapping[str, "RangePosition"]:
        """The greater volume first: a number counts with the ways to place the lies that it has left."""
        left, lies = max(self.fewest_guesses - 1, 0), self.game.lies
        ways = [sum(math.comb(left, told) for told in range(lies - spent + 1)) for spent in range(lies + 1)]

        def volume(cell: RangePosition) -> int:
            return sum(size(layer) * count for layer, count in zip(cell._layers, ways, strict=True))

        return dict(sorted(self.split(guess).items(), key=lambda item: -volume(item[1])))

    @property
    def needs_time(self) -> bool:
        return self.count > _FEW_NUMBERS or self.game.lies > _FEW_LIES

    @property
    def fewest_guesses(self) -> int:
        return lower_bound(tuple(map(size, self._layers)))

    def worst_case(self, resources: Resources, cache: Cache) -> tuple[float, float]:
        search = self.search(Options(WORST), resources)
        search.improve()
        return search.lower, self.most_guesses if search.upper is None else search.upper


def _named(numbers: Ranges) -> Iterator[str]:
    return (str(number) for part in numbers for number in part)
