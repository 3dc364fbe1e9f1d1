"""The small file of a checkpoint: what is settled about the openings.

The file has `format` `"unriddle-bounds"`, `version` 1, `keys` and `search` as in search.npz, and a `digest` by which an
edited file is refused.

- `contenders`: The openings that may still be the best, or null.
- `openings`: Where the proof goes cell by cell: for each opening its `lower` bound, and its `cells` by reply, each with
  `candidates`, `lower` and `exact`.
"""

import hashlib
import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from unriddle.engine.settled import CellBound, Settled
from unriddle.engine.snapshots import ENTRY_VERSION
from unriddle.games.game import Game

FORMAT, VERSION = "unriddle-bounds", 1
NAME = "bounds.json"


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:32]


def text_of(settled: Settled, game: Game, description: dict[str, Any]) -> str:
    openings = {
        game.guesses[opening]: {
            "lower": sum(cell.candidates + cell.lower for cell in cells.values()),
            "cells": {reply: asdict(cells[reply]) for reply in sorted(cells)},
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
        numbers[guess]: {reply: CellBound(**cell) for reply, cell in opening["cells"].items()}
        for guess, opening in content["openings"].items()
    }
    guesses = None if contenders is None else np.array([numbers[guess] for guess in contenders], np.int64)
    return Settled(guesses, guesses, cells)
