"""`save_game`: a game as a JSON file, whose path is a spec."""

import json
import os

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.files import FilePath, protecting_inputs, write_text
from unriddle.games.game import Game
from unriddle.games.load import GameLike, load_game
from unriddle.games.stored.function import game_from
from unriddle.games.stored.stored_game import StoredGame, check_size
from unriddle.names import escape_overrides


@protecting_inputs()
def save_game(game: GameLike, path: FilePath) -> None:
    """Store every reply of `game` in `path`, which ends in `.json`. An older file is replaced only by a whole one."""
    if not os.fspath(path).lower().endswith(".json"):
        raise InputError(f"{path} would not be read as a game. Choose a name that ends in .json.")
    contents = dict(_as_stored(load_game(game)).provenance.contents or {})
    rows = ",\n".join(map(json.dumps, contents.pop("table")))
    members = [f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in contents.items()]
    text = escape_overrides("{" + ",\n ".join([*members, f'"table": [\n{rows}]']) + "}\n")
    if len(text.encode()) > limits.MAX_FILE_BYTES:
        raise TooLargeError(f"{path} would pass {limits.MAX_FILE_BYTES >> 20} MiB. Use shorter or fewer names.")
    write_text(path, text)


def _as_stored(game: Game) -> Game:
    if isinstance(game, StoredGame):
        return game
    if game.lies or not game.traits.has_average:
        raise InputError(
            f"{game.spec} cannot be saved as true replies. Save a game without lies, and add lies=N later."
        )
    check_size(game.spec, game.secret_count, game.guess_count)
    matrix = game.reply_matrix
    if matrix.features is not None or matrix.is_charged or any(game.answer(name) != name for name in game.secrets):
        raise InputError(f"{game.spec} has rules beyond its replies, and a saved game holds only replies and weights.")
    _ = matrix.label_count  # refuses a class whose winning reply breaks the rule
    return game_from(game.secrets, game.unchecked_reply, game.guesses, goal=game.goal, weights=game.weights)
