"""The steps of the search at one miss cost, as the scheduler calls them."""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.kinds.diagnosis.risk.workspace import Workspace
from unriddle.search.scheduler import Steps, schedule

EXACT_LEVEL = 100
_GREEDY_FALL, _PROOF_FALL = 4, 4
"""From one cutoff to the next."""
_LEAST_CUTOFF = 1e-9  # of the risk: the level after it is exact
_MOST_GREEDY_STAGES = 100
_NESTINGS = (1, 2), (1, 4), (1, 8), (1, 32), (2, 2), (2, 4), (2, 8), (2, 32), (3, 4), (3, 8), (3, 32)
"""How deeply the stages after the greedy ones nest, and their widths."""
_NEAR = 0.99  # with bounds so close, the proof finds better keys soon enough
_FIRST_ROUND = 2 * 10**7
_LEAST_GREEDY_WORK = 10**7
# A prompt search. The finest branches take most of the work, and seldom change the first question.
_PROMPT_GRAINS, _QUICK_PASS = 8, 10**7  # its cutoff in grains, once a greedy pass takes that much work
_PROMPT_WORK, _PROMPT_PROOF_SHARE = 4 * 10**8, 0.25
_ALMOST, _LAST_TRY = 0.98, 6 * 10**8  # with bounds so close, the proof gets that much more
_FEW_COLUMNS, _IN_REACH, _SHORT_PROOF = 12, 0.8, 3 * 10**9  # with so few, wider bounds still meet within seconds


class Planner:
    def __init__(self, space: Workspace, most_nodes: int, poll: Callable[[], None], is_prompt: bool = False) -> None:
        """The greedy key grows no further once one pass over it visits `most_nodes` positions."""
        self._space, self._most_nodes, self._poll, self._is_prompt = space, most_nodes, poll, is_prompt
        self._greedy_stage, self._cutoff = 0, math.inf
        self._stages = self._nested_stages()
        self._stage: int | None = None
        """The one that is under way."""
        self._level, self._proof_cutoff = 1, math.inf
        self.is_grown = space.is_solved
        """Whether the greedy key is complete."""

    def grow(self, budget: Budget) -> None:
        """Greedy keys with ever finer branches, so that one is at hand however large the table is."""
        space, budget = self._space, budget.at_least(_LEAST_GREEDY_WORK)
        with suppress(OutOfBudgetError):
            while not self.is_grown:
                stage = self._stage = self._stage or space.add_stage(self._cutoff)
                before, began = space.nodes, budget.spent
                space.improve(stage, budget, self._poll)
                self._greedy_stage, self._stage = stage, None
                is_large = space.nodes - before >= self._most_nodes or stage >= _MOST_GREEDY_STAGES
                is_coarse = self._is_prompt and budget.spent - began > _QUICK_PASS
                finest = space.grain * (_PROMPT_GRAINS if is_coarse else 1)
                self.is_grown = space.is_solved or is_large or self._cutoff <= finest
                if not self.is_grown:
                    self._cutoff = min(self._cutoff, space.upper) / _GREEDY_FALL
                    if is_coarse:  # just under the finest, which falls with the risk
                        self._cutoff = max(self._cutoff, 0.75 * finest)
                budget.check()

    def search(self, budget: Budget, after_turn: Callable[[], None] = lambda: None) -> None:
        """Better keys and higher bounds in turn, until they meet or the budget is spent."""

        def turn_of(step: Callable[[Budget], bool]) -> Callable[[Budget], bool]:
            def take(part: Budget) -> bool:
                with suppress(OutOfBudgetError):
                    if step(part):
                        after_turn()
                        return True
                after_turn()
                return False

            return take

        steps = Steps(
            is_finished=lambda: self._space.is_solved,
            improve=turn_of(self._improve),
            prove=turn_of(self._prove),
            first_round=_FIRST_ROUND,
        )
        if not self._is_prompt:
            schedule(steps, budget)
            return
        schedule(replace(steps, proof_share=_PROMPT_PROOF_SHARE), budget.within(_PROMPT_WORK))
        near, work = (_IN_REACH, _SHORT_PROOF) if self._space.column_count <= _FEW_COLUMNS else (_ALMOST, _LAST_TRY)
        if self._space.lower > near * self._space.upper:
            schedule(replace(steps, improve=None), budget.within(work))

    def _nested_stages(self) -> Iterator[int]:
        stages: dict[tuple[int, int], int] = {}
        for nesting, width in _NESTINGS:
            judge = stages.get((nesting - 1, width), self._greedy_stage)
            stages[nesting, width] = self._space.add_stage(self._cutoff, width, judge)
            yield stages[nesting, width]

    def _improve(self, budget: Budget) -> bool:
        self.grow(budget)
        if not self.is_grown:
            return False
        while not self._space.is_solved:
            self._stage = self._stage or next(self._stages, None)
            if self._stage is None or self._space.lower > _NEAR * self._space.upper:
                break
            self._space.improve(self._stage, budget, self._poll)
            self._stage = None
        return True

    def _prove(self, budget: Budget) -> bool:
        """Each level has a finer cutoff and gives a higher bound. The last is exact."""
        space = self._space
        while not space.is_solved and self._level < EXACT_LEVEL:
            space.prove(self._level, self._proof_cutoff, budget, self._poll)
            if not self._proof_cutoff:
                break
            self._level += 1
            self._proof_cutoff = min(self._proof_cutoff, space.upper) / _PROOF_FALL
            if self._proof_cutoff < _LEAST_CUTOFF * space.upper or self._level == EXACT_LEVEL - 1:
                self._proof_cutoff = 0
        return True
