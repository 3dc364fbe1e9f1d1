"""The cheapest key from any position of a table, for any objective, within a budget."""

from collections.abc import Callable
from contextlib import closing, suppress
from fractions import Fraction
from functools import partial

from unriddle import limits as sizes
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.clock import now
from unriddle.errors import NoStrategyError, NotFoundError, Remedy, TooLargeError
from unriddle.kinds.diagnosis.keys.context import NONE, WORST
from unriddle.kinds.diagnosis.keys.key import NO_KEY_NEEDED, Result
from unriddle.kinds.diagnosis.keys.planner import Planner, Task
from unriddle.kinds.diagnosis.keys.state import Question, State
from unriddle.kinds.diagnosis.keys.workspace import Limits
from unriddle.search.objective import AVERAGE, Objective
from unriddle.search.scheduler import Steps, schedule

_FIRST_ROUND = 5 * 10**7  # work
_GRACE = 10**9  # a first key that is late is better than none
_REPORT_SECONDS = 0.1


def cheapest_key(
    state: State,
    objective: Objective = AVERAGE,
    *,
    max_questions: int | None = None,
    first: Question | None = None,
    greedy: bool = False,
    budget: Budget | None = None,
    memory: int | None = None,
    threads: int = 1,
    most_positions: int = sizes.MAX_KEY_POSITIONS,
    report: Callable[[Result], None] | None = None,
) -> Result:
    """`report` is given the best so far, now and then. An error that it raises ends the search.

    `first` is only for a position in which play is not over. Raises `TooLargeError` if even the greedy key asks in more
    than `most_positions`. The search ends early enough for the key to be replayed within the budget.
    """
    budget = budget or Budget()
    try:
        solver = _Solver(state, objective, max_questions, memory, threads, most_positions, report, budget)
    except OutOfBudgetError:
        raise _no_time(budget) from None
    with closing(solver):
        return solver.solve(first, greedy, budget)


def _for_first_key(budget: Budget) -> Budget:
    """Replaying a key takes about as long as finding and reading the greedy one."""
    graced = budget.at_least(0).keeping(-_GRACE)
    return graced.keeping(graced.left / 2) if budget.is_limited else budget


def _no_time(budget: Budget) -> NotFoundError:
    limit = budget.option.replace("_", " ")
    remedy = Remedy("For a key, raise {}.", budget.option)
    return NotFoundError(f"No key was found within the {limit}. {NO_KEY_NEEDED}", remedy=remedy)


class _Solver:
    """A task for the position, or for each reply to a fixed first question."""

    def __init__(
        self,
        state: State,
        objective: Objective,
        max_questions: int | None,
        memory: int | None,
        threads: int,
        most_positions: int,
        report: Callable[[Result], None] | None,
        budget: Budget,
    ) -> None:
        assert objective.prices is None
        self._state, self._objective, self._report = state, objective, report
        # No path asks more, but for a first question that tells nothing.
        columns = state.table.columns
        most = sum(1 if columns[at].bands is None else len(state.span(at)) - 1 for at in state.open_columns)
        self._turns = NONE if max_questions is None or max_questions > most else max_questions
        self._first: Question | None = None
        self._tasks: dict[int, Task] = {}
        self._worst_lower = 0
        self._due = now()
        self._is_started, self._replay_work = False, 0.0
        self._planner = Planner(state, memory, threads, most_positions, self._poll, _for_first_key(budget))

    def close(self) -> None:
        """Free the cache now. The planner refers back to this solver, so it would wait for the garbage collector."""
        del self._planner

    def solve(self, first: Question | None, greedy: bool, budget: Budget) -> Result:
        self._first, self._worst_lower = first, 0
        if self._first and self._turns == 0:
            raise self._no_key()
        limits = Limits(self._turns, WORST if self._objective.minimises_worst else NONE)
        states = self._state.split(self._first) if self._first else {0: self._state}
        later = limits.after(0) if self._first else limits
        self._tasks = {reply: Task(state, later) for reply, state in states.items()}
        has_two_stages = self._objective.has_two_stages
        self._run(greedy, budget.share(0.5) if has_two_stages else budget)
        if has_two_stages and self._result():
            self._worst_lower = self._lower()
            cash = max(task.key.worst for task in self._tasks.values() if task.key)
            self._tasks = {
                reply: Task(task.state, Limits(later.turns, cash), task.key) for reply, task in self._tasks.items()
            }
            self._run(greedy, budget)
        if result := self._result():
            return result
        if greedy and self._is_started:
            remedy = Remedy("Raise {}, or use the exact search.", "max_guesses")
            raise NotFoundError(f"The greedy key needs more than {self._turns} questions.", remedy=remedy)
        raise _no_time(budget)

    def _run(self, greedy: bool, budget: Budget) -> None:
        planner, tasks, began = self._planner, self._tasks.values(), budget.spent
        with suppress(OutOfBudgetError):
            first_key = _for_first_key(budget)
            for task in tasks:
                planner.start(task, first_key)
            self._is_started, self._replay_work = True, self._replay_work + budget.spent - began
            try:
                self._refine(greedy, budget.keeping(self._replay_work))
            except TooLargeError:  # a better key, or the proof, does not fit
                if not self._result():
                    raise
        if any(task.lower is None for task in tasks):
            raise self._no_key()

    def _refine(self, greedy: bool, budget: Budget) -> None:
        planner, tasks = self._planner, self._tasks.values()
        planner.be_thorough(budget)
        for task in tasks:
            planner.bound(task, budget)
        if greedy:
            return
        steps = Steps(
            is_finished=lambda: all(task.is_done for task in tasks) or any(task.lower is None for task in tasks),
            improve=partial(self._for_each_task, planner.improve),
            raise_bound=partial(self._for_each_task, planner.raise_bound),
            prove=partial(self._for_each_task, planner.prove),
            head_start=min(max(budget.left / 4, _FIRST_ROUND), 10 * _FIRST_ROUND),
            first_round=2 * _FIRST_ROUND,
            proof_share=0.4,
        )
        schedule(steps, budget)

    def _for_each_task(self, step: Callable[[Task, Budget], bool], budget: Budget) -> bool:
        """The unfinished tasks share the turn. Without a limit on it, each in order runs to its end."""
        unfinished, ended = [task for task in self._tasks.values() if not task.is_done], 0
        for place, task in enumerate(unfinished):
            with suppress(OutOfBudgetError):
                ended += step(task, budget.share(1 / (len(unfinished) - place)))
        return ended == len(unfinished)

    def _no_key(self) -> NoStrategyError:
        opening = " and opens with that one" if self._first else ""
        questions = "question" if self._turns == 1 else "questions"
        return NoStrategyError(f"There is no key that asks at most {self._turns} {questions}{opening}.")

    @property
    def _is_on_worst(self) -> bool:
        return any(task.limits.cash == WORST for task in self._tasks.values())

    def _lower(self) -> int:
        """On what the tasks minimise."""
        scale, bounds = self._planner.scale, [task.lower or 0 for task in self._tasks.values()]
        cost = scale.price(self._state, self._first.column) if self._first else 0
        return cost + max(bounds) if self._is_on_worst else cost * scale.root_weight + sum(bounds)

    def _result(self) -> Result | None:
        keys = {reply: task.key for reply, task in self._tasks.items() if task.key}
        if not keys or len(keys) < len(self._tasks):
            return None
        key = self._planner.join(self._state, self._first, keys) if self._first else keys[0]
        unit = self._planner.scale.cost_unit
        mean_unit = unit / key.weight
        cost, worst = key.total * mean_unit, key.worst * unit
        worst_lower = unit * (self._lower() if self._is_on_worst else self._worst_lower)
        lower = Fraction(0) if self._is_on_worst else self._lower() * mean_unit
        has_least_cost = lower == cost or not self._objective.minimises_cost
        has_least_worst = worst_lower == worst or not self._objective.minimises_worst
        return Result(
            key,
            cost=cost,
            worst_cost=worst,
            lower_bound=lower if self._objective.minimises_cost else worst_lower,
            worst_lower_bound=worst_lower,
            optimal=has_least_cost and has_least_worst,
            nodes=self._planner.nodes,
        )

    def _poll(self) -> None:
        if self._report and now() >= self._due and (result := self._result()):
            self._due = now() + _REPORT_SECONDS
            self._report(result)
