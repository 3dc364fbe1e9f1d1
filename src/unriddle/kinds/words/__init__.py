"""Word games with turns of their own, and a prior."""
