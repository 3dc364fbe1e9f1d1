"""`check`: both bounds of a certificate. docs/reference/certificates.md describes the file."""

import gzip
import hashlib
import json
import os
import threading
import zlib
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from unriddle import files, limits
from unriddle.errors import InputError, InvalidCertificateError, Remedy, TooLargeError
from unriddle.games.arrays import Array
from unriddle.games.game import Game, Goal
from unriddle.games.load import GameLike, load_game, restore_game
from unriddle.games.rules import check_rules
from unriddle.machine import IS_BROWSER
from unriddle.proofs.checker import lemmas, sameness
from unriddle.proofs.checker.ledger import ANY, IMPOSSIBLE, Ledger, new_ledger, scratch
from unriddle.proofs.checker.replies import Rules, require_covered
from unriddle.results import Displayed

FORMAT, VERSION = "unriddle-certificate", 2
MAX_LEMMAS, MAX_MEMBERS, MAX_SYMMETRIES = 1 << 26, 1 << 31, 4096
_BLOCK = 1 << 18  # bytes
_BATCH = 1 << 11  # candidates in the lemmas of one task
_LARGE, _PARTS = 1000, 32  # a lemma with that many candidates is shared out among that many tasks


@dataclass(frozen=True, repr=False)
class Claim(Displayed):
    """What was checked: under these rules no strategy is better than `value`, and the certificate's attains it."""

    game: Game
    goal: Goal
    objective: str
    max_guesses: int | None
    first: str | None
    consistent: bool
    weights: tuple[int, ...] | None
    """For each secret, in the game's order."""
    value: int | None
    """A total, or under `worst` a number of guesses. None: there is no strategy."""
    worst: int | None
    """The strategy's worst case. It is the least possible unless the objective is `average`."""
    lemmas: int
    digest: str
    """A digest of the secrets, guesses, weights and any table. A file name in a spec does not identify its content."""
    source: Literal["spec", "certificate", "local"] = "spec"
    """What defines the game: its spec alone, lists in the certificate, or files and word lists on this machine."""
    matches: str | None = None
    """The spec of the game that the caller asked for, which the proof is about. None if none was asked for."""

    @property
    def weighting(self) -> Literal["equal", "game", "certificate"]:
        """Every secret counts once and the game agrees, or the weights are the game's own, or they override those."""
        used, own = (sameness.weight_by_secret(self.game, weights) for weights in (self.weights, self.game.weights))
        if used != own:
            return "certificate"
        return "equal" if self.game.weights is None else "game"


def check(certificate: files.FilePath, *, game: GameLike | None = None) -> Claim:
    """Raises `InvalidCertificateError` unless the file proves what it claims.

    With `game`, the claim must also be about that game: the same secrets, guesses, replies and weights.
    """
    wanted = None if game is None else load_game(game)
    if wanted is not None:
        sameness.require_comparable(wanted)
    with files.reading(certificate) as raw, gzip.GzipFile(fileobj=raw) as file:
        try:
            head = _read_head(file, str(certificate))
            claim = _claim(head)
            if wanted is not None:
                if fault := sameness.difference(claim.game, claim.weights, wanted):
                    raise InvalidCertificateError(f"{certificate} is not a proof about {wanted.spec}: {fault}.")
                claim = replace(claim, matches=wanted.spec)
            rules = Rules(claim.game, claim.weights or [1] * claim.game.secret_count)
            needed = _obligations(claim, rules, head["strategy"])
            book = _ledger(claim, rules, head)
            named, ends = [np.zeros(0, np.int64)], np.zeros(len(book.lemmas), np.int64)
            while block := file.read(_BLOCK) + file.readline(limits.MAX_FILE_BYTES):
                named.append(_read_block(book, block, ends))
        except (EOFError, zlib.error, gzip.BadGzipFile):
            raise InvalidCertificateError(f"{certificate} is cut off or damaged.") from None

    first = ANY if claim.first is None else claim.game.guesses.index(claim.first)
    about_all = book.lemmas[(book.lemmas["size"] == len(rules.weights)) & (book.lemmas["only"] == first)]
    for left, bound in needed:
        if about_all["bound"][about_all["left"] == left].max(initial=0) < bound:
            within = "" if left == ANY else f" within {left} guesses"
            what = "have no strategy" if bound == IMPOSSIBLE else f"cost at least {bound}"
            raise InvalidCertificateError(f"No lemma says that all the secrets {what}{within}.")
    if book.used[0] - 1 != claim.lemmas:
        raise InvalidCertificateError(f"The file announces {claim.lemmas} lemmas and has {book.used[0] - 1}.")
    _check_all(book, claim.game, np.concatenate(named), ends)
    return claim


def obligations(objective: str, limit: int | None, total: int | None, worst: int | None) -> list[tuple[int, int]]:
    """The guesses allowed and the bound of each lemma about all secrets that a claim needs."""
    left = ANY if limit is None else limit
    if total is None or worst is None:
        return [(left, IMPOSSIBLE)]
    shallowest = [(worst - 1, IMPOSSIBLE)] if worst > 0 and objective != "average" else []
    cheapest = [(left if objective == "average" else worst, total)] if total > 0 and objective != "worst" else []
    return shallowest + cheapest


def _obligations(claim: Claim, rules: Rules, strategy: Any) -> list[tuple[int, int]]:
    """Replay the strategy, which is the upper bound, and say what the lower bound must be."""
    total, worst = (None, None) if strategy is None else _replay(claim, rules, strategy)
    if (claim.value, claim.worst) != (worst if claim.objective == "worst" else total, worst):
        raise InvalidCertificateError(f"The strategy totals {total} and needs up to {worst} guesses, not as claimed.")
    if worst is not None and claim.max_guesses is not None and worst > claim.max_guesses:
        raise InvalidCertificateError(f"The strategy needs {worst} guesses, and {claim.max_guesses} are allowed.")
    return obligations(claim.objective, claim.max_guesses, total, worst)


def _replay(claim: Claim, rules: Rules, strategy: Any) -> tuple[int, int]:
    """`strategy` lists the guesses played against each secret. Equal replies so far must lead to equal guesses."""
    if not _is_list(strategy, len(rules.weights)) or not all(
        _are_numbers(path, rules.matrix.shape[1]) for path in strategy
    ):
        raise InvalidCertificateError("The strategy is not a list of guesses for each secret.")
    if max(map(len, strategy)) > limits.MAX_DEPTH:
        raise TooLargeError(f"The strategy plays more than {limits.MAX_DEPTH} guesses against a secret.")
    pending = [(list(range(len(strategy))), 0, False)]
    while pending:
        members, depth, has_won = pending.pop()
        name = claim.game.secrets[rules.order[members[0]]]
        guesses = {tuple(strategy[member][depth : depth + 1]) for member in members}
        if guesses == {()} and (has_won or (claim.goal == "determine" and len(members) == 1)):
            continue
        if len(guesses) > 1 or guesses == {()} or has_won:
            raise InvalidCertificateError(f"After {depth} guesses against {name}, the strategy has no single way on.")
        guess, cells = strategy[members[0]][depth], defaultdict(list)
        is_opening = depth > 0 or claim.first in (None, claim.game.guesses[guess])
        if not is_opening or (claim.consistent and guess not in rules.own[members]):
            raise InvalidCertificateError(f"After {depth} guesses against {name}, the strategy breaks the options.")
        for member in members:
            cells[rules.matrix[member, guess]].append(member)
        pending += [(cell, depth + 1, label == 0) for label, cell in cells.items()]
    lengths = list(map(len, strategy))
    return sum(length * weight for length, weight in zip(lengths, rules.weights.tolist(), strict=True)), max(lengths)


def _ledger(claim: Claim, rules: Rules, head: dict[str, Any]) -> Ledger:
    symmetries, members = head["symmetries"], head["members"]
    if claim.lemmas > MAX_LEMMAS or members > MAX_MEMBERS or len(symmetries) > MAX_SYMMETRIES:
        raise TooLargeError(f"A certificate has at most {MAX_LEMMAS} lemmas and {MAX_SYMMETRIES} symmetries.")
    secrets, guesses = (np.zeros((len(symmetries), size), np.int32) for size in rules.matrix.shape)
    for number, symmetry in enumerate(symmetries):
        if not _is_list(symmetry, 2) or not all(_are_numbers(part, limits.MAX_COLOURS) for part in symmetry):
            raise InvalidCertificateError(f"Symmetry {number} is not two lists of numbers.")
        secrets[number], guesses[number] = rules.images(*symmetry)
    room = claim.lemmas, members
    return new_ledger(rules, rules.weights, claim.goal == "reveal", claim.consistent, (secrets, guesses), room)


def _read_block(book: Ledger, block: bytes, ends: Array) -> Array:
    """Enter the lemmas of some lines, and return the symmetries that they name."""
    try:
        numbers = np.array(block.split(), np.int64)
    except (ValueError, OverflowError):
        raise InvalidCertificateError(f"Somewhere from lemma {book.used[0]} on stands what is no number.") from None
    named = np.zeros_like(numbers)
    fault, filled = lemmas.read_lemmas(book, numbers, named, ends)
    if fault != lemmas.HOLDS:
        cause = "it is malformed" if fault == lemmas.MALFORMED else "it names a symmetry that does not hold"
        raise _failure(int(book.used[0]), cause)
    return named[:filled].copy()


def _check_all(book: Ledger, game: Game, named: Array, ends: Array) -> None:
    """Check every lemma, on all cores. The fault that is reported is the first in the file."""
    local = threading.local()

    def check_task(task: tuple[int, int, int, int]) -> tuple[int, int]:
        if not hasattr(local, "book"):
            local.book = book._replace(**scratch(len(book.weights), book.tops))
        return lemmas.check_lemmas(local.book, named, ends, *task)

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        for number, guess in (map if IS_BROWSER else pool.map)(check_task, _tasks(book.lemmas["size"][1:].tolist())):
            if guess != lemmas.HOLDS:
                raise _failure(number, f"nothing shows that the guess {game.guesses[guess]} reaches its bound")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _tasks(sizes: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """Every guess of every lemma, in short tasks: the first lemma, the one after the last, a share, and the shares."""
    start, filled = 1, 0
    for number, size in enumerate(sizes, 1):
        filled += size
        if size >= _LARGE:
            yield start, number, 0, 1
            yield from ((number, number + 1, part, _PARTS) for part in range(_PARTS))
            start, filled = number + 1, 0
        elif filled >= _BATCH:
            yield start, number + 1, 0, 1
            start, filled = number + 1, 0
    yield start, len(sizes) + 1, 0, 1


def _failure(number: int, cause: str) -> InvalidCertificateError:
    return InvalidCertificateError(f"Lemma {number}, on line {number + 1}, fails: {cause}.")


def _read_head(file: gzip.GzipFile, name: str) -> dict[str, Any]:
    try:
        head = json.loads(file.readline(limits.MAX_FILE_BYTES))
    except (gzip.BadGzipFile, ValueError, RecursionError):
        head = None
    if not isinstance(head, dict) or head.get("format") != FORMAT:
        remedy = Remedy("Solving with the option {} writes one; `verify` takes strategies.", "certificate")
        raise InputError(f"{name} is not a certificate.", remedy=remedy)
    if head.get("version") not in (1, VERSION):
        raise InputError(
            f"{name} has version {str(head.get('version'))[:20]}, and this unriddle reads up to {VERSION}."
        )
    is_sound = {
        "game": isinstance(head.get("game"), str) and head["game"].isprintable(),
        "goal": head.get("goal") in ("reveal", "determine"),
        "objective": head.get("objective") in ("average", "worst", "worst-then-average"),
        "consistent": isinstance(head.get("consistent"), bool),
        "first": isinstance(head.get("first"), str | None),
        "symmetries": isinstance(head.get("symmetries"), list),
        **{key: _are_numbers([head.get(key)], IMPOSSIBLE) for key in ("lemmas", "members")},
        **{
            key: head.get(key) is None or _are_numbers([head[key]], IMPOSSIBLE)
            for key in ("max_guesses", "value", "worst")
        },
    }
    for key, holds in is_sound.items():
        if not holds:
            raise InvalidCertificateError(f'In the first line, "{key}" is missing or malformed.')
    return defaultdict(lambda: None, head)


def _claim(head: dict[str, Any]) -> Claim:
    game = load_game(head["game"]) if head["contents"] is None else restore_game(head["game"], head["contents"])
    require_covered(game)
    check_rules(game, head["goal"], head["consistent"])
    weights, most = head["weights"], limits.MAX_TOTAL_WEIGHT
    if weights is not None and not (_is_list(weights, game.secret_count) and _are_numbers(weights, most + 1)):
        raise InvalidCertificateError("The weights are not a whole number for each secret.")
    if sum(weights or ()) > most or head["first"] not in (None, *game.guesses):
        raise InvalidCertificateError("The weights are too large, or the opening is not a guess.")
    # A table of an earlier version is restored as one of the present version, but its digest must not change.
    contents = head["contents"] if game.table_rules and head["contents"] else game.provenance.contents
    digest = hashlib.sha256(json.dumps([game.secrets, game.guesses, weights, contents]).encode()).hexdigest()
    keys = ("goal", "objective", "max_guesses", "first", "consistent", "value", "worst", "lemmas")
    given = {key: head[key] for key in keys}
    return Claim(game, weights=weights and tuple(weights), digest=digest[:16], source=_source(game, head), **given)


def _source(game: Game, head: dict[str, Any]) -> Literal["spec", "certificate", "local"]:
    if head["contents"] is not None:
        return "certificate"
    return "spec" if game.provenance.contents is None else "local"


def _is_list(value: object, length: int) -> bool:
    return isinstance(value, list) and len(value) == length


def _are_numbers(values: object, end: int) -> bool:
    return isinstance(values, list) and all(type(value) is int and 0 <= value < end for value in values)
