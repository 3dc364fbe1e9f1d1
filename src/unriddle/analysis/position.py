"""From the rows that a player typed to the position that they lead to."""

from unriddle.errors import InputError
from unriddle.games.game import Array, Game, History
from unriddle.games.history import TypedHistory, find_candidates, narrow, parse_history, replied


def locate(game: Game, history: TypedHistory) -> tuple[History, Array]:
    """The rows as the game spells them, and the rising numbers of the candidates.

    Raises `InputError` for a row that is malformed, forbidden or after the win, and `ContradictionError` if nothing fits.
    """
    rows = parse_history(game, history)
    for number, (guess, reply) in enumerate(rows, 1):
        if reply is None:
            raise InputError(f"Row {number}: {guess} has no reply. Write GUESS=REPLY.")
        if reply == game.winning_reply and number < len(rows):
            raise InputError(f"Row {number + 1}: the game was already won in row {number}.")
    candidates = narrow(game, replied(rows))
    return tuple(replied(rows)), candidates if len(candidates) else find_candidates(game, rows)
