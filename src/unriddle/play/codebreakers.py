"""The program as a codebreaker that plays at random, but never wastes a move."""

import random

import numpy as np

from unriddle.errors import NoStrategyError
from unriddle.games.game import Game, Goal, generates
from unriddle.games.history import TypedHistory
from unriddle.games.rules import Rules
from unriddle.kinds.position import Position
from unriddle.kinds.registry import locate
from unriddle.search.problem import Problem


def random_guess(
    game: str | Game,
    history: TypedHistory = (),
    *,
    goal: Goal | None = None,
    consistent: bool = False,
    seed: int | None = None,
) -> str | None:
    """A random legal guess that splits the candidates or wins, or None once the game is over.

    Where guesses are generated up to symmetry, it is drawn from those. The same seed gives the same guess.
    """
    return random_guess_at(locate(Rules.of(game, goal, consistent), history), random.Random(seed))


def random_guess_at(position: Position, chance: random.Random) -> str | None:
    """With lies, a guess that splits the candidates costs some of them a lie."""
    problem = None if position.knowledge else position.problem
    if position.is_over:
        return None
    if (known := position.knowledge) and (known.spent or not known.rules.is_plain):
        questions = [name for name, question in known.rules.questions.items() if question.column not in known.spent]
        chance.shuffle(questions)
        return next(question for question in questions if len(known.split(question)) > 1)
    problem = problem or position.problem
    guess = _draw_generated(problem, chance) if generates(problem.game) else _draw_listed(problem, chance)
    if guess is None:
        raise NoStrategyError(f"No move tells the remaining {position.count} candidates apart.")
    return guess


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
