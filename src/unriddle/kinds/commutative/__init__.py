"""Nerdle in which swapped operands win, so that one guess may win on several secrets."""
