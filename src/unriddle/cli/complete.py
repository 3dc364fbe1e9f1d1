"""The command `complete`."""

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_verified
from unriddle.cli.progress import show_progress
from unriddle.front.json_output import fields_of
from unriddle.names import counted, join_names, listing
from unriddle.results import figure_name

_SHOWN_CANDIDATES = 12


def complete(
    context: typer.Context,
    file: options.StrategyArgument,
    output: options.OutputOption = None,
    to: options.ToOption = None,
    game: options.GameOption = None,
    goal: options.GoalOption = None,
    method: options.MethodOption = "exact",
    objective: options.ObjectiveOption = "average",
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    weights: options.WeightsOption = None,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """List the gaps of a partial strategy and fill them in.

    The guesses that it has are kept. Without -o nothing is saved.

    \b
    Example:
      unriddle complete partial.txt -o whole.json
      unriddle complete partial.txt --method entropy --to irving -o whole.txt
    """
    from unriddle.strategy.storage import check_output

    partial = unriddle.load_strategy(file, game, goal)
    check_output(output, to, partial.game, partial.goal)
    with show_progress() as progress:
        chosen = options.passed_on(context, "file", "output", "to", "game", "goal")
        completion = unriddle.complete(partial, progress=progress, **chosen)
    if output is not None:
        unriddle.save_strategy(completion.strategy, output, to)
    gaps = completion.gaps
    if not as_json:
        lines = [_describe(gap, partial.game.traits.guess_words[0]) for gap in gaps]
        print(counted(len(gaps), "gap") if gaps else "No gaps", *lines, "", sep="\n")
    print_verified(completion.strategy, completion.score, as_json, output, gaps=fields_of(completion)["gaps"])


def _describe(gap: "unriddle.Gap", word: str) -> str:
    moves = [f"{guess}={reply}" for guess, reply in gap.history]
    total = f"{figure_name(gap.score, 'total')} {gap.score.total}"
    filling = f"{word} {gap.guess}, {total}, worst {gap.score.worst}" if gap.guess else "known"
    return f"  {join_names(moves) or 'At the start'}: {filling}\n    {listing(gap.candidates, _SHOWN_CANDIDATES)}"
