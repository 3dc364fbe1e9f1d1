"""Fills the gaps of a partial strategy. The guesses that it already has stay."""

import dataclasses
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from unriddle.choices import Method, Objective, Scoring
from unriddle.errors import InputError, NoStrategyError, NotFoundError
from unriddle.files import FilePath
from unriddle.games.arrays import History
from unriddle.games.game import Game, Goal, require_plain
from unriddle.games.lies import require_truth
from unriddle.games.load import GameLike
from unriddle.games.rules import Rules
from unriddle.games.weights import Weights
from unriddle.kinds.listed.searches import search_problem
from unriddle.results import Displayed
from unriddle.search.objective import AVERAGE, WORST, objective_for
from unriddle.search.options import Options, Resources
from unriddle.search.problem import Problem
from unriddle.search.solution import Progress
from unriddle.strategy.cells import Cell, obvious_ending, unfold
from unriddle.strategy.replay import Score, replay, spell_place
from unriddle.strategy.storage import as_strategy
from unriddle.strategy.tree import Leaf, Node, Strategy


@dataclass(frozen=True, repr=False)
class Gap(Displayed):
    """A place that the strategy left open, and how it was filled."""

    history: History
    candidates: tuple[str, ...]
    guess: str | None
    """None where the answer was already known."""
    score: Score
    """The score of the gap's candidates, counting guesses from here."""


@dataclass(frozen=True, repr=False)
class Completion(Displayed):
    strategy: Strategy
    score: Score
    gaps: tuple[Gap, ...]


def complete(
    strategy: Strategy | FilePath,
    *,
    game: GameLike | None = None,
    goal: Goal | None = None,
    method: Method | Scoring = "exact",
    objective: Objective = "average",
    max_guesses: int | None = None,
    consistent: bool = False,
    weights: Weights | None = None,
    threads: int | None = None,
    memory: int | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Completion:
    """Fill each gap of a strategy, or of the one in a file. The options are those of `solve`.

    The method `exact` gives the best completion; ties go to a candidate, then to the least guess. `max_guesses` counts
    from the opening. Raises `InvalidStrategyError` if what the strategy already has is wrong.
    """
    resources = Resources(threads, memory, progress=progress)
    strategy = as_strategy(strategy, game, goal)
    game, goal = strategy.game, strategy.goal
    require_truth(
        game, "`complete` fills gaps by the total, with true replies (`advise` with a strategy plays on from a gap)"
    )
    require_plain(game, "Completing a strategy")
    options = Options(objective_for(game, objective), method, max_guesses, least_first=True)
    rules = Rules.of(game, goal, consistent, strategy.weights if weights is None else weights)
    all_weights = rules.weights
    cells = list(unfold(strategy).walk())
    problems = {}
    for cell in cells:
        if cell.guess is None and cell.answer is None:
            numbers = [game.reply_matrix.secret_numbers[candidate] for candidate in cell.candidates]
            own_weights = None if all_weights is None else [all_weights[number] for number in numbers]
            problems[cell] = Problem(game, goal, consistent, np.array(numbers), own_weights, cell.history)
    fixed_worst = max(_moves_spent(game, cell) for cell in cells)
    if max_guesses is not None and fixed_worst > max_guesses:
        raise NoStrategyError(f"The strategy already plays {fixed_worst} guesses, which is more than {max_guesses}.")

    def fill_all(options: Options) -> tuple[dict[Cell, Strategy], Strategy]:
        fillings = {cell: _fill(problem, options, resources) for cell, problem in problems.items()}
        return fillings, Strategy(game, goal, _graft(cells, fillings), rules.weighting)

    if options.objective.has_two_stages and method == "exact":
        # A gap may use all the guesses that the worst line needs, wherever that line is.
        worst = replay(fill_all(dataclasses.replace(options, objective=WORST))[1]).worst
        options = dataclasses.replace(options, objective=AVERAGE, max_guesses=worst)
    fillings, whole = fill_all(options)
    return Completion(
        whole, replay(whole, all_weights), tuple(_gap(problems[cell], fillings[cell]) for cell in problems)
    )


def _moves_spent(game: Game, cell: Cell) -> int:
    """The moves up to this cell that no filling can save."""
    if cell.guess is not None:
        return len(cell.history) + 1
    is_over = bool(cell.history) and len(set(map(game.answer, cell.candidates))) == 1
    return len(cell.history) + (game.surcharge(*cell.history[-1]) if is_over else 0)


def _fill(problem: Problem, options: Options, resources: Resources) -> Strategy:
    game, limit = problem.game, options.max_guesses
    left = None if limit is None else limit - len(problem.history)
    if _is_plain_pair(problem) and (left is None or left >= 2):  # the usual gap, and not worth starting the engine
        return Strategy(game, problem.goal, obvious_ending(game, problem.goal, problem.names))
    if not problem.is_weighted:
        problem = dataclasses.replace(problem, weights=None)  # they may all be 0
    try:
        return search_problem(problem, dataclasses.replace(options, max_guesses=left), resources).solve().strategy
    except (InputError, NoStrategyError, NotFoundError) as error:
        raise error.restated(f"The gap {spell_place(problem.history)} cannot be filled. ") from None


def _is_plain_pair(problem: Problem) -> bool:
    game = problem.game
    return (
        len(problem.candidates) == 2
        and game.winning_reply is not None  # only then is a secret's name a guess
        and not (problem.is_weighted or problem.is_settled)
        and bool((game.reply_matrix.own_guess[problem.candidates] >= 0).all())
    )


def _graft(cells: list[Cell], fillings: Mapping[Cell, Strategy]) -> Node | Leaf:
    """Join the filled gaps to the tree. `cells` has parents before their children."""
    trees = {cell: filling.tree for cell, filling in fillings.items()}
    for cell in reversed(cells):
        if cell.answer is not None:
            trees[cell] = Leaf(cell.answer)
        elif cell.guess is not None:
            trees[cell] = Node(cell.guess, {reply: trees.pop(child) for reply, child in cell.next.items()})
    return trees[cells[0]]


def _gap(problem: Problem, filling: Strategy) -> Gap:
    guess = filling.tree.guess if isinstance(filling.tree, Node) else None
    return Gap(
        problem.history, tuple(problem.names), guess, replay(filling, problem.weights, problem.names, problem.history)
    )
