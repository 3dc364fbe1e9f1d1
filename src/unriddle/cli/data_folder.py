"""Strategies in the user's data folder, where `solve` puts one that has no other place."""

import hashlib
import logging
import re
from contextlib import suppress
from pathlib import Path

import platformdirs

from unriddle import files
from unriddle.errors import InputError
from unriddle.search.solution import Solution
from unriddle.strategy.notations.json_format import dumps

_QUICK_SECONDS = 10


def tighten() -> None:
    """Close the folder to other users. Strategies with stored tables of versions 1 and 2 hold the whole file."""
    with suppress(OSError):
        if (folder := _folder()).is_dir():
            files.make_private(folder)


def keep(solution: Solution, options: dict[str, object]) -> str | None:
    """The file's name follows its content, so a repeated run adds nothing and no file is overwritten.

    A table is edited and solved again and again. So a quick search of one removes what the same command left before,
    in the same folder, if that was quick too.
    """
    text, game = dumps(solution.strategy), solution.game
    stem = re.sub(r"\W+", "-", game.spec, flags=re.ASCII)[:80].strip("-")
    is_quick = solution.seconds < _QUICK_SECONDS and options["checkpoint"] is None
    is_replaceable = is_quick and game.table_rules is not None
    folder = _folder() / "strategies"
    try:
        if is_replaceable:
            stem += f"-quick-{_digest(ascii([str(Path.cwd()), game.spec, sorted(options.items())]))}"
        path = folder / f"{stem}-{_digest(text)}.json"
        files.make_private(folder.parent)
        files.make_private(folder)
        files.write_text(path, text, is_private=True)
    except (OSError, InputError) as error:
        return _keep_elsewhere(f"{stem}.json", text, error)
    if is_replaceable:
        for earlier in set(folder.glob(f"{stem}-{'[0-9a-f]' * 8}.json")) - {path}:
            with suppress(OSError):
                earlier.unlink()
    return str(path)


def _keep_elsewhere(name: str, text: str, cause: Exception) -> str | None:
    """A read-only home must not cost the result of a search. A new temporary folder is private."""
    import tempfile

    try:
        path = Path(tempfile.mkdtemp(prefix="unriddle-"), name)
        files.write_text(path, text, is_private=True)
    except (OSError, InputError):
        logging.getLogger("unriddle").warning("The strategy was not saved (%s). Choose a place with -o FILE.", cause)
        return None
    return str(path)


def _folder() -> Path:
    return platformdirs.user_data_path("unriddle", appauthor=False)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
