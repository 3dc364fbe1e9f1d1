"""The command `solve`."""

import itertools
import math
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Any

import typer

import unriddle
from unriddle.cli import options, plots
from unriddle.cli.interrupt import finish_undisturbed, stop_at_next_report
from unriddle.cli.output import amount, message, print_facts, print_histogram, print_json, score_facts, wins_line
from unriddle.cli.progress import show_progress
from unriddle.files import is_same_file
from unriddle.front.json_output import solution_fields
from unriddle.results import qualified

_HASTE = 0.5
"""The effort for the curve of a plot, once the search has been stopped."""


def solve(
    context: typer.Context,
    game: options.GameArgument,
    objective: options.ObjectiveOption = None,
    within: options.WithinOption = None,
    goal: options.GoalOption = None,
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    first: options.FirstOption = None,
    weights: options.WeightsOption = None,
    miss_cost: options.MissCostOption = None,
    accuracy: options.AccuracyOption = None,
    method: options.MethodOption = "exact",
    heuristic: options.HeuristicOption = None,
    branching: options.BranchingOption = None,
    depth: options.DepthOption = None,
    time_limit: options.TimeLimitOption = None,
    effort: options.EffortOption = None,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    checkpoint: Annotated[
        str | None, typer.Option("--checkpoint", metavar="DIR", help="Save the search here as it goes, and resume it.")
    ] = None,
    cluster: Annotated[
        str | None, typer.Option("--cluster", metavar="ADDRESS", help="Search on this Dask scheduler, or on local.")
    ] = None,
    output: options.OutputOption = None,
    to: options.ToOption = None,
    plot: options.PlotOption = None,
    certificate: Annotated[
        str | None, typer.Option("--certificate", metavar="FILE", help="Write a proof that `check` can verify.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the best strategy and prove that none is better, or find a good one quickly.

    Without -o the strategy is saved in your data folder, and its path is shown. After Ctrl-C, SIGTERM or
    --time-limit it is the best found so far.

    \b
    Example:
      unriddle solve mastermind --max-guesses 5 -o best.json
      unriddle solve mastermind:5x8 --method entropy --plot guesses.svg
    """
    from unriddle.cli import data_folder
    from unriddle.games.rules import Rules
    from unriddle.kinds.solve import game_to_solve
    from unriddle.strategy.storage import check_output

    data_folder.tighten()
    loaded = game_to_solve(game, checkpoint)
    check_output(output, to, loaded, goal or loaded.goal)
    plots.check_plot(plot, loaded, output)
    means: dict[str, Any] = {"heuristic": heuristic, "branching": branching, "depth": depth, "time_limit": time_limit}
    means |= {"checkpoint": checkpoint, "cluster": cluster, "within": within, "effort": effort}
    stakes: dict[str, Any] = {"miss_cost": miss_cost, "accuracy": accuracy}
    rules = options.passed_on(context, "game", "method", "output", "to", "plot", "certificate", *means, *stakes)
    given = Rules.of(loaded, goal, consistent, weights, **stakes)  # `certify` takes no stakes to refuse
    if certificate is not None and (objective == "chance" or within is not None):
        raise unriddle.InputError("The objective chance has no certificate.")
    used = ["method"] * (method != "exact") + [name for name, value in means.items() if value is not None]
    if certificate is not None and used:
        flags = " and ".join(f"--{name.replace('_', '-')}" for name in used)
        raise unriddle.InputError(f"A certificate comes from one exact search that runs to its end. Leave out {flags}.")
    _check_distinct(output, certificate, plot, checkpoint)
    failures: list[BaseException] = []
    saved: list[str | None] = []

    def save_once(solution: "unriddle.Solution") -> None:
        finish_undisturbed()
        if not saved:
            path = _save(solution.strategy, output, to, failures)
            saved.append(path or data_folder.keep(solution, {"method": method, **rules, **stakes, **means}))

    try:
        with show_progress(keeps_best=True) as display:
            progress = stop_at_next_report(display)
            if certificate is None:
                solution = unriddle.solve(loaded, method=method, progress=progress, **rules, **stakes, **means)
            else:
                solution = unriddle.certify(loaded, certificate, progress=progress, on_solved=save_once, **rules)
    except (unriddle.Interrupted, unriddle.UnriddleError) as error:
        if error.solution is None:
            raise
        solution, certificate = error.solution, None
        failures.append(error)
    save_once(solution)
    path = saved[0]
    if plot is not None:
        try:
            plots.plot_key(plot, given, solution.score, max_guesses, time_limit, _HASTE if failures else effort)
        except unriddle.InputError as error:
            failures.append(error)
    if as_json:
        written = {"file": path} | ({} if certificate is None else {"certificate": certificate})
        print_json(solution_fields(solution) | written)
    else:
        print_facts(_facts(solution, given.accuracy) | {"Strategy": path, "Certificate": certificate})
        print_histogram(solution.game, solution.distribution)
    if errors := [message(failure) for failure in failures if isinstance(failure, unriddle.UnriddleError)]:
        raise unriddle.InputError(" ".join(errors) + (f" The strategy is in {path}." if path else ""))
    if failures:
        raise failures[0]


def _check_distinct(output: str | None, certificate: str | None, plot: str | None, checkpoint: str | None) -> None:
    paths = {"the strategy": output, "the certificate": certificate, "the plot": plot}
    if checkpoint is not None:
        from unriddle.engine.anytime import bounds_file
        from unriddle.engine.anytime.checkpoint import NAME

        paths["the checkpoint's bounds"] = str(Path(checkpoint, bounds_file.NAME))
        paths["the checkpoint"] = str(Path(checkpoint, NAME))
    for (one, path), (other, other_path) in itertools.combinations(paths.items(), 2):
        if path and other_path and is_same_file(path, other_path):
            raise unriddle.InputError(f"{path} cannot hold both {one} and {other}.")


def _save(
    strategy: "unriddle.Strategy", output: str | None, to: str | None, failures: list[BaseException]
) -> str | None:
    """Save the strategy, and return `output` if it went there. Its folder may have gone during a long search."""
    if output is not None:
        try:
            unriddle.save_strategy(strategy, output, to)
            return output
        except unriddle.InputError as error:
            failures.append(error)
    return None


def _facts(solution: "unriddle.Solution", accuracy: Fraction | None) -> dict[str, object]:
    verdict = (
        qualified(solution.score, "proved optimal")
        if solution.optimal
        else f"not proved optimal, lower bound {amount(solution.lower_bound)}"
    )
    chance = None
    if solution.wins is not None and solution.chance is not None:
        chance = wins_line(solution.wins, solution.chance, solution.within or 0)
        if not solution.optimal:
            verdict = f"not proved optimal, at most {solution.wins + solution.value - solution.lower_bound} wins"
    return {
        "Game": f"{solution.game.spec}, goal {solution.strategy.goal}",
        "Objective": f"{solution.objective}, {verdict}",
        "Chance": chance,
        **score_facts(solution.game, solution.score),
        "Least cost": _least_cost(solution, accuracy),
        f"Opening {solution.game.traits.guess_words[0]}": solution.first or "none needed",
        "Search": f"{solution.seconds:.2f} s, {solution.nodes:,} nodes",
    }


def _least_cost(solution: "unriddle.Solution", accuracy: Fraction | None) -> str | None:
    if accuracy is None or solution.least_cost is None:
        return None
    least = Fraction(math.floor(solution.least_cost * 10**4), 10**4)
    bound = f"no key that is right {float(100 * accuracy):.10g}% of the time averages less than {amount(least)}"
    return f"no key as accurate as this one is cheaper, and {bound}" if solution.optimal else bound
