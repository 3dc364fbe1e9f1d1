"""Writing certificates. What they prove is defined by the checker."""
