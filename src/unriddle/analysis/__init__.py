"""Questions about a game or a strategy, other than finding the best one."""
