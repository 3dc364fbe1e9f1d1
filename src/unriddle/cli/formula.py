"""The command `formula`."""

from typing import Annotated, Literal

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_facts, print_json
from unriddle.front.json_output import fields_of
from unriddle.names import counted


def formula(
    family: Annotated[str, typer.Argument(metavar="mastermind|ab", help="With or without repeated colours.")],
    pegs: Annotated[int, typer.Option("--pegs", metavar="P", help="1, 2 or 3.")],
    objective: Annotated[
        Literal["average", "worst"], typer.Option("--objective", help="The total of guesses, or the worst case.")
    ] = "average",
    at: Annotated[int | None, typer.Option("--at", metavar="N", help="Give the value for N colours too.")] = None,
    equations: Annotated[bool, typer.Option("--equations", help="Print the patterns and recurrences instead.")] = False,
    latex: Annotated[bool, typer.Option("--latex", help="Print the formula as LaTeX instead.")] = False,
    as_json: options.JsonOption = False,
) -> None:
    """Derive and prove the optimum for every number n of colours.

    Three pegs take a minute or two the first time, and seconds after that.

    \b
    Example:
      unriddle formula mastermind --pegs 2
      unriddle formula ab --pegs 3 --objective worst --at 100
    """
    from unriddle.proofs.formulas.formula import check_colours, check_request

    family = check_request(family, pegs, objective)
    if (equations or latex) and (as_json or at is not None or (equations and latex)):
        raise unriddle.InputError("--equations and --latex each print only that. Leave out the other output options.")
    if equations:
        for line in unriddle.equations(family, pegs, objective=objective):
            print(line)
        return
    if at is not None:
        check_colours(family, pegs, at)
    found = unriddle.formula(family, pegs, objective=objective)
    if latex:
        print(rf"{found.latex} \qquad (n \ge {found.start})" + ("" if found.proved else r" \quad \text{(conjecture)}"))
    elif as_json:
        print_json(fields_of(found) | ({} if at is None else {"at": at, "value": found.at(at)}))
    else:
        print_facts(_facts(found) | ({} if at is None else {f"At n = {at}": found.at(at)}))


def _facts(found: "unriddle.Formula") -> dict[str, object]:
    measure = "Least total" if found.objective == "average" else "Least worst case"
    cases = {f"  n % {found.period} = {residue}": text for residue, text in enumerate(found.formulas)}
    if found.floor or found.period == 1:
        cases = {"  Formula": found.floor or found.formulas[0]}
    helps = ", ".join(f"{value} at n = {n}" for n, value in found.with_extra_colour.items())
    return {
        "Game": f"{found.family}, {counted(found.pegs, 'peg')}, n colours",
        measure: f"{'proved' if found.proved else 'a conjecture'} for n >= {found.start}",
        **cases,
        "Smaller n": ", ".join(f"{n}: {value}" for n, value in found.earlier.items()) or None,
        "Extra colour": f"would give {helps}, and otherwise no less" if helps else "would never help",
        "System": f"{found.patterns:,} patterns, {found.equations:,} equations",
        "Not proved": " ".join(found.objections[:10]) or None,
    }
