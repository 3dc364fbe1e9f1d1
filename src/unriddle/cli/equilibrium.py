"""The command `equilibrium`, and what `verify` shows of its file."""

import time
from fractions import Fraction
from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.interrupt import finish_undisturbed, stop_at_next_report
from unriddle.cli.output import print_facts, print_json, print_table
from unriddle.cli.progress import PlainLines
from unriddle.errors import InputError
from unriddle.files import check_writable
from unriddle.front.json_output import fields_of, opening_of, rule_fields

_PROGRESS_SECONDS = 2
_MOST_ROWS = 30


def equilibrium(
    context: typer.Context,
    game: options.GameArgument,
    goal: options.GoalOption = None,
    max_guesses: options.MaxGuessesOption = None,
    consistent: options.ConsistentOption = False,
    time_limit: options.TimeLimitOption = None,
    threads: options.ThreadsOption = None,
    memory: options.MemoryOption = None,
    cache: Annotated[
        bool, typer.Option("--cache/--no-cache", help="Keep the codemaker's distribution for play --equilibrium.")
    ] = True,
    output: Annotated[
        str | None, typer.Option("-o", "--output", metavar="FILE", help="Write both sides' mixes here, as JSON.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the value of the game when both sides draw lots, and how each should draw.

    The codemaker wants many guesses on average, and the codebreaker few.

    \b
    Example:
      unriddle equilibrium mastermind -o mix.json
      unriddle verify mix.json
    """
    if output is not None:
        check_writable(output)
    lines, began = PlainLines(_PROGRESS_SECONDS, keeps_best=True), time.monotonic()

    def progress(lower: float, upper: float) -> None:
        lines.offer(time.monotonic() - began, f"Value between {lower:.6f} and {upper:.6f}")

    found = unriddle.equilibrium(**options.passed_on(context, "output"), progress=stop_at_next_report(progress))
    finish_undisturbed()
    if output is not None:
        unriddle.save_equilibrium(found, output)
    if as_json:
        print_json(fields_of(found) | {"file": output})
        return
    facts: dict[str, object] = {"Game": _rules(found), "Value": f"{_number(found.lower_bound)}, proved"}
    if not found.optimal:
        facts["Value"] = "not proved: the bounds do not meet"
        facts |= {"At least": _number(found.lower_bound), "At most": _number(found.upper_bound)}
    print_facts(facts | {"Search": f"{found.seconds:.2f} s", "Written to": output})
    _print_table(
        "The codemaker draws a class, then any of its secrets.",
        ("Class of", "Secrets", "Probability"),
        [(share.example, str(share.size), _number(share.probability)) for share in found.classes],
    )
    _print_table(
        "The codebreaker draws a tree, and plays it under a random symmetry of the game.",
        ("Tree", "Opening", "Probability"),
        [(str(n), opening_of(tree) or "none", _number(tree.probability)) for n, tree in enumerate(found.mixture, 1)],
    )


def verify_mixture(file: str, text: str, as_json: bool, **refused: object) -> None:
    """`refused` holds the options of `verify` that are for single strategies."""
    from unriddle.analysis.equilibrium.storage import read_equilibrium

    for name, value in refused.items():
        if value is not None:
            raise InputError(f"{file} holds an equilibrium, to which --{name.replace('_', '-')} does not apply.")
    found = read_equilibrium(file, text)
    secrets, trees = found.game.secret_count, len(found.mixture)
    if as_json:
        print_json(rule_fields(found) | {"secrets": secrets, "trees": trees, "guarantee": str(found.upper_bound)})
        return
    print_facts(
        {
            "Game": _rules(found),
            "Trees": f"{trees}, valid on every secret",
            "Guarantee": f"{_number(found.upper_bound)} on average, against the worst secret",
            "Lower bound": f"{_number(found.lower_bound)} as stated; only a search can confirm it",
        }
    )


def _rules(found: "unriddle.Equilibrium") -> str:
    limit = "" if found.max_guesses is None else f", within {found.max_guesses}"
    return f"{found.game.spec}, goal {found.goal}{limit}{', consistent' if found.consistent else ''}"


def _number(number: Fraction) -> str:
    if number.denominator > 10**12:
        return f"about {float(number):.12f}"
    return str(number) if number.denominator == 1 else f"{number} ({float(number):.6f})"


def _print_table(title: str, header: tuple[str, ...], rows: list[tuple[str, ...]]) -> None:
    print(f"\n{title}")
    print_table([header, *rows[:_MOST_ROWS]], "<<<", indent="  ")
    if len(rows) > _MOST_ROWS:
        print(f"  and {len(rows) - _MOST_ROWS} more, which --json lists")
