"""The command `solve`."""

import logging
import re
from typing import TYPE_CHECKING

import unriddle
from unriddle.cli import options, plots
from unriddle.cli.output import guess_words, print_facts, print_histogram, print_json, score_facts, score_fields
from unriddle.cli.progress import show_progress

if TYPE_CHECKING:
    from unriddle import Solution, Strategy


def solve(
    game: options.GameArgument,
    objective: options.ObjectiveOption = None,
    goal: options.GoalOption = None,
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    first: options.FirstOption = None,
    weights: options.WeightsOption = None,
    method: options.MethodOption = "exact",
    heuristic: options.HeuristicOption = None,
    branching: options.BranchingOption = None,
    depth: options.DepthOption = None,
    time_limit: options.TimeLimitOption = None,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    output: options.OutputOption = None,
    to: options.ToOption = None,
    plot: options.PlotOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the best strategy and prove that none is better, or find a good one quickly.

    Without -o the strategy is saved in your data folder, and its path is shown.

    \b
    Example:
      unriddle solve mastermind --max-guesses 5 -o best.json
      unriddle solve mastermind:5x8 --method entropy --plot guesses.svg
    """
    from unriddle.strategy.storage import check_output

    loaded = unriddle.load_game(game)
    check_output(output, to, loaded, goal or loaded.goal)
    plots.check_plot(plot, loaded, output)
    with show_progress() as progress:
        solution = unriddle.solve(
            loaded,
            objective=objective,
            goal=goal,
            max_guesses=max_guesses,
            consistent=consistent,
            first=first,
            weights=weights,
            method=method,
            heuristic=heuristic,
            branching=branching,
            depth=depth,
            time_limit=time_limit,
            threads=threads,
            memory=memory,
            progress=progress,
        )
    path = _save(solution.strategy, output, to)
    if plot is not None:
        try:
            plots.plot_score(plot, solution.game, solution.score)
        except unriddle.InputError as error:
            raise unriddle.InputError(f"{error} The strategy is in {path}." if path else str(error)) from None
    if as_json:
        print_json(_fields(solution) | {"file": path})
    else:
        print_facts(_facts(solution) | {"Strategy": path})
        print_histogram(solution.game, solution.distribution)


def _save(strategy: "Strategy", output: str | None, to: str | None) -> str | None:
    if output is None:
        return _keep(strategy)
    try:
        unriddle.save_strategy(strategy, output, to)
    except unriddle.InputError as error:
        # The folder may have gone during a long search, whose result should not go with it.
        if kept := _keep(strategy):
            raise unriddle.InputError(f"{error} The strategy is in {kept} instead.") from None
        raise
    return output


def _keep(strategy: "Strategy") -> str | None:
    """Save in the data folder, named by content: a repeated run adds nothing, and other options overwrite nothing."""
    import hashlib

    import platformdirs

    from unriddle.files import write_text
    from unriddle.strategy.json_format import dumps

    text = dumps(strategy)
    name = re.sub(r"\W+", "-", strategy.game.spec, flags=re.ASCII)[:80].strip("-")
    folder = platformdirs.user_data_path("unriddle") / "strategies"
    path = folder / f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.json"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        write_text(path, text)
    except (OSError, unriddle.InputError) as error:
        logging.getLogger("unriddle").warning("The strategy was not saved (%s). Choose a place with -o FILE.", error)
        return None
    return str(path)


def _fields(solution: "Solution") -> dict[str, object]:
    return {
        "game": solution.game.spec,
        "objective": solution.objective,
        "goal": solution.strategy.goal,
        **score_fields(solution.game, solution.score),
        "first": solution.first,
        "optimal": solution.optimal,
        "lower_bound": solution.lower_bound,
        "seconds": round(solution.seconds, 4),
        "nodes": solution.nodes,
    }


def _facts(solution: "Solution") -> dict[str, object]:
    verdict = "proved optimal" if solution.optimal else f"not proved optimal, lower bound {solution.lower_bound}"
    return {
        "Game": f"{solution.game.spec}, goal {solution.strategy.goal}",
        "Objective": f"{solution.objective}, {verdict}",
        **score_facts(solution.game, solution.score),
        f"Opening {guess_words(solution.game)[0]}": solution.first or "none needed",
        "Search": f"{solution.seconds:.2f} s, {solution.nodes:,} nodes",
    }
