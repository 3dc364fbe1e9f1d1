"""The reader of stored tables of versions 1 and 2, which hold the rows as they stood in the file.

It is frozen: what those tables mean must never change. So it shares no code with the reader of files, and repeats
the rules of its time. It refuses only what it cannot make a table of, since each table was accepted when it was stored.
"""
