"""Proofs by Z3, one step at a time."""
