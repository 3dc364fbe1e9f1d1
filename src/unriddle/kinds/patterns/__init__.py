"""Games with few pegs and any number of colours, played by patterns."""
