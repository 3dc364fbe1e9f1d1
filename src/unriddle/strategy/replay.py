"""Replays a strategy against every secret with true replies, in plain Python. It shares no code with the search."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeAlias

from unriddle import limits
from unriddle.errors import InputError, InvalidStrategyError, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game, require_plain
from unriddle.games.lies import require_truth
from unriddle.results import Weighed, flags_of
from unriddle.strategy.tree import Leaf, Node, Strategy

Amount: TypeAlias = int | Fraction
"""A `Fraction` only in a table with vague cells or costs."""

Trail = tuple["Trail", str, str] | None
"""The moves that led to a node, the last one outermost."""

_SHOWN_MOVES = 8


@dataclass(frozen=True)
class Score(Weighed):
    """With lies `total` and `average` are None, since nothing says how likely a lie is.

    There each secret counts in `distribution` with the most guesses that any placement of the lies takes. In `ulam`
    with lies the secrets are not followed one by one, and `distribution` is empty.
    """

    secrets: int
    total: Amount | None
    """Guesses summed over the secrets, each times its weight."""
    average: Fraction | None
    """The total over the sum of the weights."""
    worst: int
    """The most guesses that any secret needs, even one of weight 0."""
    distribution: Mapping[int, int]
    """From a number of guesses to the number of secrets that need it, in ascending order.

    A row of a table that allows several replies counts with its worst.
    """
    cost: Fraction | None = None
    """Expected, in a table with costs."""
    worst_cost: Fraction | None = None
    risk: Fraction | None = field(default=None, kw_only=True)
    """With errors or chances: `expected_cost`, plus `miss_cost` times the chance of a wrong name."""
    accuracy: Fraction | None = field(default=None, kw_only=True)
    """The chance that the name is right."""
    miss_cost: Fraction | None = field(default=None, kw_only=True)

    @property
    def expected_cost(self) -> Fraction:
        """Without costs each guess costs 1. It is not for games with lies."""
        cost = self.average if self.cost is None else self.cost
        assert cost is not None
        return cost

    @property
    def whole_total(self) -> int:
        """The total, for code that takes neither lies nor vague tables."""
        assert isinstance(self.total, int)
        return self.total


def replay(
    strategy: Strategy,
    weights: Sequence[int] | None = None,
    candidates: Sequence[str] | None = None,
    history: History = (),
) -> Score:
    """The score of `strategy` on `candidates`, by default every secret. `weights` has one entry for each.

    `history` precedes the tree: it decides which guesses are legal, and its guesses are not counted.
    Raises `InvalidStrategyError` for the first candidate on which the strategy fails.
    """
    return tally(guesses_needed(strategy, candidates, history), weights)


def whole(value: Fraction) -> Amount:
    return value.numerator if value.denominator == 1 else value


def tally(needed: Sequence[int], weights: Sequence[int] | None = None, *, has_lies: bool = False) -> Score:
    """The score of the guesses that each secret needs."""
    flags = flags_of(weights)
    if weights is None:
        weights = [1] * len(needed)
    total = sum(weight * count for weight, count in zip(weights, needed, strict=True))
    distribution = dict(sorted(Counter(needed).items()))
    if has_lies:
        return Score(len(needed), None, None, max(needed, default=0), distribution)
    return Score(len(needed), total, Fraction(total, sum(weights) or 1), max(needed, default=0), distribution, **flags)


def guesses_needed(strategy: Strategy, candidates: Sequence[str] | None = None, history: History = ()) -> list[int]:
    """[secret]: the guesses that it needs. The arguments are as for `replay`."""
    game, history = strategy.game, tuple(history)
    require_plain(game, "Counting the questions of each secret")
    require_truth(game, "This replay takes every reply for true")
    secrets = game.secrets if candidates is None else candidates
    needed = [0] * len(secrets)
    faults = []
    same_rule = game.reply_rule(history) if game.traits.reply_depends_on is None else None
    pending: list[tuple[Node | Leaf | None, Sequence[int], History]] = []
    if secrets:
        pending.append((strategy.tree, range(len(secrets)), history))
    while pending:
        node, cell, moves = pending.pop()
        depth = len(moves) - len(history)
        if node is None:
            faults.append((cell[0], "it has no entry for that reply.", moves))
        elif isinstance(node, Leaf) and strategy.goal == "reveal":
            faults.append((cell[0], "it stops, but under the goal reveal the secret must be guessed.", moves))
        elif isinstance(node, Leaf):
            length = depth and depth + game.surcharge(*moves[-1])
            for number in cell:
                needed[number] = length
                if game.answer(secrets[number]) != node.answer:
                    faults.append((number, f"it concludes {node.answer[:80]!r}.", moves))
                    break
        elif depth >= limits.MAX_DEPTH:
            raise TooLargeError(f"The strategy plays more than {limits.MAX_DEPTH} guesses on {secrets[cell[0]]}.")
        else:
            try:
                guess = legal_guess(game, node.guess, moves)
            except InputError as error:
                faults.append((cell[0], f"its guess is illegal. {error}", moves))
                continue
            reply_to = same_rule or game.reply_rule(moves)
            if len(cell) == 1 and game.is_win(reply_to(guess, secrets[cell[0]])):
                needed[cell[0]] = depth + 1
                continue
            partition = defaultdict(list)
            for number in cell:
                partition[reply_to(guess, secrets[number])].append(number)
            for reply, numbers in partition.items():
                if game.is_win(reply):
                    for number in numbers:
                        needed[number] = depth + 1
                else:
                    pending.append((node.next.get(reply), numbers, (*moves, (guess, reply))))
    if faults:
        number, cause, moves = min(faults)
        raise failure(secrets[number], moves, cause)
    return needed


def legal_guess(game: Game, text: str, history: History) -> str:
    guess = game.parse_guess(text)
    if objection := game.objection(guess, history):
        raise InputError(f"{guess}: {objection.rstrip('.')}.")
    return guess


# How every verifier says where a strategy fails


def failure(secret: str, moves: History, cause: str) -> InvalidStrategyError:
    return InvalidStrategyError(f"The strategy fails on the secret {secret}: {spell_place(moves)}, {cause}", secret)


def moves_of(trail: Trail) -> History:
    moves: list[tuple[str, str]] = []
    while trail:
        trail, guess, reply = trail
        moves.insert(0, (guess, reply))
    return moves


def spell_place(moves: History) -> str:
    if not moves:
        return "at the start"
    shown = " ".join(f"{guess:.80}={reply:.80}" for guess, reply in moves[-_SHOWN_MOVES:])
    return f"after {shown}" if len(moves) <= _SHOWN_MOVES else f"after {len(moves)} guesses that end {shown}"
