"""Guessing helper invariants from samples. No guess is trusted."""
