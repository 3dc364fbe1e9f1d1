"""A store of JSON values by fingerprint, kept for this process and in the user's cache folder.

An entry is found only by the source that made it, so none outlives a change to the code.

SQLite's locks make the file safe for several processes. Each entry carries a digest of its fingerprint and content, so
damage reads as a miss, and a file that SQLite rejects is replaced. No failure here reaches the user: it only costs a
search.
"""

import functools
import hashlib
import json
from collections import OrderedDict
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from unriddle.files import cache_folder, close_to_others, make_cache_folder, make_private
from unriddle.machine import IS_BROWSER
from unriddle.sources import PACKAGE, source_digest, source_stamp

_MAKERS = "advice", "analysis", "engine", "games", "jit", "kinds", "proofs", "readers", "search", "strategy"
"""The packages whose code may decide an entry."""
_REMEMBERED = 100_000
_MOST_ENTRIES = 500_000
_recent: OrderedDict[str, str] = OrderedDict()
scope = ""
"""Ends every fingerprint. The explorer sets it, so that a client finds no entry about another's uploads."""


def fetch(fingerprint: str) -> Any:
    return _fetch(fingerprint + scope + _maker())


def keep(fingerprint: str, entry: Any) -> None:
    _keep(fingerprint + scope + _maker(), entry)


def fingerprint_for(*parts: object) -> str:
    """Of values whose `repr` says all about them."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()


def once(fingerprint: str, compute: Callable[[], Any], *, is_long: bool = False) -> Any:
    """The entry, computed and kept if there is none. If that `is_long`, other processes wait for it."""
    if (entry := fetch(fingerprint)) is not None:
        return entry
    with ExitStack() as stack:
        if is_long and not IS_BROWSER:
            import filelock

            with suppress(OSError, NotImplementedError):  # without a lock the work is only repeated
                make_private(folder := cache_folder() / "locks")
                stack.enter_context(filelock.FileLock(folder / fingerprint[:2], mode=0o600, fallback_to_soft=False))
            entry = fetch(fingerprint)
        if entry is None:
            keep(fingerprint, entry := compute())
    return entry


def _fetch(fingerprint: str) -> Any:
    text = _recent.get(fingerprint)
    if text is None:
        rows = _execute("SELECT CAST(entry AS BLOB), CAST(digest AS BLOB) FROM positions WHERE key = ?", fingerprint)
        if not rows or not isinstance(rows[0][0], bytes) or rows[0][1] != _digest(fingerprint, rows[0][0]).encode():
            return None
        text = rows[0][0].decode()
        _remember(fingerprint, text)
    return json.loads(text)


def _keep(fingerprint: str, entry: Any) -> None:
    text = json.dumps(entry, separators=(",", ":"))
    _remember(fingerprint, text)
    _execute(
        "INSERT OR REPLACE INTO positions VALUES (?, ?, ?)", fingerprint, text, _digest(fingerprint, text.encode())
    )
    if fingerprint.startswith("00"):  # now and then, drop the oldest
        _execute("DELETE FROM positions WHERE rowid <= (SELECT max(rowid) FROM positions) - ?", _MOST_ENTRIES)


def forget() -> None:
    """Drop what this process holds. The file stays."""
    _recent.clear()


@functools.cache
def _maker() -> str:
    """The digest of the source. It is kept too, since reading every file would slow a warm command."""
    if IS_BROWSER:  # no entry outlives the process
        return ""
    stamp = source_stamp(_MAKERS, PACKAGE)
    if (digest := _fetch(stamp)) is None:
        _keep(stamp, digest := source_digest(_MAKERS, PACKAGE)[:24])
    return str(digest)


def _remember(fingerprint: str, text: str) -> None:
    _recent[fingerprint] = text
    if len(_recent) > _REMEMBERED:
        _recent.popitem(last=False)


def _digest(fingerprint: str, content: bytes) -> str:
    return hashlib.sha256(fingerprint.encode() + content).hexdigest()[:32]


def _path() -> Path:
    return cache_folder() / "positions.db"


def _execute(statement: str, *values: object) -> list[Any]:
    if IS_BROWSER:  # it keeps no files
        return []
    import sqlite3

    path = _path()
    try:
        make_cache_folder()
        if path.exists():
            close_to_others(path)
        else:
            path.touch(mode=0o600)  # SQLite gives its journal the same permissions
        with closing(sqlite3.connect(path, timeout=2, isolation_level=None)) as connection:
            connection.execute("PRAGMA synchronous = OFF")  # a crash of the machine may damage it, which is handled
            connection.execute("CREATE TABLE IF NOT EXISTS positions (key TEXT PRIMARY KEY, entry TEXT, digest TEXT)")
            return connection.execute(statement, values).fetchall()
    except (OSError, sqlite3.Error, UnicodeError) as error:
        damaged = sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR
        if isinstance(error, UnicodeError) or getattr(error, "sqlite_errorcode", 0) & 0xFF in damaged:
            with suppress(OSError):
                path.unlink()
        return []
