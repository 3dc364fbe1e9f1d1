"""A game's size and its simple bounds."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from unriddle.analysis.tables import question_bounds, some_answers, table_volumes
from unriddle.analysis.volumes import reply_volumes
from unriddle.budget import Budget, OutOfBudgetError
from unriddle.display import Displayed
from unriddle.errors import InputError
from unriddle.games.game import Game, Goal, rich_table
from unriddle.games.lies import without_lies
from unriddle.games.listing import list_in_time
from unriddle.games.reasoner import Counterexample, Reasoner
from unriddle.games.rules import Rules
from unriddle.kinds.logic.sat_position import lower_bounds
from unriddle.search.counting import counting_bounds, volume_bound
from unriddle.search.problem import Problem

_MOST_SECONDS = 86_400


@dataclass(frozen=True, repr=False)
class Info(Displayed):
    game: Game
    goal: Goal
    secrets: int
    guesses: int | None
    """None for `ulam`, where any set is a question."""
    lower_bound: int | None
    """No strategy has a smaller total, with every secret counted once. None with lies, and for `ulam`."""
    worst_lower_bound: int
    """No strategy has a smaller worst case."""
    well_formed: bool | None
    """Every guess gets exactly one reply from every secret. None if the time ran out."""
    volumes: Mapping[str, int] | None
    """For each reply, the most secrets that give it to any one guess. None where the game is too large."""
    confused: Sequence[Sequence[str]] | None
    """The groups of secrets that no question tells apart; in a game of the language, one such pair.
    In a table such a group is one answer, and where cells are vague there may be more groups.

    None in a game whose secrets can be guessed, and where it is unknown.
    """
    counterexample: Counterexample | None = None
    """Why the game is not well formed."""

    @property
    def reading(self) -> tuple[str, ...]:
        """For a table: how each row and column was read, in sentences."""
        rules = without_lies(self.game).table_rules
        return rules.table.reading if rules else ()

    @property
    def distinguishable(self) -> bool | None:
        """Whether the guesses tell all answers apart. None where `confused` is."""
        return None if self.confused is None else not self.confused


def info(game: str | Game, goal: Goal | None = None, *, time_limit: float = 20.0) -> Info:
    """Counts, lower bounds and reply volumes. A large peg game is not listed, so any size is answered at once.

    `time_limit` is for a game in the language, or a large table. What its checks leave open is None. Raises
    `NotFoundError` if the time runs out before the secrets are counted.
    """
    if not (isinstance(time_limit, int | float) and 0 < time_limit <= _MOST_SECONDS):
        raise InputError(f"The time limit must be a positive number of seconds up to a day, not {time_limit!r}.")
    rules = Rules.of(game, goal)
    game, goal = rules.game, rules.goal
    if game.number_ranges:
        count = game.secret_count
        worst = volume_bound([0] * game.lies + [count], 2)
        return Info(game, goal, count, None, None, worst, True, {"no": count - 1, "yes": count}, [])
    if game.boards:
        # Every board must be solved, so the bounds of one hold for each choice of words on the others.
        single, count = game.boards.single, game.secret_count
        total, worst = counting_bounds(single, goal, single.secret_count)
        worst = max(worst, min(game.boards.count, single.secret_count))
        return Info(game, goal, count, game.guess_count, total * count // single.secret_count, worst, True, None, None)
    if table := rich_table(game):
        ends, is_whole = some_answers(table, Budget.of(time_limit / 2))
        total, worst = question_bounds(table, len(ends))
        shared = [[*names] for names in ends if len(names) > 1] or ([] if is_whole else None)
        return Info(game, goal, game.secret_count, game.guess_count, total, worst, True, table_volumes(table), shared)
    truthful, budget = without_lies(game), Budget.of(time_limit)
    list_in_time(game, budget)
    reasoner = truthful.sat_reasoner
    found, answers = _listed(truthful, goal) if reasoner is None else _reasoned(truthful, goal, reasoner, budget)
    if not game.lies:
        return found
    # No guess has more cells than the game has replies.
    replies = min(truthful.reply_matrix.label_count, len(found.volumes or ()) or truthful.reply_matrix.label_count)
    worst = volume_bound([0] * game.lies + [answers], replies)
    return replace(found, game=game, lower_bound=None, worst_lower_bound=worst)


def _listed(game: Game, goal: Goal) -> tuple[Info, int]:
    """The facts of a game whose secrets are listed, and its number of answers."""
    answers = game.secret_count if goal == "reveal" else _answer_count(game)
    total, worst = counting_bounds(game, goal, answers)
    # A reply computed by a function is unique. Only games that list their replies as conditions can be ill formed.
    well_formed, confused = True, None
    if game.winning_reply is None:
        confused = Problem(game, goal, False, np.arange(game.secret_count), None).confused()
    volumes = reply_volumes(game)
    return Info(game, goal, game.secret_count, game.guess_count, total, worst, well_formed, volumes, confused), answers


def _reasoned(game: Game, goal: Goal, reasoner: Reasoner, budget: Budget) -> tuple[Info, int]:
    """The facts that a reasoner finds, and a lower bound on the number of answers."""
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
    volumes = reply_volumes(game) if well_formed else None
    return Info(game, goal, secrets, guesses, total, worst, well_formed, volumes, confused, counterexample), answers


def _answer_count(game: Game) -> int:
    asks_all = type(game).answer is Game.answer
    return game.secret_count if asks_all else len(set(map(game.answer, game.secrets)))
