"""The checker of certificates: read `check.py`, then `rules.py` and `lemmas.py`. It imports nothing from `search/`."""
