"""Cutting each effect at its `ask`s, into ordinary phases, actions and internal variables."""
