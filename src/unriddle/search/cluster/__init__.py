"""The exact search on a Dask cluster. docs/long.md explains it."""
