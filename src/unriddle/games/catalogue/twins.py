"""A game that asks no more than its experiments can tell."""

from functools import cached_property

import numpy as np

from unriddle.games.logic.game import LogicGame


class UpToTwins(LogicGame):
    """Twins are secrets that give the same outcome in every experiment. They share one answer, which names them all."""

    def answer(self, secret: str) -> str:
        return self._shared_answers.get(secret) or super().answer(secret)

    @cached_property
    def _shared_answers(self) -> dict[str, str]:
        groups: dict[bytes, list[str]] = {}
        for secret, labels in zip(self.secrets, self._labels(np.arange(len(self.secrets))), strict=True):
            groups.setdefault(labels.tobytes(), []).append(secret)
        return {secret: " or ".join(group) for group in groups.values() if len(group) > 1 for secret in group}
