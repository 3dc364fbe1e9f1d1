"""`game_from`: a game from a Python function, which is asked for every reply once and then no longer needed."""

import itertools
import logging
import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from functools import partial
from typing import Any

import numpy as np

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.files import FilePath
from unriddle.games.arrays import Array
from unriddle.games.game import Game, Goal, as_goal
from unriddle.games.load import split_lies
from unriddle.games.stored.stored_game import StoredGame, as_name, check_size, own_secrets
from unriddle.games.weights import load_weights, whole_weights
from unriddle.readers.numerals import parse_amount

_log = logging.getLogger("unriddle")


def game_from(
    secrets: Iterable[Any],
    reply: Callable[[Any, Any], Hashable],
    guesses: Iterable[Any] | None = None,
    *,
    goal: Goal = "reveal",
    name: str = "custom",
    weights: Mapping[Any, int] | Iterable[int] | FilePath | None = None,
) -> Game:
    """The game in which a guess gets `reply(guess, secret)`. The function is called once for each pair, now.

    Secrets and guesses are any values with distinct `str()`, which becomes their name. The guesses default to the
    secrets. Under the goal `reveal`, guessing the secret wins whatever `reply` returns. `weights` maps secrets to
    whole numbers, or lists one for each secret.
    """
    goal = as_goal(goal)
    if not isinstance(name, str) or not name.isprintable() or name != as_name(name) or split_lies(name)[0] != name:
        raise InputError(f"The name of a game is text on one line without lies=, not {name!r:.60}.")
    if not callable(reply):
        raise InputError(f"The reply should be a function of a guess and a secret, not {type(reply).__name__}.")
    named_secrets = _named("secrets", secrets)
    named_guesses = named_secrets if guesses is None else _named("guesses", guesses)
    check_size(name, len(named_secrets), len(named_guesses))

    replies = _Replies()
    numbers = np.empty((len(named_guesses), len(named_secrets)), np.int32)
    for row, guess in zip(numbers, named_guesses.values(), strict=True):
        row[:] = replies.ask(reply, guess, named_secrets.values())
    hits = own_secrets(named_guesses, named_secrets)
    winning = _own_winning_reply(numbers, hits)
    if winning is None and goal == "reveal":
        numbers[hits] = winning = replies.add("win")
    is_used = np.zeros(len(replies.names), bool)
    is_used[numbers] = True
    if winning is not None:
        is_used[winning] = True

    build = partial(
        StoredGame,
        name,
        goal=goal,
        secrets=list(named_secrets),
        guesses=list(named_guesses),
        replies=list(itertools.compress(replies.names, is_used)),
        numbers=(np.cumsum(is_used, dtype=np.int32) - 1)[numbers],
        winning_reply=None if winning is None else replies.names[winning],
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


class _Replies:
    """Numbers and names the values that the function returns. Unequal values never share a name."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._numbers: dict[tuple[str, Hashable], int] = {}
        self._copies: dict[str, int] = {}
        """For each name in use, how many replies have asked for it."""

    def ask(self, reply: Callable[[Any, Any], Hashable], guess: Any, secrets: Iterable[Any]) -> list[int]:
        """[secret]: the number of its reply to `guess`. Values that are equal, as 1 and True are, get one number."""
        row: list[int] = []
        known: dict[Hashable, int] = {}
        for secret in secrets:
            try:
                value = reply(guess, secret)
            except Exception as error:
                raise _fault(guess, secret, f"raised {type(error).__name__}: {error}") from error
            try:
                number = known.get(value)
            except TypeError:
                raise _fault(guess, secret, f"returned {value!r:.60}, which is not hashable. Use a tuple") from None
            if number is None:
                if value != value:
                    raise _fault(guess, secret, f"returned {value!r:.60}, which does not equal itself")
                number = known[value] = self._number(value)
            row.append(number)
        return row

    def _number(self, value: Hashable) -> int:
        text = as_name(str(value))
        if (text, value) not in self._numbers:
            self._numbers[text, value] = self.add(text)
            if self._copies[text] == 2:
                _log.warning("Unequal replies are written %.60s. So %.60r is named %s.", text, value, self.names[-1])
        return self._numbers[text, value]

    def add(self, text: str) -> int:
        """The number of a new reply. It is named `text`, or if that is taken `text #2` and so on."""
        if len(self.names) >= limits.MAX_STORED_REPLIES:
            raise TooLargeError(f"A game from a function has at most {limits.MAX_STORED_REPLIES:,} different replies.")
        name = text
        while name in self._copies:
            self._copies[text] += 1
            name = f"{text} #{self._copies[text]}"
        self._copies[name] = 1
        self.names.append(name)
        return len(self.names) - 1


def _fault(guess: Any, secret: Any, what: str) -> InputError:
    pair = f"For the guess {guess!r:.80} and the secret {secret!r:.80}"
    return InputError(f"{pair}, the reply function {what.rstrip('.')}.")


def _own_winning_reply(numbers: Array, hits: Array) -> int | None:
    """The reply that the function gives exactly where the guess is the secret, if there is one."""
    if not hits.any():
        return None
    first = int(numbers[hits][0])
    return first if np.array_equal(numbers == first, hits) else None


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
