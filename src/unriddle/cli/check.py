"""The command `check`."""

import time
from typing import Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_facts, print_json
from unriddle.front.json_output import fields_of, total_weight

_SOURCES = {"spec": "", "certificate": ", as the certificate lists it", "local": ", as read on this machine"}


def check(
    certificate: Annotated[str, typer.Argument(metavar="CERTIFICATE", help="A file from solve --certificate.")],
    game: Annotated[
        str | None,
        typer.Option(
            "--game", metavar="SPEC", help="Accept only a proof with this game's secrets, guesses, replies and weights."
        ),
    ] = None,
    as_json: options.JsonOption = False,
) -> None:
    """Check a proof of optimality without trusting the search.

    `solve --certificate FILE` writes one. If it proves less than it claims, name the lemma that fails and exit with 1.

    \b
    Example:
      unriddle check proof.gz --game mastermind
    """
    began = time.perf_counter()
    claim = unriddle.check(certificate, game=game)
    if as_json:
        print_json({**fields_of(claim), "seconds": round(time.perf_counter() - began, 4)})
    else:
        print_facts(_facts(claim))


def _facts(claim: "unriddle.Claim") -> dict[str, str]:
    game = claim.game
    sizes = f"{game.secret_count} secrets, {game.guess_count} guesses"
    facts = {"Game": f"{game.spec}{_SOURCES[claim.source]}: {sizes}, digest {claim.digest}"}
    if claim.matches is not None:
        facts["Matches"] = f"{claim.matches}: the same secrets, guesses, replies and weights"
    elif claim.source == "certificate":
        facts["Matches"] = "Not checked: the lists may differ from what the name suggests. Compare with --game SPEC."
    if claim.weighting != "equal":
        facts["Weights"] = _weights(claim)
    rules = [
        f"goal {claim.goal}",
        claim.max_guesses is not None and f"at most {claim.max_guesses} guesses",
        claim.first is not None and f"opening {claim.first}",
        claim.consistent and "only candidates are guessed",
    ]
    facts["Options"] = ", ".join(rule for rule in rules if rule)
    facts["Proved"] = _statement(claim)
    facts["Checked"] = f"{claim.lemmas:,} lemmas"
    if claim.value is not None:
        facts["Checked"] += ", and the strategy on every secret"
    return facts


def _weights(claim: "unriddle.Claim") -> str:
    if claim.weighting == "game":
        return f"The game's own, which sum to {total_weight(claim)}."
    used = "1 for each secret" if claim.weights is None else f"The certificate's, which sum to {total_weight(claim)}"
    return f"{used}." if claim.game.weights is None else f"{used}. The game's own weights are not used."


def _statement(claim: "unriddle.Claim") -> str:
    if claim.value is None:
        return "There is no strategy."
    total = "total" if claim.weights is None else "weighted total"
    if claim.objective == "average":
        return f"The least {total} is {claim.value}."
    within = f", and the least {total} within it is {claim.value}" if claim.objective != "worst" else ""
    return f"The least worst case is {claim.worst}{within}."
