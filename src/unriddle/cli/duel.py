"""The command `duel`."""

from typing import Annotated

import typer

import unriddle
from unriddle.cli import options, plots
from unriddle.cli.interrupt import finish_undisturbed, stop_at_next_report
from unriddle.cli.output import print_facts, print_json
from unriddle.cli.progress import show_progress
from unriddle.front.json_output import fields_of
from unriddle.results import figure_name, qualified


def duel(
    first: Annotated[str, typer.Argument(metavar="FILE", help="A strategy file, in any notation.")],
    second: Annotated[str | None, typer.Argument(metavar="[FILE]", help="Its opponent.")] = None,
    best_reply: Annotated[bool, typer.Option("--best-reply", help="Find the best opponent for one file.")] = False,
    game: options.GameOption = None,
    goal: options.GoalOption = None,
    weights: options.WeightsOption = None,
    time_limit: options.TimeLimitOption = None,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    output: options.OutputOption = None,
    to: options.ToOption = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Race two strategies, each on a random secret of its own. The fewer guesses wins.

    The chances are those of the first file, or with --best-reply those of the reply.

    \b
    Example:
      unriddle duel best.json knuth.txt --plot duel.svg
      unriddle duel best.json --best-reply -o reply.json
    """
    from unriddle.strategy.storage import check_output

    if best_reply == (second is not None):
        raise unriddle.InputError("Give two strategy files, or one and --best-reply.")
    plots.check_plot(plot, output=output)
    if second is not None:
        if (time_limit, threads, memory, output, to) != (None,) * 5:
            raise unriddle.InputError("--time-limit, --threads, --memory, -o and --to belong to --best-reply.")
        result = unriddle.duel(first, second, game=game, goal=goal, weights=weights)
        names, fields, facts = (first, second), fields_of(result), {}
    else:
        rival = unriddle.load_strategy(first, game, goal)
        check_output(output, to, rival.game, rival.goal)
        with show_progress(keeps_best=True) as display:
            progress = stop_at_next_report(display)
            reply = unriddle.best_reply(
                rival, weights=weights, time_limit=time_limit, threads=threads, memory=memory, progress=progress
            )
        finish_undisturbed()
        if output is not None:
            unriddle.save_strategy(reply.strategy, output, to)
        result, names, fields = reply.duel, ("the reply", first), fields_of(reply) | {"file": output}
        proved = qualified(result.scores[0], "proved optimal")
        verdict = proved if reply.optimal else "the best found in time, not proved optimal"
        facts = {"Reply": verdict, "Strategy": output or "not saved; add -o FILE"}
    if plot is not None:
        plots.plot_duel(plot, result, names)
    if as_json:
        print_json(fields)
    else:
        print_facts(_facts(result, names) | facts)


def _facts(result: "unriddle.Duel", names: tuple[str, str]) -> dict[str, str]:
    chances = {"Win": result.win, "Draw": result.draw, "Loss": result.loss}
    players = {
        role: f"{name}: {strategy.game.spec}, {figure_name(score, 'average')} "
        f"{float(score.average or 0):.4f}, worst case {score.worst}"
        for role, name, strategy, score in zip(
            ("Player", "Opponent"), names, result.strategies, result.scores, strict=True
        )
    }
    return players | {name: f"{float(p):8.4%}  {p}" for name, p in chances.items()}
