"""Group testing: a known number of the items are bad, and a test tells whether a group holds any of them."""

from unriddle.games.catalogue.sizes import option, size
from unriddle.games.logic.builder import GameBuilder
from unriddle.games.logic.formula import any_of, exactly
from unriddle.games.spec import Spec


def build(spec: Spec) -> tuple[int, GameBuilder]:
    count = size(spec, "a number of items", 15, 2, 100)
    bad_count = option(spec, "bad", 1, 1, count - 1)
    game = GameBuilder(map(str, range(1, count + 1)))
    items = game.variables(f"bad{item}" for item in range(1, count + 1))
    game.constraint(exactly(bad_count, *items))
    bad = game.mapping("Bad", items)
    for group in range(1, count - bad_count + 1):  # a larger group always holds a bad item
        places = range(1, group + 1)
        test = game.experiment(f"test{group}", group, distinct=[places], sorted=[places])
        holds_bad = any_of(*(bad[place] for place in places))
        test.outcome("bad", holds_bad)
        test.outcome("good", ~holds_bad)
    return count, game
