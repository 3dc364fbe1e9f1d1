"""How likely each secret is, from a file or a mapping."""

import logging
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from types import EllipsisType
from typing import TYPE_CHECKING, TypeAlias

from unriddle import limits
from unriddle.errors import Ambiguity, AmbiguousError, InputError, Place, Reading, Remedy, TooLargeError
from unriddle.files import FilePath
from unriddle.games.game import Game
from unriddle.names import counted
from unriddle.results import RoundedWeights

if TYPE_CHECKING:
    from unriddle.readers.weights import Entry

_Number: TypeAlias = float | Fraction | Decimal
Weights: TypeAlias = FilePath | Mapping[str, _Number] | Mapping[str | EllipsisType, _Number | str]
"""A spreadsheet or JSON file of secrets and their weights, the same as a mapping, or "equal".

The option `,others=` after the path, or the key `...`, gives the weight of the secrets that are not listed."""

_log = logging.getLogger("unriddle")


class Weighting(Mapping[str, int]):
    """The whole weight of every secret, as a strategy keeps it."""

    def __init__(self, by_secret: Mapping[str, int], is_rounded: bool = False) -> None:
        self._by_secret, self.is_rounded = by_secret, is_rounded

    def __getitem__(self, secret: str) -> int:
        return self._by_secret[secret]

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_secret)

    def __len__(self) -> int:
        return len(self._by_secret)

    def for_game(self, game: Game) -> tuple[int, ...]:
        """The game may be another than the one that they were given for."""
        if missing := [secret for secret in game.secrets if secret not in self._by_secret]:
            cause = f"The strategy has weights, but none for {missing[0][:80]}, which is a secret of {game.spec}."
            raise InputError(cause, remedy=Remedy("Give others with {}, which also takes the word equal.", "weights"))
        weights = [self._by_secret[secret] for secret in game.secrets]
        check_total("the strategy's weights", weights)
        return RoundedWeights(weights) if self.is_rounded else tuple(weights)


def weighting_of(game: Game, weights: Sequence[int] | None) -> Weighting | None:
    """None if the game has these weights by itself."""
    is_rounded = isinstance(weights, RoundedWeights)
    if weights is None or weights is game.weights:
        return None
    if not is_rounded and tuple(weights) == tuple(game.weights or [1] * len(weights)):
        return None
    return Weighting(dict(zip(game.secrets, weights, strict=True)), is_rounded)


def load_weights(game: Game, weights: Weights | None) -> tuple[int, ...] | None:
    """One whole weight for each of `game.secrets`, or None where there are none."""
    if weights is None:
        return game.weights if game.weights is None or isinstance(game.weights, tuple) else tuple(game.weights)
    if isinstance(weights, Weighting):
        return weights.for_game(game)
    secrets = game.secrets
    if isinstance(weights, str) and weights == "equal":
        return (1,) * len(secrets)
    others: object
    if isinstance(weights, Mapping):
        source, others = "weights", next((value for key, value in weights.items() if key is ...), None)
        entries = [(Place(f"weights[{key!r}]"), str(key), value) for key, value in weights.items() if key is not ...]
    elif isinstance(weights, str | os.PathLike):
        from unriddle.readers.weights import read_weights

        source, entries, others = read_weights(os.fspath(weights), lambda text: _is_secret(game, text), secrets[0])
    else:
        raise InputError(f"Weights are a path or a mapping from secret to weight, not {type(weights).__name__}.")
    if not entries:
        raise InputError(f"{source} lists no secret. Give each with its weight, as in {secrets[0]},3.")

    from unriddle.readers.numerals import parse_amounts

    by_secret = _by_secret(game, source, entries)
    amounts = [entry for _, entry in by_secret]
    if others not in (None, "rarest"):
        amounts.append((Place(f"{source}, the others"), "", others))
    numbers = parse_amounts([entry[2] for entry in amounts], "weight", lambda at: amounts[at][0])
    listed: dict[str, Fraction] = {}
    for (secret, _), number in zip(by_secret, numbers, strict=False):
        listed[secret] = listed.get(secret, 0) + number
    rarest = min(filter(None, listed.values()), default=Fraction(1))
    unlisted = rarest if others in (None, "rarest") else numbers[-1]
    if others is None and (missing := [secret for secret in secrets if secret not in listed]):
        cause = f"{len(missing)} of the {len(secrets)} secrets have no weight, such as {missing[0][:80]}."
        if not (game.code_format and game.code_format.is_words):
            raise _unlisted_error(Place(source), cause, isinstance(weights, Mapping), rarest > 1)
        # A frequency list leaves out the rarest words. Among probabilities, 1 would make those the likeliest.
        unlisted = min(Fraction(1), rarest)
        note = "%s does not list %d of the %d secrets. Each of those weighs %s."
        shown = 1 if unlisted == 1 else "as much as the rarest that it lists"
        _log.warning(note, source, len(missing), len(secrets), shown)
    return whole_weights(source, [listed.get(secret, unlisted) for secret in secrets])


def _unlisted_error(place: Place, cause: str, is_mapping: bool, is_one_rarer: bool) -> AmbiguousError:
    meanings: dict[object, str] = {0: "they never occur, but must still be found"}
    meanings |= {1: "each weighs 1; any other number works too"} if is_one_rarer else {}
    meanings |= {"rarest": "each is as likely as the rarest that is listed"}
    written = "...: {!r}" if is_mapping else ",others={}"
    ambiguity = Ambiguity(place, cause, tuple(Reading(written.format(key), text) for key, text in meanings.items()))
    if not is_mapping:
        return AmbiguousError.about(ambiguity)
    error = AmbiguousError(f"List every secret, or add one of these entries to the mapping.\n{ambiguity}")
    error.ambiguities = (ambiguity,)
    return error


def whole_weights(source: str, weights: Sequence[Fraction]) -> tuple[int, ...]:
    """Whole numbers in the same ratios. Where fractions are too fine for that, they are rounded, with a warning."""
    scale = 1
    for weight in weights:
        if (scale := math.lcm(scale, weight.denominator)) > limits.MAX_TOTAL_WEIGHT**100:
            return _rounded(source, weights)
    result = tuple(int(weight * scale) for weight in weights)
    if scale > 1:
        common = math.gcd(*result)
        result = tuple(weight // common for weight in result)
        if sum(result) > limits.MAX_TOTAL_WEIGHT:
            return _rounded(source, weights)
    check_total(source, result)
    return result


def _rounded(source: str, weights: Sequence[Fraction]) -> tuple[int, ...]:
    largest = max(weights)
    shares = [math.ceil(weight / largest * limits.MAX_TOTAL_WEIGHT) for weight in weights]
    # Rounding up keeps every weight above 0 that was, and adds less than 1 to each.
    scale = Fraction(limits.MAX_TOTAL_WEIGHT - len(shares), sum(shares))
    result = [math.ceil(share * scale) for share in shares]
    common = math.gcd(*result)
    _log.warning(
        "%s: the weights have too many digits to keep exactly, and are rounded to about 12 decimals of their sum. "
        "Every figure, and any proof that a result is optimal, is for the rounded weights.",
        source,
    )
    return RoundedWeights(weight // common for weight in result)


def _by_secret(game: Game, source: str, entries: Sequence["Entry"]) -> list[tuple[str, "Entry"]]:
    """A list of word frequencies may hold words outside the game, and one word several times."""
    codes = game.code_format
    is_words, length = (codes.is_words, codes.length) if codes else (False, 0)
    found: list[tuple[str, Entry]] = []
    places: dict[str, Place] = {}
    outside = []
    for entry in entries:
        place, typed, _ = entry
        if is_words and typed.isascii() and typed.isalpha() and len(typed) != length:  # most of a long list
            outside.append(typed)
            continue
        try:
            secret = _parse_secret(game, typed)
        except InputError as error:
            if not is_words:
                raise error.restated(place=place) from None
            outside.append(typed)
            continue
        # A frequency list has a line for each part of speech.
        if (key := typed if is_words else secret) in places and not (is_words and place.line):
            raise InputError(f"{secret} is listed twice, first at {places[key]}.", place=place)
        places[key] = place
        found.append((secret, entry))
    if not found:
        raise InputError(f"{source} lists no secret of {game.spec}. It starts with {outside[0][:20]!r}.")
    if outside:
        _log.info(
            "%s: left out %s outside the game, such as %r.", source, counted(len(outside), "word"), outside[0][:20]
        )
    if repeats := len(found) - len({secret for secret, _ in found}):
        _log.warning("%s lists a word again %s. Such weights are added up.", source, counted(repeats, "time"))
    return found


def check_total(source: str, weights: Sequence[int]) -> None:
    if not any(weights):
        raise InputError("every weight is 0. At least one secret needs more.", place=Place(source))
    if sum(weights) > limits.MAX_TOTAL_WEIGHT:
        cause = f"the weights sum to more than {limits.MAX_TOTAL_WEIGHT:,}. Scale them down."
        raise TooLargeError(cause, place=Place(source))


def _is_secret(game: Game, text: str) -> bool:
    with suppress(InputError):
        return bool(_parse_secret(game, text))
    return False


def _parse_secret(game: Game, text: str) -> str:
    try:
        return game.parse_secret(text)
    except InputError:
        if number := re.fullmatch(r"(\d+)(\.0)?", text):  # a spreadsheet drops leading zeros, and may add a decimal
            for digits in number[1], number[1].zfill(len(game.secrets[0])):
                with suppress(InputError):
                    return game.parse_secret(digits)
        raise
