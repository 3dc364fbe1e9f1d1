"""The explorer: a server that only guards and forwards, and worker processes that call the library."""
