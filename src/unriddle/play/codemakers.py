"""The program as codemaker: one that draws a secret, and the devil, who holds none. Neither keeps any state.

The devil compares proved bounds on each reply's worst case, and gives up a larger cell only for one that is proved to
last as long. It searches the largest cell first, and solves small ones exactly whatever the time limit.
"""

import math
import random
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeAlias

from unriddle.analysis.equilibrium.equilibrium_search import hardest_weights, secret_weights
from unriddle.analysis.equilibrium.mixtures import Equilibrium
from unriddle.analysis.equilibrium.storage import read_equilibrium
from unriddle.budget import USUAL_TIME_LIMIT
from unriddle.errors import InputError, NoStrategyError, NotFoundError, Place, TooLargeError
from unriddle.files import FilePath, read_text
from unriddle.games.game import Game, Goal
from unriddle.games.history import TypedHistory, parse_played
from unriddle.games.load import GameLike, load_game
from unriddle.games.rules import Rules
from unriddle.games.tables.stored import plays_alike
from unriddle.games.weights import Weights
from unriddle.kinds.cache import Cache
from unriddle.kinds.position import Position
from unriddle.kinds.registry import among_familiar, locate, start
from unriddle.search.options import Resources

_Bounds: TypeAlias = dict[str, tuple[float, float]]
"""For each reply, in the devil's order: a lower and an upper bound on the least worst case of its cell."""


def draw_secret(
    game: GameLike,
    *,
    weights: Weights | None = None,
    seed: int | None = None,
    equilibrium: bool | Equilibrium | FilePath = False,
) -> str:
    """A random secret, each as likely as its weight. The same seed gives the same secret.

    With `equilibrium` it is drawn as that result or file says. True computes one, unless the cache has it.
    """
    game = load_game(game)
    if equilibrium is not False:
        if weights is not None:
            raise InputError("An equilibrium has a distribution of its own, so weights do not apply.")
        return draw_hard_secret(game, equilibrium, seed)
    return start(Rules(game, game.goal, given_weights=weights)).draw_secret(random.Random(seed))


def draw_hard_secret(
    game: Game,
    source: bool | Equilibrium | FilePath,
    seed: int | None,
    goal: Goal | None = None,
    consistent: bool = False,
    cache: bool = True,
    threads: int | None = None,
    memory: int | None = None,
) -> str:
    """The options count only where the equilibrium is to be computed."""
    if isinstance(source, bool):
        weights = hardest_weights(game, goal, consistent, cache, threads, memory)
    else:
        found = source if isinstance(source, Equilibrium) else read_equilibrium(str(source), read_text(source))
        contents = game.provenance.contents
        has_same_contents = contents is not None and found.game.provenance.contents == contents
        if not (found.game == game or has_same_contents or plays_alike(found.game, game)):
            changed = " as it was then" if found.game.spec == game.spec else ""
            raise InputError(f"That equilibrium is for {found.game.spec}{changed}, not for this {game.spec}.")
        weights = secret_weights(found)
    whole = sum(weights)
    return random.Random(seed).choices(game.secrets, [weight / whole for weight in weights])[0]


def devil_reply(
    game: GameLike,
    history: TypedHistory,
    guess: str,
    *,
    goal: Goal | None = None,
    consistent: bool = False,
    time_limit: float | None = USUAL_TIME_LIMIT,
    effort: float | None = None,
    cache: bool = True,
    threads: int | None = None,
    memory: int | None = None,
) -> str:
    """The reply to `guess` that fits `history` and makes the game longest against the best play.

    Its cell has the greatest least worst case. Ties go to the larger cell, then to the one with the first secret.
    It is the winning reply only if no other fits. A larger cell is given up only for one that is proved to last as
    long. Small cells and play by patterns are exact whatever the time.
    With three pegs and no colour hit yet, it prefers 0A0B to an equal.

    In a game with lies the reply may be false, a winning one too, and ties go to the position of greater volume.
    """
    devil = Devil(Resources(threads, memory, time_limit, effort=effort), Cache(cache))
    position = locate(Rules.of(game, goal, consistent), history, devil.resources.budget)
    place = Place(row=len(position.history) + 1)
    try:
        guess = parse_played(position.game, guess)
    except InputError as error:
        raise error.restated(place=place) from None
    if objection := position.objection(guess):
        raise InputError(f"The guess {guess} is not allowed here: {objection}.", place=place)
    return devil.reply(position, guess)


@dataclass(frozen=True)
class Devil:
    resources: Resources
    """Each reply gets the whole budget."""
    cache: Cache

    def reply(self, position: Position, guess: str) -> str:
        cells = among_familiar(position).devil_cells(guess)
        replies = [reply for reply, cell in cells.items() if not cell.is_won] or list(cells)
        if len(replies) == 1:
            return replies[0]
        bounds = {reply: _plain_bounds(cells[reply]) for reply in replies}
        with suppress(TooLargeError):
            self._narrow(cells, bounds)
        chosen, *others = contenders = _contenders(bounds)
        if others and any(least < most for least, most in map(bounds.__getitem__, contenders)):
            # Some cells had more time than others. The bound that needs no search treats them alike.
            chosen = max(contenders, key=lambda reply: _plain_bounds(cells[reply])[0])
        return chosen

    def _narrow(self, cells: Mapping[str, Position], bounds: _Bounds) -> None:
        """Each cell gets all the time that is left: a later one matters only against settled earlier ones."""
        resources, assured = self.resources.afresh(), -math.inf
        for reply, (least, most) in bounds.items():
            cell = cells[reply]
            if max(least, assured) < most and (not resources.budget.is_spent or not cell.needs_time):
                allowed = resources if cell.needs_time else replace(resources, time_limit=None, effort=None).afresh()
                try:
                    lower, upper = cell.worst_case(allowed, self.cache)
                    bounds[reply] = max(least, lower), min(most, upper)
                except NoStrategyError:
                    bounds[reply] = math.inf, math.inf  # that game never ends
                except NotFoundError:
                    pass
            assured = max(assured, bounds[reply][0])


def _plain_bounds(cell: Position) -> tuple[float, float]:
    return (cell.surcharge, cell.surcharge) if cell.is_over else (cell.fewest_guesses, cell.most_guesses)


def _contenders(bounds: _Bounds) -> list[str]:
    """The replies that assure the longest game that any is proved to assure, or may give a longer one."""
    assured = max(least for least, _ in bounds.values())
    return [reply for reply, (least, most) in bounds.items() if least == assured or most > assured]
