"""In a browser: the libraries and word data that are downloaded on first need. `wasm/` builds their packs."""

import importlib
import io
import json
import sys
import zipfile
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

from unriddle.errors import UnriddleError

FOLDER = Path(__file__).parent.parent
"""Where every pack is unpacked."""
_holders: dict[str, str] = {}
"""For each module or file that has not been downloaded yet, its pack."""
_download: Callable[[str], Any]


def serve(holders: str, download: Callable[[str], Any]) -> None:
    """Called once by `boot.js`, with the manifest's `holders` as JSON."""
    global _download
    _holders.update(json.loads(holders))
    _download = download
    sys.meta_path.append(_Finder())


def require(name: str) -> bool:
    """Unpack the pack that holds this module or file. False if none does, or if that was done before."""
    if (pack := _holders.get(name)) is None:
        return False
    try:
        data = _download(pack).to_bytes()
        zipfile.ZipFile(io.BytesIO(data)).extractall(FOLDER)
    except MemoryError:
        raise
    except Exception:  # JavaScript's, or a damaged archive
        raise UnriddleError(
            f"This needs a part of unriddle, {pack}, that could not be downloaded. Go online and try again."
        ) from None
    for each in [each for each, holder in _holders.items() if holder == pack]:
        del _holders[each]
    importlib.invalidate_caches()
    return True


class _Finder:
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name) if require(name) else None
