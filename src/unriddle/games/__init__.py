"""What a game is, and the families of games."""
