"""`save_game`: a game as a JSON file, whose path is a spec."""

import itertools
import json
import os
from typing import cast

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.files import FilePath, protecting_inputs, writing
from unriddle.games.game import Game
from unriddle.games.load import GameLike, load_game
from unriddle.games.reply_matrix import check_pairs
from unriddle.games.stored.function import game_from
from unriddle.games.stored.stored_game import StoredGame
from unriddle.names import escape_overrides


@protecting_inputs()
def save_game(game: GameLike, path: FilePath) -> None:
    """Store every reply of `game` in `path`, which ends in `.json`. An older file is replaced only by a whole one."""
    if not os.fspath(path).lower().endswith(".json"):
        raise InputError(f"{path} would not be read as a game. Choose a name that ends in .json.")
    stored = _as_stored(load_game(game))
    members = [f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in stored.header().items()]
    head = escape_overrides("{" + ",\n ".join([*members, '"table": [']))
    rows = (f'{"," if at else ""}\n"{row}"' for at, row in enumerate(stored.table()))
    with writing(path) as file:
        size = 0
        for text in itertools.chain([head], rows, ["]}\n"]):
            size += file.write(text.encode())
            if size > limits.MAX_FILE_BYTES:
                raise TooLargeError(
                    f"{path} would pass {limits.MAX_FILE_BYTES >> 20} MiB. Use fewer secrets or guesses, or keep the "
                    "replies yourself and build the game from them with `game_from`."
                )


def _as_stored(game: Game) -> StoredGame:
    if isinstance(game, StoredGame):
        return game
    if game.lies or not game.traits.has_average:
        raise InputError(
            f"{game.spec} cannot be saved as true replies. Save a game without lies, and add lies=N later."
        )
    check_pairs(game.spec, game.secret_count, game.guess_count)
    matrix = game.reply_matrix
    if matrix.features is not None or matrix.is_charged or any(game.answer(name) != name for name in game.secrets):
        raise InputError(f"{game.spec} has rules beyond its replies, and a saved game holds only replies and weights.")
    _ = matrix.label_count  # refuses a class whose winning reply breaks the rule
    stored = game_from(game.secrets, game.unchecked_reply, game.guesses, goal=game.goal, weights=game.weights)
    return cast(StoredGame, stored)
