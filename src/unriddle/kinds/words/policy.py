"""What a word game keeps on several boards or with lies: its turns, its likely words and its familiar secrets."""

import random

import numpy as np

from unriddle.games.arrays import Array, History
from unriddle.games.game import Game
from unriddle.games.rules import Rules

_LIKELY_WITHIN = 10


def turns_after(game: Game, history: History) -> int | None:
    turns = game.traits.turns
    return None if turns is None else max(turns - len(history), 0)


def count_likely(weights: Array) -> int:
    """The words that are at least a tenth as likely as the likeliest."""
    return int(np.count_nonzero(weights >= weights.max(initial=0) / _LIKELY_WITHIN))


def draw_familiar(rules: Rules, chance: random.Random) -> str:
    """A secret, each as likely as its weight. Unless weights were given, it is one that a player would know."""
    if rules.given_weights is None and (game := rules.game.familiar) is not rules.game:
        return chance.choices(game.secrets, game.weights)[0]
    return chance.choices(rules.game.secrets, rules.weights)[0]
