"""Finding the legal moves without trying each in turn."""
