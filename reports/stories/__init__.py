"""Plays, told in the game's own words."""
