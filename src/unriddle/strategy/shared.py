"""Trees that share subtrees, and the list of nodes in version 2 of the JSON file, where equal ones stand once."""

from collections import Counter
from contextlib import suppress
from typing import TypeAlias

from unriddle.errors import InputError
from unriddle.games.game import Game
from unriddle.strategy.nesting import Nested, descend
from unriddle.strategy.tree import Leaf, Node

Entry: TypeAlias = Leaf | tuple[str, tuple[tuple[str, int], ...]]
"""A leaf, or a guess and for each reply the number of an earlier entry."""
_ALWAYS_UNFOLDED = 10_000  # nodes and leaves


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


def steps_in_order(tree: Node | Leaf) -> list[Node]:
    """Each node once, after all that lead to it."""
    finished: dict[int, Node] = {}

    def finish(node: Node) -> Nested[None]:
        for child in reversed([*node.next.values()]):
            if isinstance(child, Node) and id(child) not in finished:
                yield finish(child)
        finished[id(node)] = node

    if isinstance(tree, Node):
        descend(finish(tree))
    return [*reversed(finished.values())]


def unfolded_size(tree: Node | Leaf) -> int:
    """Its nodes and leaves, with a shared subtree counted on every path."""
    sizes: dict[int, int] = {}
    for node in reversed(steps_in_order(tree)):
        sizes[id(node)] = 1 + sum(sizes.get(id(child), 1) for child in node.next.values())
    return sizes.get(id(tree), 1)


def needs_sharing(game: Game, tree: Node | Leaf) -> bool:
    """A table's key does if it would be long with every path spelled out, and mostly repeat itself."""
    if game.traits.shares_subtrees or not game.traits.shares_answers:
        return game.traits.shares_subtrees
    if _hardly_repeats(tree) or (size := unfolded_size(tree)) <= _ALWAYS_UNFOLDED:
        return False
    return size > 2 * sum(len(entry[1]) for entry in list_entries(tree) if not isinstance(entry, Leaf))


def _hardly_repeats(tree: Node | Leaf) -> bool:
    """Whether every step has several branches and no answer stands twice, as in the key of a plain table."""
    answers, pending = set[str](), [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, Node) and len(node.next) > 1:
            pending += node.next.values()
        elif isinstance(node, Leaf) and node.answer not in answers:
            answers.add(node.answer)
        else:
            return False
    return True


def topics_asked(game: Game, steps: list[Node]) -> dict[int, frozenset[int]]:
    """By the `id` of each of a key's `steps_in_order`: the topics that it and the steps below it ask about."""
    remainder = game.remainder
    assert remainder is not None
    asked: dict[int, frozenset[int]] = {}
    distinct: dict[frozenset[int], frozenset[int]] = {}
    for node in reversed(steps):
        topics = frozenset[int]().union(*(asked.get(id(child), ()) for child in node.next.values()))
        with suppress(InputError):  # the verifier reports it, if the step is reached
            topics |= {remainder.topic(game.parse_guess(node.guess))}
        asked[id(node)] = distinct.setdefault(topics, topics)
    return asked


def usual_child(game: Game, guess: str, branches: dict[str, int]) -> int | None:
    """The entry that most replies lead to, if every reply has a branch. Most replies are false for every candidate."""
    if len(branches) < 3 or not game.traits.shares_subtrees:
        return None
    [(child, count)] = Counter(branches.values()).most_common(1)
    return child if count > 1 and branches.keys() == set(game.replies_to(guess)) else None
