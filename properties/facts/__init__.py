"""What a designer would want to know of a game, and did not ask."""
