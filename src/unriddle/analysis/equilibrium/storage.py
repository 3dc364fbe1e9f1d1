"""The equilibrium file, which is checked whenever it is read. docs/reference/formats.md describes it."""

import json
import re
from fractions import Fraction
from typing import Any

from unriddle.analysis.equilibrium.mixtures import Equilibrium, SecretGroups, TreeShare, check_game
from unriddle.errors import InputError, InvalidStrategyError
from unriddle.files import FilePath, read_text, write_text
from unriddle.games.game import Game
from unriddle.games.rules import check_rules
from unriddle.names import escape_overrides
from unriddle.search.options import check_number
from unriddle.strategy.cells import partition
from unriddle.strategy.notations import json_format
from unriddle.strategy.notations.json_format import MIXTURE_FORMAT, Reader
from unriddle.strategy.notations.json_text import Object
from unriddle.strategy.notations.source import Source
from unriddle.strategy.replay import guesses_needed
from unriddle.strategy.tree import Node, Strategy

_VERSION = 1
_FRACTION = re.compile(r"[0-9]{1,4000}(/[1-9][0-9]{0,3999})?")
_quote = json.JSONEncoder(ensure_ascii=False).encode


def save_equilibrium(found: Equilibrium, path: FilePath) -> None:
    """Write both sides' mixes as JSON. An older file is replaced only once the new one is complete."""
    game = found.game
    head = {"format": MIXTURE_FORMAT, "version": _VERSION, "game": game.spec, "goal": found.goal}
    rules = {"max_guesses": found.max_guesses and int(found.max_guesses), "consistent": bool(found.consistent)}
    bounds = {"lower_bound": str(found.lower_bound), "upper_bound": str(found.upper_bound)}
    trees = (f'{{"probability": "{t.probability}"{json_format.nested(t.strategy)}}}' for t in found.mixture)
    parts = [
        _quote(head)[1:-1],
        _quote(rules | bounds)[1:-1],
        '"classes": [\n  ' + ",\n  ".join(map(_quote, class_fields(found))) + "]",
        '"mixture": [\n' + ",\n".join(trees) + "]",
    ]
    if game.provenance.contents is not None:
        parts.append(f'"contents": {_quote(game.provenance.contents)}')
    write_text(path, escape_overrides("{" + ",\n ".join(parts) + "}\n"))


def class_fields(found: Equilibrium) -> list[dict[str, object]]:
    return [{"example": c.example, "size": c.size, "probability": str(c.probability)} for c in found.classes]


def verify_equilibrium(path: FilePath) -> Fraction:
    """Replay every tree of a saved equilibrium. Returns the guesses that its mixture averages on the worst secret.

    Raises `InvalidStrategyError` if a tree fails or a stated figure disagrees. The lower bound is not proved again.
    """
    return read_equilibrium(str(path), read_text(path)).upper_bound


def read_equilibrium(name: str, text: str, game: Game | None = None) -> Equilibrium:
    """Read and check a saved equilibrium. Its lower bound is only the file's claim."""
    return json_format.interpret(Source(name, text), lambda reader, document: _read(reader, document, game))


def _read(reader: Reader, document: Any, game: Game | None) -> Equilibrium:
    if not isinstance(document, Object) or document.get("format") != MIXTURE_FORMAT:
        raise InputError("This is not an equilibrium file. `equilibrium GAME -o FILE` writes one.")
    if type(document.get("version")) is not int or document["version"] != _VERSION:
        raise InputError(f"This unriddle reads only version {_VERSION} of the equilibrium file.")
    game, goal = reader.rules(document, game)
    check_game(game)
    limit, consistent = document.get("max_guesses"), document.get("consistent", False)
    check_number('"max_guesses"', limit, 0)
    if not isinstance(consistent, bool):
        raise InputError('"consistent" should be true or false.')
    check_rules(game, goal, consistent)
    lower, upper = _fraction(document, "lower_bound"), _fraction(document, "upper_bound")
    groups = SecretGroups(game)

    entries, chances = _mix(reader, document, "classes")
    classes = groups.shares(chances)
    if len(entries) != len(groups.sizes):
        raise InvalidStrategyError(f"The file has {len(entries)} classes, but {game.spec} has {len(groups.sizes)}.")
    for number, (entry, share) in enumerate(zip(entries, classes, strict=True), 1):
        if (entry.get("example"), entry.get("size")) != (share.example, share.size):
            raise InvalidStrategyError(f"Class {number} should be that of {share.example}, of size {share.size}.")

    mixture = []
    for number, (entry, chance) in enumerate(zip(*_mix(reader, document, "mixture"), strict=True), 1):
        reader.position = entry.position
        strategy = Strategy(game, goal, reader.tree(entry, game))
        try:
            means = groups.means(groups.totals(_replay(strategy, limit, consistent)))
        except InvalidStrategyError as error:
            raise InvalidStrategyError(f"Tree {number}: {error}", error.secret) from None
        if (cost := sum(mean * share for mean, share in zip(means, chances, strict=True))) < lower:
            raise InvalidStrategyError(
                f"Tree {number} averages {float(cost):.6f} against the classes, below the stated lower bound {lower}."
            )
        mixture.append(TreeShare(strategy, chance, means))
    found = Equilibrium(game, goal, limit, consistent, classes, tuple(mixture), lower)
    if found.upper_bound != upper:
        raise InvalidStrategyError(f"The mixture guarantees {_brief(found.upper_bound)}, not the stated {upper}.")
    return found


def _brief(number: Fraction) -> str:
    return str(number) if number.denominator < 10**60 else f"about {float(number):.6f}"


def _mix(reader: Reader, document: Object, key: str) -> tuple[list[Object], list[Fraction]]:
    entries, chances = document.get(key), []
    reader.position = document.position
    if not isinstance(entries, list) or not all(isinstance(entry, Object) for entry in entries):
        raise InputError(f'"{key}" is missing or is not a list of objects.')
    for entry in entries:
        reader.position = entry.position
        chances.append(_fraction(entry, "probability"))
    if sum(chances) != 1:
        raise InvalidStrategyError(f'The probabilities of "{key}" do not sum to 1.')
    return entries, chances


def _fraction(entry: Object, key: str) -> Fraction:
    if not isinstance(text := entry.get(key), str) or not _FRACTION.fullmatch(text):
        raise InputError(f'"{key}" should be a fraction of 0 or more in double quotes, such as "2/3".')
    return Fraction(text)


def _replay(strategy: Strategy, limit: int | None, consistent: bool) -> list[int]:
    game, needed = strategy.game, list(guesses_needed(strategy))
    if limit is not None and max(needed) > limit:
        secret = game.secrets[needed.index(max(needed))]
        raise InvalidStrategyError(f"It needs {max(needed)} guesses for {secret}, and the limit is {limit}.", secret)
    pending = [(strategy.tree, game.secrets)] if consistent else []
    while pending:
        node, candidates = pending.pop()
        if not isinstance(node, Node):
            continue
        if node.guess not in candidates:
            raise InvalidStrategyError(f"It guesses {node.guess} where that cannot be the secret.", candidates[0])
        cells = partition(game, node.guess, candidates)
        pending += [(node.next[reply], cell) for reply, cell in cells.items() if reply != game.winning_reply]
    return needed
