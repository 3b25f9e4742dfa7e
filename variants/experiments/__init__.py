"""Simulations of several rule sets: comparisons, sweeps and studies."""
