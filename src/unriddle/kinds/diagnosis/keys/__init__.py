"""The cheapest key for a table: questions with costs, vague cells, shared names and thresholds."""
