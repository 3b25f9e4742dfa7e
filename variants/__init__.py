"""Questions about several rule sets."""

from variants.experiments.comparison import Comparison, compare
from variants.experiments.studies import Study, study
from variants.experiments.sweeps import Sweep, sweep
from variants.faqs.gathering import Faq, faq
from variants.readings.judgements import Ambiguities, ambiguities
from variants.runs.workers import Interrupted
from variants.simulations.simulation import Simulation, simulate
from variants.statistics.estimates import Estimate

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
