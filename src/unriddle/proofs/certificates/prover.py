"""The lemmas that a claim needs, found by a second search that prunes only by the checker's rules.

It is given the claimed bound and nothing else. If the first search was wrong, it finds a strategy that costs less.
"""

from collections.abc import Callable, Iterator

import numpy as np

from unriddle.engine.kernels.shapes import Shapes
from unriddle.errors import Remedy, TooLargeError
from unriddle.games.arrays import Array
from unriddle.proofs.certificates import descent
from unriddle.proofs.certificates.witnesses import Witnesses
from unriddle.proofs.checker.check import MAX_LEMMAS, MAX_MEMBERS
from unriddle.proofs.checker.ledger import ANY, IMPOSSIBLE, Ledger, new_ledger
from unriddle.proofs.checker.replies import Rules

_SYMMETRIES_FROM = 600  # live guesses
_FIRST_ROOM = 63  # lemmas
_LINES = 1_000  # in a block
_NONE = np.zeros(0, np.int64)


class Prover:
    def __init__(self, rules: Rules, reveal: bool, consistent: bool, shapes: Shapes) -> None:
        self._rules, self._options, self._shapes = rules, (reveal, consistent), shapes
        self.witnesses = Witnesses(rules, shapes)
        self._proofs: list[tuple[Ledger, Array, dict[int, Array]]] = []
        """For each obligation: its ledger, the lemmas to write, and their symmetries."""

    def prove(self, left: int, first: int, bound: int, poll: Callable[[int], None]) -> None:
        """Prove a bound on all the secrets. `poll` is given the number of positions so far, and may raise."""
        rules, count = self._rules, len(self._rules.weights)
        # If all secrets weigh nothing, every strategy costs 0, so a bound of 1 says that there is none.
        weights, cutoff = (np.zeros_like(rules.weights), 1) if bound == IMPOSSIBLE else (rules.weights, bound)
        book = new_ledger(rules, weights, *self._options, self.witnesses.images, (_FIRST_ROOM, 2 * count))
        stack = descent.new_stack(book, self._shapes, _SYMMETRIES_FROM)
        descent.start(book, stack, np.arange(count, dtype=np.uint16), left, first, cutoff)
        named: dict[int, Array] = {}
        symmetries = _NONE
        while left and (outcome := descent.advance(book, stack, symmetries)) != descent.DONE:
            if outcome == descent.FULL:
                book, stack = descent.enlarged(book, stack)
                if (
                    2 * len(book.lemmas) > MAX_LEMMAS or 2 * len(book.members) > MAX_MEMBERS
                ):  # a file may have two proofs
                    raise TooLargeError(
                        "The certificate outgrows its limit on lemmas.",
                        remedy=Remedy("Try a smaller game, or {}.", "first"),
                    )
            elif outcome == descent.TOO_DEEP:
                stack = descent.deepened(stack)
            elif outcome != descent.PAUSED:
                lemma = int(stack.frames["lemma"][stack.level[0]])
                if lemma not in named:
                    named[lemma] = self.witnesses.of(outcome)
                symmetries = named[lemma]
            poll(int(book.used[0]))
        if stack.frames["best"][0] < cutoff:
            raise RuntimeError("The search claims a bound that cannot be proved. Please report this.")
        book.lemmas["bound"][1] = cutoff
        self._proofs.append((book, np.flatnonzero(book.lemmas["bound"][: book.used[0]])[::-1], named))

    @property
    def totals(self) -> dict[str, int]:
        sizes = [book.lemmas["size"][numbers] for book, numbers, _ in self._proofs]
        return {"lemmas": sum(map(len, sizes)), "members": sum(int(part.sum()) for part in sizes)}

    def lines(self) -> Iterator[str]:
        """The lemmas as blocks of lines. The one about all the secrets ends each proof."""
        for book, numbers, named in self._proofs:
            for at in range(0, len(numbers), _LINES):
                yield "".join(_line(book, number, named.get(number, _NONE)) for number in numbers[at : at + _LINES])


def _line(book: Ledger, number: int, symmetries: Array) -> str:
    start, size, left, only, bound = book.lemmas[number].item()
    members = book.members[start : start + size]
    gaps = (members[1:] - members[:-1] - 1).tolist()
    row = (bound if book.unit else ANY, left, only, len(symmetries), size, *symmetries.tolist(), members[0], *gaps)
    return ("%d " * (len(row) - 1) + "%d\n") % row
