"""Readings that no ambiguity declares: those a reader might take, and those a translator did."""
