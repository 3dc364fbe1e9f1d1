"""What is timed inside a child process. `python probes.py NAME JSON` calls one function and prints its result as JSON.

With `--release`, another revision of the package is imported. So the probes keep to public names where they can.
"""

import csv
import json
import os
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Any

import unriddle

WARM_UP = "mastermind:3x4"
_RANDOM_POSITIONS = 100
_TURNS, _GIVE_UP_AFTER = 6, 12  # guesses in Wordle


def solve(game: str, **options: Any) -> dict[str, Any]:
    unriddle.solve(WARM_UP, method=options.get("method", "exact"))
    solution = unriddle.solve(game, **options)
    return {"value": solution.value, "nodes": solution.nodes, "seconds": solution.seconds}


def heuristic_tree(game: str, method: Any) -> dict[str, Any]:
    """The whole of `solve` on one thread, then `verify` of the saved file."""
    unriddle.solve(game, method="first")  # compiles
    began = time.process_time()
    solution = unriddle.solve(game, method=method, threads=1)
    row = {"value": solution.value, "nodes": solution.nodes, "cpu_seconds": time.process_time() - began}
    with tempfile.TemporaryDirectory() as folder:
        unriddle.save_strategy(solution.strategy, path := Path(folder, "tree.json"))
        began = time.process_time()
        unriddle.verify(path)
        return row | {"verify_cpu_seconds": time.process_time() - began}


def cheapest_key(game: str, seconds: float) -> dict[str, Any]:
    greedy, began = unriddle.solve(game, method="entropy"), time.process_time()
    best = unriddle.solve(game, time_limit=seconds)
    return {
        "greedy_cost": float(greedy.value),
        "cost": float(best.value),
        "lower_bound": float(best.lower_bound),
        "proved": "yes" if best.optimal else "no",
        "saved_percent": float(100 * (1 - best.value / greedy.value)),
        "nodes": best.nodes,
        "seconds": best.seconds,
        "cpu_seconds": time.process_time() - began,
    }


def accurate_key(game: str, accuracy: float) -> dict[str, Any]:
    unriddle.solve(game, effort=0.01)  # compiles
    found = unriddle.solve(game, accuracy=accuracy)
    return {
        "right_percent": float(100 * (found.accuracy or 0)),
        "questions": float(found.average or 0),
        "least_questions": float(found.least_cost or 0),
        "nodes": found.nodes,
        "seconds": found.seconds,
    }


def try_key(game: str, specimens: str, names: str, **options: Any) -> dict[str, Any]:
    """Follow the game's key for each row of another file. A reply that the key lacks is a dead end."""
    found, counts = unriddle.solve(game, **options), dict.fromkeys(("right", "questions", "dead_ends"), 0)
    with Path(specimens).open(newline="", encoding="utf-8") as file:
        for row in csv.DictReader(file):
            step: Any = found.strategy.tree
            while isinstance(step, unriddle.Node):
                step, counts["questions"] = step.next.get(row[step.guess]), counts["questions"] + 1
            counts["dead_ends"] += step is None
            counts["right"] += step is not None and step.answer == row[names]
    return counts | {"seconds": found.seconds}


def static(game: str, seconds: float) -> dict[str, Any]:
    unriddle.static("mastermind:3x5")
    found = unriddle.static(game, time_limit=seconds)
    return {"game": game, **{key: getattr(found, key) for key in ("size", "lower_bound", "found_after", "seconds")}}


def equilibrium(game: str) -> dict[str, Any]:
    unriddle.equilibrium("mastermind:3x3", cache=False)
    found = unriddle.equilibrium(game, cache=False)
    value = None if found.value is None else str(found.value)
    return {"game": game, "value": value, "trees": len(found.mixture), "seconds": found.seconds}


def codemaker(game: str) -> dict[str, Any]:
    unriddle.codemaker(unriddle.solve("mastermind:2x2", method="first").strategy)  # imports are not timed
    strategy = unriddle.solve(game, method="first").strategy
    start = time.perf_counter()
    unriddle.verify(strategy)
    middle = time.perf_counter()
    classes = unriddle.codemaker(strategy).classes
    seconds = time.perf_counter() - middle
    return {"game": game, "classes": len(classes), "replay_seconds": middle - start, "seconds": seconds}


def rank(game: str, **options: Any) -> dict[str, Any]:
    unriddle.rank(WARM_UP, cache=False)
    began = time.perf_counter()
    guesses = unriddle.rank(game, **options, time_limit=None, cache=False).guesses
    seconds = time.perf_counter() - began
    return {"guesses": len(guesses), "best": guesses[0].total, "last": guesses[-1].total, "seconds": seconds}


def regret(spec: str, player: str, episodes: int, openers: int, cache: str) -> dict[str, Any]:
    """Seeded episodes of the environment. The player guesses at random among `all` guesses or the `candidates`.

    Each episode opens with one of so many random guesses. Those are played first, and timed apart.
    """
    from unriddle.gym import GameEnv

    os.environ["UNRIDDLE_CACHE"] = cache
    warm_up = GameEnv(WARM_UP, reward="regret")
    warm_up.reset(seed=0)
    warm_up.step("123")
    game, random = unriddle.load_game(spec), Random("moves")
    env, began = GameEnv(game, reward="regret"), time.process_time()
    firsts = random.sample(game.guesses, min(openers, game.guess_count))
    for guess in firsts:
        env.reset(seed=0)
        env.step(guess)
    first_seconds, steps, proved, total, seconds = time.process_time() - began, 0, 0, 0.0, 0.0
    for seed in range(episodes):
        began = time.process_time()
        env.reset(seed=seed)
        guess, is_over = random.choice(firsts), False
        while not is_over:
            _, reward, is_won, is_cut, info = env.step(guess)
            steps, proved, total, is_over = steps + 1, proved + info["proved"], total + float(reward), is_won or is_cut
            assert env.match is not None
            guess = random.choice(game.guesses if player == "all" else [*env.match.position.names()])
        seconds += time.process_time() - began
    return {
        "steps": steps,
        "steps_per_second": round(steps / seconds),
        "proved_percent": 100 * proved / steps,
        "mean_reward": total / steps,
        "first_moves_seconds": first_seconds,
        "cpu_seconds": seconds,
    }


def advice(spec: str, guesses: int) -> dict[str, Any]:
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


def _positions(game: "unriddle.Game", guesses: int) -> Iterator[list[tuple[str, str]]]:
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


def follow(spec: str, secrets: int) -> dict[str, Any]:
    game, lengths, seconds = unriddle.load_game(spec), [], []
    with tempfile.TemporaryDirectory() as os.environ["UNRIDDLE_CACHE"]:
        for secret in Random(0).choices(game.secrets, k=secrets):
            history: list[tuple[str, str]] = []
            while not history or history[-1][0] != secret:
                began = time.perf_counter()
                guess = unriddle.advise(game, history, time_limit=1).guess
                seconds.append(time.perf_counter() - began)
                if guess is None:
                    break
                history.append((guess, game.reply(guess, secret)))
            lengths.append(len(history))
    figures = {"average": statistics.fmean(lengths), "worst": max(lengths), "slowest": max(seconds)}
    return {"game": spec, "secrets": secrets, **figures, "seconds": sum(seconds)}


def daily(spec: str, secrets: Sequence[str], real: str, effort: float | None) -> dict[str, Any]:
    """Each position is advised once. A guess that the game `real` lacks is counted, and played all the same."""
    game, lengths, played, refused, slowest = unriddle.load_game(spec), [], 0, 0, 0.0

    def on_tiles(word: str) -> str:
        return word if word.isascii() or game.code_format is None else "".join(game.code_format.split(word))

    allowed = set(map(on_tiles, unriddle.load_game(real).guesses))
    limit: dict[str, Any] = {"time_limit": 1.0} if effort is None else {"effort": effort}
    pending: list[tuple[tuple[tuple[str, str], ...], Sequence[str]]] = [((), secrets)]
    while pending:
        history, words = pending.pop()
        began = time.perf_counter()
        guess = unriddle.advise(game, history, cache=False, threads=1, **limit).guess
        slowest = max(slowest, time.perf_counter() - began)
        assert guess is not None
        played += len(words)
        refused += 0 if on_tiles(guess) in allowed else len(words)
        cells = defaultdict(list)
        for word in words:
            cells[game.unchecked_reply(guess, word)].append(word)
        for reply, cell in cells.items():
            if game.is_win(reply):
                lengths.append(len(history) + 1)
            elif len(history) + 1 < _GIVE_UP_AFTER:
                pending.append(((*history, (guess, reply)), cell))
    return {
        "secrets": len(secrets),
        "found": len(lengths),
        "within_six": sum(length <= _TURNS for length in lengths),
        "average": sum(lengths) / max(len(lengths), 1),
        "worst": max(lengths, default=None),
        "guesses": played,
        "not_allowed": refused,
        "slowest": slowest,
    }


def boards(spec: str, count: int) -> dict[str, Any]:
    """A lost game is played to its end, and counts in the mean with its full length."""
    game, lengths, seconds = unriddle.load_game(spec), [], []
    unriddle.advise(game)  # compiles the kernels if need be
    for seed in range(count):
        match = unriddle.Match(game, seed=seed, max_guesses=game.guess_count)
        while not match.is_over:
            began = time.perf_counter()
            guess = unriddle.advise(game, match.history).guess
            seconds.append(time.perf_counter() - began)
            match.guess(str(guess))
        lengths.append(len(match.history))
    won = sum(length <= (game.traits.turns or length) for length in lengths)
    return {
        "game": spec.partition(":")[0],
        "games": count,
        "won": won,
        "mean": sum(lengths) / count,
        "longest": max(lengths),
        "mean_seconds": sum(seconds) / len(seconds),
        "most_seconds": max(seconds),
    }


if __name__ == "__main__":
    arguments, options = json.loads(sys.argv[2])
    try:
        print(json.dumps(globals()[sys.argv[1]](*arguments, **options)))
    except unriddle.UnriddleError as error:
        sys.exit(str(error))
