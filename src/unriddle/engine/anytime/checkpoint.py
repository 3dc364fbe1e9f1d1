"""A folder from which a search can be resumed. docs/reference/formats.md describes its file."""

import hashlib
import json
import logging
import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from unriddle import clock, files
from unriddle.engine import snapshots
from unriddle.engine.anytime import bounds_file
from unriddle.engine.anytime.bounds_file import digest
from unriddle.engine.matrix_search import MatrixSearch
from unriddle.errors import InputError, InvalidStrategyError
from unriddle.games.game import Game
from unriddle.games.load import GameLike, load_game
from unriddle.games.tables.stored import Fits, earlier_reading, load_by_digest, plays_alike
from unriddle.games.words.spec import earlier_words
from unriddle.search.driver import Result
from unriddle.search.paths import tree_from_paths

FORMAT, VERSION = "unriddle-checkpoint", 2
SAVE_EVERY = 15.0  # seconds
_QUICK_SAVE = 0.3  # seconds: slower saves come less often, so that they take a fiftieth of the time
_LONGEST_GAP = 300.0  # seconds: a save also looks slow if the machine slept meanwhile
_MOST_ENTRIES = 1 << 21
_REMEDY = "Use another folder, or delete this one to start again."
NAME = "search.npz"
_DAMAGE = (
    OSError,
    ValueError,
    LookupError,
    TypeError,
    AttributeError,
    EOFError,
    RecursionError,
    zipfile.BadZipFile,
    zlib.error,
)


@contextmanager
def keeping(folder: files.FilePath, search: MatrixSearch) -> Iterator["Checkpoint"]:
    """Resume from the folder, and save to it now and then and at the end."""
    with files.exclusive_folder(folder) as held:
        for path in held / NAME, held / bounds_file.NAME:
            if files.is_foreign(path):
                raise InputError(
                    f"{path} is another user's, and its bounds would be trusted. To resume, copy the folder."
                )
        checkpoint = Checkpoint(held / NAME, search)
        checkpoint.save()  # a folder that cannot be written is refused now
        try:
            yield checkpoint
        finally:
            checkpoint.close()


def game_to_resume(game: GameLike, folder: files.FilePath) -> Game:
    """A search goes on with the game that it began with: a table as an earlier format read it, or an earlier prior."""
    try:
        with np.load(Path(os.path.expanduser(folder), NAME), allow_pickle=False) as stored:  # noqa: PTH111
            content = json.loads(stored["head"].tobytes())["search"]["content"]
    except _DAMAGE:
        return load_game(game)
    if not isinstance(game, str | os.PathLike):
        return load_game(game)
    found, is_earlier = load_by_digest(os.fspath(game), _fits(content))
    if (words := _with_earlier_words(found, content)) is not None:
        logging.getLogger("unriddle").warning(
            "This search began with the words of an earlier release, and keeps them. For the present ones, use a new "
            "checkpoint folder."
        )
        return words
    if is_earlier:
        logging.getLogger("unriddle").warning(
            "This search began under version 1 or 2 of the table format, which read %s in another way. The search and "
            "its result keep that reading. For the present one, use a new checkpoint folder.",
            found.spec,
        )
    return found


def _with_earlier_words(game: Game, content: object) -> Game | None:
    """The game that an earlier release made of the same spec, if only that has this digest."""

    def fits(game: Game) -> bool:
        return digest([game.secrets, game.guesses, game.provenance.contents]) == content

    earlier = earlier_words(game)
    return earlier if earlier and fits(earlier) and not fits(game) else None


def _fits(content: object) -> Fits:
    """Only a table is compared, since listing another game may take long."""
    return lambda game, contents: game.table_rules is None or digest([game.secrets, game.guesses, contents]) == content


class Checkpoint:
    def __init__(self, path: Path, search: MatrixSearch) -> None:
        self._path, self._search, self._best = path, search, search.best
        self.entries, self._due, self._has_failed = snapshots.NONE, 0.0, False
        self._bounds_path, self._bounds_text = path.with_name(bounds_file.NAME), ""
        for file, load in (path, self._load), (self._bounds_path, self._load_bounds):
            if os.path.lexists(file):
                try:
                    load()
                except InputError:
                    raise
                except (*_DAMAGE, InvalidStrategyError):
                    raise InputError(f"{file} is damaged, or is not a checkpoint. {_REMEDY}") from None

    def tick(self) -> None:
        if clock.now() >= self._due and not self._has_failed:
            self.save()

    def close(self) -> None:
        """The last save. Its failure is only a warning, so that the result is not lost with it."""
        if not self._has_failed:
            try:
                self.save()
            except InputError as error:
                logging.getLogger("unriddle").warning("%s", error)

    def save(self) -> None:
        search, paths, began = self._search, self._best.paths, clock.now()
        if search.has_solver:
            self.entries = snapshots.harvest(search.solver.space.cache, _MOST_ENTRIES)
        head = {
            "format": FORMAT,
            "version": VERSION,
            "keys": snapshots.ENTRY_VERSION,
            "search": self._description(),
            "lower": search.lower,
            "unconfirmed": False,
        }
        try:
            self._save_bounds()
            with files.writing(self._path, is_private=True) as file:
                np.savez(
                    file,
                    head=np.frombuffer(json.dumps(head).encode(), np.uint8),
                    entries=self.entries,
                    paths=np.zeros((0, 1), np.int32) if paths is None else paths,
                )
        except InputError as error:
            self._has_failed = True
            raise InputError(f"{error} Once that is mended, the same command resumes from the last save.") from None
        gap = SAVE_EVERY * max(1, (clock.now() - began) / _QUICK_SAVE)
        self._due = clock.now() + min(gap, _LONGEST_GAP)

    def _save_bounds(self) -> None:
        settled = self._search.settled
        if (settled.cells or settled.contenders is not None) and not self._search.objective.minimises_worst:
            text = bounds_file.text_of(settled, self._search.game, self._description())
            if text != self._bounds_text:
                files.write_text(self._bounds_path, text, is_private=True)
                self._bounds_text = text

    @cached_property
    def _content(self) -> str:
        problem, game = self._search.problem, self._search.problem.game
        parts: list[object] = [game.secrets, game.guesses, game.provenance.contents]
        if game.provenance.identity is None:  # a user's own class may give other replies under the same names
            parts.append(hashlib.sha256(game.reply_matrix.labels(problem.candidates).tobytes()).hexdigest())
        return digest(parts)

    def _description(self) -> dict[str, Any]:
        """All that decides the answer."""
        problem, options, game = self._search.problem, self._search.options, self._search.problem.game
        return {
            "game": game.spec,
            "content": self._content,
            "goal": problem.goal,
            "objective": options.objective.name,
            "max-guesses": options.max_guesses,
            "consistent": problem.consistent,
            "first": self._search.first,
            "weights": problem.weights and digest(problem.weights),
        }

    def _is_earlier_content(self, content: object) -> bool:
        """Whether version 1 or 2 of the table format gives this digest for the same table."""
        game = self._search.problem.game
        earlier = earlier_reading(game.spec, _fits(content))
        return earlier is not None and plays_alike(earlier, game)

    def _require_same_search(self, description: dict[str, Any]) -> None:
        for key, ours in self._description().items():
            theirs = description[key]
            if theirs != ours and not (key == "content" and self._is_earlier_content(theirs)):
                both = f"{key} {_worded(theirs)}, not {_worded(ours)}"
                shown = f"other {key}" if key in ("content", "weights") else both
                raise InputError(f"{self._path.parent} is the checkpoint of a search with {shown}. {_REMEDY}")

    def _load(self) -> None:
        search = self._search
        with np.load(self._path, allow_pickle=False) as stored:
            head, entries, paths = json.loads(stored["head"].tobytes()), stored["entries"], stored["paths"]
        if head["format"] != FORMAT or head["version"] not in (1, VERSION):
            raise InputError(f"{self._path} is not a checkpoint of version 1 or {VERSION}. {_REMEDY}")
        self._require_same_search(head["search"])
        if len(paths):
            search.confirm(Result(tree_from_paths(search.problem, paths), 0))
        # The code that wrote version 1 could reset a workspace under a running kernel, and save what followed.
        # A search that went on from such a file marked its own as unconfirmed.
        is_trusted = head["version"] != 1 and not head.get("unconfirmed")
        if is_trusted and head["keys"] == snapshots.ENTRY_VERSION:
            self.entries = entries.astype(np.uint64, casting="equiv").reshape(-1, 4)
            search.bounds.narrow(search.objective.measure, int(head["lower"]))
        if len(paths):
            self._best.offer(paths)
        logging.getLogger("unriddle").info("Resuming with %d solved positions.", len(self.entries))

    def _load_bounds(self) -> None:
        content = bounds_file.read(self._bounds_path)
        self._require_same_search(content["search"])
        if content["keys"] == snapshots.ENTRY_VERSION:
            self._search.settled = bounds_file.settled_of(content, self._search.game)
            logging.getLogger("unriddle").info("Resuming with the bounds in %s.", self._bounds_path)


def _worded(option: object) -> str:
    if isinstance(option, bool):
        return "on" if option else "off"
    return "unset" if option is None else str(option)
