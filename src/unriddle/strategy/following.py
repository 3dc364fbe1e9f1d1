"""The node of a strategy to which a history leads."""

from unriddle.games.arrays import History
from unriddle.games.tables.knowledge import TableRules
from unriddle.strategy.tree import Leaf, Node, Strategy


def reached(strategy: Strategy, history: History) -> Node | Leaf | None:
    """None if the history has left the strategy."""
    if (rules := strategy.game.table_rules) and rules.scales:
        return _by_readings(strategy, rules, history)
    node: Node | Leaf | None = strategy.tree
    for guess, reply in history:
        node = node.next.get(reply) if isinstance(node, Node) and node.guess == guess else None
    return node


def _by_readings(strategy: Strategy, rules: TableRules, history: History) -> Node | Leaf | None:
    """A reading passes every step about its measurement to which it leaves one reply."""
    node: Node | Leaf | None = strategy.tree
    known, parse = rules.start(), strategy.game.parse_guess
    for guess, reply in history:
        column = rules.question(guess).column
        if not isinstance(node, Node) or rules.question(parse(node.guess)).column != column:
            return None
        known = known.after(guess, reply)
        if column in known.spent:
            return None
        if column not in rules.scales:
            node = node.next.get(reply)
        while isinstance(node, Node) and rules.question(asked := parse(node.guess)).column in known.readings:
            if len(replies := [*known.split(asked, node.next)]) != 1:
                break
            node = node.next.get(replies[0])
    return node
