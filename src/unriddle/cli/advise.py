"""The command `advise`."""

import dataclasses
from typing import TYPE_CHECKING

import unriddle
from unriddle.cli import options
from unriddle.cli.output import listing, print_facts, print_json
from unriddle.cli.progress import show_progress

if TYPE_CHECKING:
    from unriddle import Advice

_LISTED = 30


def advise(
    game: options.GameArgument,
    history: options.HistoryArgument = None,
    objective: options.ObjectiveOption = "average",
    goal: options.GoalOption = None,
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    first: options.FirstOption = None,
    weights: options.WeightsOption = None,
    method: options.MethodOption = "exact",
    heuristic: options.HeuristicOption = None,
    branching: options.BranchingOption = None,
    depth: options.DepthOption = None,
    strategy: options.StrategyOption = None,
    time_limit: options.TimeLimitOption = 10.0,
    cache: options.CacheOption = True,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Say what to guess next, from any position.

    --max-guesses counts the guesses already made, and --first weighs up a next guess of your own.

    \b
    Example:
      unriddle advise mastermind 1234=1A1B 1356=2A0B
    """
    with show_progress() as progress:
        advice = unriddle.advise(
            game,
            history or (),
            objective=objective or "average",
            goal=goal,
            max_guesses=max_guesses,
            consistent=consistent,
            first=first,
            weights=weights,
            method=method,
            heuristic=heuristic,
            branching=branching,
            depth=depth,
            strategy=strategy,
            time_limit=time_limit,
            cache=cache,
            threads=threads,
            memory=memory,
            progress=progress,
        )
    if as_json:
        print_json(_fields(advice))
        return
    print_facts(_facts(advice, first is not None, strategy is not None))
    if advice.reason and first is None:
        print(f"\n{advice.reason}")


def _fields(advice: "Advice") -> dict[str, object]:
    return {
        "game": advice.game.spec,
        "candidates": advice.count,
        "remaining": advice.candidates if 0 < len(advice.candidates) <= _LISTED else None,
        "answer": advice.answer,
        "guess": advice.guess,
        "total": advice.total,
        "average": None if advice.average is None else float(advice.average),
        "average_exact": None if advice.average is None else str(advice.average),
        "worst": advice.worst,
        "optimal": advice.optimal,
        "lower_bound": advice.lower_bound,
        "ties": advice.ties,
        "tied": advice.tied,
        "candidate": advice.candidate and dataclasses.asdict(advice.candidate),
        "reason": advice.reason,
        "cells": advice.cells,
        "source": advice.source,
        "seconds": round(advice.seconds, 4),
    }


def _facts(advice: "Advice", forced: bool, has_strategy: bool) -> dict[str, object]:
    count, rival = len(advice.candidates), advice.candidate
    facts: dict[str, object] = {
        "Candidates": f"{count}: {listing(advice.candidates, _LISTED)}"
        if 0 < count <= _LISTED
        else advice.count or "not counted in the time"
    }
    if advice.guess is None:
        return facts | {"Answer": f"{advice.answer}; the game is over"}
    standing = "proved best" if advice.optimal else f"not proved best; the lower bound is {advice.lower_bound}"
    if advice.average is None:
        replies = ", ".join(f"{reply}: {size}" for reply, size in advice.cells.items())
        return facts | {"Ask": f"{advice.guess} ({'your choice' if forced else standing})", "Replies": replies or None}
    if forced:
        standing = "your choice, then " + ("the best play" if advice.optimal else "the best play found")
    elif advice.source == "strategy":
        standing = "from the strategy"
    elif has_strategy:
        standing += "; the game has left the strategy"
    others = [guess for guess in advice.tied if guess != advice.guess]
    return facts | {
        "Ask" if advice.game.winning_reply is None else "Guess": f"{advice.guess} ({standing})",
        "From here": f"total {advice.total}, average {float(advice.average):.4f}, at worst {advice.worst}",
        "Tied with": listing(others, 12) or None,
        "Best candidate": f"{rival.guess}: total {rival.total}, at worst {rival.worst}"
        if rival and rival.guess != advice.guess
        else None,
    }
