"""A folder for each kind of game, with its position, its search and its verifier."""
