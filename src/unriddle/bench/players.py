"""The sections on what a player waits for: short commands, advice, ranks and grades."""

import importlib.util
import json
import logging
import os
import statistics
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random

from unriddle.bench import probes
from unriddle.bench.measure import Bench, Row, ratio
from unriddle.games.game import Game
from unriddle.games.load import load_game
from unriddle.games.words.priors import FULL_WEIGHT, prior_of

_log = logging.getLogger(__name__)
_SOLVE = "solve", "mastermind", "-o", os.devnull
_SMALL = "mastermind", "1234=1A1B", "1356=2A0B"
_LARGE = "mastermind:5x8", "mastermind:6x10", "mastermind:7x8"
_STARTUP_REPEATS, _ADVICE_REPEATS = 9, 5
_FOLLOWED_SECRETS = _RARER_WORDS = 300
_QUORDLE_GAMES, _GRADED_GAMES = 500, 1_000
_REGRET_GAMES, _EPISODES, _FIRST_MOVES = ("mastermind:4x6", "ab:4x10", "mastermind:5x6"), 200, 20
_OPENERS = "salet", "crane", "adieu", "slate", "raise"
_GIVE_UP = 20  # seconds
_TIMED_COMMAND = f"""
import os, runpy, threading
timer = threading.Timer({_GIVE_UP}, os._exit, [0])
timer.daemon = True
timer.start()
runpy.run_module("unriddle", run_name="__main__")
"""


def startup(bench: Bench) -> list[Row]:
    """The wall time of short commands, from the start of Python to its exit."""
    return [
        {"command": " ".join(command), **bench.repeated(_STARTUP_REPEATS, "-m", "unriddle", *command)}
        for command in (("--help",), _SOLVE, ("advise", *_SMALL, "--no-cache"))
    ]


def cold(bench: Bench) -> list[Row]:
    """The very first search on a machine."""
    with tempfile.TemporaryDirectory() as folder:
        return [{"command": " ".join(_SOLVE), "seconds": bench.command(*_SOLVE, NUMBA_CACHE_DIR=folder).seconds}]


def advice(bench: Bench) -> list[Row]:
    """How long proved advice takes. Each position is searched from nothing, and then asked for again from the disk."""
    plans = [(game, 2) for game in bench.games] or [("mastermind:4x6", 1), ("ab:4x10", 2)]
    return [bench.probe(probes.advice, game, guesses).fields for game, guesses in plans]


def first_advice(bench: Bench) -> list[Row]:
    """How long a whole command takes to advise in a large game. The time is None if it gave no advice."""

    def timed(repeats: int, *arguments: str) -> Row:
        runs = [bench.python("-c", _TIMED_COMMAND, "advise", *arguments, UNRIDDLE_CACHE=folder) for _ in range(repeats)]
        return {
            "command": " ".join(["advise", *arguments]),
            "run": "first" if repeats == 1 else "repeated",
            "seconds": statistics.median(run.seconds for run in runs) if all(run.output for run in runs) else None,
        }

    for warm_up in _SMALL, ("words", "--time-limit", "0.1"), ("mastermind:5x7", "--time-limit", "0.1"):
        bench.command("advise", *warm_up, "--no-cache")
    with tempfile.TemporaryDirectory() as folder:
        rows = [timed(1, game, "--time-limit", "2") for game in bench.games or _LARGE]
        for arguments in ("words", "--time-limit", "2"), _SMALL:
            timed(1, *arguments)  # fills the cache
            rows.append(timed(_ADVICE_REPEATS, *arguments))
        return rows


def follow(bench: Bench) -> list[Row]:
    """How well one plays a large game by following the advice."""
    return [bench.probe(probes.follow, game, _FOLLOWED_SECRETS).fields for game in bench.games or _LARGE[:1]]


def daily(bench: Bench) -> list[Row]:
    """Following `advise wordle`, which has no list, against a real game's answers.

    Unless `--games` names a `wordle`, it is English, and is also played in hard mode and against rarer words.
    """
    if not (spec := bench.wordle_game()):
        return []
    bench.warm_up()
    real = load_game(spec)
    secrets = {"answers": _sample(real.secrets, bench.sample)}
    games = [game for game in bench.games if game.startswith("wordle:") and "boards=" not in game]
    if not games:
        # Later answers are stood in for by fairly known words that the game accepts and that were no answers.
        weights = prior_of(len(real.secrets[0])).weights
        others = sorted(
            word for word in {*real.guesses} - {*real.secrets} if weights.get(word, 0) >= FULL_WEIGHT // 100
        )
        secrets["rarer"] = _sample(others, min(_RARER_WORDS, bench.sample or _RARER_WORDS))
    return [
        {
            "game": game,
            "words": name,
            **bench.probe(probes.daily, game, words, spec, bench.effort).fields,
        }
        for name, words in secrets.items()
        for game in games or ("wordle", "wordle:hard=yes")
        if words
    ]


def _sample(words: Sequence[str], count: int | None) -> list[str]:
    return list(words) if count is None else Random(0).sample(words, min(count, len(words)))


def boards(bench: Bench) -> list[Row]:
    """Seeded games of Quordle with Wordle's lists, each played by the advice."""
    if not (words := bench.wordle_game()):
        return []
    return [bench.probe(probes.boards, "quordle" + words.removeprefix("words"), _QUORDLE_GAMES).fields]


def rank(bench: Bench) -> list[Row]:
    """How long `rank` takes: every guess of a small position, and Wordle's ten best openings beside the best one."""

    def timed(name: str, game: str, **options: object) -> Row:
        return {"position": name, **bench.probe(probes.rank, game, **options).fields}

    bench.warm_up()
    rows = [timed("mastermind, 44 candidates", "mastermind", history=["1122=1A0B", "1344=0A1B"], all=True)]
    if game := bench.wordle_game():
        best, ten = (timed(f"Wordle, top {top}", game, top=top, max_guesses=6) for top in (1, 10))
        rows += [best, ten | {"over_best": ratio(float(ten["seconds"] or 0), float(best["seconds"] or 0))}]
    return rows


def batch(bench: Bench) -> list[Row]:
    """How long `grade --batch` takes on seeded random games, start-up included, with no position in the cache."""
    rows = [_graded(bench, spec, spec) for spec in bench.games or ["mastermind:4x6"]]
    if not bench.games and (wordle := bench.wordle_game()):
        rows.append(_graded(bench, "wordle", wordle, _OPENERS))
    return rows


def regret(bench: Bench) -> list[Row]:
    """Steps of the environment with regret, for each second of the processor. Each game starts with an empty cache."""
    if not importlib.util.find_spec("gymnasium"):
        _log.warning("The environment is left out: it needs unriddle[gym].")
        return []
    plans = [(spec, spec) for spec in bench.games or _REGRET_GAMES]
    if not bench.games and (wordle := bench.wordle_game()):
        plans.append(("wordle", wordle))
    rows: list[Row] = []
    for name, spec in plans:
        with tempfile.TemporaryDirectory() as folder:
            for player in "all", "candidates":
                run = bench.probe(probes.regret, spec, player, _EPISODES, _FIRST_MOVES, folder)
                rows.append({"game": name, "guesses": player, **run.fields})
    return rows


def _graded(bench: Bench, name: str, spec: str, openers: Sequence[str] = ()) -> Row:
    bench.warm_up()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "games.jsonl")
        path.write_text("".join(f"{json.dumps(line)}\n" for line in _transcripts(load_game(spec), openers)))
        run = bench.command("grade", spec, "--batch", str(path), UNRIDDLE_CACHE=folder)
    moves = [move for line in run.output.splitlines() for move in json.loads(line).get("moves", ())]
    graded, proved = sum("error" not in move for move in moves), sum(bool(move["proved"]) for move in moves)
    return {"game": name, "games": _GRADED_GAMES, "moves": graded, "proved": proved, "seconds": run.seconds}


def _transcripts(game: Game, openers: Sequence[str]) -> Iterator[dict[str, object]]:
    """After its opener the player guesses a random candidate, or one time in four any guess at all."""
    random = Random(0)
    openers = [guess for guess in openers if guess in game.guesses] or game.guesses
    for number in range(_GRADED_GAMES):
        secret, guesses, left = random.choice(game.secrets), [random.choice(openers)], game.secrets
        while guesses[-1] != secret and len(guesses) < 10:
            reply = game.reply(guesses[-1], secret)
            left = [other for other in left if game.unchecked_reply(guesses[-1], other) == reply]
            is_wild = game.winning_reply is None or random.random() < 0.25
            guesses.append(random.choice(game.guesses if is_wild else left))
        yield {"id": number, "guesses": guesses, "secret": secret}
