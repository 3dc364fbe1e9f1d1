"""Plain evaluation looks at few variables, so its result serves every secret that agrees on those."""

from collections.abc import Callable, Container
from dataclasses import dataclass, field


@dataclass(slots=True)
class _Fork:
    variable: str
    next: dict[bool, "_Fork | str"] = field(default_factory=dict)


class _Watched:
    def __init__(self, true: Container[str]) -> None:
        self._true = true
        self.seen: dict[str, bool] = {}

    def __contains__(self, variable: object) -> bool:
        self.seen[str(variable)] = value = variable in self._true
        return value


class Recall:
    """A decision tree that grows as one function of the true variables is asked."""

    def __init__(self) -> None:
        self._top: dict[bool, _Fork | str] = {}

    def get(self, true: Container[str], evaluate: Callable[[Container[str]], str]) -> str:
        node = self._top.get(True)
        while isinstance(node, _Fork):
            node = node.next.get(node.variable in true)
        if node is not None:
            return node
        watched = _Watched(true)
        result, branches, way = evaluate(watched), self._top, True
        for variable, value in watched.seen.items():
            fork = branches.setdefault(way, _Fork(variable))
            assert isinstance(fork, _Fork)
            branches, way = fork.next, value
        branches[way] = result
        return result
