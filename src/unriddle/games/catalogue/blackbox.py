"""Black Box: find the marbles in a grid from where rays come out."""

from collections.abc import Mapping

from unriddle.games.catalogue.sizes import option, size
from unriddle.games.logic.builder import GameBuilder
from unriddle.games.logic.formula import Formula, all_of, any_of, exactly
from unriddle.games.spec import Spec

_TRUE = all_of()


def build(spec: Spec) -> tuple[int, GameBuilder]:
    """A square is a complex number, column + row * 1j, so that a turn is a multiplication."""
    side = size(spec, "the side of its grid", 6, 2, 8)
    marbles, game = option(spec, "marbles", min(3, side), 1, 4), GameBuilder()
    letters = dict(enumerate("abcdefgh"[:side]))
    squares = {complex(x, y): game.variable(f"{letter}{y + 1}") for x, letter in letters.items() for y in range(side)}
    game.constraint(exactly(marbles, *squares.values()))
    ports: dict[complex, tuple[str, complex]] = {}
    for at, letter in letters.items():
        ports |= {complex(at, -1): (f"top {letter}", 1j), complex(at, side): (f"bottom {letter}", -1j)}
        ports |= {complex(-1, at): (f"left {at + 1}", 1 + 0j), complex(side, at): (f"right {at + 1}", -1 + 0j)}
    for port, (name, heading) in ports.items():
        ray = game.experiment(name)
        for end, formula in _Ray(squares, port, marbles).ends(port, heading, {}).items():
            ray.outcome("hit" if end is None else "reflected" if end == port else ports[end][0], formula)
    return side, game


class _Ray:
    def __init__(self, squares: Mapping[complex, Formula], port: complex, marbles: int) -> None:
        self._squares, self._port, self._marbles = squares, port, marbles
        self._empty = {square: ~full for square, full in squares.items()}

    def ends(self, at: complex, heading: complex, known: dict[complex, bool]) -> dict[complex | None, Formula]:
        """For each port at which the ray may leave, or None for a hit, the condition on the squares not yet known."""
        all_found = sum(known.values()) == self._marbles
        while True:
            ahead, left, right = at + heading, at + heading * (1 - 1j), at + heading * (1 + 1j)
            for square in ahead, left, right:
                if square in self._squares and square not in known and not all_found:
                    return self._either(square, at, heading, known)
                if known.get(ahead):
                    return {None: _TRUE}
            if not (known.get(left) or known.get(right)):
                at = ahead
                if at not in self._squares:
                    return {at: _TRUE}
            elif at == self._port:  # a marble beside the entry turns the ray back before it is in
                return {at: _TRUE}
            elif known.get(left) and known.get(right):
                heading = -heading
            else:
                heading *= 1j if known.get(left) else -1j

    def _either(
        self, square: complex, at: complex, heading: complex, known: dict[complex, bool]
    ) -> dict[complex | None, Formula]:
        ways: dict[complex | None, list[Formula]] = {}
        for full, literal in (False, self._empty[square]), (True, self._squares[square]):
            for end, rest in self.ends(at, heading, known | {square: full}).items():
                ways.setdefault(end, []).append(literal if rest is _TRUE else all_of(literal, rest))
        return {end: found[0] if len(found) == 1 else any_of(*found) for end, found in ways.items()}
