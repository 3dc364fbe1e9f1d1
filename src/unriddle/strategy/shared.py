"""The list of nodes in version 2 of the JSON file, where equal subtrees stand once."""

from collections import Counter
from typing import TypeAlias

from unriddle.games.game import Game
from unriddle.strategy.nesting import Nested, descend
from unriddle.strategy.tree import Leaf, Node

Entry: TypeAlias = Leaf | tuple[str, tuple[tuple[str, int], ...]]
"""A leaf, or a guess and for each reply the number of an earlier entry."""


def list_entries(tree: Node | Leaf) -> list[Entry]:
    """Children come before their parents, so the root is last. Equal trees give equal lists."""
    entries: dict[Entry, int] = {}
    numbers: dict[int, int] = {}

    def number(node: Node | Leaf) -> Nested[int]:
        if isinstance(node, Leaf):
            return entries.setdefault(node, len(entries))
        branches = []
        for reply, child in sorted(node.next.items()):
            if id(child) not in numbers:
                numbers[id(child)] = yield number(child)
            branches.append((reply, numbers[id(child)]))
        return entries.setdefault((node.guess, tuple(branches)), len(entries))

    descend(number(tree))
    return list(entries)


def usual_child(game: Game, guess: str, branches: dict[str, int]) -> int | None:
    """The entry that most replies lead to, if every reply has a branch. Most replies are false for every candidate."""
    if len(branches) < 3:
        return None
    [(child, count)] = Counter(branches.values()).most_common(1)
    return child if count > 1 and branches.keys() == set(game.replies_to(guess)) else None
