"""Counterfeit coins. Fakes all weigh the same, and differ so little that pans must hold equally many coins."""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.catalogue import dyson
from unriddle.games.catalogue.sizes import option, size
from unriddle.games.logic.builder import GameBuilder
from unriddle.games.logic.description import Description
from unriddle.games.logic.formula import Count, Formula, all_of, any_of, at_least
from unriddle.games.spec import Spec


class _WithLabels(GameBuilder):
    """One fake on balances with two pans, for which Dyson's labels give weighings fixed in advance."""

    def __init__(self, names: Sequence[str], count: int) -> None:
        super().__init__(names)
        self._designs = partial(dyson.designs, names, count)

    def _description(self) -> Description:
        return replace(super()._description(), designs=self._designs)


def build(spec: Spec) -> tuple[int, GameBuilder]:
    count, genuine = size(spec, "a number of coins", 12, 1, 200), option(spec, "genuine", 0, 0, 50)
    fewest, most = _fakes(spec, count)
    pans, balances = option(spec, "pans", 2, 2, 6), option(spec, "balances", 1, 1, 3)
    if pans > 2 and most > 1:
        raise InputError("A balance with more than two pans points out one odd pan, so it needs a single fake.")
    if count + genuine < pans:
        raise InputError(f"A balance with {pans} pans needs at least {pans} coins. Add some with genuine=N.")
    names = [*map(str, range(1, count + 1)), *(f"g{number}" for number in range(1, genuine + 1))]
    game = _WithLabels(names, count) if (most, pans) == (1, 2) else GameBuilder(names)
    coins = game.variables(f"fake{name}" if name.isdigit() else f"fake_{name}" for name in names)
    game.constraint(Count(fewest, most, tuple(coins[:count])))
    game.constraint(~any_of(*coins[count:]))
    direction = spec.choice("direction", ("unknown", "light", "heavy"))
    heavy: Formula = all_of() if direction == "heavy" else any_of()
    if direction == "unknown":
        heavy, light = game.variables(["heavy", "light"])
        game.constraint(~(heavy & light) & (heavy | light).iff(any_of(*coins)))
    if not spec.switch("name-direction", True):
        game.target(coins)
    fake = game.mapping("Fake", coins)
    loads = list(itertools.islice(_loads(len(names) // pans, balances), limits.MAX_LOADS + 1))
    if len(loads) > limits.MAX_LOADS:
        raise TooLargeError(
            f"{balances} balances can be loaded with these coins in over {limits.MAX_LOADS} ways. Use fewer."
        )
    for load in loads:
        places = itertools.count(1)
        scales = [[list(itertools.islice(places, each)) for _ in range(pans)] for each in load]
        chains = [chain for scale in scales for chain in (*scale, [pan[0] for pan in scale])]
        arity = pans * sum(load)
        weighing = game.experiment(
            f"weigh{'+'.join(map(str, load))}", arity, distinct=[range(1, arity + 1)], sorted=chains
        )
        readings = [_readings([[fake[place] for place in pan] for pan in scale], heavy, most) for scale in scales]
        for shown in itertools.product(*(reading.items() for reading in readings)):
            weighing.outcome("/".join(name for name, _ in shown), all_of(*(formula for _, formula in shown)))
    return count, game


def _fakes(spec: Spec, count: int) -> tuple[int, int]:
    if "at-most" in spec.options:
        if "fakes" in spec.options:
            raise InputError("Give either fakes or at-most, not both.")
        return 0, option(spec, "at-most", 1, 1, count)
    if spec.options.get("fakes", "").lower() == "any":
        return 0, count
    fakes = option(spec, "fakes", 1, 1, count)
    return fakes, fakes


def _loads(room: int, balances: int, largest: int | None = None) -> Iterator[tuple[int, ...]]:
    """The coins in a pan, for each balance that is used, fullest first."""
    for each in range(1, min(room, largest or room) + 1 if balances else 0):
        yield (each,)
        yield from ((each, *rest) for rest in _loads(room - each, balances - 1, each))


def _readings(pans: Sequence[Sequence[Formula]], heavy: Formula, most: int) -> dict[str, Formula]:
    if len(pans) > 2:
        odd = [any_of(*pan) for pan in pans]
        sides = (("down", heavy), ("up", ~heavy))
        moved = {f"{n} {side}": all_of(pan, way) for n, pan in enumerate(odd, 1) for side, way in sides}
        return moved | {"level": ~any_of(*odd)}
    left, right = ([at_least(k, *pan) for k in range(1, min(most, len(pan)) + 1)] for pan in pans)
    more_left, more_right = (
        any_of(*(a & ~b for a, b in zip(x, y, strict=True))) for x, y in ((left, right), (right, left))
    )
    return {
        "left": any_of(all_of(heavy, more_left), all_of(~heavy, more_right)),
        "right": any_of(all_of(heavy, more_right), all_of(~heavy, more_left)),
        "level": ~any_of(more_left, more_right),
    }
