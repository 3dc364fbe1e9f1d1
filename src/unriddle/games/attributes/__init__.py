"""Attribute games, such as Loldle: a guess is a row of a table, and the reply has a mark for each column."""
