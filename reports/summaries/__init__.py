"""Figures, lapses and verdicts, as several commands show them."""
