"""The Numba kernels of the main engine.

With over 32 replies, as in Wordle, wide.py counts the cells. In a large node, the shares of the gap between a guess's
bound and the best cost go by how far each cell's cost probably lies above its bound.

A long search of a peg game keeps a second reply matrix in the order of anagrams.py, if it takes at most half of the
spare memory.

In hard mode and under `consistent`, guesses with the same cells are not interchangeable, and all are kept. Under
`consistent` a subset's bound does not carry over either.
"""
