"""The command `static`."""

from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.interrupt import finish_undisturbed, stop_at_next_report
from unriddle.cli.output import amount, print_facts, print_json, print_table
from unriddle.errors import InputError
from unriddle.front.json_output import fields_of
from unriddle.names import counted, listing, percent

_SHOWN = 12


def static(
    game: options.GameArgument,
    rows: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GUESS[=REPLY]]...", help="Guesses to check, or guesses with replies to decode."),
    ] = None,
    time_limit: Annotated[
        float | None,
        typer.Option("--time-limit", metavar="S", help="After this many seconds, settle for the best. Default: 20."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option("--seed", metavar="N", help="Another seed may find another set. Default: 0.")
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Find the fewest guesses, fixed in advance, that identify every secret.

    In a table, find the cheapest panel that surely separates every pair of names that all questions together do.

    Given guesses, check them instead: if they confuse two secrets, show those and exit with 1.
    Given their replies too, name the secret.

    \b
    Example:
      unriddle static mastermind
      unriddle static mastermind 1221 2354 3311 4524 5656 6643
      unriddle static mastermind:2x3 11=1A0B 12=0A2B
    """
    if not rows:
        progress = stop_at_next_report(lambda lower, size: None, "a set")  # the search logs its own news
        found = unriddle.static(game, time_limit=time_limit, seed=seed or 0, progress=progress)
        finish_undisturbed()
        return _show_set(found, as_json)
    if time_limit is not None or seed is not None:
        raise InputError("--time-limit and --seed belong to the search for a set. Leave out them or the guesses.")
    from unriddle.games.history import parse_rows, replied

    loaded = unriddle.load_game(game)
    if replied(parse_rows(loaded, rows)):
        return _show_decoding(unriddle.decode_static(loaded, rows), as_json)
    return _show_check(unriddle.check_static(loaded, rows), as_json)


def _show_set(found: "unriddle.StaticSet", as_json: bool) -> None:
    if as_json:
        return print_json(fields_of(found))
    standing, bound = "optimal" if found.optimal else "not proved optimal", amount(found.lower_bound)
    if found.cost is not None and found.game.traits.has_costs:
        figures, better = {"Size": f"{found.size}", "Cost": f"{amount(found.cost)}, {standing}"}, "cheaper"
        proved = "no cheaper set does" if found.optimal else f"no set that costs less than {bound} does"
    else:
        figures, better = {"Size": f"{found.size}, {standing}"}, "smaller"
        proved = "no smaller set does" if found.optimal else f"no set of fewer than {bound} does"
    proved = f"this set {_claim(found)}, and {proved}"
    if found.unseparated and not found.guesses:
        proved = "no set surely separates any two names"
    print_facts({"Game": found.game.spec, **figures, "Proved": proved, **_panel_facts(found)})
    if found.guesses:
        print()
    for number, guess in enumerate(found.guesses, 1):
        print(f"{number:>4}  {guess}")
    _print_notices(found)
    if not found.optimal:
        longer = f"--time-limit {max(round(10 * found.seconds, -1), 10):.0f}"
        print(
            f"\nMore time may find a {better} set or prove that there is none: try {longer}."
            if found.exhaustive
            else f"\nThe {found.game.traits.guess_words[1]} are too many to try them all, so the bound will not rise. "
            f"Another --seed or {longer} may find a smaller set."
        )
    return None


def _claim(panel: "unriddle.StaticSet | unriddle.StaticCheck") -> str:
    if panel.unseparated:
        return "surely separates every pair of names that all questions do"
    return "surely separates all names" if panel.game.separation else "identifies every secret"


def _panel_facts(panel: "unriddle.StaticSet | unriddle.StaticCheck") -> dict[str, object]:
    facts: dict[str, object] = {}
    if panel.steps:
        facts["Steps"] = ", ".join(panel.steps)
    if panel.unseparated:
        facts["Left"] = f"{counted(panel.unseparated, 'pair')} of names that no set surely separates; see `info`"
    if panel.accuracy is not None:
        facts["Accuracy"] = f"the likeliest name after these replies is right {percent(panel.accuracy)} of the time"
    return facts


def _print_notices(panel: "unriddle.StaticSet | unriddle.StaticCheck") -> None:
    if panel.notices:
        print("", *panel.notices, "For a wanted accuracy, use `solve --accuracy`.", sep="\n")


def _show_check(check: "unriddle.StaticCheck", as_json: bool) -> None:
    game = check.game
    facts: dict[str, object] = {"Game": game.spec, "Size": len(check.guesses)}
    if check.cost is not None and game.traits.has_costs:
        facts["Cost"] = amount(check.cost)
    if as_json:
        print_json(fields_of(check))
    elif check.confused is None:
        print_facts(facts | {"Set": _claim(check)} | _panel_facts(check))
        _print_notices(check)
    else:
        print_facts(facts | {"Set": f"confuses {' with '.join(check.confused)}"} | _panel_facts(check))
        table: list[tuple[str, ...]] = [("", *check.confused)]
        table += [(guess, *replies) for guess, replies in zip(check.guesses, check.replies, strict=True)]
        print()
        print_table(table, "<<<")
        if game.lies:
            apart = sum(first != second for _, first, second in table[1:])
            print(f"\nThey differ in {apart} of the replies, and must differ in {2 * game.lies + 1}.")
    if not check.valid:
        raise typer.Exit(1)


def _show_decoding(decoding: "unriddle.Decoding", as_json: bool) -> None:
    game, readings = decoding.game, decoding.readings
    secrets = [reading.secret for reading in readings]
    if as_json:
        print_json(fields_of(decoding))
    elif len(readings) > 1:
        answer = decoding.answer or "not determined by these replies"
        print_facts({"Game": game.spec, "Answer": answer, "Candidates": listing(secrets, _SHOWN)})
    else:
        print_facts({"Game": game.spec, "Secret": secrets[0]})
    if not as_json and game.lies and decoding.answer is not None:
        print()
        for reading in readings[:_SHOWN]:
            case = f"If it is {reading.secret}: " if len(readings) > 1 else ""
            for lie in reading.false_replies:
                print(f"{case}Row {lie.row} is false: the reply to {lie.guess} is {lie.true}, not {lie.given}.")
            if not reading.false_replies:
                print(f"{case}No reply is false.")
    if decoding.answer is None:
        raise typer.Exit(1)
