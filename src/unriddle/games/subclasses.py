"""What a user's own subclass of `Game` goes through each time that it enters the library."""

import copy
from collections import Counter
from numbers import Integral

from unriddle.errors import InputError
from unriddle.games.game import Game, as_goal, is_users_class, refresh
from unriddle.games.lies import LyingGame, UnreliableGame
from unriddle.games.reply_matrix import ReplyMatrix
from unriddle.games.weights import check_total


def admit(game: Game) -> Game:
    """The game to work on. Raises `InputError` for a class that the searches would get wrong."""
    if isinstance(game, LyingGame):
        admit(game.truthful)
    if not is_users_class(game):
        return game
    refresh(game)
    as_goal(game.goal)
    if type(game.reply_matrix) is ReplyMatrix:
        _check_names(game)
        if game.winning_reply is not None and type(game).surcharge is not Game.surcharge:
            raise _fault(game, "has both a surcharge and a winning reply. Surcharges need winning_reply = None")
    _check_weights(game)
    if game.lies and not isinstance(game, UnreliableGame) and game.number_ranges is None:
        return _with_lies(game)
    return game


def _check_names(game: Game) -> None:
    for what, names in ("secrets", game.secrets), ("guesses", game.guesses):
        if not hasattr(names, "__getitem__") or not len(names) or not all(isinstance(name, str) for name in names):
            raise _fault(game, f"needs a list of one or more strings as its {what}. `game_from` takes other values")
        [(name, count)] = Counter(names).most_common(1)
        if count > 1:
            raise _fault(game, f"lists {name!r:.60} twice among its {what}")


def _check_weights(game: Game) -> None:
    if (weights := game.weights) is None:
        return
    is_list = hasattr(weights, "__getitem__") and not hasattr(weights, "keys") and len(weights) == game.secret_count
    if not is_list or not all(isinstance(weight, Integral) and int(weight) >= 0 for weight in weights):
        raise _fault(game, "needs as its weights a list with a whole number of 0 or more for each secret")
    check_total(game.spec, [int(weight) for weight in weights])


def _with_lies(game: Game) -> Game:
    truthful = copy.copy(game)
    vars(truthful)["lies"] = 0
    if truthful.lies or type(game.lies) is not int or game.lies < 0:
        raise _fault(game, "needs a plain attribute with a whole number as its lies")
    return LyingGame(admit(truthful), game.lies)


def _fault(game: Game, what: str) -> InputError:
    return InputError(f"The class {type(game).__name__} {what}.")
