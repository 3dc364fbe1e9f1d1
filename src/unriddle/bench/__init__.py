"""Benchmarks, as named sections. Each is a module with a function `run`, listed in `sections`."""
