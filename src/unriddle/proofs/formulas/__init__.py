"""Formulas for every number of colours, after Peczarski. docs/formulas.md has the method."""
