"""The guess generator of a game in the language: a position's experiments, up to renamings of symbols."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from unriddle import limits
from unriddle.games.arrays import Array
from unriddle.games.logic import logic_matrix as matrix
from unriddle.games.logic.description import Experiment
from unriddle.games.logic.logic_rules import LogicRules
from unriddle.games.logic.symmetry import Renamings
from unriddle.games.offers import Batch, GuessGenerator
from unriddle.machine import IS_BROWSER


class Experiments(GuessGenerator):
    def __init__(self, game: LogicRules) -> None:
        self.game = game

    @cached_property
    def is_needed(self) -> bool:
        many = self.game.guess_count > (matrix.LISTED_UP_TO if self.renamings else limits.MAX_LISTED_EXPERIMENTS)
        return many or (self.game.reply_matrix.is_charged and not self.game.reply_matrix.ends_by_guessing)

    @cached_property
    def renamings(self) -> Renamings | None:
        usable = self.game._wants_symmetry and all(
            parameters.is_harmless for parameters in self.game._parameters.values()
        )
        return Renamings(self.game.description) if usable and self.game.description.alphabet else None

    def generate(self, candidates: Array, weights: Array) -> Iterator[Batch]:
        values = self.variables[candidates]
        classes = self.renamings.classes(values, weights) if self.renamings else None
        for experiment in self.game.description.experiments:
            charged = np.array([outcome.charged for outcome in experiment.outcomes])
            for rows in self.game._parameters[experiment.name].up_to(classes):
                cells = self.game._outcomes(experiment, rows, values)
                yield Batch(cells, charged, partial(self._name_row, experiment, rows))

    def _name_row(self, experiment: Experiment, rows: Array, row: int) -> str:
        return self.game._name(experiment, self.game._parameters[experiment.name].put_in_order(rows[row].tolist()))

    def form(
        self, candidates: Array, weights: Array, cells: Array | None = None, charged: Array | None = None
    ) -> bytes:
        if self.renamings is None or IS_BROWSER:  # it lacks igraph, and so searches symmetric positions again
            return super().form(candidates, weights, cells, charged)
        return self.renamings.form(self.game._values[candidates], weights, cells, charged)

    def designs(self) -> Iterable[Sequence[str]]:
        return self.game.description.designs()

    def draw(self, random: np.random.Generator, count: int) -> tuple[Sequence[str], Array]:
        experiments, symbols = self.game.description.experiments, len(self.game.description.alphabet)
        names, columns = list[str](), []
        for experiment in experiments:
            parameters, arity = self.game._parameters[experiment.name], experiment.arity
            repeats = arity > symbols or not any(len(group) == arity for group in experiment.distinct)
            drawn = (random.choice(symbols, arity, repeats).tolist() for _ in range(count // len(experiments) or 1))
            ordered = dict.fromkeys(tuple(parameters.put_in_order(row)) for row in drawn)
            if rows := [row for row in ordered if not parameters.objection(row)]:
                names += [self.game._name(experiment, row) for row in rows]
                columns += list(self.game._outcomes(experiment, rows, self.variables))
        return names, np.array(columns, np.int16).reshape(len(names), len(self.game.secrets)).T

    @property
    def variables(self) -> Array:
        return self.game._values

    def swapped_variables(self, weights: Array) -> Iterator[Array]:
        if self.renamings is None:
            return
        values, columns = self.variables, self.renamings.columns
        for first, *others in self.renamings.classes(values, weights):
            for other in others:
                swapped = values.copy()
                swapped[:, columns[first]] = values[:, columns[other]]
                swapped[:, columns[other]] = values[:, columns[first]]
                yield swapped
