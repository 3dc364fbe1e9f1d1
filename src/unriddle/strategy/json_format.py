"""The JSON strategy file. docs/formats.md describes it."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from unriddle import limits
from unriddle.errors import InputError, TooLargeError
from unriddle.games.game import Game, as_goal
from unriddle.games.load import load_game, restore_game
from unriddle.strategy import json_text
from unriddle.strategy.json_text import Object
from unriddle.strategy.nesting import TOO_DEEP
from unriddle.strategy.source import Draft, Source
from unriddle.strategy.tree import Leaf, Node, Strategy

FORMAT = "unriddle-strategy"
VERSION = 1
OPENING = r'\{|\[\s*[\]\[{"]'
_MAX_INDENT = 24
_SHAPES = 'A node is {"guess": "..."} with an optional "next", {"secret": "..."} or {"answer": "..."}.'

_quote = json.JSONEncoder(ensure_ascii=False).encode


def dumps(strategy: Strategy) -> str:
    """One node to a line, replies in sorted order: equal trees give equal text."""
    game = strategy.game
    asks_part = strategy.goal == "determine" and any(game.answer(secret) != secret for secret in game.secrets)
    head = {"format": FORMAT, "version": VERSION, "game": game.spec, "goal": strategy.goal}
    parts = [_quote(head)[:-1]]
    tail = "" if game._contents is None else f',\n "contents": {_quote(game._contents)}'
    pending: list[str | tuple[str, str, Node | Leaf, int]] = [tail + "}\n", (",", "tree", strategy.tree, 0)]
    while pending:
        item = pending.pop()
        if isinstance(item, str):
            parts.append(item)
            continue
        comma, key, node, depth = item
        parts.append(f"{comma}\n{' ' * min(2 * depth + 1, _MAX_INDENT)}{_quote(key)}: ")
        if isinstance(node, Leaf):
            parts.append(f'{{"{"answer" if asks_part else "secret"}": {_quote(node.answer)}}}')
        elif depth >= limits.MAX_DEPTH:
            raise TooLargeError(TOO_DEEP)
        elif not node.next:
            parts.append(f'{{"guess": {_quote(node.guess)}}}')
        else:
            parts.append(f'{{"guess": {_quote(node.guess)}, "next": {{')
            replies = sorted(node.next)
            pending.append("}}")
            pending += [("," * (reply != replies[0]), reply, node.next[reply], depth + 1) for reply in replies[::-1]]
    return "".join(parts)


def read(source: Source, game: Game | None) -> Draft:
    """Only the form is checked. A wrong move or a gap is kept, for the verifier to find."""
    reader = _Reader(source.text, source.at)
    try:
        strategy = reader.strategy(json_text.parse_quickly(source.text[source.at :]), game)
    except (ValueError, RecursionError):
        reader.position = source.at
        try:
            strategy = reader.strategy(reader.parse(), game)  # again, at any depth and knowing the place
        except InputError as error:
            raise type(error)(source.blame(reader.position, str(error))) from None
    return Draft(lambda game, goal: strategy.tree, game=strategy.game, goal=strategy.goal)


class _Reader:
    def __init__(self, text: str, start: int) -> None:
        self.text = text
        self.position = start
        """The place to blame for an error."""

    def strategy(self, document: Any, game: Game | None) -> Strategy:
        _check_format(document)
        if game is None:
            if not isinstance(document.get("game"), str):
                raise InputError('The file names no game. Add "game": "mastermind:4x6" or the like, or give --game.')
            spec = document["game"]
            game = restore_game(spec, document["contents"]) if "contents" in document else load_game(spec)
        goal = as_goal(document.get("goal", game.goal))
        if not isinstance(document.get("tree"), Object):
            raise InputError(f'"tree" is missing or is not a node. {_SHAPES}')
        return Strategy(game, goal, self._tree(document["tree"], game))

    def parse(self) -> Any:
        try:
            return json_text.parse(self.text, max_nesting=2 * limits.MAX_DEPTH + 2, start=self.position)
        except json.JSONDecodeError as error:
            self.position = error.pos
            if isinstance(error, json_text.TooDeepError):
                raise TooLargeError(TOO_DEEP) from None
            raise InputError(f"Not valid JSON. {error.msg.removesuffix(' at').removesuffix(' starting')}.") from None

    def _tree(self, root: Object, game: Game) -> Node | Leaf:
        top: dict[str, Node | Leaf] = {}
        parse_reply = cache(game.parse_reply)
        pending = [(top, "", root, 0)]
        while pending:
            siblings, reply, raw, depth = pending.pop()
            self.position = raw.position
            kind = _kind(raw)
            if kind != "guess":
                answer = _spelling(lambda text: game.answer(game.parse_secret(text)), raw[kind])
                siblings[reply] = Leaf(answer if kind == "secret" else raw[kind])
                continue
            if depth >= limits.MAX_DEPTH:
                raise TooLargeError(TOO_DEEP)
            children: dict[str, Node | Leaf] = {}
            siblings[reply] = Node(_spelling(game.parse_guess, raw["guess"]), children)
            branches = self._branches(raw, parse_reply)
            pending += [(children, key, branches[key], depth + 1) for key in reversed(branches)]
        return top[""]

    def _branches(self, raw: Object, parse_reply: Callable[[str], str]) -> dict[str, Object]:
        typed_branches = raw.get("next", {})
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
    if not isinstance(document, Object) or document.get("format") != FORMAT:
        raise InputError(f'This is not a strategy file: it lacks "format": "{FORMAT}". `solve -o FILE` writes one.')
    version = document.get("version")
    if type(version) is not int or version != VERSION:
        found = _quote(version)[:20] if isinstance(version, str | float | int) else "missing"
        raise InputError(f"The version is {found}, and this unriddle reads version {VERSION}.")


def _kind(raw: dict[str, Any]) -> str:
    kind = next((key for key in ("guess", "secret", "answer") if key in raw), None)
    for key in raw:
        if key != kind and (kind, key) != ("guess", "next"):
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
