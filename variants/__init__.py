"""Questions about several rule sets."""

from variants.comparison import Comparison, compare
from variants.faqs import Faq, faq
from variants.readings import Ambiguities, ambiguities
from variants.simulation import Simulation, simulate
from variants.statistics import Estimate
from variants.studies import Study, study
from variants.sweeping import Sweep, sweep
from variants.workers import Interrupted

__all__ = [
    "Ambiguities",
    "Comparison",
    "Estimate",
    "Faq",
    "Interrupted",
    "Simulation",
    "Study",
    "Sweep",
    "ambiguities",
    "compare",
    "faq",
    "simulate",
    "study",
    "sweep",
]
