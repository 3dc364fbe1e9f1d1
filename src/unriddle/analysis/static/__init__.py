"""Static sets: guesses that are fixed in advance."""
