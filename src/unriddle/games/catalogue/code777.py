"""Code 777, simplified: find a hand of cards by asking whether it has more of one kind than of another."""

import itertools

from unriddle.games.catalogue.sizes import size
from unriddle.games.logic.builder import GameBuilder
from unriddle.games.logic.formula import any_of, at_least, exactly
from unriddle.games.spec import Spec

_COLOURS, _NUMBERS = ("red", "green", "blue"), ("one", "two", "three")


def build(spec: Spec) -> tuple[int, GameBuilder]:
    count = size(spec, "a number of cards", 3, 1, 6)
    faces = [f"{colour}_{number}" for colour in _COLOURS for number in _NUMBERS]
    kinds = [*_COLOURS, *_NUMBERS, *(faces if spec.switch("cards", True) else ())]
    game, hand, mappings = GameBuilder(kinds), [], []
    for place in range(1, count + 1):
        card = {kind: game.variable(f"{kind}{place}") for kind in (*faces, *_COLOURS, *_NUMBERS)}
        hand.append([card[face] for face in faces])
        game.constraint(exactly(1, *hand[-1]))
        game.target(hand[-1])
        for value in (*_COLOURS, *_NUMBERS):
            game.constraint(card[value].iff(any_of(*(card[face] for face in faces if value in face.split("_")))))
        mappings.append(game.mapping(f"Card{place}", (card[kind] for kind in kinds)))
    for earlier, later in itertools.pairwise(hand):  # a hand has no order, so it is kept sorted
        for rank, face in enumerate(earlier):
            game.constraint(face.implies(any_of(*later[rank:])))
    more = at_least(count + 1, *(card[1] for card in mappings), *(~card[2] for card in mappings))
    question = game.experiment("more", 2, distinct=[(1, 2)])
    question.outcome("yes", more)
    question.outcome("no", ~more)
    return count, game
