"""What all searches share: objectives, options, bounds and results."""
