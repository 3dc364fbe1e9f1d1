"""What the notations of Irving, Huang and Arai share: replies in pegs, named by their place, and claims to check."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache, partial

from unriddle.errors import InputError, InvalidStrategyError
from unriddle.games.game import Game, Goal
from unriddle.names import counted
from unriddle.strategy.cells import obvious_ending, partition
from unriddle.strategy.nesting import Nested, descend
from unriddle.strategy.notations.source import Draft, Source
from unriddle.strategy.tree import Leaf, Node

WIN = "win"
"""Stands for the winning reply, whatever the number of pegs."""


@dataclass(slots=True, eq=False)
class Outline:
    """An entry as the file has it."""

    position: int
    guess: str | None = None
    count: int | None = None
    """The candidates that the file claims."""
    next: dict[str, "Outline"] = field(default_factory=dict)
    implied: int = 0
    """The guess has no entries: its cells, of at most this size, are left to the reader."""


def pegs_of(game: Game | None) -> int | None:
    """None unless the replies are black and white pegs."""
    codes = game.code_format if game and game.traits.has_average else None
    return codes.length if codes and codes.rule == "pegs" else None


def peg_objection(game: Game, goal: Goal) -> str | None:
    return None if pegs_of(game) else "it needs replies in black and white pegs, such as 1A2B"


def reveal_objection(game: Game, goal: Goal) -> str | None:
    return peg_objection(game, goal) or (None if goal == "reveal" else "it ends every game with a winning guess")


@cache
def reply_groups(pegs: int) -> list[list[str]]:
    """A group for each number of black pegs, rising; within it the white pegs fall."""
    groups = [[f"{black}A{white}B" for white in range(pegs - black, -1, -1)] for black in range(pegs - 1)]
    return [*groups, [f"{pegs - 1}A0B"], [WIN]]


def read_groups(source: Source, parent: Outline, groups: list[list[Outline | None]]) -> None:
    """Give `parent` the entries of a list in the order of `reply_groups`."""
    assert parent.guess
    # Knuth keeps a place for the reply that cannot occur.
    impossible = groups[-2].pop(0) if len(groups) > 1 and len(groups[-2]) == 2 else None
    if impossible and impossible.count != 0:
        source.notes.append((impossible.position, "This place is for a reply that cannot occur."))
    sizes = [len(group) for group in groups]
    pegs = len(groups) - 1
    if sizes != [*range(pegs + 1, 2, -1), 1, 1]:
        pegs = parent.guess.count(".") + 1 if "." in parent.guess else len(parent.guess)
        found, wanted = (_listing(row) for row in (sizes, [*range(pegs + 1, 2, -1), 1, 1]))
        fault = f"The list after {parent.guess[:40]} has groups of {found} entries, and should have {wanted}."
        raise source.blame(parent.position, InputError(fault))
    for replies, entries in zip(reply_groups(pegs), groups, strict=True):
        parent.next |= {reply: entry for reply, entry in zip(replies, entries, strict=True) if entry}


def _listing(sizes: list[int]) -> str:
    shown = ", ".join(map(str, sizes[:12]))
    return f"{shown}, ..." if len(sizes) > 12 else shown


class Labels:
    """Parts of the tree that are written apart, and the entries that refer to them."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._parts: dict[str, Outline] = {}
        self._references: list[tuple[str, Outline]] = []

    def define(self, label: str, part: Outline) -> None:
        if label in self._parts:
            line = self._source.place(self._parts[label].position).line
            raise self._source.blame(part.position, InputError(f"{label} is already defined on line {line}."))
        self._parts[label] = part

    def refer(self, label: str, entry: Outline) -> None:
        self._references.append((label, entry))

    def link(self) -> None:
        """Each part is used at most once, which also rules out loops."""
        source, unused = self._source, dict(self._parts)
        for label, entry in self._references:
            if part := unused.pop(label, None):
                entry.guess, entry.next, entry.implied = part.guess, part.next, part.implied
            elif label in self._parts:
                fault = f"{label} is used twice, but it can serve only one set of candidates."
                raise source.blame(entry.position, InvalidStrategyError(fault))
            else:
                entry.count = None  # or a count of 1 or 2 would imply the moves
                source.notes.append((entry.position, f"{label} is missing from the file."))
        source.notes += [(part.position, f"Nothing leads to {label}.") for label, part in unused.items()]


def draft(source: Source, root: Outline) -> Draft:
    codes, pending = set(), [root]
    while pending:
        entry = pending.pop()
        if entry.guess:
            codes.add(entry.guess)
        pending += entry.next.values()
    return Draft(partial(_tree, source, root), codes, root.count)


def _tree(source: Source, root: Outline, game: Game, goal: Goal) -> Node | Leaf:
    """Gaps and wrong moves are kept, for the verifier to find."""

    def check_count(entry: Outline, count: int, subject: str) -> None:
        if entry.count != count and (entry.count is not None or not count):
            claim = "has an entry" if entry.count is None else f"counts {entry.count}"
            source.notes.append((entry.position, f"{subject} {counted(count, 'secret')}; the file {claim}."))

    def grow(entry: Outline, candidates: Sequence[str], depth: int) -> Nested[Node | Leaf | None]:
        if entry.guess is None:
            is_implied = len(candidates) <= (entry.count or 0) <= 2
            return obvious_ending(game, goal, candidates) if is_implied else None
        source.check_depth(depth, entry.position)
        try:
            guess = game.parse_guess(entry.guess)
        except InputError:
            return Node(entry.guess)
        cells = partition(game, guess, candidates)
        cells[WIN] = cells.pop(game.winning_reply or WIN, [])
        for reply, child in entry.next.items():
            check_count(
                child, len(cells.get(reply, ())), f"{guess}={game.winning_reply if reply == WIN else reply} fits"
            )
        del cells[WIN]
        children = {}
        for reply, cell in cells.items():
            if len(cell) <= entry.implied:
                children[reply] = obvious_ending(game, goal, cell)
            elif reply in entry.next and (node := (yield grow(entry.next[reply], cell, depth + 1))):
                children[reply] = node
        if entry.implied and len(children) < len(cells):
            fault = (
                f"{guess} leaves up to {max(map(len, cells.values()))} candidates; the file implies {entry.implied}."
            )
            source.notes.append((entry.position, fault))
        return Node(guess, children)

    check_count(root, game.secret_count, f"{game.spec} has")
    if tree := descend(grow(root, game.secrets, 0)):
        return tree
    raise source.blame(root.position, InvalidStrategyError("The strategy has no opening guess."))
