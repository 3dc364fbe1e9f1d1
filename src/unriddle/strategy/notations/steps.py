"""A strategy as the numbered steps of a key. Equal subtrees are one step, and every reference points forward."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property

from unriddle import limits
from unriddle.errors import Option, Remedy, TooLargeError
from unriddle.games.arrays import History
from unriddle.games.game import guesses_name_secrets
from unriddle.games.offers import Remainder
from unriddle.strategy.cells import remainder_of
from unriddle.strategy.nesting import TOO_DEEP, Nested, descend
from unriddle.strategy.shared import steps_in_order, topics_asked
from unriddle.strategy.tree import Leaf, Node, Strategy


@dataclass(frozen=True)
class Ending:
    answer: str
    otherwise: str | None = None
    """If set, `answer` is only a guess, and this is the answer when the guess is wrong."""
    notes: str = ""


@dataclass(eq=False)
class Step:
    guess: str
    leads: "dict[Step | Ending, list[str]]"
    """Where play goes on, and the replies that lead there."""
    win: str | None
    """The reply that ends the game at once, if it can occur."""
    preparations: Sequence[tuple[str, Fraction]] = ()
    """What must be done before the guess, each with its cost."""
    number: int = 0
    parents: "list[Step]" = field(default_factory=list)


def too_large(most: int) -> TooLargeError:
    """The refusal of a key, or of a chart, with more than `most` branches."""
    remedy = Remedy("Save it with {}, and follow that file in `advise`.", Option("to", "json"))
    if most < limits.MAX_KEY_BRANCHES:
        template = f"{{}} holds up to {limits.MAX_KEY_BRANCHES:,}, and {{}} any number."
        remedy = Remedy(template, Option("to", "html"), Option("to", "json"))
    return TooLargeError(f"The strategy has more than the {most:,} branches that this notation holds.", remedy=remedy)


def number_steps(strategy: Strategy, most: int) -> tuple[Step | Ending, list[Step]]:
    """Where the key starts, and its steps in order. Raises `TooLargeError` past `most` branches."""
    game, builder = strategy.game, _Builder(strategy, most)
    if (remainder := remainder_of(strategy)) and remainder.says_more:
        root = descend(builder.by_remainder(strategy.tree, remainder))
    elif game.winning_reply is not None:
        root = descend(builder.by_playing(strategy.tree, game.secrets, ()))
    else:
        root = descend(builder.as_written(strategy.tree))
    steps: list[Step] = []
    descend(_finish(root, set(), steps))
    steps.reverse()
    for number, step in enumerate(steps, 1):
        step.number = number
        for target in step.leads:
            if isinstance(target, Step):
                target.parents.append(step)
    return root, steps


def _finish(step: Step | Ending, seen: set[Step], finished: list[Step]) -> Nested[None]:
    """List each step after those below it, last lead first. Reversed, that is the order of a printed key."""
    if isinstance(step, Step) and step not in seen:
        seen.add(step)
        for target in reversed(step.leads):
            yield _finish(target, seen, finished)
        finished.append(step)


class _Builder:
    def __init__(self, strategy: Strategy, most: int) -> None:
        self._game, self._most, self._branches = strategy.game, most, 0
        self._visited: dict[Hashable, Step | Ending] = {}
        self._steps: dict[Hashable, Step] = {}
        self._tree = strategy.tree

    @cached_property
    def _topics_asked(self) -> dict[int, frozenset[int]]:
        return topics_asked(self._game, steps_in_order(self._tree))

    def as_written(self, node: Node | Leaf) -> Nested[Step | Ending]:
        """Where no reply wins, the tree names every reply and every answer."""
        if isinstance(node, Leaf):
            return Ending(node.answer)
        if id(node) not in self._visited:
            targets = {}
            for reply, child in node.next.items():
                targets[reply] = yield self.as_written(child)
            self._visited[id(node)] = self._step(self._game.parse_guess(node.guess), targets)
        return self._visited[id(node)]

    def by_remainder(self, node: Node | Leaf, left: Remainder) -> Nested[Step | Ending]:
        """Where the game words its questions and answers by what is left."""
        if isinstance(node, Leaf):
            answer, notes = left.ending(node.answer)
            return Ending(answer, notes=notes)
        position = id(node), left.outlook(self._topics_asked[id(node)])
        if position not in self._visited:
            guess, targets = self._game.parse_guess(node.guess), {}
            for reply, cell in left.split(guess, node.next).items():
                if reply in node.next:
                    targets[reply] = yield self.by_remainder(node.next[reply], cell)
            self._visited[position] = self._step(left.worded(guess), targets, None, left.preparations(guess))
        return self._visited[position]

    def by_playing(self, node: Node | Leaf, candidates: Sequence[str], history: History) -> Nested[Step | Ending]:
        """The tree leaves out the winning reply, so the candidates have to show where it can occur."""
        if isinstance(node, Leaf):
            return Ending(node.answer)
        if len(history) >= limits.MAX_DEPTH:
            raise TooLargeError(TOO_DEEP)
        guess, reply_to = self._game.parse_guess(node.guess), self._game.reply_rule(history)
        cells, targets, win = defaultdict(list), {}, None
        for candidate in candidates:
            cells[reply_to(guess, candidate)].append(candidate)
        for reply, cell in cells.items():
            if self._game.is_win(reply):
                win = reply
            elif reply in node.next:
                targets[reply] = yield self.by_playing(node.next[reply], cell, (*history, (guess, reply)))
        step = self._step(guess, targets, win)
        if win is not None and len(cells) == 1:
            return Ending(guess)
        if win is not None and len(candidates) == 2 and history and guesses_name_secrets(self._game):
            last = next(iter(step.leads), None)
            if isinstance(last, Ending):
                return Ending(guess, last.answer)
        return step

    def _step(
        self,
        guess: str,
        targets: dict[str, Step | Ending],
        win: str | None = None,
        preparations: Sequence[tuple[str, Fraction]] = (),
    ) -> Step:
        identity = guess, win, tuple(preparations), frozenset(targets.items())
        if identity not in self._steps:
            leads: dict[Step | Ending, list[str]] = {}
            for reply in self._game.order_replies(guess, targets):
                leads.setdefault(targets[reply], []).append(reply)
            self._branches += len(leads)
            if self._branches > self._most:
                raise too_large(self._most)
            self._steps[identity] = Step(guess, leads, win, preparations)
        return self._steps[identity]
