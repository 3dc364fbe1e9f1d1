"""Strategies as paths: for each candidate, the guesses played against it."""

from collections import defaultdict

import numpy as np

from unriddle.games.arrays import Array, distinct
from unriddle.search.problem import Problem
from unriddle.strategy.tree import Leaf, Node

_UNBUILT = Leaf("")  # keeps the place of a reply among its siblings


def tree_from_paths(problem: Problem, paths: Array) -> Node | Leaf:
    """`paths[candidate]` holds indices of guesses and ends with at least one -1."""
    game, names, guesses = problem.game, problem.names, problem.game.guesses
    top: dict[str, Node | Leaf] = {}
    pending = [(top, "", list(range(len(names))), 0)]
    reply_to, can_win = game.unchecked_reply, game.winning_reply is not None
    reveals = can_win and problem.goal == "reveal"
    own = game.reply_matrix.own_guess[problem.candidates].tolist() if reveals else []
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
            if names[member] != guess or not can_win:
                cells[reply_to(guess, names[member])].append(member)
        for reply in sorted(cells):
            cell = cells[reply]
            if len(cell) == 1 and reveals and paths.item(cell[0], depth + 1) == own[cell[0]] >= 0:
                children[reply] = Node(names[cell[0]], {})
            else:
                children[reply] = _UNBUILT
                pending.append((children, reply, cell, depth + 1))
    return top[""]


def cells_of(problem: Problem, paths: Array, depth: int) -> list[Array]:
    """The rows of `paths` in each subtree that starts after `depth` guesses."""
    cells = [np.arange(len(paths))]
    for level in range(min(depth, paths.shape[1])):
        going_on = (rows for rows in cells if paths[rows[0], level] >= 0)
        cells = [cell for rows in going_on for cell in split_rows(problem, rows, int(paths[rows[0], level]))]
    return cells


def split_rows(problem: Problem, rows: Array, guess: int) -> list[Array]:
    """Some of the problem's candidates, by their place in it, sorted into the cells of a guess."""
    labels = problem.game.reply_matrix.labels(problem.candidates[rows], np.array([guess]))[:, 0]
    return [rows[labels == label] for label in distinct(labels)]


def grafted(paths: Array, rows: Array, depth: int, below: Array) -> Array:
    """A copy of `paths` in which `rows` go on as `below` after `depth` guesses."""
    length = int((below >= 0).sum(axis=1).max())
    result = np.pad(paths, ((0, 0), (0, max(depth + length + 1 - paths.shape[1], 0))), constant_values=-1)
    result[rows, depth:] = -1
    result[rows, depth : depth + length] = below[:, :length]
    return result
