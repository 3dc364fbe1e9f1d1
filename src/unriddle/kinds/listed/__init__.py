"""Games whose candidates are listed and whose replies are true."""
