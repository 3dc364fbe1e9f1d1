"""The list of notations, and the choice among them."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import PurePath

from unriddle import limits
from unriddle.errors import InputError, unknown
from unriddle.files import FilePath
from unriddle.games.game import Game, Goal, guesses_name_secrets
from unriddle.strategy.notations import json_format
from unriddle.strategy.notations.source import Draft, Source
from unriddle.strategy.tree import Strategy


@dataclass(frozen=True)
class Notation:
    name: str
    write: Callable[[Strategy], str]
    read: Callable[[Source, Game | None], Draft] | None
    opening: str
    """A pattern for the start of its files."""
    objection: Callable[[Game, Goal], str | None] = lambda game, goal: None
    """Why it cannot hold a strategy for this game."""
    holds_any_game: bool = False
    """Whether it can hold shared subtrees and several boards. Such a notation also names its game."""

    def check(self, game: Game, goal: Goal) -> None:
        if objection := self._objection(game, goal):
            others = ", ".join(notations_for(game, goal))
            raise InputError(
                f"The notation {self.name} cannot hold {game.spec} with the goal {goal}: {objection}. "
                f"These can: {others}."
            )

    def _objection(self, game: Game, goal: Goal) -> str | None:
        if game.traits.reply_depends_on and not self.holds_any_game:
            return f"a reply there depends on {game.traits.reply_depends_on}"
        if game.traits.shares_subtrees and not self.holds_any_game:
            return "it would spell out every line of play, where this game needs shared subtrees"
        return self.objection(game, goal)


def _for_people(name: str, write: Callable[[Strategy], str], opening: str, most: int) -> Notation:
    def objection(game: Game, goal: Goal) -> str | None:
        """Where each secret needs a branch of its own, the size is known before any search."""
        is_spelled_out = not game.traits.has_lists or (goal == "reveal" and guesses_name_secrets(game))
        if is_spelled_out and game.secret_count > most + 1:
            return f"it has room for {most:,} branches, and there are {game.secret_count:,} secrets"
        return None

    return Notation(name, write, None, re.escape(opening), objection, holds_any_game=True)


@cache
def notations() -> dict[str, Notation]:
    """Where two openings fit a file, the earlier wins. That of paths fits nearly anything, so it is tried last."""
    from unriddle.strategy.notations import arai, chart, dot, huang, irving, key, page, paths, selby
    from unriddle.strategy.notations.outline import peg_objection, reveal_objection

    listed = (
        _JSON,
        Notation("arai", arai.write, arai.read, arai.OPENING, reveal_objection),
        Notation("huang", huang.write, huang.read, huang.OPENING, huang.objection),
        Notation("irving", irving.write, irving.read, irving.OPENING, peg_objection),
        Notation("selby", selby.write, selby.read, selby.OPENING, selby.objection),
        Notation("dot", dot.write, None, r"digraph\b"),
        Notation("paths", paths.write, paths.read, paths.OPENING, paths.objection),
        _for_people("key", key.write, key.OPENING, limits.MAX_KEY_BRANCHES),
        _for_people("html", page.write, page.OPENING, limits.MAX_KEY_BRANCHES),
        _for_people("svg", chart.write, chart.OPENING, limits.MAX_CHART_BRANCHES),
    )
    return {notation.name: notation for notation in listed}


_JSON = Notation("json", json_format.dumps, json_format.read, json_format.OPENING, holds_any_game=True)
"""The usual notation, which is chosen without importing the others."""
_ALIASES = {"gv": "dot", "htm": "html", "knuth": "irving", "markdown": "key", "md": "key", "tree": "selby"}
_PICTURES = {"pdf", "png", "jpg", "jpeg", "gif", "bmp", "webp", "tif", "tiff", "eps", "ps"}
_TITLE = re.compile(r"[^\n()\[\]{}]*\n\s*")
_MAX_TITLES = 5


def notations_for(game: Game, goal: Goal) -> list[str]:
    """Those that can hold a strategy for the game."""
    return [name for name, notation in notations().items() if not notation._objection(game, goal)]


def detect(source: Source) -> Notation:
    """The notation of a file. The source moves past any titles above it."""
    start = position = source.at
    fallback = notations()["paths"]
    distinct = [notation for notation in notations().values() if notation is not fallback]
    for _ in range(_MAX_TITLES + 1):
        for notation in distinct:
            if re.compile(notation.opening).match(source.text, position):
                source.move_to(position)
                return notation
        if not (title := _TITLE.match(source.text, position)):
            break
        position = title.end()
    if re.compile(fallback.opening).match(source.text, start):
        return fallback
    readable = ", ".join(name for name, notation in notations().items() if notation.read)
    raise source.expected(f"a strategy in one of the notations {readable}")


def choose_notation(path: FilePath, to: str | None, game: Game, goal: Goal) -> Notation:
    """The one that `to` names, else the extension, else JSON. Raises `InputError` if it cannot hold the game."""
    name = (PurePath(path).suffix[1:] if to is None else to).lower()
    name = _ALIASES.get(name, name)
    if to is not None and name not in notations():
        raise unknown("notation", to, notations())
    if to is None and name in _PICTURES:
        raise InputError(
            f"{path} names a picture, and a strategy is not written as {name.upper()}. "
            "Use .svg for a flow chart, .html for a page that prints, or .json."
        )
    notation = _JSON if name in ("", "json") else notations().get(name, _JSON)
    notation.check(game, goal)
    return notation
