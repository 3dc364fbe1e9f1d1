"""The verifier: it plays each number through the tree, and knows neither the position nor the search."""

from unriddle.strategy.replay import failure, tally
from unriddle.strategy.tree import Node


def replay(strategy, weights=None, candidates=None, history=()):
    return tally(guesses_needed(strategy, candidates), weights)


def guesses_needed(strategy, candidates=None):
    return [_length(strategy.tree, secret) for secret in candidates or strategy.game.secrets]


def _length(node, secret):
    moves = []
    while isinstance(node, Node):
        if node.guess == secret:
            return len(moves) + 1
        moves.append((node.guess, "<" if int(node.guess) < int(secret) else ">"))
        node = node.next.get(moves[-1][1])
    raise failure(secret, moves, "the interval verifier finds no further guess.")
