"""The command `classes`."""

import sys
from typing import Annotated, Literal

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_facts, print_json
from unriddle.front.json_output import fields_of
from unriddle.names import join_names

_MEMBERS_SHOWN = 8


def classes(
    game: options.GameArgument,
    history: Annotated[
        list[str] | None, typer.Argument(metavar="GUESS[=REPLY]", help="The guesses so far, such as 1122=1A0B.")
    ] = None,
    by: Annotated[
        Literal["constraint", "colour", "partition"] | None,
        typer.Option("--by", help="Default: constraint in a peg game, else partition."),
    ] = None,
    pair: Annotated[
        tuple[str, str] | None,
        typer.Option("--map", metavar="A B", help="Show the permutation that takes A to B. Exit with 1 if none does."),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """List the classes of equivalent next guesses.

    \b
    constraint  a permutation of pegs and colours fixes every earlier guess
    colour      colours not yet guessed are alike, and so are absent ones
    partition   the guesses split the candidates into the same cells

    \b
    Example:
      unriddle classes mastermind 1122=1A0B --by partition
      unriddle classes ab 0123 --map 0213 0132
    """
    result = unriddle.classes(game, history or (), by=by)
    if pair is not None:
        _show_map(result, *map(result.game.parse_guess, pair), as_json=as_json)
    elif as_json:
        print_json(fields_of(result))
    else:
        _print_classes(result)


def _print_classes(result: "unriddle.Classes") -> None:
    print_facts(
        {"Game": result.game.spec, "Candidates": result.candidates, "Classes": f"{result.count}, by {result.by}"}
    )
    heading = result.game.traits.guess_words[0].title()
    width = max([len(heading), *(len(each.guess) for each in result.classes)])
    print(f"\n  {heading:<{width}}  {'Size':>7}  Other members")
    for each in result.classes:
        others = join_names(each.members[1:_MEMBERS_SHOWN]) + (" ..." if each.size > _MEMBERS_SHOWN else "")
        print(f"  {each.guess:<{width}}  {each.size:>7}  {others}".rstrip())


def _show_map(result: "unriddle.Classes", source: str, target: str, *, as_json: bool) -> None:
    ours, theirs = result.class_of(source), result.class_of(target)
    permutation = None if result.by == "partition" else result.permutation(source, target)
    if as_json:
        images = permutation and {"pegs": permutation.pegs, "colours": dict(permutation.colours)}
        print_json(fields_of(result) | {"equivalent": ours is theirs, "map": images})
    elif permutation:
        print(f"{source} becomes {target} under this permutation.")
        _print_permutation(permutation)
    elif ours is theirs:
        print(f"{source} and {target} split the candidates into the same cells.")
    if ours is not theirs:
        reason = f"their classes start with {ours.guess} and {theirs.guess}"
        print(f"{source} and {target} are not equivalent by {result.by}: {reason}.", file=sys.stderr)
        raise typer.Exit(1)


def _print_permutation(permutation: "unriddle.Permutation") -> None:
    pegs = {str(peg): str(place) for peg, place in enumerate(permutation.pegs, 1)}
    for before, after, images in ("Peg", "moves to", pegs), ("Colour", "becomes", permutation.colours):
        width = max(map(len, images))
        print(f"\n  {before:<8} ", *(item.rjust(width) for item in images))
        print(f"  {after:<8} ", *(item.rjust(width) for item in images.values()))
