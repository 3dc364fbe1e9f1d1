"""Static sets: guesses fixed in advance, whose replies together identify every secret."""
