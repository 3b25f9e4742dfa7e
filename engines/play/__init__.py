"""One play of a game: the loop, names for moves and states, and replays."""
