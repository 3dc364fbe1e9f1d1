"""Describing a game from Python."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from unriddle.errors import InputError, Place
from unriddle.files import FilePath, write_text
from unriddle.games.game import Game
from unriddle.games.logic.checks import check
from unriddle.games.logic.description import Description, Experiment, Outcome
from unriddle.games.logic.formula import Formula, Mapped, Variable, require_formula
from unriddle.games.logic.writer import write


@dataclass(frozen=True)
class SymbolMapping:
    """`mapping[2]` is the variable of the symbol in the second parameter."""

    name: str

    def __getitem__(self, parameter: int) -> Formula:
        return Mapped(self.name, parameter)


@dataclass
class ExperimentBuilder:
    name: str
    arity: int
    distinct: tuple[tuple[int, ...], ...]
    sorted: tuple[tuple[int, ...], ...]
    outcomes: list[Outcome] = field(default_factory=list)

    def outcome(self, name: str, formula: Formula, *, charged: bool = False) -> None:
        """If the answer becomes known on a `charged` outcome, one more move is counted."""
        require_formula(formula)
        self.outcomes.append(Outcome(name, formula, charged))


class GameBuilder:
    def __init__(self, alphabet: Iterable[str] = ()) -> None:
        self._alphabet = tuple(alphabet)
        self._variables: list[str] = []
        self._constraints: list[Formula] = []
        self._mappings: dict[str, tuple[str, ...]] = {}
        self._experiments: list[ExperimentBuilder] = []
        self._target: list[str] = []

    def variable(self, name: str) -> Variable:
        self._variables.append(name)
        return Variable(name)

    def variables(self, names: Iterable[str]) -> list[Variable]:
        return [self.variable(name) for name in names]

    def constraint(self, formula: Formula) -> None:
        require_formula(formula)
        self._constraints.append(formula)

    def target(self, variables: Iterable[Variable]) -> None:
        """The game ends when these are known. By default, all."""
        self._target += [variable.name for variable in variables]

    def mapping(self, name: str, variables: Iterable[Variable]) -> SymbolMapping:
        """One variable for each symbol of the alphabet."""
        if name in self._mappings:
            raise InputError(f"The mapping {name} stands twice. Remove or rename one.", place=Place("The built game"))
        self._mappings[name] = tuple(variable.name for variable in variables)
        return SymbolMapping(name)

    def experiment(
        self, name: str, arity: int = 0, *, distinct: Iterable[Sequence[int]] = (), sorted: Iterable[Sequence[int]] = ()
    ) -> ExperimentBuilder:
        """`distinct` and `sorted` hold groups of parameters, which are numbered from 1."""
        self._experiments.append(ExperimentBuilder(name, arity, tuple(map(tuple, distinct)), tuple(map(tuple, sorted))))
        return self._experiments[-1]

    def text(self) -> str:
        """The game as a `.game` file holds it."""
        return write(self._description())

    def save(self, path: FilePath) -> None:
        write_text(path, self.text())

    def game(self, name: str = "built") -> Game:
        """The game, to solve or play at once. Its strategies carry its text."""
        from unriddle.games.logic.logic_game import LogicGame

        if not re.fullmatch(r"[\w -]+", name):  # anything else could read as the spec of another game
            raise InputError(f"{name[:40]!r} cannot name a game. Use letters, digits, spaces, _ and -.")
        description = self._description()
        return LogicGame(f"{name}.game", description, write(description))

    def _description(self) -> Description:
        experiments = tuple(
            Experiment(e.name, e.arity, tuple(e.outcomes), e.distinct, e.sorted) for e in self._experiments
        )
        variables, target = tuple(self._variables), tuple(self._target or self._variables)
        description = Description(
            variables, tuple(self._constraints), self._alphabet, dict(self._mappings), experiments, target
        )
        check(description, "The built game")
        return description
