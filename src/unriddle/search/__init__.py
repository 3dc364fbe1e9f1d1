"""The searches. Only `solve` and its option and result types are meant for use outside this package."""
