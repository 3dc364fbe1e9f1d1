"""The program as codemaker: one that draws a secret, and the devil, who holds none. Neither keeps any state."""

import random
import time

from unriddle.analysis.advice import advise, whole_game
from unriddle.analysis.position import locate
from unriddle.errors import InputError, NoStrategyError, TooLargeError
from unriddle.games.game import Game, Goal
from unriddle.games.history import TypedHistory
from unriddle.games.load import load_game
from unriddle.games.weights import Weights, load_weights
from unriddle.search.options import Options

_SHARES = 3
"""A cell gets one such share of the time that is left. Later cells are smaller, and need less."""


def draw_secret(game: str | Game, *, weights: Weights | None = None, seed: int | None = None) -> str:
    """A random secret, each as likely as its weight. The same seed gives the same secret."""
    game = load_game(game)
    return random.Random(seed).choices(game.secrets, load_weights(game, weights))[0]


def devil_reply(
    game: str | Game,
    history: TypedHistory,
    guess: str,
    *,
    goal: Goal | None = None,
    consistent: bool = False,
    time_limit: float | None = 10.0,
    cache: bool = True,
    threads: int | None = None,
    memory: int | None = None,
) -> str:
    """The reply to `guess` that fits `history` and makes the game longest against the best play.

    Its cell has the greatest least worst case. Ties go to the larger cell, then to the one with the first secret.
    It is the winning reply only if no other fits. When time is short, a cell counts with the best strategy found
    for it, and the smaller cells go unseen. In a game too large to search, the largest cell is taken.
    """
    Options(threads=threads, memory=memory, time_limit=time_limit)  # checked even where no search is needed
    whole = whole_game(game, goal, consistent, None)
    game, goal = whole.game, whole.goal
    rows, candidates = locate(game, history)
    guess = game.parse_guess(guess)
    if objection := game.objection(guess, rows):
        raise InputError(f"The guess {guess} is not allowed here: {objection}.")

    cells = sorted(game._cells(guess, candidates).items(), key=lambda item: (-len(item[1]), item[1][0]))
    sizes = {reply: len(cell) for reply, cell in cells}
    replies = [reply for reply in sizes if reply != game.winning_reply]
    if len(replies) < 2:
        return (replies or list(sizes))[0]

    chosen, longest, spent = replies[0], -1, 0.0
    for place, reply in enumerate(replies):
        # Each guess rules out a candidate, so a cell this small cannot last longer.
        if sizes[reply] - (goal == "determine") + game._is_charged <= longest:
            break
        if time_limit is not None and spent >= time_limit:
            break
        start = time.monotonic()
        try:
            game._check_size("exact")
            worst = advise(
                game,
                [*rows, (guess, reply)],
                objective="worst",
                goal=goal,
                consistent=consistent,
                time_limit=time_limit and (time_limit - spent) / min(_SHARES, len(replies) - place),
                cache=cache,
                threads=threads,
                memory=memory,
            ).worst
        except NoStrategyError:
            return reply  # that game never ends
        except TooLargeError:
            break
        spent += time.monotonic() - start
        worst = worst or game.surcharge(guess, reply)  # due only if this reply settles the answer
        if worst > longest:
            chosen, longest = reply, worst
    return chosen
