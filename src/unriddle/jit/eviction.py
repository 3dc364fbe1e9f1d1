"""Keeps the cache from growing with each upgrade. Age decides, since several versions may share one cache."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

_KEPT_SECONDS = 30 * 24 * 3600


def mark_used(path: Path) -> None:
    with suppress(OSError):
        os.utime(path)


def evict(folder: Path, pattern: str) -> None:
    """Remove whatever in `folder` matches the glob `pattern` and has not been used for a month."""
    with suppress(OSError):
        for path in list(folder.glob(pattern)):
            with suppress(OSError):
                if path.lstat().st_mtime < time.time() - _KEPT_SECONDS:
                    (shutil.rmtree if path.is_dir() else os.unlink)(path)
