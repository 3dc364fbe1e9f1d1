"""A position of a plain table. It is a listed one for as long as the player can tell every reply."""

from unriddle.games.arrays import History
from unriddle.kinds.diagnosis.table_play import TablePlay
from unriddle.kinds.listed.listed_position import ListedPosition
from unriddle.kinds.position import Position
from unriddle.strategy.replay import Amount


class PlainTablePosition(TablePlay, ListedPosition):
    def after(self, rows: History) -> Position:
        table = self.game.table_rules
        assert table is not None
        if not any(table.cannot_tell(*row) for row in rows):
            return super().after(rows)
        from unriddle.kinds.diagnosis.table_position import TablePosition

        return TablePosition(self.rules, self.history).after(rows)

    def weight_kept(self, after: Position) -> Amount:
        table = self.game.table_rules
        assert table is not None
        return self.weight if table.cannot_tell(*after.history[-1]) else super().weight_kept(after)
