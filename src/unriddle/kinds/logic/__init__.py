"""The search for games whose guesses are generated for each position."""
