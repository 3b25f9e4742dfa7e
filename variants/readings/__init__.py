"""Which readings of a rulebook's unclear sentences change the game."""
