"""Questions about the game as a whole."""
