"""Character matrices, as taxonomists keep them: NEXUS and DELTA. Their cells are typed, so nothing is guessed."""
