"""Listing the secrets of a game in the language, within the budget of the request that needs them."""

from unriddle.budget import Budget, OutOfBudgetError
from unriddle.errors import NotFoundError, Remedy
from unriddle.games.game import Game
from unriddle.games.lies import without_lies


def list_in_time(game: Game, budget: Budget) -> None:
    """Call this before anything reads the secrets or their number, since reading them knows no budget."""
    if (reasoner := without_lies(game).sat_reasoner) is None:
        return
    try:
        reasoner.list_secrets(budget)
    except OutOfBudgetError:
        raise NotFoundError(
            f"The time ran out before the secrets of {game.spec} were listed or counted.",
            remedy=Remedy("Raise {}.", budget.option),
        ) from None
