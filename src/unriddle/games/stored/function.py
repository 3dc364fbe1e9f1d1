"""`game_from`: a game from a matrix of replies, or from a Python function, which is asked for each reply once."""

import itertools
import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from functools import partial
from typing import Any

from unriddle import limits
from unriddle.errors import InputError
from unriddle.files import FilePath
from unriddle.games.game import Game, Goal, as_goal
from unriddle.games.load import split_lies
from unriddle.games.stored.numbering import Matrix, ReplyNumbers
from unriddle.games.stored.stored_game import StoredGame, as_name, check_size, own_secrets
from unriddle.games.weights import load_weights, whole_weights
from unriddle.readers.numerals import parse_amount


def game_from(
    secrets: Iterable[Any],
    reply: Callable[[Any, Any], Hashable] | Matrix,
    guesses: Iterable[Any] | None = None,
    *,
    goal: Goal = "reveal",
    name: str = "custom",
    weights: Mapping[Any, int] | Iterable[int] | FilePath | None = None,
) -> Game:
    """The game in which a guess gets `reply(guess, secret)`. The function is called once for each pair, now.

    In its place, `reply` may be a matrix with a row for each guess, such as a NumPy array or a list of lists.
    Secrets and guesses are any values with distinct `str()`, which becomes their name. The guesses default to the
    secrets. Under the goal `reveal`, guessing the secret wins whatever `reply` returns. `weights` maps secrets to
    whole numbers, or lists one for each secret.
    """
    goal = as_goal(goal)
    if not isinstance(name, str) or not name.isprintable() or name != as_name(name) or split_lies(name)[0] != name:
        raise InputError(f"The name of a game is text on one line without lies=, not {name!r:.60}.")
    named_secrets = _named("secrets", secrets)
    named_guesses = named_secrets if guesses is None else _named("guesses", guesses)
    check_size(name, len(named_secrets), len(named_guesses))

    replies = ReplyNumbers(name, [*named_guesses.values()], [*named_secrets.values()])
    if callable(reply):
        replies.ask(reply)
    else:
        replies.read(reply)
    winning = replies.settle_win(own_secrets(named_guesses, named_secrets), is_needed=goal == "reveal")

    build = partial(
        StoredGame,
        name,
        goal=goal,
        secrets=list(named_secrets),
        guesses=list(named_guesses),
        replies=replies.names,
        numbers=replies.numbers,
        winning_reply=winning,
    )
    return build() if weights is None else build(weights=_weights(build(), weights))


def _named(what: str, values: Iterable[Any]) -> dict[str, Any]:
    """From name to value. A set has no order that lasts, so it is sorted by name."""
    if not isinstance(values, Iterable):
        raise InputError(f"The {what} should be a list or another iterable, not {type(values).__name__}.")
    named: dict[str, Any] = {}
    for value in itertools.islice(values, limits.MAX_LISTED + 1):
        if (name := as_name(str(value))) in named:
            raise InputError(
                f"The {what} {named[name]!r:.60} and {value!r:.60} have the same str(). Each needs its own."
            )
        named[name] = value
    if not named:
        raise InputError(f"There are no {what}. A game needs at least one.")
    is_unordered = isinstance(values, Set) and not hasattr(values, "__reversed__")  # a dict's keys have an order
    return {name: named[name] for name in sorted(named)} if is_unordered else named


def _weights(game: Game, weights: Mapping[Any, int] | Iterable[int] | FilePath) -> tuple[int, ...] | None:
    if isinstance(weights, Mapping | str | os.PathLike):
        return load_weights(game, weights)
    if hasattr(weights, "items"):  # as a pandas Series has, whose order need not be that of the secrets
        return load_weights(game, dict(weights.items()))
    is_ordered = isinstance(weights, Iterable) and not isinstance(weights, Set)
    listed = list(itertools.islice(weights, game.secret_count + 1)) if is_ordered else []
    if len(listed) != game.secret_count:
        raise InputError(f"Weights are a mapping, or a list with one for each of the {game.secret_count} secrets.")
    parsed = []
    for secret, weight in zip(game.secrets, listed, strict=True):
        try:
            parsed.append(parse_amount(weight, "weight"))
        except InputError as error:
            raise error.restated(f"For the secret {secret[:80]}, ") from None
    return whole_weights("weights", parsed)
