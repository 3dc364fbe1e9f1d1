"""The Numba kernels of the main engine.

With over 32 replies, as in Wordle, wide.py counts the cells. A peg game bounds its guesses by their multisets of
colours, in anagrams.py and anagram_floors.py, and reads only the few that are left.

In hard mode and under `consistent`, guesses with the same cells are not interchangeable, and all are kept. Under
`consistent` a subset's bound does not carry over either.
"""
