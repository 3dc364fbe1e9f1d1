"""Tables with costs, vague cells, shared names or measurements."""
