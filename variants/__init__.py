"""Questions about several rule sets."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = [
    "Ambiguities",
    "Comparison",
    "Estimate",
    "Faq",
    "Interrupted",
    "Simulation",
    "Study",
    "Sweep",
    "Tournament",
    "ambiguities",
    "compare",
    "faq",
    "simulate",
    "study",
    "sweep",
    "tournament",
]

if TYPE_CHECKING:
    from variants.experiments.comparison import Comparison, compare
    from variants.experiments.studies import Study, study
    from variants.experiments.sweeps import Sweep, sweep
    from variants.experiments.tournaments import Tournament, tournament
    from variants.faqs.gathering import Faq, faq
    from variants.readings.judgements import Ambiguities, ambiguities
    from variants.runs.workers import Interrupted
    from variants.simulations.simulation import Simulation, simulate
    from variants.statistics.estimates import Estimate
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        Ambiguities="readings.judgements",
        Comparison="experiments.comparison",
        Estimate="statistics.estimates",
        Faq="faqs.gathering",
        Interrupted="runs.workers",
        Simulation="simulations.simulation",
        Study="experiments.studies",
        Sweep="experiments.sweeps",
        Tournament="experiments.tournaments",
        ambiguities="readings.judgements",
        compare="experiments.comparison",
        faq="faqs.gathering",
        simulate="simulations.simulation",
        study="experiments.studies",
        sweep="experiments.sweeps",
        tournament="experiments.tournaments",
    )
