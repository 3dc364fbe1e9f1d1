"""The strategy tree, its verifier and its notations."""
