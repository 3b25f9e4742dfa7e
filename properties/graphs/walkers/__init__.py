"""The walk through the states of a game, on either engine. Both give the same arrays."""
