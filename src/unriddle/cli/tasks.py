"""The command `tasks`."""

import re
from typing import Annotated

import typer

from unriddle.cli import options
from unriddle.cli.output import print_json
from unriddle.errors import InputError
from unriddle.front.json_output import fields_of


def tasks(
    game: options.GameArgument,
    count: Annotated[int, typer.Option("--count", metavar="N", help="How many tasks.")] = 10,
    seed: Annotated[int, typer.Option("--seed", metavar="S", help="The same seed gives the same tasks.")] = 0,
    candidates: Annotated[
        str, typer.Option("--candidates", metavar="A-B", help="How many candidates a task starts with.")
    ] = "2-50",
    max_guesses: Annotated[
        int | None, typer.Option("--max-guesses", metavar="N", help="The turns. Default: the game's own, or 20.")
    ] = None,
    effort: Annotated[
        float | None, typer.Option("--effort", metavar="N", help="The work for each task's best play. Default: 1.")
    ] = None,
    rules: Annotated[
        str | None, typer.Option("--rules", metavar="TEXT", help="Your own words for the game's rules in the prompt.")
    ] = None,
) -> None:
    """Make seeded positions for a program to play, as JSON Lines.

    Each has a prompt, a history, its secret, the best guesses and the average of best play.

    \b
    Example:
      unriddle tasks mastermind --count 5 --seed 1 --candidates 2-50
    """
    from unriddle.play.tasks import each_task

    if not (ends := re.fullmatch(r"([0-9]{1,30})(?:-([0-9]{1,30}))?", candidates.strip())):
        raise InputError(f"--candidates takes a number or a range such as 2-50, not {candidates[:40]!r}.")
    for task in each_task(game, count, seed, (int(ends[1]), int(ends[2] or ends[1])), max_guesses, effort, rules):
        print_json(fields_of(task))
