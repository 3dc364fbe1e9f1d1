"""The checker of certificates: read `check.py`, then `replies.py` and `lemmas.py`. It imports no search code."""
