"""How long proved advice takes. Each position is searched from nothing, and then asked for again from the disk."""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from random import Random

import unriddle
from unriddle.bench.measure import Row, Settings, run_python
from unriddle.games.arrays import History
from unriddle.games.game import Game

_RANDOM_POSITIONS = 100


def run(settings: Settings) -> list[Row]:
    plans = [(game, 2) for game in settings.games] or [("mastermind:4x6", 1), ("ab:4x10", 2)]
    return [
        json.loads(run_python(["-m", "unriddle.bench.advice", game, str(guesses)])[0][0]) for game, guesses in plans
    ]


def _positions(game: Game, guesses: int) -> Iterator[History]:
    """After one guess, every class with every reply. After more, seeded random guesses against a random secret."""
    if guesses == 1:
        for guess in (group.guess for group in unriddle.classes(game).classes):
            replies = {game.reply(guess, secret) for secret in game.secrets}
            yield from ([(guess, reply)] for reply in sorted(replies) if reply != game.winning_reply)
        return
    random = Random(0)
    for _ in range(_RANDOM_POSITIONS):
        secret, *played = random.sample(game.secrets, 1 + guesses)
        yield [(guess, game.reply(guess, secret)) for guess in played]


def _measure(spec: str, guesses: int) -> Row:
    from unriddle import store
    from unriddle.kinds import cache

    game, searched, recalled, proved = unriddle.load_game(spec), [], [], 0
    for history in _positions(game, guesses):
        with tempfile.TemporaryDirectory() as os.environ["UNRIDDLE_CACHE"]:
            cache.forget()
            advice = unriddle.advise(game, history)
            store.forget()
            began = time.perf_counter()
            unriddle.advise(game, history)
            recalled.append(time.perf_counter() - began)
        searched.append(advice.seconds)
        proved += advice.optimal
    searched.sort()
    return {
        "game": spec,
        "after": guesses,
        "positions": len(searched),
        "proved": proved,
        "median": statistics.median(searched),
        "nine_of_ten": searched[-(-9 * len(searched) // 10) - 1],
        "slowest": searched[-1],
        "cached": statistics.median(recalled),
    }


if __name__ == "__main__":
    print(json.dumps(_measure(sys.argv[1], int(sys.argv[2]))))
