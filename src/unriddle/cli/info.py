"""The command `info`."""

from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_facts, print_json, print_table
from unriddle.front.json_output import fields_of
from unriddle.names import counted, figure, percent

_Seconds = Annotated[float, typer.Option(metavar="S", help="Seconds to count and check a game in the language.")]
_SHOWN_GROUPS, _SHOWN_NAMES = 8, 6
_VERDICTS = {True: "yes", False: "no", None: "unknown: the time ran out; raise --time-limit"}


def info(
    game: options.GameArgument,
    goal: options.GoalOption = None,
    time_limit: _Seconds = 20.0,
    as_json: options.JsonOption = False,
) -> None:
    """Count secrets and guesses, and give simple lower bounds.

    For each reply it gives the most secrets that give that reply to any one guess.

    \b
    Example:
      unriddle info mastermind:5x8
    """
    from unriddle.games.lies import without_lies
    from unriddle.games.logic.files import twins_advice

    result = unriddle.info(game, goal, time_limit=time_limit)
    has_risk = result.game.traits.has_risk  # then a key can stop at once, and no bound says anything
    flaw, total = result.counterexample, None if has_risk else result.lower_bound
    shown = figure if result.game.traits.has_products else str
    may_share = result.game.traits.shares_answers
    solvable = may_share or result.distinguishable
    if as_json:
        print_json(fields_of(result))
        return
    print_facts(
        {
            "Game": f"{result.game.spec}, goal {result.goal}",
            "Secrets": shown(result.secrets),
            result.game.traits.guess_words[1].title(): result.guesses,
            "Total": None if total is None else f"at least {shown(total)} (guesses over all secrets)",
            "Average": None if total is None else f"at least {total * 10_000 // result.secrets / 10_000:.4f}",
            "Worst case": None if has_risk else f"at least {result.worst_lower_bound}",
            "One reply each": "no: replies come by chance" if has_risk else _VERDICTS[result.well_formed],
            "Solvable": None if flaw or has_risk or without_lies(result.game).winning_reply else _VERDICTS[solvable],
            "Reply sizes": None
            if result.volumes or not result.well_formed
            else "omitted: the game is too large to score its guesses at once",
        }
    )
    if flaw:
        names = ", ".join(map(_shown, flaw.outcomes))
        which = f"these outcomes all hold: {names}" if flaw.outcomes else "no outcome holds"
        print(f"\nFor the secret {flaw.secret} and the guess {flaw.guess}, {which}.")
    if result.reading:
        print("", *result.reading, sep="\n")
    if result.groups:
        _print_groups(result.groups)
        if result.game.traits.has_risk:
            print("A name is left while its chance is above 0. `solve` says how often the likeliest is right.")
    elif result.confused:
        outcome = "These may share an answer" if may_share else "There is no strategy"
        print(f"\n{outcome}, since no question tells these secrets apart:")
        for group in result.confused:
            print(" ", ", ".join(group))
        if advice := twins_advice(result.game):
            print(advice.strip())
    if result.volumes:
        volumes = [(_shown(reply), volume) for reply, volume in result.volumes.items()]
        print()
        print_table([("Reply", "Most secrets that give it"), *volumes], "<>", indent="  ")


def _print_groups(groups: "unriddle.Groups") -> None:
    share = ("" if groups.exact else "about ") + percent(groups.chance)
    print(f"\nWith every question asked and no reply false, several names are left in {share} of cases.")
    print(f"A new question should tell these apart{'' if groups.exact else ' (the chances come from a sample)'}:")
    shown, lines = groups.likeliest[:_SHOWN_GROUPS], []
    for group in shown:
        more = f" and {len(group.names) - _SHOWN_NAMES} more" if len(group.names) > _SHOWN_NAMES else ""
        lines.append((percent(group.chance), ", ".join(group.names[:_SHOWN_NAMES]) + more))
    print_table(lines, "><", indent="  ")
    if rest := groups.count - len(shown):
        print(f"  and {'' if groups.exact else 'at least '}{counted(rest, 'more group')}")


def _shown(reply: str) -> str:
    """Quotes make the blanks around a name visible."""
    return reply if reply == reply.strip() else repr(reply)
