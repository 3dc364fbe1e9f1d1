"""The exact value of a real position, and a legal guess that attains it."""

import logging
from functools import cache
from itertools import islice

from unriddle.games.arrays import Array
from unriddle.kinds.patterns.form_store import EXTRA, STAR, TOTAL
from unriddle.kinds.patterns.inventory import Inventory
from unriddle.kinds.patterns.pattern import ANY, Position, Row
from unriddle.kinds.patterns.proof import LOCK, proof_of
from unriddle.kinds.patterns.real import RealGame
from unriddle.kinds.patterns.system import cache_path
from unriddle.machine import IS_BROWSER


def value(position: Position, measure: int) -> int:
    with LOCK:
        real = _real(position, measure)
        return real.value(real.inventory.form_of(_encode(real, position)), position.m, position.colours)


def value_after(position: Position, guess: Row, measure: int) -> int:
    """The value of playing `guess` and then the best moves."""
    below = [value(cell, measure) for (black, _), cell in position.cells(guess).items() if black < position.pegs]
    return position.size + sum(below) if measure == TOTAL else 1 + max(below, default=0)


def best_guess(position: Position, measure: int) -> tuple[int, Row]:
    """The position's value, and a guess that attains it."""
    if position.size == 1:
        return 1, position.first(1)[0]
    explicit = position.explicit
    with LOCK:
        real = _real(position, measure)
        clauses = _encode(real, position)
        splits = real.inventory.split(clauses, len(explicit), normal=False)
        least, row = real.best(clauses, len(explicit), splits, position.m, position.colours)
        (question,) = real.inventory.decode(splits.questions[row : row + 1])
    names, dead = [*explicit, *islice(position.fresh(), position.pegs)], position.dead()
    if position.repeats and EXTRA in question:  # one dead colour serves for every peg
        dead = iter([next(dead)] * position.pegs)
    return least, tuple(next(dead) if colour == EXTRA else names[colour] for colour in question)


def _encode(real: RealGame, position: Position) -> Array:
    names = {colour: name for name, colour in enumerate(position.explicit)} | {ANY: STAR}
    return real.inventory.encode(tuple(names[colour] for colour in clause) for clause in position.clauses)


def _real(position: Position, measure: int) -> RealGame:
    if not position.unseen:
        return _finite(position.pegs, position.repeats, measure)
    _announce(position.pegs, position.repeats)
    return proof_of(position.pegs, position.repeats, measure).real


@cache
def _finite(pegs: int, repeats: bool, measure: int) -> RealGame:
    """Solve a position without stars. That needs no value of a pattern, so the system is not built."""
    return RealGame(Inventory(pegs, repeats), measure, lambda m: proof_of(pegs, repeats, measure).values(m))


@cache
def _announce(pegs: int, repeats: bool) -> None:
    if pegs > 2 and (IS_BROWSER or not cache_path(pegs, repeats).exists()):
        logging.getLogger("unriddle").info("Working out the patterns of three pegs takes a minute or two, this once.")
