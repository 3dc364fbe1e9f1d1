"""A digest of the code that a worker's bounds depend on. Nothing replays a lower bound, so that code must be ours."""

from pathlib import Path

from unriddle import sources

PACKAGE = Path(sources.PACKAGE)


def code_digest(package: Path = PACKAGE) -> str:
    return sources.source_digest(("jit", "games", "search", "engine"), str(package))
