"""One play of a game: the loop, stepping by name, and replays."""
