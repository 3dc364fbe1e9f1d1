"""The commands `puzzle check` and `puzzle make`."""

from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_facts, print_json, print_no
from unriddle.front.json_output import fields_of
from unriddle.names import join_names

app = typer.Typer(name="puzzle", rich_markup_mode=None)


@app.callback()
def puzzle() -> None:
    """Check a puzzle of clues, or make one.

    \b
    Example:
      unriddle puzzle make ab:3x10
      unriddle puzzle check ab:3x10 682=1A0B 614=0A1B 206=0A2B
    """


@app.command()
def check(
    game: options.GameArgument,
    clues: Annotated[list[str], typer.Argument(metavar="GUESS=REPLY...", help="The clues, in any order.")],
    as_json: options.JsonOption = False,
) -> None:
    """List every answer and the redundant clues.

    If nothing fits, name the clues that may be wrong and exit with 1.

    \b
    Example:
      unriddle puzzle check ab:3x10 682=1A0B 614=0A1B 206=0A2B 738=0A0B 380=0A1B
    """
    try:
        puzzle = unriddle.check_puzzle(game, clues)
    except unriddle.ContradictionError as error:
        print_no(error, as_json, answers=[])
        raise typer.Exit(1) from None
    _show(puzzle, as_json)


@app.command()
def make(
    game: options.GameArgument,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="The same seed gives the same puzzle. Default: a new one.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Make a puzzle with one answer and no redundant clue.

    \b
    Example:
      unriddle puzzle make ab:3x10 --seed 7
    """
    _show(unriddle.make_puzzle(game, seed=seed), as_json)


def _show(puzzle: "unriddle.Puzzle", as_json: bool) -> None:
    clues = [f"{guess}={reply}" for guess, reply in puzzle.clues]
    if as_json:
        print_json(fields_of(puzzle))
        return
    print_facts({"Game": puzzle.game.spec, "Seed": puzzle.seed})
    print()
    for number, clue in enumerate(clues, 1):
        print(f"{number:>4}  {clue}{'  redundant' if number in puzzle.redundant else ''}")
    if len(puzzle.redundant) > 1:
        print("\nAny one redundant clue can go, but perhaps not all of them.")
    count = len(puzzle.answers)
    print(f"\n{'One answer' if count == 1 else f'{count} answers'}: {join_names(puzzle.answers)}")
