"""Lowering what is asked of a game, and how it is shown to readers."""
