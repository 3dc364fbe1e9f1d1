"""The small file of a checkpoint: what is settled about the openings.

The file has `format` `"unriddle-bounds"`, `version` 1, `keys` and `search` as in search.npz, and a `digest` by which an
edited file is refused.

- `contenders`: The openings that may still be the best, or null.
- `openings`: Where the proof goes cell by cell: for each opening its `lower` bound, and its `cells` by reply, each with
  `candidates`, `lower` and `exact`. A cell whose search was cut short has `unfinished` too: the `guesses` that may cost
  less than `target`, and whether that is `attained`.
"""

import hashlib
import json
from pathlib import Path
from typing import Any

import numpy as np

from unriddle.engine.settled import CellBound, Settled, Unfinished
from unriddle.engine.snapshots import ENTRY_VERSION
from unriddle.games.game import Game

FORMAT, VERSION = "unriddle-bounds", 1
NAME = "bounds.json"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def text_of(settled: Settled, game: Game, description: dict[str, Any]) -> str:
    openings = {
        game.guesses[opening]: {
            "lower": settled.lower(opening),
            "cells": {reply: _content_of(cells[reply], game) for reply in sorted(cells)},
        }
        for opening, cells in settled.cells.items()
    }
    contenders = None if settled.contenders is None else [game.guesses[guess] for guess in settled.contenders]
    content = {"format": FORMAT, "version": VERSION, "keys": ENTRY_VERSION, "search": description}
    content |= {"contenders": contenders, "openings": openings}
    return json.dumps(content | {"digest": digest(content)}, indent=1, ensure_ascii=False) + "\n"


def read(path: Path) -> dict[str, Any]:
    """Raises `ValueError` unless the file is of this version, and as it was written."""
    content: dict[str, Any] = json.loads(path.read_bytes())
    if content.pop("digest") != digest(content) or (content["format"], content["version"]) != (FORMAT, VERSION):
        raise ValueError
    return content


def settled_of(content: dict[str, Any], game: Game) -> Settled:
    numbers, contenders = game.reply_matrix.guess_numbers, content["contenders"]
    cells = {
        numbers[guess]: {reply: _cell_of(cell, game) for reply, cell in opening["cells"].items()}
        for guess, opening in content["openings"].items()
    }
    guesses = None if contenders is None else np.array([numbers[guess] for guess in contenders], np.int64)
    return Settled(guesses, guesses, cells)


def _content_of(cell: CellBound, game: Game) -> dict[str, Any]:
    content: dict[str, Any] = {"candidates": cell.candidates, "lower": cell.lower, "exact": cell.exact}
    if unfinished := cell.unfinished:
        guesses = [game.guesses[guess] for guess in unfinished.guesses]
        content["unfinished"] = {"guesses": guesses, "target": unfinished.target, "attained": unfinished.attained}
    return content


def _cell_of(content: dict[str, Any], game: Game) -> CellBound:
    unfinished = None
    if stored := content.get("unfinished"):
        guesses = tuple(game.reply_matrix.guess_numbers[guess] for guess in stored["guesses"])
        unfinished = Unfinished(guesses, stored["target"], stored["attained"])
    return CellBound(content["candidates"], content["lower"], content["exact"], unfinished)
