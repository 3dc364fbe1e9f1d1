"""Games in text, for a program that knows nothing else: the rules that it is told, and the move in what it writes."""
