"""A strategy for the page: its nodes, one line of play, or its text in another notation."""

import hashlib
import re
import tempfile
from collections import deque
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import cast

import unriddle
from unriddle import limits
from unriddle.errors import InputError, NotUploadedError
from unriddle.front.json_output import score_fields
from unriddle.games.game import Game
from unriddle.games.history import first_reply
from unriddle.games.load import restore_game
from unriddle.games.offers import Chances, Remainder
from unriddle.games.rules import Rules
from unriddle.kinds.position import Position
from unriddle.kinds.registry import start
from unriddle.strategy.cells import remainder_of
from unriddle.strategy.notations.registry import choose_notation, notations_for
from unriddle.strategy.notations.wording import preparations
from unriddle.strategy.replay import Score
from unriddle.strategy.tree import Leaf, Node, Strategy, weights_of, with_weights
from unriddle.web.descriptions import describe
from unriddle.web.protocol import Fields, encode
from unriddle.web.task import Task

_COLUMNS = "parent", "reply", "guess", "answer", "count", "depth", "note", "chance"
_EXTENSIONS = {"json": "json", "dot": "dot", "key": "md", "html": "html", "svg": "svg"}


def _open(task: Task) -> tuple[Strategy, Score]:
    strategy = unriddle.load_strategy(task["strategy"], task.get("game") or None, task.get("goal"))
    strategy = with_weights(strategy, task.get("weights"))
    return strategy, unriddle.verify(strategy)


def tree(task: Task) -> Fields:
    """Level by level, so that a limit costs only the deepest nodes. A shared subtree is repeated."""
    strategy, score = _open(task)
    game, truncated = strategy.game, False
    task.state_accuracy("This key", score.accuracy)
    opening = start(Rules(game, strategy.goal))
    most = limits.MAX_DRAWN_SHARED_NODES if game.traits.shares_subtrees else limits.MAX_DRAWN_NODES
    rows: list[tuple[object, ...]] = []
    pending: deque[tuple[Node | Leaf, Position, Remainder | None, int, str | None, int]] = deque()
    pending.append((strategy.tree, opening, _remainder(strategy), -1, None, 0))
    while pending:
        node, left, known, parent, reply, depth = pending.popleft()
        details = _note(game, node, known), _chance(game, known)
        if isinstance(node, Leaf):
            rows.append((parent, reply, None, node.answer, left.count, depth, *details))
            continue
        guess = game.parse_guess(node.guess)
        cells = left.branches(guess, node.next)
        won = next((cells.pop(name) for name in [*cells] if game.is_win(name)), None)
        truncated = truncated or len(rows) + len(pending) + len(cells) >= most
        if not truncated:
            after = known.split(guess, node.next) if known else {}
            for name, cell in cells.items():
                pending.append((node.next[name], cell, after.get(name), len(rows), name, depth + 1))
        rows.append((parent, reply, guess, won and next(won.names()), left.count, depth, *details))
    return {
        "game": game.spec,
        "goal": strategy.goal,
        **score_fields(score),
        "notations": notations_for(game, strategy.goal),
        "description": describe(game),
        "truncated": truncated,
        "example": _example(opening),
        **({} if task.get("job") or task.get("game") else _uploaded_game(game)),
        **_digests(strategy),
        "nodes": dict(zip(_COLUMNS, zip(*rows, strict=True), strict=True)),
    }


def _remainder(strategy: Strategy) -> Remainder | None:
    """None where a key says no more than its tree does."""
    remainder = remainder_of(strategy)
    return remainder if remainder and remainder.says_more else None


def _note(game: Game, node: Node | Leaf, known: Remainder | None) -> str | None:
    """What a printed key adds here: the steps before a question, or an answer's notes and chance."""
    if known is None:
        return None
    if isinstance(node, Leaf):
        return known.ending(node.answer)[1] or None
    return preparations(known.preparations(game.parse_guess(node.guess))) or None


def _chance(game: Game, known: Remainder | None) -> float | None:
    """That play comes here. With errors few rows are ever ruled out, so their count says little."""
    return float(cast(Chances, known).share) if game.traits.has_risk and known else None


def _example(opening: Position) -> str:
    """A secret that `follow` takes, which an answer need not be. A word list starts with words that nobody knows."""
    game = opening.rules.game
    likeliest = opening.likeliest(1) if game.code_format else ()
    return likeliest[0][0] if likeliest else next(opening.names())


def _uploaded_game(game: Game) -> Fields:
    """A strategy may hold its game's files itself. Other routes need them as uploads, with the same contents."""
    if game.provenance.contents is None:
        return {"is_uploaded": True}
    try:
        contents = unriddle.load_game(game.spec).provenance.contents
    except NotUploadedError as error:
        return {"is_uploaded": False, "missing": error.name}
    except InputError:
        return {"is_uploaded": False}
    return {"is_uploaded": encode(contents) == encode(game.provenance.contents)}


def _digests(strategy: Strategy) -> Fields:
    """Two strategies can be compared if they have the same secrets, and their totals if they have the same weights."""
    game = strategy.game
    if not game.traits.has_lists:
        return {"secrets_digest": _digest([game.secret_count, game.lies]), "weights_digest": None}
    weights = weights_of(strategy) or [1] * game.secret_count
    return {
        "secrets_digest": _digest([sorted(game.secrets), game.lies]),
        "weights_digest": _digest(sorted(zip(game.secrets, weights, strict=True))) if set(weights) != {1} else None,
    }


def _digest(value: object) -> str:
    return hashlib.sha256(encode(value)).hexdigest()[:16]


def follow(task: Task) -> Fields:
    strategy, _ = _open(task)
    game, steps = strategy.game, []
    secret, left = game.parse_secret(task["secret"]), start(Rules(game, strategy.goal))
    node: Node | Leaf | None = strategy.tree
    while isinstance(node, Node):
        guess = game.parse_guess(node.guess)
        cells = left.branches(guess, node.next)
        asked = left.stands_for(guess)
        reply = first_reply(game, left.history, asked, cells, secret) if asked else "no"
        steps.append({"guess": guess, "reply": reply, "candidates": left.count})
        node, left = None if game.is_win(reply) else node.next[reply], cells[reply]
    answer = node.answer if game.traits.has_risk and isinstance(node, Leaf) else game.answer(secret)
    return {"secret": secret, "answer": answer, "length": left.length, "steps": steps}


def _renamed(strategy: Strategy, names: Mapping[str, str]) -> Strategy:
    """With the user's own names for the uploads, so that the file works beside them."""
    spec, contents = strategy.game.spec, strategy.game.provenance.contents
    for upload, name in names.items():
        spec = spec.replace(upload, name)
    return strategy if spec == strategy.game.spec else replace(strategy, game=restore_game(spec, contents))


def convert(task: Task) -> Fields:
    strategy = _renamed(_open(task)[0], task.get("names", {}))
    to = choose_notation("", task.get("to", "json"), strategy.game, strategy.goal).name
    stem = re.sub(r"\W+", "-", strategy.game.spec, flags=re.ASCII)[:80].strip("-") or "strategy"
    return {"name": f"{stem}.{_EXTENSIONS.get(to, f'{to}.txt')}", "text": as_text(strategy, to)}


def as_text(strategy: Strategy, to: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "strategy")
        unriddle.save_strategy(strategy, path, to)
        return path.read_text(encoding="utf-8")
