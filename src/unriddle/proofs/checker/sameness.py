"""Whether a certificate is about the game that the reader has in mind. The name in the certificate plays no part."""

from collections.abc import Sequence

from unriddle.errors import InputError
from unriddle.games.game import Game
from unriddle.proofs.checker.replies import require_covered


def require_comparable(wanted: Game) -> None:
    if wanted.provenance.identity is None:
        raise InputError(f"{type(wanted).__name__} is a class of your own. For a certificate, use `game_from`.")
    require_covered(wanted)


def difference(proved: Game, weights: Sequence[int] | None, wanted: Game) -> str | None:
    """The first way in which `proved` under `weights` is not `wanted`. The order of rows and columns does not count."""
    return (
        _other_names("secret", proved.secrets, wanted.secrets)
        or _other_names("guess", proved.guesses, wanted.guesses)
        or _other_replies(proved, wanted)
        or _other_weights(weight_by_secret(proved, weights), weight_by_secret(wanted, wanted.weights))
    )


def weight_by_secret(game: Game, weights: Sequence[int] | None) -> dict[str, int]:
    return dict(zip(game.secrets, weights or [1] * game.secret_count, strict=True))


def _other_names(kind: str, proved: Sequence[str], wanted: Sequence[str]) -> str | None:
    if missing := set(wanted) - set(proved):
        return f"it lacks the {kind} {min(missing)!r}"
    if extra := set(proved) - set(wanted):
        return f"it has the extra {kind} {min(extra)!r}"
    return None


def _other_replies(proved: Game, wanted: Game) -> str | None:
    """The first difference in the replies of two games that have the same secrets and guesses."""
    if proved.winning_reply is None and wanted.winning_reply is not None:
        return "its guesses are questions, and none of them wins"
    codes, wanted_codes = proved.code_format, wanted.code_format
    if proved.winning_reply is not None and wanted.winning_reply is None:
        return "its guesses are codes, not the questions of a table" if codes else "its guesses can win"
    if codes and wanted_codes:
        # The replies of a code game follow from its rule and the symbols of each code.
        if codes.rule != wanted_codes.rule:
            return f"it has reply={codes.rule}, not reply={wanted_codes.rule}"
        if any(
            list(codes.split(code)) != list(wanted_codes.split(code)) for code in (*proved.secrets, *proved.guesses)
        ):
            return "it divides the codes into other symbols"
        return None
    for guess in wanted.guesses:
        for secret in wanted.secrets:
            given, expected = proved.reply(guess, secret), wanted.reply(guess, secret)
            if given != expected:
                return f"its reply to {guess!r} for {secret!r} is {given!r}, not {expected!r}"
    return None


def _other_weights(proved: dict[str, int], wanted: dict[str, int]) -> str | None:
    for secret, weight in wanted.items():
        if proved[secret] != weight:
            return f"it gives {secret!r} the weight {proved[secret]}, not {weight}"
    return None
