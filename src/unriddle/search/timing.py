"""What a budget must leave for the work that follows a search: building its tree, replaying it and saving it."""

from unriddle.budget import Budget
from unriddle.errors import NotFoundError, Remedy
from unriddle.games.game import Game
from unriddle.search.options import Resources

WORK_PER_SECRET = 40_000
_HURRIED_WORK_PER_SECRET = 30_000
_LEAST_GRACE, _GRACE_SHARE = 10**9, 0.1
_ALWAYS_UP_TO = 1 << 14  # candidates: the rough tree of so few takes a second or so


def search_budget(resources: Resources, candidates: int) -> Budget:
    """When a search should have its tree."""
    return resources.budget.keeping(WORK_PER_SECRET * candidates)


def haste_budget(resources: Resources, candidates: int) -> Budget:
    """When a heuristic must start to hurry."""
    return search_budget(resources, candidates).keeping(_HURRIED_WORK_PER_SECRET * candidates)


def last_moment(resources: Resources) -> Budget:
    """A first tree may be a little late, which is better than none."""
    budget = resources.budget
    return budget.keeping(-max(_LEAST_GRACE, _GRACE_SHARE * budget.size)) if budget.is_limited else budget


def first_tree_budget(game: Game, resources: Resources, candidates: int) -> Budget:
    """When a search on a reply matrix gives up its first tree. That of a table takes about as long as reading it."""
    if candidates <= _ALWAYS_UP_TO or game.traits.shares_answers:
        return resources.budget.extra()
    return last_moment(resources).keeping(WORK_PER_SECRET * candidates)


def no_time_for_tree(game: Game, candidates: int, resources: Resources) -> NotFoundError:
    option = resources.budget.option
    fault = "The effort is too small" if option == "effort" else "The time limit is too short"
    return NotFoundError(
        f"{fault} to build and verify a strategy for {candidates:,} secrets of {game.spec}.",
        remedy=Remedy("Raise {}, or try a smaller game.", option),
    )
