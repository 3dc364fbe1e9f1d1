"""Why no secret fits a history: the rows that may be mistyped, and the rules that would fit it."""

from collections.abc import Sequence

import numpy as np

from unriddle.errors import ContradictionError, Place, Suspect, Variant
from unriddle.games.arrays import Array, History
from unriddle.games.game import Game
from unriddle.games.history import Row, first_objection, fitting_variants, misfits, narrow, replied
from unriddle.games.lies import UnreliableGame
from unriddle.names import counted

_SHOWN_REPLIES = 6


def find_candidates(game: Game, rows: Sequence[Row]) -> Array:
    """As `Position.after`, for rows that may lack their replies."""
    candidates = narrow(game, replied(rows))
    if not len(candidates):
        raise diagnose(game, rows)
    if objection := first_objection(game, rows):
        raise objection
    return candidates


def diagnose(game: Game, rows: Sequence[Row], ordered: bool = True) -> ContradictionError:
    """The error for rows that no secret fits. Rows that are not `ordered` are clues, which no rule of play binds."""
    missed = misfits(game, rows)
    misses = missed.sum(axis=0)
    left = (np.flatnonzero(row & (misses == 1)) for row in missed)
    suspects = [_suspect(game, rows, at, secrets, ordered) for at, secrets in enumerate(left) if len(secrets)]
    variants = list(fitting_variants(game, rows))

    last_row = int(missed.argmax(axis=0).max())  # the row that the last survivor fails
    fault = f"fits no secret of {game.spec}" if missed[last_row].all() else "contradicts the rows before it"
    lines = [f"{'='.join(map(str, rows[last_row]))} {fault}."]
    if ordered and (objection := first_objection(game, rows)):
        lines.append(str(objection))
    if suspects:
        lines += describe_suspects(suspects, rows)
    else:
        *others, last = np.flatnonzero(missed[:, misses.argmin()]) + 1
        lines.append(
            f"No single reply explains it: at least {misses.min()} would be wrong, "
            f"such as those of rows {', '.join(map(str, others))} and {last}."
        )
    if variants:
        lines += ["Every row fits if:", *map(_describe_variant, variants)]
    return ContradictionError("\n".join(lines), suspects, variants).restated(place=Place(row=last_row + 1))


def diagnose_unlisted(rows: History, at: int, suspects: Sequence[Suspect]) -> ContradictionError:
    """The error where the secrets are not listed, and the row with index `at` leaves none."""
    lines = [f"{'='.join(rows[at])} {'contradicts the rows before it' if at else 'fits no secret'}."]
    lines += describe_suspects(suspects, rows) or ["No single reply explains it."]
    return ContradictionError("\n".join(lines), suspects).restated(place=Place(row=at + 1))


def diagnose_unreliable(game: UnreliableGame, rows: History) -> ContradictionError:
    """The error for more lies than the rules allow."""
    missed = np.array([game.misfits(guess, reply) for guess, reply in rows], bool)
    misses, suspects = missed.sum(axis=0), []
    for number, ((guess, _), row) in enumerate(zip(rows, missed, strict=True), 1):
        if len(secrets := np.flatnonzero(row & (misses == game.lies + 1))):
            sizes = game.fitting_replies(guess, secrets)
            suspects.append(Suspect(number, len(secrets), tuple(sorted(sizes, key=lambda r: (-sizes[r], r)))))
    at = int((missed.cumsum(axis=0) > game.lies).argmax(axis=0).max())  # the row that the last survivor fails
    fault = (
        f"the replies need more lies than the {game.lies} allowed; all rows together need {misses.min()}"
        if game.lies
        else "no word makes exactly one tile false in every row but a winning one"
    )
    lines = [f"with {'='.join(rows[at])} {fault}."]
    if suspects:
        lines += ["If one reply is mistyped:", *(_describe_suspect(suspect, rows) for suspect in suspects)]
    else:
        lines.append("No single mistyped reply explains it.")
    return ContradictionError("\n".join(lines), suspects).restated(place=Place(row=at + 1))


def _suspect(game: Game, rows: Sequence[Row], at: int, secrets: Array, ordered: bool) -> Suspect:
    guess = rows[at][0]
    cells = game.reply_matrix.cells(guess, secrets)
    replies = sorted(cells, key=lambda reply: (-len(cells[reply]), reply))
    if ordered:
        # The later guesses were accepted, so the true reply allowed them.
        allowing = [r for r in replies if not first_objection(game, [*rows[:at], (guess, r), *rows[at + 1 :]])]
        replies = allowing or replies
    return Suspect(at + 1, len(secrets), tuple(replies))


def describe_suspects(suspects: Sequence[Suspect], rows: Sequence[Row]) -> list[str]:
    return ["If one reply is wrong:", *(_describe_suspect(suspect, rows) for suspect in suspects)] if suspects else []


def _describe_suspect(suspect: Suspect, rows: Sequence[Row]) -> str:
    guess, reply = rows[suspect.row - 1]
    *others, last = suspect.replies[:_SHOWN_REPLIES]
    if (hidden := len(suspect.replies) - _SHOWN_REPLIES) > 0:
        others, last = [*others, last], f"{hidden} more"
    replies = f"{', '.join(others)} or {last}" if others else last
    return (
        f"  row {suspect.row}, {guess}={reply}: dropping it leaves {counted(suspect.candidates, 'candidate')}; "
        f"it could have been {replies}"
    )


def _describe_variant(variant: Variant) -> str:
    more = " ..." if variant.candidates > len(variant.examples) else ""
    rule = f"{variant.rule} ({variant.game})" if variant.game else variant.rule
    return f"  {rule}: {counted(variant.candidates, 'candidate')}, {' '.join(variant.examples)}{more}"
