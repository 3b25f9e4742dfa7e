"""Formulas, and asking Z3 about them. Nothing here knows of games."""
