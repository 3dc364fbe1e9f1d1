"""Replays a key against every reply that each row of a table allows, in exact fractions."""

from dataclasses import dataclass
from fractions import Fraction

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.tables.knowledge import Knowledge, same_answer
from unriddle.strategy.tree import Leaf, Node
from unriddle.strategy.verifier.faults import failure


@dataclass(frozen=True)
class Effort:
    total: Fraction
    """Questions, summed over the rows and their readings, each times its share."""
    cost: Fraction
    """Expected."""
    worst_cost: Fraction
    most: list[int]
    """For each row that was left: the most questions that it needs."""


def effort(game: Game, tree: Node | Leaf, start: Knowledge, history: History) -> Effort:
    """Raises `InvalidStrategyError` where the key has a gap, a wrong answer, or stops while a name can be ruled out."""
    total = paid = worst_cost = Fraction(0)
    most = dict.fromkeys(start.shares, 0)
    pending: list[tuple[Node | Leaf | None, Knowledge, History, Fraction]] = [(tree, start, history, Fraction(0))]
    while pending:
        node, known, moves, cost = pending.pop()
        depth, secret = len(moves) - len(history), game.secrets[next(iter(known.shares))]
        if node is None:
            raise failure(secret, moves, "it has no entry for that reply.")
        if isinstance(node, Leaf):
            _check_leaf(game, node, known, moves)
            total, paid, worst_cost = total + known.weight * depth, paid + known.weight * cost, max(worst_cost, cost)
            most |= {row: depth for row in known.shares if depth > most[row]}
            continue
        if depth >= limits.MAX_DEPTH:
            raise TooLargeError(f"The strategy asks more than {limits.MAX_DEPTH} questions on {secret}.")
        try:
            guess = node.guess if node.guess in known.rules.questions else game.parse_guess(node.guess)
        except InputError as error:
            raise failure(secret, moves, f"its guess is illegal. {error}") from None
        if known.rules.question(guess).column in known.spent:
            raise failure(secret, moves, f"it asks {guess!r}, which the player cannot tell.")
        try:
            objection = known.objection(guess, node.next)
        except InputError as error:
            objection = error.cause.rstrip(".")
        if objection:
            raise failure(secret, moves, f"it asks {guess!r}, but {objection}.")
        price = known.price(guess)
        for reply, cell in reversed(known.split(guess, node.next).items()):
            pending.append((node.next.get(reply), cell, (*moves, (guess, reply)), cost + price))
    return Effort(total, paid / start.weight, worst_cost, [*most.values()])


def _check_leaf(game: Game, leaf: Leaf, known: Knowledge, moves: History) -> None:
    secrets = [game.secrets[row] for row in known.shares]
    if not same_answer(leaf.answer, known.answer):
        secret = next((secret for secret in secrets if game.answer(secret) != leaf.answer), secrets[0])
        raise failure(secret, moves, f"it concludes {leaf.answer[:80]!r}, where {known.answer[:80]!r} is left.")
    if not known.is_settled:
        raise failure(secrets[0], moves, f"it stops at {leaf.answer[:80]!r}, though a name can still be ruled out.")
