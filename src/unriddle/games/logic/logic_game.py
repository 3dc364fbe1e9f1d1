"""The `Game` of a description: its rules, and what it offers to searches."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from unriddle.games.arrays import History
from unriddle.games.logic.experiments import Experiments
from unriddle.games.logic.logic_matrix import LogicMatrix
from unriddle.games.logic.logic_rules import LogicRules
from unriddle.games.logic.reasoner import SatReasoner


class LogicGame(LogicRules):
    def guesses_after(self, history: History) -> Sequence[str]:
        if not self.guess_generator.is_needed:
            return self.guesses
        left = np.array(
            [n for n, s in enumerate(self.secrets) if all(self._apply_rules(g, s) == r for g, r in history)]
        )
        batches = self.guess_generator.generate(left, np.ones(len(left), np.int64))
        return sorted({batch.name(row) for batch in batches for row in range(len(batch.cells))})

    @cached_property
    def sat_reasoner(self) -> SatReasoner:
        return SatReasoner(self)

    @cached_property
    def reply_matrix(self) -> LogicMatrix:
        return LogicMatrix(self)

    @cached_property
    def guess_generator(self) -> Experiments:
        return Experiments(self)
