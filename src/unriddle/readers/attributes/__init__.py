"""Tables whose rows are guessed: what each column is, and how its cells compare."""
