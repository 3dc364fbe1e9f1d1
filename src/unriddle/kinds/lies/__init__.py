"""The search for games with lies. docs/search.md explains it."""
