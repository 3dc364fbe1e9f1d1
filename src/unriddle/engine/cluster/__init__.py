"""The exact search on a Dask cluster. docs/search.md explains it."""
