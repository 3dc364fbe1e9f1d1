"""Bags of Gold: any of the bags may be fake, and a scale tells how many of the coins on it are."""

from unriddle.games.catalogue.sizes import option, size
from unriddle.games.logic.builder import GameBuilder
from unriddle.games.logic.formula import exactly
from unriddle.games.spec import Spec


def build(spec: Spec) -> tuple[int, GameBuilder]:
    count = size(spec, "a number of bags", 10, 1, 100)
    game = GameBuilder(map(str, range(1, count + 1)))
    fake = game.mapping("Fake", game.variables(f"fake{bag}" for bag in range(1, count + 1)))
    for coins in range(1, option(spec, "coins", 5, 1, 20) + 1):
        places = range(1, coins + 1)
        weighing, taken = game.experiment(f"weigh{coins}", coins, sorted=[places]), [fake[place] for place in places]
        for fakes in range(coins + 1):
            weighing.outcome(str(fakes), exactly(fakes, *taken))
    return count, game
