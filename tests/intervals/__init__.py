"""A toy kind for the game number:N, whose candidates are one interval. docs/code.md describes it."""
