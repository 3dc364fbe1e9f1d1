"""The command `check`."""

import time
from typing import TYPE_CHECKING, Annotated

import typer

import unriddle
from unriddle.cli import options
from unriddle.cli.output import print_facts, print_json

if TYPE_CHECKING:
    from unriddle import Claim


def check(
    certificate: Annotated[str, typer.Argument(metavar="CERTIFICATE", help="A file from solve --certificate.")],
    as_json: options.JsonOption = False,
) -> None:
    """Check a proof of optimality without trusting the search.

    `solve --certificate FILE` writes one. If it proves less than it claims, name the lemma that fails and exit with 1.

    \b
    Example:
      unriddle check proof.gz
    """
    began = time.perf_counter()
    claim = unriddle.check(certificate)
    game, weights = claim.game, claim.weights
    if as_json:
        names = "objective", "value", "worst", "goal", "max_guesses", "first", "consistent", "lemmas", "digest"
        more = {"weighted": weights is not None, "seconds": round(time.perf_counter() - began, 4)}
        print_json({"game": game.spec, **{name: getattr(claim, name) for name in names}, **more})
        return
    rules = [
        f"goal {claim.goal}",
        claim.max_guesses is not None and f"at most {claim.max_guesses} guesses",
        claim.first is not None and f"opening {claim.first}",
        claim.consistent and "only candidates are guessed",
        weights is not None and f"weights that sum to {sum(weights)}",
    ]
    name = game.spec if game._contents is None else f"{game.spec}, as the certificate lists it"
    print_facts(
        {
            "Game": f"{name}: {game.secret_count} secrets, {game.guess_count} guesses, digest {claim.digest}",
            "Options": ", ".join(rule for rule in rules if rule),
            "Proved": _statement(claim),
            "Checked": f"{claim.lemmas:,} lemmas" + ", and the strategy on every secret" * (claim.value is not None),
        }
    )


def _statement(claim: "Claim") -> str:
    if claim.value is None:
        return "There is no strategy."
    if claim.objective == "average":
        return f"The least total is {claim.value}."
    within = f", and the least total within it is {claim.value}" * (claim.objective != "worst")
    return f"The least worst case is {claim.worst}{within}."
