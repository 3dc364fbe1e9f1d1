"""Strategies to and from files, whatever the notation."""

from unriddle.errors import InputError
from unriddle.files import FilePath, read_text, write_text
from unriddle.games.game import Game
from unriddle.games.load import load_game
from unriddle.strategy import json_format
from unriddle.strategy.tree import Strategy


def load_strategy(path: FilePath, game: str | Game | None = None) -> Strategy:
    """Read a strategy file, without verifying it. `game` replaces the one that the file names."""
    text = read_text(path)
    if not text.strip():
        raise InputError(f"{path} is empty.")
    return json_format.loads(text, str(path), None if game is None else load_game(game))


def save_strategy(strategy: Strategy, path: FilePath) -> None:
    """Write a strategy file. An older file is replaced only once the new one is complete."""
    write_text(path, json_format.dumps(strategy))
