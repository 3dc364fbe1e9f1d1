"""The Numba kernels of the main engine."""
