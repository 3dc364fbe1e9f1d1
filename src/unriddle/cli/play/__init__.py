"""The command `play`."""

from typing import Annotated, Literal

import typer

import unriddle
from unriddle.cli import options
from unriddle.errors import InputError


def play(
    game: options.GameArgument,
    role: Annotated[
        Literal["breaker", "maker"], typer.Option("--as", help="The breaker guesses; the maker holds the secret.")
    ] = "breaker",
    devil: Annotated[
        bool, typer.Option("--devil", help="The secret keeps changing, to make the game as long as it can be.")
    ] = False,
    seed: Annotated[int | None, typer.Option("--seed", metavar="N", help="The same seed, the same secret.")] = None,
    max_guesses: Annotated[
        int | None, typer.Option("--max-guesses", metavar="N", help="The breaker has this many guesses.")
    ] = None,
    goal: options.GoalOption = None,
    consistent: options.ConsistentOption = False,
    weights: options.WeightsOption = None,
    strategy: options.StrategyOption = None,
    objective: options.ObjectiveOption = "average",
    method: options.MethodOption = "exact",
    first: options.FirstOption = None,
    time_limit: options.TimeLimitOption = 10.0,
    cache: options.CacheOption = True,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
) -> None:
    """Play in the terminal: break the program's secret, or have it break yours.

    While you play, `help` lists what you can type. --strategy, --objective, --method and --first steer the program's
    guesses and its hints.

    \b
    Example:
      unriddle play mastermind --max-guesses 10
      unriddle play words:5 --devil
      unriddle play ab --as maker
    """
    if role == "maker" and (devil or seed is not None):
        raise InputError(f"As maker you hold the secret, so {'--devil' if devil else '--seed'} does not apply.")
    if devil and seed is not None:
        raise InputError("The devil draws no secret, so --seed does not apply.")

    from unriddle.cli.play.breaker import Breaker
    from unriddle.cli.play.maker import Maker
    from unriddle.cli.play.setup import Setup
    from unriddle.search.options import Options

    loaded = unriddle.load_game(game)
    search = Options(objective, method, max_guesses, first, threads=threads, memory=memory, time_limit=time_limit)
    setup = Setup(loaded, goal, consistent, weights, strategy, search, cache)
    if role == "maker":
        Maker(setup).run()
    else:
        Breaker(setup, None if devil else unriddle.draw_secret(loaded, weights=setup.weights, seed=seed)).run()
