"""The Rényi-Ulam game, searched on counts per layer."""
