"""Writing a game as C."""
