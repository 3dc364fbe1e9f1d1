"""A position of a table that is not plain, or in which the player could not tell. Its candidates are names."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from unriddle.errors import ContradictionError, Suspect
from unriddle.games.arrays import History
from unriddle.games.tables.knowledge import Knowledge
from unriddle.positions.diagnosis import diagnose_unlisted
from unriddle.positions.evaluation import Best, Cache, Evaluation
from unriddle.positions.position import Position
from unriddle.search.by_key import KeySearch
from unriddle.search.objective import WORST
from unriddle.search.options import Options, Resources
from unriddle.strategy.tree import Strategy
from unriddle.strategy.verifier.replay import Score, replay_table, whole


class TablePosition(Position):
    @property
    def _known(self) -> Knowledge:
        assert self.knowledge is not None
        return self.knowledge

    @property
    def count(self) -> int:
        return len(self._known.names)

    def names(self) -> Iterator[str]:
        return iter(self._known.names)

    def split(self, guess: str) -> Mapping[str, "TablePosition"]:
        return {reply: TablePosition(self.rules, (*self.history, (guess, reply))) for reply in self._known.split(guess)}

    def _cell(self, guess: str, reply: str) -> "TablePosition | None":
        cell = TablePosition(self.rules, (*self.history, (guess, reply)))
        return cell if cell.count else None

    @property
    def weight(self) -> int:
        return whole(self._known.weight)

    def reply_weights(self, guess: str) -> Mapping[str, int]:
        return {reply: whole(cell.weight) for reply, cell in self._known.split(guess).items()}

    def likeliest(self, count: int) -> tuple[tuple[str, float], ...]:
        chances = self._known.chances()
        if len(set(chances.values())) == 1:
            return ()
        return tuple((name, float(chance)) for name, chance in chances.items())[:count]

    @cached_property
    def answer(self) -> str | None:
        return self._known.answer if self._known.is_settled else None

    def _diagnose(self, history: History, at: int) -> ContradictionError:
        suspects = []
        for place, (guess, _) in enumerate(history):
            others = self._known.rules.after([*history[:place], *history[place + 1 :]])
            if others.shares:
                cells = others.split(guess)
                replies = sorted(cells, key=lambda reply: (-len(cells[reply].names), reply))
                suspects.append(Suspect(place + 1, len(others.names), tuple(replies)))
        return diagnose_unlisted(history, at, suspects)

    def _evaluate(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        found = KeySearch(self.rules, self.history, options, resources).solve()
        assert found.first is not None
        return Evaluation(_best(found.first, found.score), found.lower_bound, found.optimal, seconds=found.seconds)

    def _replay(self, strategy: Strategy) -> Score:
        return replay_table(strategy, self._known, self.history)

    def _appraise(self, guess: str, score: Score, options: Options) -> Evaluation:
        return Evaluation(_best(guess, score), 0, source="strategy")

    def worst_case(self, resources: Resources, cache: Cache) -> tuple[int, int]:
        """With costs the devil makes the game as dear as it can be."""
        found = KeySearch(self.rules, self.history, Options(WORST), resources).solve()
        return found.value, found.value


def _best(guess: str, score: Score) -> Best:
    return Best((guess,), score.total, score.worst, score.cost, score.worst_cost)
