"""`info`, and Huang's reply volumes: the largest cell that each reply has under any guess."""

from collections import Counter
from collections.abc import Mapping, Sequence

from unriddle.analysis.classes.guesses import classes
from unriddle.errors import InputError
from unriddle.games.game import Game, Goal
from unriddle.games.load import GameLike
from unriddle.games.rules import Rules
from unriddle.kinds.game_info import Info
from unriddle.kinds.registry import position_class

_MOST_SECONDS = 86_400
# Replies are scored by name, so that `info` never waits for a kernel to load or compile.
_MAX_CODES = 100_000
_MAX_PAIRS = 400_000


def info(game: GameLike, goal: Goal | None = None, *, time_limit: float = 20.0) -> Info:
    """Counts, lower bounds and reply volumes. A large peg game is not listed, so any size is answered at once.

    `time_limit` is for a game in the language, or a large table. What its checks leave open is None. Raises
    `NotFoundError` if the time runs out before the secrets are counted.
    """
    if not (isinstance(time_limit, int | float) and 0 < time_limit <= _MOST_SECONDS):
        raise InputError(f"The time limit must be a positive number of seconds up to a day, not {time_limit!r}.")
    rules = Rules.of(game, goal)
    return position_class(rules.game).info(rules, time_limit, reply_volumes)


def reply_volumes(game: Game) -> Mapping[str, int] | None:
    """From the smallest volume up. None where the game is too large for a prompt answer."""
    volumes = _scored(game) if game.sat_reasoner is None else game.sat_reasoner.volumes()
    if volumes is None:
        return None
    return dict(sorted(volumes.items(), key=lambda item: (item[1], item[0])))


def _scored(game: Game) -> Mapping[str, int] | None:
    if max(game.secret_count, game.guess_count) > _MAX_CODES:
        return None
    guesses = _openings(game)
    if len(guesses) * game.secret_count > _MAX_PAIRS:
        return None
    volumes: Counter[str] = Counter()
    for guess in guesses:
        volumes |= Counter(game.reply(guess, secret) for secret in game.secrets)
    return volumes


def _openings(game: Game) -> Sequence[str]:
    """Every guess gives each reply as many secrets as one of these does."""
    if game.symmetries is None:
        return game.guesses
    found = classes(game, by="colour" if game.symmetries.replies_by_peg else "constraint")
    return [each.guess for each in found.classes]
