"""From the guesses played against each candidate to a tree."""

from collections import defaultdict

from unriddle.games.game import Array
from unriddle.search.problem import Problem
from unriddle.strategy.tree import Leaf, Node


def tree_from_paths(problem: Problem, paths: Array) -> Node | Leaf:
    """`paths[candidate]` holds indices of guesses and ends with at least one -1."""
    game, names, guesses = problem.game, problem.names, problem.game.guesses
    top: dict[str, Node | Leaf] = {}
    pending = [(top, "", list(range(len(names))), 0)]
    while pending:
        parent, reply, members, depth = pending.pop()
        played = paths.item(members[0], depth)
        if played < 0 or (len(members) == 1 and problem.goal == "determine"):
            parent[reply] = Leaf(game.answer(names[members[0]]))
            continue
        guess, cells = guesses[played], defaultdict(list)
        children: dict[str, Node | Leaf] = {}
        parent[reply] = Node(guess, children)
        for member in members:
            if names[member] != guess or game.winning_reply is None:
                cells[game.reply(guess, names[member])].append(member)
        pending += [(children, reply, cells[reply], depth + 1) for reply in sorted(cells, reverse=True)]
    return top[""]
