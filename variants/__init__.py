"""Questions about several rule sets."""

from variants.comparison import Comparison, compare
from variants.readings import Ambiguities, ambiguities
from variants.simulation import Simulation, simulate
from variants.statistics import Estimate
from variants.sweeping import Sweep, sweep
from variants.workers import Interrupted

__all__ = [
    "Ambiguities",
    "Comparison",
    "Estimate",
    "Interrupted",
    "Simulation",
    "Sweep",
    "ambiguities",
    "compare",
    "simulate",
    "sweep",
]
