"""How likely each secret is, from a file or a mapping."""

import json
import logging
import math
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeAlias

from unriddle import limits
from unriddle.errors import InputError, Place, TooLargeError
from unriddle.files import FilePath, read_text
from unriddle.games.delimited import Row, parse_rows, split_header
from unriddle.games.game import Game
from unriddle.games.quantities import parse_numbers
from unriddle.names import counted

Weights: TypeAlias = FilePath | Mapping[str, float | Fraction | Decimal]
"""A CSV or JSON file of secrets and their weights, or the same as a mapping."""

_Entry: TypeAlias = tuple[Place, str, Any]
"""A place for messages, a secret as typed, and its weight as given."""

_NUMERIC = re.compile(r"[-+]?[\d.,/\s]+(?:[eE][-+]?\d+)?%?")
_JSON = re.compile(r"\s*(?:\{|\[\s*[\[{])")
_SECRET_HEADINGS = ("secret", "word", "answer", "code", "name")
_WEIGHT_HEADINGS = ("weight", "probability", "prior", "frequency", "freq", "count")
_log = logging.getLogger("unriddle")


def load_weights(game: Game, weights: Weights | None) -> tuple[int, ...] | None:
    """One whole weight for each of `game.secrets`, or None where there are none."""
    if weights is None:
        return None if game.weights is None else tuple(game.weights)
    secrets = game.secrets
    if isinstance(weights, Mapping):
        source = "weights"
        entries = [(Place(f"weights[{key!r}]"), str(key), value) for key, value in weights.items()]
    elif isinstance(weights, str | os.PathLike):
        source = os.fspath(weights)
        text = read_text(source)
        entries = list(_read_json(source, text) if _JSON.match(text) else _read_table(game, source, text))
    else:
        raise InputError(f"Weights are a path or a mapping from secret to weight, not {type(weights).__name__}.")
    if not entries:
        raise InputError(f"{source} lists no secret. Give each with its weight, as in {secrets[0]},3.")

    by_secret = _by_secret(game, source, entries)
    numbers = parse_numbers([entry[2] for _, entry in by_secret], "weight", lambda at: by_secret[at][1][0])
    listed: dict[str, Fraction] = {}
    for (secret, _), number in zip(by_secret, numbers, strict=True):
        listed[secret] = listed.get(secret, 0) + number
    # Among probabilities, a weight of 1 would make the unlisted secrets the likeliest.
    unlisted = min([Fraction(1), *filter(None, listed.values())])
    result = whole_weights(source, [listed.get(secret, unlisted) for secret in secrets])
    if missing := len(secrets) - len(listed):
        note = "%s does not list %d of the %d secrets. Each of those weighs %s."
        _log.warning(note, source, missing, len(secrets), 1 if unlisted == 1 else "as much as the rarest that it lists")
    return result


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
        _log.info("%s: the weights are scaled exactly to whole numbers, which sum to %d.", source, sum(result))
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
    return tuple(weight // common for weight in result)


def _by_secret(game: Game, source: str, entries: Sequence[_Entry]) -> list[tuple[str, _Entry]]:
    """A list of word frequencies may hold words outside the game, and one word in several spellings."""
    codes = game.code_format
    is_words, length = (codes.is_words, codes.length) if codes else (False, 0)
    found: list[tuple[str, _Entry]] = []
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
        if (key := typed if is_words else secret) in places:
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
        _log.warning("%s spells a word in another way %s. Such weights are added up.", source, counted(repeats, "time"))
    return found


def check_total(source: str, weights: Sequence[int]) -> None:
    if not any(weights):
        raise InputError("every weight is 0. At least one secret needs more.", place=Place(source))
    if sum(weights) > limits.MAX_TOTAL_WEIGHT:
        cause = f"the weights sum to more than {limits.MAX_TOTAL_WEIGHT:,}. Scale them down."
        raise TooLargeError(cause, place=Place(source))


def _read_json(path: str, text: str) -> Iterator[_Entry]:
    """An object from secret to weight, or an array of pairs or of records."""
    try:
        # An object becomes a tuple of pairs, so that a secret that stands twice is seen.
        document = json.loads(text, parse_float=Decimal, parse_int=Decimal, object_pairs_hook=tuple)
    except json.JSONDecodeError as error:
        raise InputError(f"not valid JSON. {error.msg}.", place=Place(path, error.lineno, error.colno)) from None
    except (RecursionError, ArithmeticError):
        raise InputError(f"{path} nests too deeply, or holds a number that is too large.") from None
    for number, item in enumerate(document, 1):
        place = Place(f"{path}, entry {number}")
        if isinstance(document, list) and isinstance(item, tuple):
            record = {key.casefold(): value for key, value in item}
            item = [
                next((record[n] for n in names if n in record), None) for names in (_SECRET_HEADINGS, _WEIGHT_HEADINGS)
            ]
        match item:
            case (str() | Decimal() as secret, str() | Decimal() as weight):
                yield place, str(secret), weight
            case _:
                raise InputError('expected a secret and a number, as in {"crane": 3, "slate": 0.5}.', place=place)


def _read_table(game: Game, path: str, text: str) -> Iterator[_Entry]:
    def is_secret(cell: str) -> bool:
        with suppress(InputError):
            return bool(_parse_secret(game, cell))
        return False

    def is_data(row: Row) -> bool:
        # A secret or a number is enough, so that a slip in the first row is reported, not skipped as a header.
        return any(is_secret(cell) or _NUMERIC.fullmatch(cell) for cell in row.cells)

    rows = parse_rows(text, path, is_secret)
    rows = [row for row in rows if not row.cells[0].startswith("# ") or is_secret(row.cells[0])]
    if all(len(row.cells) == 1 for row in rows):
        rows = [row if is_secret(row.cells[0]) else _cut(row) for row in rows]
    header, data = split_header(rows, is_data=is_data)
    headings = header.cells if header else ()
    names = [cell.casefold() for cell in headings]
    secret_at = 1 if names[:1] == ["weight"] else 0
    if "secret" in names:
        secret_at = names.index("secret")
    elif data and not any(map(is_secret, data[0].cells[secret_at : secret_at + 1])):
        secret_at = next((at for at, name in enumerate(names) if name in _SECRET_HEADINGS), secret_at)
        if not names and game.code_format and game.code_format.is_words and _is_count_first(data[0]):
            secret_at = 1
    weight_at = 1 if secret_at == 0 else 0
    if heading := next((name for name in _WEIGHT_HEADINGS if name in names and names.index(name) != secret_at), None):
        weight_at = names.index(heading)
    if len(names) > 2 and heading != "weight":
        note = "%s: the column %r is taken for the weights. To take another, name that one weight."
        _log.warning(note, path, headings[weight_at][:40])
    if not data and len(names) == 1:
        data = rows  # the file is no table, so its first row is reported below
    for row in data:
        place = Place(path, row.line)
        if not max(secret_at, weight_at) < len(row.cells) <= max(2, len(names)):
            found = ",".join(row.cells)[:60]
            raise InputError(f"expected a secret and a weight, as in {game.secrets[0]},3, not {found!r}.", place=place)
        yield place, row.cells[secret_at], row.cells[weight_at]


def _is_count_first(row: Row) -> bool:
    """As `uniq -c` writes it."""
    return [bool(_NUMERIC.fullmatch(cell)) for cell in row.cells] == [True, False]


def _cut(row: Row) -> Row:
    """A line as people type it: `0123 40`, `0123: 40` or `0123=40`."""
    found = re.fullmatch(r"(.*[^\s:=])[\s:=]+([^\s:=]+)", row.cells[0])
    return Row(row.line, found.groups()) if found else row


def _parse_secret(game: Game, text: str) -> str:
    try:
        return game.parse_secret(text)
    except InputError:
        if number := re.fullmatch(r"(\d+)(\.0)?", text):  # a spreadsheet drops leading zeros, and may add a decimal
            for digits in number[1], number[1].zfill(len(game.secrets[0])):
                with suppress(InputError):
                    return game.parse_secret(digits)
        raise
