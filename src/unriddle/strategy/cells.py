"""A strategy unfolded against its game: each node with the candidates that reach it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from unriddle import limits
from unriddle.errors import InputError, InvalidStrategyError, Option, Remedy, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game, Goal
from unriddle.games.offers import Remainder
from unriddle.games.rules import require_plain_win
from unriddle.names import right_so_often
from unriddle.strategy.nesting import TOO_DEEP
from unriddle.strategy.replay import legal_guess, spell_place
from unriddle.strategy.shared import unfolded_size
from unriddle.strategy.tree import Leaf, Node, Strategy, weights_of


@dataclass(slots=True, eq=False)
class Cell:
    """With neither a guess nor an answer it is a gap."""

    candidates: Sequence[str]
    history: History
    guess: str | None = None
    answer: str | None = None
    notes: str = ""
    """On the answer."""
    wins: bool = False
    """Whether the guess is one of the candidates."""
    preparations: Sequence[tuple[str, Fraction]] = ()
    """What must be done before the guess, each with its cost."""
    next: dict[str, "Cell"] = field(default_factory=dict)
    """Every reply that can occur, but for the winning one."""

    def walk(self) -> Iterator["Cell"]:
        """This cell and those below it, parents first and replies in sorted order."""
        pending = [self]
        while pending:
            cell = pending.pop()
            yield cell
            pending += reversed(cell.next.values())


def unfold(strategy: Strategy) -> Cell:
    """Branches that no secret reaches are left out. Raises `InvalidStrategyError` for an illegal guess."""
    game = strategy.game
    root = Cell(game.secrets, ())
    pending: list[tuple[Cell, Node | Leaf | None]] = [(root, strategy.tree)]
    while pending:
        cell, node = pending.pop()
        if isinstance(node, Leaf) and strategy.goal == "determine":
            cell.answer = node.answer
        if not isinstance(node, Node):
            continue
        if len(cell.history) >= limits.MAX_DEPTH:
            raise TooLargeError(TOO_DEEP)
        try:
            cell.guess = legal_guess(game, node.guess, cell.history)
        except InputError as error:
            fault = f"The strategy's guess {spell_place(cell.history)} is illegal. {error}"
            raise InvalidStrategyError(fault, cell.candidates[0]) from None
        for reply, candidates in sorted(partition(game, cell.guess, cell.candidates).items()):
            if reply == game.winning_reply:
                cell.wins = True
            else:
                cell.next[reply] = Cell(candidates, (*cell.history, (cell.guess, reply)))
                pending.append((cell.next[reply], node.next.get(reply)))
    return root


def unfold_remainder(strategy: Strategy, start: Remainder) -> Cell:
    """As `unfold`, where a secret may allow several replies."""
    _check_paths(strategy)
    root = Cell(start.names, ())
    pending = [(root, start, strategy.tree)]
    while pending:
        cell, known, node = pending.pop()
        if isinstance(node, Leaf):
            cell.answer = node.answer
            cell.notes = known.ending(node.answer)[1] if strategy.game.traits.has_risk else ""
            continue
        cell.guess = strategy.game.parse_guess(node.guess)
        cell.preparations = known.preparations(cell.guess)
        cells = known.split(cell.guess, node.next)
        for reply in strategy.game.order_replies(cell.guess, cells):
            left = cells[reply]
            cell.next[reply] = Cell(left.names, (*cell.history, (cell.guess, reply)))
            if reply in node.next:
                pending.append((cell.next[reply], left, node.next[reply]))
    return root


def _check_paths(strategy: Strategy) -> None:
    if (size := unfolded_size(strategy.tree)) > limits.MAX_KEY_POSITIONS:
        raise TooLargeError(
            f"This notation spells out every path of the key, which makes {size:,} positions. "
            f"It holds {limits.MAX_KEY_POSITIONS:,}.",
            remedy=Remedy("{} writes equal positions once.", Option("to", "json")),
        )


def remainder_of(strategy: Strategy) -> Remainder | None:
    """Before the first guess. Chances are under the strategy's weights."""
    game = strategy.game
    return game.chances(weights_of(strategy)) if game.traits.has_risk else game.remainder


def stated_accuracy(strategy: Strategy) -> str:
    """The sentence in which a key says how often it is right. It is empty in a game without a risk."""
    game = strategy.game
    if not game.traits.has_risk or (start := game.chances(weights_of(strategy))) is None:
        return ""
    _check_paths(strategy)
    accuracy, pending = Fraction(0), [(strategy.tree, start)]
    while pending:
        node, left = pending.pop()
        if isinstance(node, Leaf):
            accuracy += left.accuracy(node.answer)
        else:
            cells = left.split(game.parse_guess(node.guess), node.next)
            pending += [(node.next[reply], cell) for reply, cell in cells.items() if reply in node.next]
    return right_so_often("This key", accuracy)


def partition(game: Game, guess: str, candidates: Sequence[str]) -> dict[str, list[str]]:
    require_plain_win(game, "Completing a strategy, like any notation but JSON,")
    cells, reply_to = defaultdict(list), game.unchecked_reply
    for candidate in candidates:
        cells[reply_to(guess, candidate)].append(candidate)
    return cells


def obvious_ending(game: Game, goal: Goal, candidates: Sequence[str]) -> Node | Leaf:
    """For one candidate or two: try the least, and failing that it is the other."""
    least, last = candidates[0], candidates[-1]
    ending = Node(last) if goal == "reveal" else Leaf(game.answer(last))
    return ending if least == last else Node(least, {game.unchecked_reply(least, last): ending})
