"""How the verifiers say where a strategy fails."""

from unriddle.errors import InvalidStrategyError
from unriddle.games.arrays import History

Trail = tuple["Trail", str, str] | None
"""The moves that led to a node, the last one outermost."""

_SHOWN_MOVES = 8


def failure(secret: str, moves: History, cause: str) -> InvalidStrategyError:
    return InvalidStrategyError(f"The strategy fails on the secret {secret}: {spell_place(moves)}, {cause}", secret)


def moves_of(trail: Trail) -> History:
    moves: list[tuple[str, str]] = []
    while trail:
        trail, guess, reply = trail
        moves.insert(0, (guess, reply))
    return moves


def spell_place(moves: History) -> str:
    if not moves:
        return "at the start"
    shown = " ".join(f"{guess:.80}={reply:.80}" for guess, reply in moves[-_SHOWN_MOVES:])
    return f"after {shown}" if len(moves) <= _SHOWN_MOVES else f"after {len(moves)} guesses that end {shown}"
