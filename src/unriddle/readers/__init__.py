"""From the files that people save to typed descriptions. Nothing here knows a game."""
