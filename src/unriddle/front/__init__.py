"""What the command and the explorer share."""
