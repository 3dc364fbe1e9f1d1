"""A position of a plain table. It is a listed one for as long as the player can tell every reply."""

from unriddle.games.arrays import History
from unriddle.kinds.cache import Cache
from unriddle.kinds.diagnosis.table_play import TablePlay
from unriddle.kinds.evaluation import Evaluation
from unriddle.kinds.listed.listed_position import ListedPosition
from unriddle.kinds.position import Position
from unriddle.search.objective import AVERAGE
from unriddle.search.options import Options, Resources
from unriddle.strategy.replay import Amount

_PROVED_UP_TO = 5_000  # rows: on more, a search takes many seconds, and the choice of one question matters little
_PROMPT_WORK = 5 * 10**8


class PlainTablePosition(TablePlay, ListedPosition):
    def after(self, rows: History) -> Position:
        table = self.game.table_rules
        assert table is not None
        if not any(table.cannot_tell(*row) for row in rows):
            return super().after(rows)
        from unriddle.kinds.diagnosis.table_position import TablePosition

        return TablePosition(self.rules, self.history).after(rows)

    def recommend(self, options: Options, resources: Resources, cache: Cache) -> Evaluation:
        if self.count > _PROVED_UP_TO and options.objective is AVERAGE and options.max_guesses is None:
            resources = resources.promptly(_PROMPT_WORK)
        return super().recommend(options, resources, cache)

    def weight_kept(self, after: Position) -> Amount:
        table = self.game.table_rules
        assert table is not None
        return self.weight if table.cannot_tell(*after.history[-1]) else super().weight_kept(after)
