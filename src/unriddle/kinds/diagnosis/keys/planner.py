"""The steps of the search for a key: a greedy key, better subtrees, higher bounds and the proof."""

from collections.abc import Callable, Hashable, MutableMapping
from dataclasses import dataclass
from typing import TypeAlias
from weakref import WeakKeyDictionary, WeakValueDictionary

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import TooLargeError
from unriddle.kinds.diagnosis.keys.context import NONE, WORST
from unriddle.kinds.diagnosis.keys.key import NO_KEY_NEEDED, Key
from unriddle.kinds.diagnosis.keys.scale import Scale
from unriddle.kinds.diagnosis.keys.state import Question, State
from unriddle.kinds.diagnosis.keys.workspace import ENDLESS, Limits, Workspace, setup_work, spare_memory

_NODES_PER_POSITION = 100  # of the greedy search: two for each reply, and those that look for the end of play
_FIRST_NODES, _GROWTH = 1 << 9, 3  # for each subtree, in each pass
_FIRST_RISES = 16  # in the first gap between the bounds
_RISES_IN_REACH = 2
_POSITION_BYTES = 4 << 10  # as a key, as a strategy, and in the verifier
_Position: TypeAlias = tuple[Hashable, Limits]


@dataclass
class Task:
    """A position, its best key and its lower bound."""

    state: State
    limits: Limits
    key: Key | None = None
    lower: int | None = 0
    """None once it is proved that no key keeps the limits."""
    is_done: bool = False
    rise: int = 0
    """The next bound to prove is so far above the last."""
    rise_work: float = 0
    last_rise_work: float = 0
    """What that has taken so far, and what the last bound took."""
    nodes: int = 0
    """For each subtree, in the pass that is improving the key."""


class Planner:
    """It begins with a workspace that suits only the greedy key, so that a hopeless table is given up early."""

    def __init__(
        self,
        root: State,
        memory: int | None,
        threads: int,
        most_positions: int,
        poll: Callable[[], None],
        budget: Budget,
    ) -> None:
        def check() -> None:
            poll()
            budget.check(setup_work(len(root.rows)))

        self._spare, self._poll = spare_memory(memory), poll
        self._threads = 1 if budget.is_effort else threads  # what threads find for each other varies from run to run
        self._most_positions = min(most_positions, self._spare // _POSITION_BYTES)
        self._lacks_memory = self._most_positions < most_positions
        self.scale = Scale(root, check)
        self._space: Workspace | None = Workspace(
            self.scale, self._spare, poll, budget, greedy_positions=self._most_positions
        )
        self._is_thorough = False
        self._nodes_before = 0
        self._widths = WeakKeyDictionary[Key, tuple[Limits, int]]()
        """The widest search that each subtree has had. NONE is the exact one."""
        self._solved = WeakValueDictionary[_Position, Key]()
        """The keys of exact searches, for as long as some key uses them."""
        self._improved = WeakValueDictionary[_Position, Key]()
        """What this pass has made of each position, which may be reached on many paths."""
        self._budget = budget
        """For the first key, for reading out a key and for laying out a workspace. The other steps get turns."""

    @property
    def nodes(self) -> int:
        return self._nodes_before + (self._space.nodes if self._space else 0)

    def _ask(
        self,
        state: State,
        limits: Limits,
        width: int,
        limit: int | None,
        budget: Budget,
        nodes: int = ENDLESS,
        positions: int = ENDLESS,
    ) -> tuple[int | None, Question | None] | None:
        if self._space is None:  # the next one could not be laid out
            raise OutOfBudgetError
        return self._space.search(state, limits, width, limit, nodes, budget, positions)

    def join(self, state: State, question: Question, branches: dict[int, Key]) -> Key:
        cost, keys = self.scale.price(state, question.column), branches.values()
        weight = sum(key.weight for key in keys)
        total = cost * weight + sum(key.total for key in keys)
        return Key(question, branches, total=total, worst=cost + max(key.worst for key in keys), weight=weight)

    def start(self, task: Task, budget: Budget) -> None:
        """The first bound, and the greedy key if there is none and it keeps the limits."""
        self.bound(task, budget)
        if task.key is None and task.lower is not None:
            most = self._most_positions
            found = self._ask(task.state, task.limits, 1, None, budget, _NODES_PER_POSITION * most, most)
            if found is None:
                raise self._too_large()
            if found[0] is not None:
                task.key = self._read(task.state, task.limits, 1)

    def bound(self, task: Task, budget: Budget) -> None:
        """The bound that needs no search."""
        self._budget = budget
        if found := self._ask(task.state, task.limits, NONE, 0, budget):
            task.lower = found[0]
        task.is_done = task.lower is None

    def be_thorough(self, budget: Budget) -> None:
        """Change to a workspace with the full bounds and a large cache."""
        if not self._is_thorough:
            self._change_workspace(budget, plain=False)
            self._is_thorough = True

    def _change_workspace(self, budget: Budget, plain: bool) -> None:
        """If this raises, the search is over."""
        self._nodes_before = self.nodes
        self._space = None  # the memory need not hold both
        self._space = Workspace(self.scale, self._spare, self._poll, budget, plain=plain, threads=self._threads)
        self._widths.clear()
        self._solved.clear()

    # The steps. Each returns True once it can do no more for the task.

    def improve(self, task: Task, turn: Budget) -> bool:
        """Passes over the key, each with more nodes for a subtree."""
        if task.key is None:
            self._find_any(task, turn)
        task.nodes = task.nodes or _FIRST_NODES
        while task.key and task.nodes < ENDLESS // 8 and not self._is_optimal(task):
            self._improved.clear()
            self._improve(task.state, task.limits, task.key, task.nodes, turn, lambda key: setattr(task, "key", key))
            task.nodes *= _GROWTH
        return True

    def _is_optimal(self, task: Task) -> bool:
        """Whether the key came from an exact search, so that only the proof is left."""
        return task.key is not None and self._widths.get(task.key) == (task.limits, NONE)

    def raise_bound(self, task: Task, turn: Budget) -> bool:
        """Each rise searches all that the last one did again, so it is sized to take two to four times its work."""
        while task.key and task.lower is not None and not task.is_done:
            gap, began = task.limits.value(task.key) - task.lower, turn.spent
            task.rise = task.rise or gap // _FIRST_RISES + 1
            try:
                if not self._refute(task, task.lower + min(task.rise, gap + 1), turn):
                    return True
            finally:
                task.rise_work += turn.spent - began
            if task.rise_work < 2 * task.last_rise_work:
                task.rise += task.rise // 2 + 1
            elif task.rise_work > 4 * task.last_rise_work > 0:
                task.rise -= task.rise // 3
            task.rise_work, task.last_rise_work = 0, task.rise_work
        return task.key is not None

    def prove(self, task: Task, turn: Budget) -> bool:
        """Under a limit, a proof that is out of reach would leave nothing to show. The bound gets its turn then."""
        gap = task.limits.value(task.key) - (task.lower or 0) if task.key else 0
        if self._budget.is_limited and 0 < _RISES_IN_REACH * task.rise < gap:
            self.raise_bound(task, turn)
        while not task.is_done and self._refute(task, task.limits.value(task.key) + 1 if task.key else None, turn):
            pass
        return True

    def _refute(self, task: Task, limit: int | None, turn: Budget) -> bool:
        """Find the best key or raise the bound to `limit`. False if the kernel's stacks are too short for that."""
        found = self._ask(task.state, task.limits, NONE, limit, turn)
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
            if not task.is_done:
                if self._space is None or self._space.is_exact(task.limits):
                    return False
                self._change_workspace(self._budget, plain=True)
        return True

    def _find_any(self, task: Task, turn: Budget) -> None:
        """The greedy key was too deep, so try ever more questions in each position."""
        for width in (2, 4, 8, 16):
            found = self._ask(task.state, task.limits, width, None, turn)
            if found is None:
                return
            if found[0] is not None:
                task.key = self._read(task.state, task.limits, width)
                return

    def _improve(
        self, state: State, limits: Limits, key: Key, nodes: int, turn: Budget, publish: Callable[[Key], None]
    ) -> None:
        """Search a subtree exactly. If that takes too long, improve its branches and then search it more widely."""
        searched_under, width = self._widths.get(key, (limits, 1))
        question, width = key.question, width if searched_under == limits else 1
        if question is None or width == NONE:
            return
        if improved := self._improved.get(position := (state.identity, limits)):
            publish(min(improved, key, key=limits.value))
            return
        if best := self._search(state, limits, key, NONE, nodes, turn):
            publish(self._improved.setdefault(position, best))
            return
        cost = self.scale.price(state, question.column)
        for reply, after in state.split(question).items():

            def replace_branch(branch: Key, reply: int = reply) -> None:
                nonlocal key
                if branch is not key.branches[reply]:
                    key = self.join(state, question, {**key.branches, reply: branch})
                    self._widths[key] = limits, width
                    publish(key)

            if limits.cash != WORST or cost + key.branches[reply].worst == key.worst:
                self._improve(after, limits.after(cost), key.branches[reply], nodes, turn, replace_branch)
        if best := self._search(state, limits, key, width + 1, 4 * nodes, turn):
            publish(best)
        self._improved[position] = best or key

    def _search(self, state: State, limits: Limits, key: Key, width: int, nodes: int, turn: Budget) -> Key | None:
        """The better of `key` and the best key of that width. None if the nodes were too few."""
        found = self._ask(state, limits, width, limits.value(key), turn, nodes)
        if found is None:
            return None
        if found[1] is not None:
            key = min(key, self._read(state, limits, width), key=limits.value)
        self._widths[key] = limits, width
        return key

    def _read(self, root: State, root_limits: Limits, width: int) -> Key:
        """The key of a position that has been solved. What the cache has lost is searched again."""
        keys: MutableMapping[_Position, Key] = self._solved if width == NONE else {}
        questions = 0

        def read(state: State, limits: Limits) -> Key:
            nonlocal questions
            if state.has_one_name:
                return Key(weight=self.scale.weight(state))
            position = state.identity, limits
            if known := keys.get(position):
                return known
            found = self._ask(state, limits, width, None, self._budget)
            if found is None or questions > self._most_positions:
                raise self._too_large()
            if (question := found[1]) is None:
                return keys.setdefault(position, Key(weight=self.scale.weight(state)))
            later, branches = limits.after(self.scale.price(state, question.column)), {}
            questions += 1
            for reply, after in state.split(question).items():
                branches[reply] = read(after, later)
            return keys.setdefault(position, self.join(state, question, branches))

        try:
            return read(root, root_limits)
        except RecursionError:
            raise self._too_large() from None

    def _too_large(self) -> TooLargeError:
        limit = "the memory holds" if self._lacks_memory else "a key may have"
        return TooLargeError(
            f"The key for this table is too large: {limit} {self._most_positions:,} questions, with equal positions "
            f"counted once. {NO_KEY_NEEDED} For a key, fill in some unknown cells, or leave out the rows or columns "
            "that have most of them."
        )
