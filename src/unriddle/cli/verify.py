"""The command `verify`."""

from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_facts, print_histogram, print_json, score_facts, score_fields


def verify(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A strategy file.")],
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help="Play this game, not the one that the file names.")
    ] = None,
    weights: options.WeightsOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Play a strategy against every secret and score it.

    If it is wrong or incomplete, name the first secret on which it fails and exit with 1.

    \b
    Example:
      unriddle verify best.json
    """
    strategy = unriddle.load_strategy(file, game)
    score = unriddle.verify(strategy, weights=weights)
    if as_json:
        print_json({"game": strategy.game.spec, "goal": strategy.goal, **score_fields(score)})
    else:
        heading = {"Game": f"{strategy.game.spec}, goal {strategy.goal}", "Strategy": "valid on every secret"}
        print_facts({**heading, **score_facts(score)})
        print_histogram(score.distribution)
