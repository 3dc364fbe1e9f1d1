"""The simple facts about a game in the language, from its SAT solver."""

from contextlib import suppress

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import InputError
from unriddle.games.game import Game, Goal
from unriddle.games.listing import list_in_time
from unriddle.kinds.game_info import Info, VolumeCounter
from unriddle.search.counting import counting_bounds


def lower_bounds(game: Game, secrets: int, answers: int) -> tuple[int, int]:
    """One secret of each answer needs its own leaf, and every other secret at least one move."""
    total, worst = counting_bounds(game, "determine", answers)
    return total + (secrets - answers if answers > 1 else 0), worst


def reasoned_info(game: Game, goal: Goal, time_limit: float, count_volumes: VolumeCounter) -> tuple[Info, int]:
    """The facts that a reasoner finds, and a lower bound on the number of answers."""
    reasoner, budget = game.sat_reasoner, Budget.of(time_limit)
    assert reasoner is not None
    list_in_time(game, budget)
    secrets, guesses = game.secret_count, game.guess_count
    answers, well_formed, counterexample, confused = 1, None, None, None
    with suppress(OutOfBudgetError):
        answers = secrets if reasoner.asks_all else reasoner.count_answers((), budget.share(0.3))
    with suppress(OutOfBudgetError):
        counterexample = reasoner.counterexample(budget.share(0.6))
        well_formed = counterexample is None
    # Scoring a guess may yet find the fault that the check had no time for.
    with suppress(OutOfBudgetError, InputError):
        if counterexample is None:
            pair = reasoner.confused(budget)
            confused = [list(pair)] if pair else []
    total, worst = lower_bounds(game, secrets, answers)
    volumes = count_volumes(game) if well_formed else None
    return Info(game, goal, secrets, guesses, total, worst, well_formed, volumes, confused, counterexample), answers
