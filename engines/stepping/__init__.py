"""A play that waits for each move, on whichever engine is ready."""
