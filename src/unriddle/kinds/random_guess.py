"""A random guess that is not wasted, among listed candidates."""

import random

import numpy as np

from unriddle.games.game import generates
from unriddle.search.problem import Problem


def draw_guess(problem: Problem, chance: random.Random) -> str | None:
    """With lies, a guess that splits the candidates costs some of them a lie."""
    return _draw_generated(problem, chance) if generates(problem.game) else _draw_listed(problem, chance)


def _draw_listed(problem: Problem, chance: random.Random) -> str | None:
    game, names = problem.game, problem.names
    guesses = list(names if problem.consistent else game.guesses_after(problem.history))
    chance.shuffle(guesses)
    if game.code_format is not None and game.code_format.is_words:  # those that a player knows come first
        familiar = set(game.familiar.secrets)
        guesses.sort(key=lambda guess: guess not in familiar)
    for guess in guesses:
        first = game.reply(guess, names[0])
        is_useful = game.is_win(first) or any(game.reply(guess, secret) != first for secret in names)
        if is_useful and not game.refusal(guess) and game.objection(guess, problem.history) is None:
            return guess
    return None


def _draw_generated(problem: Problem, chance: random.Random) -> str | None:
    """Batch by batch, since naming every guess would take far longer than scoring it."""
    guess, seen = None, 0
    assert problem.game.guess_generator is not None
    for batch in problem.game.guess_generator.generate(problem.candidates, np.ones(len(problem.candidates), np.int64)):
        useful = np.flatnonzero((batch.cells != batch.cells[:, :1]).any(axis=1))
        seen += len(useful)
        if len(useful) and (place := chance.randrange(seen)) < len(useful):
            guess = batch.name(int(useful[place]))
    return guess
