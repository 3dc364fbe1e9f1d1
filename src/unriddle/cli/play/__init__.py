"""The command `play`."""

from typing import Annotated, Literal

import typer

import unriddle
from unriddle.cli import options
from unriddle.errors import InputError


def play(
    game: options.GameArgument,
    role: Annotated[
        Literal["breaker", "maker", "spectator"],
        typer.Option("--as", help="The breaker guesses; the maker holds the secret; a spectator watches the program."),
    ] = "breaker",
    at_random: Annotated[
        bool, typer.Option("--random", help="The program makes random useful moves, not the best ones.")
    ] = False,
    devil: Annotated[
        bool, typer.Option("--devil", help="The secret keeps changing, to make the game as long as it can be.")
    ] = False,
    equilibrium: Annotated[
        bool, typer.Option("--equilibrium", help="Draw the secret as a perfect codemaker does. The first time is slow.")
    ] = False,
    equilibrium_file: Annotated[
        str | None, typer.Option("--equilibrium-file", metavar="FILE", help="The same, from `equilibrium -o FILE`.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="Repeats the secret and random moves.")
    ] = None,
    max_guesses: Annotated[
        int | None, typer.Option("--max-guesses", metavar="N", help="The breaker has this many guesses.")
    ] = None,
    goal: options.GoalOption = None,
    consistent: options.ConsistentOption = False,
    weights: options.WeightsOption = None,
    miss_cost: options.MissCostOption = None,
    accuracy: options.AccuracyOption = None,
    strategy: options.StrategyOption = None,
    objective: options.ObjectiveOption = None,
    method: options.MethodOption = "exact",
    first: options.FirstOption = None,
    time_limit: options.MoveTimeOption = None,
    effort: options.EffortOption = None,
    cache: options.CacheOption = True,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
) -> None:
    """Play in the terminal: break the program's secret, have it break yours, or watch it play itself.

    While you play, `help` lists what you can type. --strategy, --objective, --method and --first steer the program's
    guesses and its hints.

    \b
    Example:
      unriddle play mastermind --max-guesses 10
      unriddle play words:5 --devil
      unriddle play mastermind,lies=1
      unriddle play ab --as maker
      unriddle play coins:12 --as spectator --random
    """
    if role == "maker" and (devil or (seed is not None and not at_random)):
        raise InputError(f"As maker you hold the secret, so {'--devil' if devil else '--seed'} does not apply.")
    if at_random and role == "breaker":
        raise InputError(
            "--random is for the program's moves: add --as maker or --as spectator, or type random in play."
        )
    if at_random and (strategy is not None or method != "exact"):
        raise InputError(
            f"With --random the program follows no plan, so {'--strategy' if strategy else '--method'} does not apply."
        )
    if devil and seed is not None and not at_random:
        raise InputError("The devil draws no secret, so --seed does not apply.")
    source = equilibrium if equilibrium_file is None else equilibrium_file
    if source is not False and (role == "maker" or devil or weights is not None):
        other = "--as maker" if role == "maker" else "--devil" if devil else "--weights"
        raise InputError(f"An equilibrium decides how the program draws its secret, so {other} does not go with it.")

    from unriddle.advice.advise import rules_to_follow
    from unriddle.cli.play.breaker import Breaker
    from unriddle.cli.play.session import maker_for
    from unriddle.cli.play.setup import Setup
    from unriddle.cli.play.spectator import watch
    from unriddle.games.rules import Rules
    from unriddle.kinds.registry import position_class
    from unriddle.play.codemakers import draw_hard_secret
    from unriddle.search.objective import objective_for
    from unriddle.search.options import Options, Resources

    loaded, resources = unriddle.load_game(game), Resources(threads, memory, time_limit, effort=effort)
    search = Options(objective_for(loaded, objective), method, max_guesses, first)
    if role != "breaker" and not at_random and strategy is None:  # the first move needs a search
        position_class(loaded).check_advice(loaded, 0, resources)
    followed = None if strategy is None else unriddle.load_strategy(strategy, loaded, goal)
    rules = Rules.of(loaded, followed.goal if followed else goal, consistent, weights, miss_cost, accuracy)
    rules = rules_to_follow(rules, followed) if followed else rules
    setup = Setup(rules, search, resources, strategy=followed, cache=cache, at_random=at_random, seed=seed)
    if role == "maker":
        maker_for(setup).run()
        return
    secret = None
    if source is not False:
        secret = draw_hard_secret(loaded, source, seed, rules.goal, consistent, cache, threads, memory)
    if role == "spectator":
        watch(setup, setup.match(secret, devil))
    else:
        Breaker(setup, setup.match(secret, devil)).run()
