"""What a time limit must leave for the work that follows a search: building its tree, replaying it and saving it."""

from unriddle.clock import Deadline
from unriddle.errors import NotFoundError, Remedy
from unriddle.games.game import Game
from unriddle.search.options import Resources

_SECONDS_PER_SECRET = 4e-5
_HURRIED_SECONDS_PER_SECRET = 3e-5
_LEAST_GRACE, _GRACE_SHARE = 1.0, 0.1
_ALWAYS_UP_TO = 1 << 14  # candidates: the rough tree of so few takes a second or so


def search_deadline(resources: Resources, candidates: int) -> Deadline:
    """When a search should have its tree."""
    return Deadline(resources.deadline.at - _SECONDS_PER_SECRET * candidates)


def haste_deadline(resources: Resources, candidates: int) -> Deadline:
    """When a heuristic must start to hurry."""
    return Deadline(search_deadline(resources, candidates).at - _HURRIED_SECONDS_PER_SECRET * candidates)


def last_moment(resources: Resources) -> Deadline:
    """A first tree may be a little late, which is better than none."""
    return Deadline(resources.deadline.at + max(_LEAST_GRACE, _GRACE_SHARE * (resources.time_limit or 0)))


def first_tree_deadline(resources: Resources, candidates: int) -> Deadline:
    """When a search on a reply matrix gives up its first tree."""
    if candidates <= _ALWAYS_UP_TO:
        return Deadline()
    return Deadline(last_moment(resources).at - _SECONDS_PER_SECRET * candidates)


def no_time_for_tree(game: Game, candidates: int) -> NotFoundError:
    return NotFoundError(
        f"The time limit is too short to build and verify a strategy for {candidates:,} secrets of {game.spec}.",
        remedy=Remedy("Raise {}, or try a smaller game.", "time_limit"),
    )
