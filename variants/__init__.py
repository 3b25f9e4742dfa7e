"""Questions about several rule sets."""

from variants.comparison import Comparison, compare
from variants.simulation import Simulation, simulate
from variants.statistics import Estimate
from variants.workers import Interrupted

__all__ = ["Comparison", "Estimate", "Interrupted", "Simulation", "compare", "simulate"]
