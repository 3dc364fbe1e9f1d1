"""The JSON strategy file. docs/reference/formats.md describes it."""

import json
import re
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, TypeVar

from unriddle import limits
from unriddle.errors import InputError, Option, Remedy, TooLargeError
from unriddle.games.families import GAME_FORMAT
from unriddle.games.game import Game, Goal, as_goal
from unriddle.games.load import load_game, restore_game
from unriddle.games.tables.stored import warn_of_earlier_reading
from unriddle.games.weights import Weighting
from unriddle.names import escape_overrides
from unriddle.results import RoundedWeights
from unriddle.strategy.nesting import TOO_DEEP, Nested, descend
from unriddle.strategy.notations import foreign_json, json_text
from unriddle.strategy.notations.json_text import Object
from unriddle.strategy.notations.source import Draft, Source
from unriddle.strategy.shared import list_entries, needs_sharing, usual_child
from unriddle.strategy.tree import Leaf, Node, Strategy, weights_of

FORMAT = "unriddle-strategy"
MIXTURE_FORMAT = "unriddle-equilibrium"
NESTED, SHARED, WEIGHTED = 1, 2, 3
"""The versions. A later one is written only for strategies that need it. The third has either form of tree."""
OPENING = r'\{|\[\s*[\]\[{"]|' + foreign_json.ASSIGNMENT
_MAX_INDENT = 24
_SHAPES = 'A node is {"guess": "..."} with an optional "next", {"secret": "..."} or {"answer": "..."}.'

_quote = json.JSONEncoder(ensure_ascii=False).encode
_compact = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_MIXTURE = re.compile(rf'"format"\s*:\s*"{MIXTURE_FORMAT}"')
_FRACTION = re.compile(r"[0-9]{1,80}(/[1-9][0-9]{0,80})?")
_Result = TypeVar("_Result")


class MixtureError(InputError):
    """An equilibrium file, where one strategy was expected. It carries the text, since a pipe is read only once."""

    text: str


def refuse_mixture(name: str, text: str) -> None:
    if _MIXTURE.search(text):
        error = MixtureError(
            f"{name} holds an equilibrium, not one strategy.",
            remedy=Remedy("It is read by `verify`, `play {}` and the function verify_equilibrium.", "equilibrium_file"),
        )
        error.text = text
        raise error


def dumps(strategy: Strategy) -> str:
    """One node to a line, replies in sorted order: equal trees give equal text."""
    game = strategy.game
    is_shared = needs_sharing(game, strategy.tree)
    miss_cost = strategy.miss_cost if game.traits.has_risk else None
    version = WEIGHTED if strategy.weights or miss_cost is not None else SHARED if is_shared else NESTED
    head = {"format": FORMAT, "version": version, "game": game.spec, "goal": strategy.goal}
    if miss_cost is not None:
        head["miss_cost"] = str(miss_cost)
    tail = "" if game.provenance.contents is None else f',\n "contents": {_quote(game.provenance.contents)}'
    if strategy.weights:
        tail = f",\n {_quote(weight_members(strategy))[1:-1]}{tail}"
    return escape_overrides(_quote(head)[:-1] + (_shared if is_shared else nested)(strategy) + tail + "}\n")


def weight_members(strategy: Strategy) -> dict[str, object]:
    """What a file holds of a strategy's weights."""
    weights = weights_of(strategy)
    assert weights is not None
    rounded = {"weights_rounded": True} if isinstance(weights, RoundedWeights) else {}
    return {"weights": dict(zip(strategy.game.secrets, weights, strict=True)), **rounded}


def read_weights(members: Any) -> Weighting:
    """The reverse of `weight_members`. Whether they suit the game shows once they are used."""
    weights = members.get("weights") if isinstance(members, dict) else None
    if not isinstance(weights, dict) or not weights or any(type(w) is not int or w < 0 for w in weights.values()):
        raise InputError('"weights" should be an object from each secret to a whole number of 0 or more.')
    if not isinstance(is_rounded := members.get("weights_rounded", False), bool):
        raise InputError('"weights_rounded" should be true or false.')
    return Weighting(dict(weights), is_rounded)


def _read_miss_cost(text: object) -> Fraction:
    if not isinstance(text, str) or not _FRACTION.fullmatch(text):
        raise InputError('"miss_cost" should be a whole number or a fraction, as a string such as "30" or "61/2".')
    return Fraction(text)


def _shared(strategy: Strategy) -> str:
    lines = []
    for entry in list_entries(strategy.tree):
        if isinstance(entry, Leaf):
            lines.append(_compact({"answer": entry.answer}))
            continue
        guess, branches = entry[0], dict(entry[1])
        usual = usual_child(strategy.game, guess, branches)
        fields = {"guess": guess, "next": {reply: child for reply, child in branches.items() if child != usual}}
        lines.append(_compact(fields if usual is None else {**fields, "else": usual}))
    return ',\n "nodes": [\n' + ",\n".join(lines) + "]"


def nested(strategy: Strategy) -> str:
    """The member "tree", after a comma."""
    game, parts = strategy.game, []
    asks_part = strategy.goal == "determine" and any(game.answer(secret) != secret for secret in game.secrets)

    def write(comma: str, key: str, node: Node | Leaf, depth: int) -> Nested[None]:
        parts.append(f"{comma}\n{' ' * min(2 * depth + 1, _MAX_INDENT)}{_quote(key)}: ")
        if isinstance(node, Leaf):
            parts.append(f'{{"{"answer" if asks_part else "secret"}": {_quote(node.answer)}}}')
        elif depth >= limits.MAX_DEPTH:
            raise TooLargeError(TOO_DEEP)
        elif not node.next:
            parts.append(f'{{"guess": {_quote(node.guess)}}}')
        else:
            parts.append(f'{{"guess": {_quote(node.guess)}, "next": {{')
            for place, reply in enumerate(sorted(node.next)):
                yield write("," if place else "", reply, node.next[reply], depth + 1)
            parts.append("}}")

    descend(write(",", "tree", strategy.tree, 0))
    return "".join(parts)


def read(source: Source, game: Game | None) -> Draft:
    """Only the form is checked. A wrong move or a gap is kept, for the verifier to find."""
    source.text = foreign_json.as_json(source.text, source.at)
    strategy = interpret(source, lambda reader, document: reader.strategy(document, game))
    return Draft(
        lambda game, goal: strategy.tree,
        game=strategy.game,
        goal=strategy.goal,
        weights=strategy.weights,
        miss_cost=strategy.miss_cost,
    )


def interpret(source: Source, build: "Callable[[Reader, Any], _Result]") -> _Result:
    """What `build` makes of the document. Its errors are given the reader's place."""
    reader = Reader(source.text, source.at)
    try:
        return build(reader, json_text.parse_quickly(source.text[source.at :]))
    except (KeyError, ValueError, RecursionError):
        # Read it again with the slower parser, which nests deeper and knows the place of a fault.
        reader.position = source.at
        try:
            return build(reader, reader.parse())
        except InputError as error:
            raise source.blame(reader.position, error) from None


class Reader:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.position = start
        """The place to blame for an error."""
        self._has_compared = False
        """A faulty file is read twice, but warned of once."""

    def strategy(self, document: Any, game: Game | None) -> Strategy:
        if foreign_json.is_tree(document):
            if game is None:
                remedy = Remedy("Give one, such as {}.", Option("game", "words:answers=FILE"))
                raise InputError("The file names no game.", remedy=remedy)
            return Strategy(game, game.goal, self._foreign_tree(document, game))
        _check_format(document)
        game, goal = self.rules(document, game)
        weights = miss_cost = None
        if document["version"] == WEIGHTED:
            miss_cost = _read_miss_cost(document["miss_cost"]) if "miss_cost" in document else None
            weights = read_weights(document) if "weights" in document or miss_cost is None else None
        if document["version"] == SHARED or (document["version"] == WEIGHTED and "nodes" in document):
            return Strategy(game, goal, self._nodes(document.get("nodes"), game), weights, miss_cost)
        return Strategy(game, goal, self.tree(document, game), weights, miss_cost)

    def rules(self, document: Object, game: Game | None) -> tuple[Game, Goal]:
        if game is None:
            if not isinstance(document.get("game"), str):
                remedy = Remedy('Add "game": "mastermind:4x6" or the like, or give {}.', "game")
                raise InputError("The file names no game.", remedy=remedy)
            spec = document["game"]
            game = restore_game(spec, document["contents"]) if "contents" in document else load_game(spec)
        elif not self._has_compared:
            self._has_compared = True
            warn_of_earlier_reading(document.get("game"), document.get("contents"), game)
        goal = document.get("goal", game.goal)
        return game, as_goal(goal.strip().lower() if isinstance(goal, str) else goal)

    def tree(self, holder: Object, game: Game) -> Node | Leaf:
        if not isinstance(holder.get("tree"), Object):
            raise InputError(f'"tree" is missing or is not a node. {_SHAPES}')
        top: dict[str, Node | Leaf] = {}
        parse_reply = cache(game.parse_reply)
        pending = [(top, "", holder["tree"], 0)]
        while pending:
            siblings, reply, raw, depth = pending.pop()
            self.position = raw.position
            if _kind(raw) != "guess":
                siblings[reply] = _leaf(raw, game)
                continue
            if depth >= limits.MAX_DEPTH:
                raise TooLargeError(TOO_DEEP)
            children: dict[str, Node | Leaf] = {}
            siblings[reply] = Node(_spelling(game.parse_guess, raw["guess"]), children)
            if "next" in raw:
                branches = self._branches(raw, parse_reply)
                pending += [(children, key, branches[key], depth + 1) for key in reversed(branches)]
        return top[""]

    def parse(self) -> Any:
        decoder = json_text.Decoder()
        try:
            # Blanks replace any titles, so that positions still count from the start of the file.
            return decoder.parse(" " * self.position + self.text[self.position :])
        except json.JSONDecodeError as error:
            self.position = error.pos
            cause = error.msg.removesuffix(" at").removesuffix(" starting")
            if not self.text[error.pos :].strip():
                cause = "The file ends too early"
            raise InputError(f"Not valid JSON. {cause}.") from None
        except (RecursionError, ValueError) as error:
            self.position = max(self.position, decoder.position)
            if isinstance(error, RecursionError):
                raise TooLargeError(TOO_DEEP) from None
            raise InputError("Not valid JSON. A number is too long.") from None

    def _foreign_tree(self, root: Object, game: Game) -> Node | Leaf:
        top: dict[str, Node | Leaf] = {}
        parse_reply = cache(game.parse_reply)
        pending: list[tuple[dict[str, Node | Leaf], str, Any, int, int]] = [(top, "", root, root.position, 0)]
        while pending:
            siblings, reply, raw, above, depth = pending.pop()
            self.position = raw.position if isinstance(raw, Object) else above
            if depth >= limits.MAX_DEPTH:
                raise TooLargeError(TOO_DEEP)
            guess, typed = foreign_json.parts(raw)
            branches = {parse_reply(key): child for key, child in typed.items()}
            if len(branches) < len(typed):
                raise InputError("A reply stands twice, in two spellings.")
            children: dict[str, Node | Leaf] = {}
            siblings[reply] = Node(_spelling(game.parse_guess, guess), children)
            for key, child in reversed(branches.items()):
                if key != game.winning_reply and child is not None:
                    pending.append((children, key, child, self.position, depth + 1))
        return top[""]

    def _nodes(self, entries: Any, game: Game) -> Node | Leaf:
        if not isinstance(entries, list) or not entries or not all(isinstance(raw, Object) for raw in entries):
            raise InputError(f'"nodes" is missing or is not a list of nodes. {_SHAPES}')
        nodes: list[Node | Leaf] = []
        parse_guess, parse_reply = cache(game.parse_guess), cache(game.parse_reply)

        def earlier(number: object) -> Node | Leaf:
            if type(number) is not int or not 0 <= number < len(nodes):
                raise InputError(f"Node {len(nodes)} may lead only to the number of an earlier node, counted from 0.")
            return nodes[number]

        for raw in entries:
            self.position = raw.position
            if _kind(raw, "else") != "guess":
                nodes.append(_leaf(raw, game))
                continue
            if not isinstance(typed := raw.get("next", {}), dict):
                raise InputError('"next" should be an object from replies to numbers of nodes.')
            branches = {parse_reply(reply): earlier(number) for reply, number in typed.items()}
            if len(branches) < len(typed):
                raise InputError("A reply stands twice, in two spellings.")
            if "else" in raw:
                branches = dict.fromkeys(game.replies_to(parse_guess(raw["guess"])), earlier(raw["else"])) | branches
            nodes.append(Node(_spelling(parse_guess, raw["guess"]), branches))
        return nodes[-1]

    def _branches(self, raw: Object, parse_reply: Callable[[str], str]) -> dict[str, Object]:
        typed_branches = raw["next"]
        if not isinstance(typed_branches, dict):
            raise InputError('"next" should be an object from replies to nodes.')
        branches = {}
        for typed, child in typed_branches.items():
            if not isinstance(child, Object):
                self.position = raw.position
                raise InputError(f"The entry for {typed[:40]!r} is not a node. {_SHAPES}")
            self.position = child.position
            reply = parse_reply(typed)
            if reply in branches:
                raise InputError(f"The reply {reply} stands twice.")
            branches[reply] = child
        return branches


def _check_format(document: Any) -> None:
    if isinstance(document, Object) and document.get("format") == GAME_FORMAT:
        raise InputError("This is a game, not a strategy. `solve` finds a strategy for it.")
    if not isinstance(document, Object) or document.get("format") != FORMAT:
        raise InputError(f'This is not a strategy file: it lacks "format": "{FORMAT}". `solve -o FILE` writes one.')
    version = document.get("version")
    if type(version) is not int or version not in (NESTED, SHARED, WEIGHTED):
        found = _quote(version)[:20] if isinstance(version, str | float | int) else "missing"
        raise InputError(f"The version is {found}, and this unriddle reads versions {NESTED} to {WEIGHTED}.")


def _leaf(raw: dict[str, Any], game: Game) -> Leaf:
    if "answer" in raw:
        return Leaf(raw["answer"])
    return Leaf(_spelling(lambda text: game.answer(game.parse_secret(text)), raw["secret"]))


def _kind(raw: dict[str, Any], *optional: str) -> str:
    kind = "guess" if "guess" in raw else next((key for key in ("secret", "answer") if key in raw), None)
    for key in raw:
        if key != kind and not (kind == "guess" and key in ("next", *optional)):
            raise InputError(f"The key {key[:40]!r} does not belong here. {_SHAPES}")
    if kind is None:
        raise InputError(f"The node is empty. {_SHAPES}")
    if not isinstance(raw[kind], str):
        raise InputError(f"The {kind} should be a string, in double quotes.")
    return kind


def _spelling(parse: Callable[[str], str], text: str) -> str:
    try:
        return parse(text)
    except InputError:
        return text
