"""The search for games with lies. docs/lies.md explains it."""
