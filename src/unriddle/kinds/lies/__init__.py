"""The search for games with lies. docs/reference/methods.md outlines it."""
