"""Sums over games, and estimates from them."""
