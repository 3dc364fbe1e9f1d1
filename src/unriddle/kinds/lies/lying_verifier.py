"""Replays a strategy against every secret under every placement of lies, in plain Python."""

from collections.abc import Sequence

from unriddle import limits
from unriddle.errors import InputError, InvalidStrategyError, TooLargeError
from unriddle.games.arrays import History
from unriddle.strategy.replay import Score, Trail, failure, moves_of, tally
from unriddle.strategy.tree import Leaf, Node, Strategy


def replay(
    strategy: Strategy,
    weights: Sequence[int] | None = None,
    candidates: Sequence[str] | None = None,
    history: History = (),
) -> Score:
    return tally(guesses_needed(strategy, candidates, history), has_lies=True)


def guesses_needed(strategy: Strategy, candidates: Sequence[str] | None = None, history: History = ()) -> list[int]:
    """For each secret, the most guesses that any placement of its lies takes.

    The game moves on a guess at a time. Lines of play that meet in a shared node go on as one, with the most lies that
    any has spare: whatever the others can do, it can too.
    """
    game, needed = strategy.game, []
    reply_to = game.unchecked_reply
    spelled: dict[str, str] = {}
    for secret in game.secrets if candidates is None else candidates:
        answer, depth = game.answer(secret), 0
        truths: dict[str, str] = {}
        spare = game.lies - sum(reply_to(guess, secret) != reply for guess, reply in history)
        lines: dict[int, tuple[Node | Leaf, int, Trail]] = {0: (strategy.tree, spare, None)}
        while True:
            following: dict[int, tuple[Node | Leaf, int, Trail]] = {}
            for node, spare, trail in lines.values():
                if isinstance(node, Leaf):
                    if node.answer != answer:
                        raise _fault(secret, history, trail, f"it concludes {node.answer[:80]!r}.")
                    continue
                if (truth := truths.get(node.guess)) is None:
                    if node.guess not in spelled:
                        try:
                            spelled[node.guess] = game.parse_guess(node.guess)
                        except InputError as error:
                            raise _fault(secret, history, trail, f"its guess is illegal. {error}") from None
                    truth = truths[node.guess] = reply_to(spelled[node.guess], secret)
                for reply in game.replies_to(spelled[node.guess]) if spare else (truth,):
                    child, left = node.next.get(reply), spare - (reply != truth)
                    if child is None:
                        raise _fault(secret, history, (trail, node.guess, reply), "it has no entry for that reply.")
                    if id(child) not in following or following[id(child)][1] < left:
                        following[id(child)] = child, left, (trail, node.guess, reply)
            if not following:
                break
            lines, depth = following, depth + 1
            if depth > limits.MAX_DEPTH:
                raise TooLargeError(f"The strategy plays more than {limits.MAX_DEPTH} guesses on {secret}.")
        needed.append(depth)
    return needed


def _fault(secret: str, history: History, trail: Trail, cause: str) -> InvalidStrategyError:
    return failure(secret, [*history, *moves_of(trail)], cause)
