"""From the cells of a table to its typed description. Start at description.py."""
