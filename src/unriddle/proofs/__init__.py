"""Proofs that stand apart from the search: formulas for every number of colours, and certificates."""
