"""Both bounds of a position, improved in rounds: a greedy key, then better subtrees, the proof and higher bounds."""

from collections.abc import Callable
from dataclasses import dataclass

from unriddle import limits as sizes
from unriddle.clock import Deadline
from unriddle.errors import TooLargeError
from unriddle.search.keys.context import NONE, WORST
from unriddle.search.keys.key import Key
from unriddle.search.keys.state import Question, State
from unriddle.search.keys.workspace import ENDLESS, Limits, Scale, Workspace

_NODES_PER_POSITION = 4  # of the greedy search: a bound, a visit, a list of questions, and one to spare


@dataclass
class Task:
    """A position, its best key and its lower bound."""

    state: State
    limits: Limits
    key: Key | None = None
    lower: int | None = 0
    """None once it is proved that no key keeps the limits."""
    is_done: bool = False
    caution: int = 8
    """The next bound to prove is this part of the gap above the last."""


class Planner:
    def __init__(self, root: State, memory: int | None, poll: Callable[[], None]) -> None:
        self.scale, self._memory, self._poll = Scale(root), memory, poll
        self._space = Workspace(self.scale, memory, poll)
        self._earlier_nodes = 0
        self._widths: dict[tuple[Key, Limits], int] = {}
        """The widest search that each subtree has had. NONE is the exact one."""
        self._deadline = Deadline()
        """That of the running call of `start` or `advance`."""

    @property
    def nodes(self) -> int:
        return self._earlier_nodes + self._space.nodes

    def join(self, state: State, question: Question, branches: dict[int, Key]) -> Key:
        cost, keys = self.scale.costs[question.column], branches.values()
        size = 1 + sum(key.size for key in keys)
        if size > sizes.MAX_KEY_POSITIONS:
            raise _too_large()
        total = cost * self.scale.weight(state) + sum(key.total for key in keys)
        return Key(question, branches, total=total, worst=cost + max(key.worst for key in keys), size=size)

    def start(self, task: Task, deadline: Deadline) -> None:
        """The first bound, and the greedy key if there is none and it keeps the limits."""
        self._deadline = deadline
        if found := self._space.search(task.state, task.limits, NONE, 0, ENDLESS, self._deadline):
            task.lower = found[0]
        if task.key is None and task.lower is not None:
            work = _NODES_PER_POSITION * sizes.MAX_KEY_POSITIONS
            found = self._space.search(task.state, task.limits, 1, None, work, self._deadline)
            if found is None:
                raise _too_large()
            if found[0] is not None:
                task.key = self._read(task.state, task.limits, 1)
        task.is_done = task.lower is None

    def advance(self, task: Task, work: int, deadline: Deadline) -> None:
        """One round, in which the proof, the key and the bound each get about `work` nodes or more."""
        self._deadline = deadline
        self._prove(task, task.limits.value(task.key) + 1 if task.key else None, work)
        if task.is_done:
            return
        if task.key is None:
            self._find_any(task, work)
            return
        self._improve(task.state, task.limits, task.key, work // 64, lambda key: setattr(task, "key", key))
        last = self.nodes + work // 2
        while not task.is_done and task.lower is not None and self.nodes < last:
            step = (task.limits.value(task.key) - task.lower) // task.caution
            if not self._prove(task, task.lower + step + 1, last - self.nodes):
                task.caution *= 2
                break

    def _prove(self, task: Task, limit: int | None, work: int) -> bool:
        """Find the best key or raise the bound to `limit`. False if the work was too little."""
        found = self._space.search(task.state, task.limits, NONE, limit, work, self._deadline)
        if found is None:
            return False
        value = found[0]
        task.lower = None if value is None else max(value, task.lower or 0)
        if value is None:
            task.is_done = True
        elif limit is None or value < limit:
            key = self._read(task.state, task.limits, NONE)
            if task.key is None or task.limits.value(key) <= task.limits.value(task.key):
                task.key = key
            task.is_done = task.limits.value(task.key) == task.lower
            if not task.is_done and not self._space.is_exact(task.limits):
                self._earlier_nodes = self.nodes
                self._space = Workspace(self.scale, self._memory, self._poll, plain=True)
                self._widths.clear()
                return False
        return True

    def _find_any(self, task: Task, work: int) -> None:
        """The greedy key was too deep, so try ever more questions in each position."""
        for width in (2, 4, 8, 16):
            found = self._space.search(task.state, task.limits, width, None, work, self._deadline)
            if found is None:
                return
            if found[0] is not None:
                task.key = self._read(task.state, task.limits, width)
                return

    def _improve(self, state: State, limits: Limits, key: Key, work: int, publish: Callable[[Key], None]) -> None:
        """Search a subtree exactly. If that takes too long, improve its branches and then search it more widely."""
        question, width = key.question, self._widths.get((key, limits), 1)
        if question is None or width == NONE:
            return
        if best := self._search(state, limits, key, NONE, work):
            publish(best)
            return
        cost = self.scale.costs[question.column]
        for reply, after in state.split(question).items():

            def replace_branch(branch: Key, reply: int = reply) -> None:
                nonlocal key
                if branch is not key.branches[reply]:
                    key = self.join(state, question, {**key.branches, reply: branch})
                    self._widths[key, limits] = width
                    publish(key)

            if limits.cash != WORST or cost + key.branches[reply].worst == key.worst:
                self._improve(after, limits.after(cost), key.branches[reply], work, replace_branch)
        if best := self._search(state, limits, key, width + 1, 4 * work):
            publish(best)

    def _search(self, state: State, limits: Limits, key: Key, width: int, work: int) -> Key | None:
        """The better of `key` and the best key of that width. None if the work was too little."""
        found = self._space.search(state, limits, width, limits.value(key), work, self._deadline)
        if found is None:
            return None
        if found[1] is not None:
            key = min(key, self._read(state, limits, width), key=limits.value)
        self._widths[key, limits] = width
        return key

    def _read(self, state: State, limits: Limits, width: int) -> Key:
        """The key of a position that has been solved. What the cache has lost is searched again."""
        if len(state.names) == 1:
            return Key()
        found = self._space.search(state, limits, width, None, ENDLESS, self._deadline)
        if found is None:
            raise _too_large()
        if (question := found[1]) is None:
            return Key()
        later, branches = limits.after(self.scale.costs[question.column]), {}
        for reply, after in state.split(question).items():
            branches[reply] = self._read(after, later, width)
        return self.join(state, question, branches)


def _too_large() -> TooLargeError:
    return TooLargeError(
        f"The key for this table is too large: it may have {sizes.MAX_KEY_POSITIONS:,} positions. "
        "Fill in some unknown cells, or leave out the rows or columns that have most of them."
    )
