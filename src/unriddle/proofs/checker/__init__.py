"""The checker of certificates: read `check.py`, `replies.py`, `lemmas.py`, `bounds.py` and `scans.py`.

It imports no search code.
"""
