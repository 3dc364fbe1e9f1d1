"""The search on a reply matrix: the main engine from Python's side, the heuristics, and ties."""
