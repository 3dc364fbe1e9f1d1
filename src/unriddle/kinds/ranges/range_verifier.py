"""Replays a strategy of the Rényi-Ulam game on counts, under every sequence of replies.

A question takes its numbers by layer, so the counts after a reply follow from the counts before it, whichever numbers
they are. A strategy is right if every sequence of replies that some number fits ends with one number left.
"""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from unriddle import limits
from unriddle.errors import InputError, InvalidStrategyError, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import Game
from unriddle.games.ulam import LAST, Counts, counts_of, size
from unriddle.strategy.replay import Score, Trail, failure, moves_of
from unriddle.strategy.tree import Leaf, Node, Strategy

_MAX_STEPS = 20 * limits.MAX_ULAM_POSITIONS  # a position may be met at several depths


def replay(
    strategy: Strategy,
    weights: Sequence[int] | None = None,
    candidates: Sequence[str] | None = None,
    history: History = (),
) -> Score:
    game, lengths = strategy.game, line_lengths(strategy.game, strategy.tree, history)
    assert game.number_ranges
    secrets = sum(map(size, game.number_ranges.layers(history)))
    if game.lies:
        return Score(secrets, None, None, max(lengths), {})
    total = sum(length * count for length, count in lengths.items())
    return Score(secrets, total, Fraction(total, secrets), max(lengths), dict(sorted(lengths.items())))


def guesses_needed(strategy: Strategy, candidates: Sequence[str] | None = None, history: History = ()) -> list[int]:
    raise InputError(f"A strategy for {strategy.game.spec} follows no single secret. Use the game number:N.")


def line_lengths(game: Game, tree: Node | Leaf, history: History = ()) -> Counter[int]:
    """From a number of questions to how many lines of play end there. Without lies each number has one line."""
    assert game.number_ranges
    lengths: Counter[int] = Counter()
    start = tuple(map(size, game.number_ranges.layers(history)))
    level: dict[tuple[int, Counts], tuple[Node | Leaf, Trail, int]] = {(id(tree), start): (tree, None, 1)}
    questions: dict[str, Counts | None] = {}
    depth = steps = 0
    while level:
        following: dict[tuple[int, Counts], tuple[Node | Leaf, Trail, int]] = {}
        for (_, counts), (node, trail, lines) in level.items():
            if isinstance(node, Leaf):
                if sum(counts) > 1:
                    raise _fault(game, history, trail, f"it stops with {sum(counts)} numbers left.")
                if node.answer != LAST:
                    raise _fault(game, history, trail, f"it concludes {node.answer[:80]!r}, not {LAST!r}.")
                lengths[depth] += lines
                continue
            if node.guess not in questions:
                try:
                    questions[node.guess] = counts_of(game.parse_guess(node.guess))
                except InputError as error:
                    raise _fault(game, history, trail, f"its question is illegal. {error}") from None
            if (inside := questions[node.guess]) is None:
                raise InputError(f"A strategy for ulam asks by counts, with least:, not {node.guess[:40]!r}.")
            outside = tuple(count - asked for count, asked in zip(counts, inside, strict=True))
            if min(outside) < 0:
                raise _fault(game, history, trail, f"{node.guess} asks for more numbers than a layer has.")
            for reply, fitting, contradicted in (("yes", inside, outside), ("no", outside, inside)):
                after = tuple(stay + come for stay, come in zip(fitting, (0, *contradicted), strict=False))
                if not any(after):
                    continue
                if (child := node.next.get(reply)) is None:
                    raise _fault(game, history, (trail, node.guess, reply), "it has no entry for that reply.")
                met = following.get((id(child), after))
                following[id(child), after] = child, (trail, node.guess, reply), lines + (met[2] if met else 0)
        level, depth, steps = following, depth + 1, steps + len(following)
        if level and (depth > limits.MAX_DEPTH or steps > _MAX_STEPS):
            raise TooLargeError(
                f"The strategy asks more than {limits.MAX_DEPTH} questions or meets more than {_MAX_STEPS} positions."
            )
    return lengths


def _fault(game: Game, history: History, trail: Trail, cause: str) -> InvalidStrategyError:
    assert game.number_ranges
    rows = [*history, *((game.parse_guess(guess), reply) for guess, reply in moves_of(trail))]
    return failure(str(min(layer[0][0] for layer in game.number_ranges.layers(rows) if layer)), rows, cause)
