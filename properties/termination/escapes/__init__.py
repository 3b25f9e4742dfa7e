"""Searching for ways out of the loops that a ranking leaves."""
