"""Where the tests find their inputs."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
EXAMPLES = ROOT / "examples"
FIXTURES = ROOT / "tests" / "fixtures"
SHARED = ROOT.parent / "shared" / "data"
"""Inputs that are no part of the project. A test that reads them skips where they are absent."""
WORDLE = SHARED / "wordle"
