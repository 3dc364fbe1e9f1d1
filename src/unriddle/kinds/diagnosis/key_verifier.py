"""Replays a key against every reply that each row of a table allows, in exact fractions."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from unriddle import limits
from unriddle.errors import InputError, InvalidStrategyError, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game, not_plain
from unriddle.games.tables.knowledge import Knowledge, same_answer
from unriddle.results import flags_of
from unriddle.strategy.replay import Score, Trail, failure, moves_of, tally, whole
from unriddle.strategy.shared import steps_in_order, topics_asked
from unriddle.strategy.tree import Leaf, Node, Strategy

End: TypeAlias = Callable[[Knowledge, str], str | None]
"""It gets what is left at each leaf, and the leaf's answer. It returns the fault, if there is one."""


def replay(
    strategy: Strategy,
    weights: Sequence[int] | None = None,
    candidates: Sequence[str] | None = None,
    history: History = (),
) -> Score:
    rules = strategy.game.table_rules
    assert rules is not None and candidates is None, "the history says which rows are left"
    return replay_table(strategy, rules.after(history, weights), history, weights)


def guesses_needed(strategy: Strategy, candidates: Sequence[str] | None = None, history: History = ()) -> list[int]:
    raise not_plain(strategy.game, "Counting the questions of each secret")


def replay_table(
    strategy: Strategy, known: Knowledge, history: History, weights: Sequence[int] | None = None, end: End | None = None
) -> Score:
    """The score of a key from what `history` has left, over every reply that each row allows.

    `weights` are those that `known` started with. `end` takes the place of the check that an answer is sure.
    """
    found = effort(strategy.game, strategy.tree, known, history, end)
    costs = (found.cost, found.worst_cost) if known.rules.table.has_costs else (None, None)
    counts = tally(found.most)
    return Score(
        counts.secrets,
        whole(found.total),
        found.total / known.weight,
        counts.worst,
        counts.distribution,
        *costs,
        **flags_of(weights or known.rules.table.weights),
    )


@dataclass(frozen=True)
class Effort:
    total: Fraction
    """Questions, summed over the rows and their readings, each times its share."""
    cost: Fraction
    """Expected."""
    worst_cost: Fraction
    most: list[int]
    """For each row that was left: the most questions that it needs."""


@dataclass
class _Arrival:
    """The paths that reach one step with the same outlook. The shares of `known` are summed over them."""

    known: Knowledge
    trail: Trail
    """One of the paths."""
    depth: int
    cost: Fraction
    """These two are the most that any of the paths has."""

    def add(self, other: "_Arrival") -> None:
        self.known = self.known.joined(other.known)
        self.depth, self.cost = max(self.depth, other.depth), max(self.cost, other.cost)


def effort(game: Game, tree: Node | Leaf, start: Knowledge, history: History, end: End | None = None) -> Effort:
    """Raises `InvalidStrategyError` where the key has a gap, a wrong answer, or stops while a name can be ruled out.

    Each figure is a sum or a maximum over paths. So paths that meet in a shared step go on from there as one.
    """
    total = paid = worst_cost = Fraction(0)
    most, steps = dict.fromkeys(start.shares, 0), steps_in_order(tree)
    parents = Counter(id(child) for step in steps for child in step.next.values() if isinstance(child, Node))
    later = topics_asked(game, steps) if max(parents.values(), default=0) > 1 else {}
    waiting: dict[int, dict[Hashable, _Arrival]] = defaultdict(dict)

    def arrive(node: Node | Leaf | None, arrival: _Arrival) -> None:
        nonlocal worst_cost
        if isinstance(node, Node):
            arrivals = waiting[id(node)]
            outlook = arrival.known.outlook(later[id(node)]) if parents[id(node)] > 1 else len(arrivals)
            if arrivals.setdefault(outlook, arrival) is not arrival:
                arrivals[outlook].add(arrival)
            return
        _check_leaf(game, node, arrival, history, end)
        worst_cost = max(worst_cost, arrival.cost)
        most.update({row: arrival.depth for row in arrival.known.shares if arrival.depth > most[row]})

    arrive(tree, _Arrival(start, None, 0, Fraction(0)))
    for step in steps:
        for here in waiting.pop(id(step), {}).values():
            guess, known = _legal_question(game, step, here, history), here.known
            price = known.price(guess)
            total, paid, cost = total + known.weight, paid + known.weight * price, here.cost + price
            for reply, cell in known.split(guess, step.next).items():
                arrive(step.next.get(reply), _Arrival(cell, (here.trail, guess, reply), here.depth + 1, cost))
    return Effort(total, paid / start.weight, worst_cost, [*most.values()])


def _legal_question(game: Game, step: Node, here: _Arrival, history: History) -> str:
    known = here.known
    if here.depth >= limits.MAX_DEPTH:
        secret = game.secrets[next(iter(known.shares))]
        raise TooLargeError(f"The strategy asks more than {limits.MAX_DEPTH} questions on {secret}.")
    try:
        guess = step.guess if step.guess in known.rules.whole_questions else game.parse_guess(step.guess)
    except InputError as error:
        raise _failure(game, here, history, f"its guess is illegal. {error}") from None
    if known.rules.question(guess).column in known.spent:
        raise _failure(game, here, history, f"it asks {guess!r}, which the player cannot tell.")
    if game.traits.has_risk and known.rules.question(guess).column in known.spans:
        raise _failure(game, here, history, f"it asks {guess!r} a second time.")
    if not known.may_ask(known.rules.question(guess).column):
        raise _failure(game, here, history, f"it asks {guess!r} without the reply that this needs first.")
    try:
        objection = known.objection(guess, step.next)
    except InputError as error:
        objection = error.cause.rstrip(".")
    if objection:
        raise _failure(game, here, history, f"it asks {guess!r}, but {objection}.")
    return guess


def _check_leaf(game: Game, leaf: Leaf | None, here: _Arrival, history: History, end: End | None) -> None:
    known = here.known
    if leaf is None:
        raise _failure(game, here, history, "it has no entry for that reply.")
    if end is not None:
        if fault := end(known, leaf.answer):
            raise _failure(game, here, history, fault)
        return
    if not same_answer(leaf.answer, known.answer):
        row = next((row for row in known.shares if known.rules.table.names[row] != leaf.answer), None)
        cause = f"it concludes {leaf.answer[:80]!r}, where {known.answer[:80]!r} is left."
        raise _failure(game, here, history, cause, row)
    if not known.is_settled:
        raise _failure(game, here, history, f"it stops at {leaf.answer[:80]!r}, though a name can still be ruled out.")


def _failure(game: Game, here: _Arrival, history: History, cause: str, row: int | None = None) -> InvalidStrategyError:
    secret = game.secrets[next(iter(here.known.shares)) if row is None else row]
    return failure(secret, (*history, *moves_of(here.trail)), cause)
