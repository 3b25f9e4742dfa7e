"""Questions about several rule sets."""

from typing import TYPE_CHECKING

from rulespec.exports import on_first_use

__all__ = [
    "Ambiguities",
    "Balance",
    "Comparison",
    "Errata",
    "Estimate",
    "Faq",
    "Interrupted",
    "Simulation",
    "Solution",
    "Study",
    "Sweep",
    "Tournament",
    "Unsolvable",
    "ambiguities",
    "balance",
    "compare",
    "errata",
    "faq",
    "simulate",
    "solve",
    "study",
    "sweep",
    "tournament",
]

if TYPE_CHECKING:
    from variants.experiments.balances import Balance, balance
    from variants.experiments.comparison import Comparison, compare
    from variants.experiments.solutions import Solution, Unsolvable, solve
    from variants.experiments.studies import Study, study
    from variants.experiments.sweeps import Sweep, sweep
    from variants.experiments.tournaments import Tournament, tournament
    from variants.faqs.gathering import Faq, faq
    from variants.faqs.revisions.errata import Errata, errata
    from variants.readings.run import Ambiguities, ambiguities
    from variants.runs.workers import Interrupted
    from variants.simulations.simulation import Simulation, simulate
    from variants.statistics.estimates import Estimate
else:
    __getattr__, __dir__ = on_first_use(
        __name__,
        Ambiguities="readings.run",
        Balance="experiments.balances",
        Comparison="experiments.comparison",
        Errata="faqs.revisions.errata",
        Estimate="statistics.estimates",
        Faq="faqs.gathering",
        Interrupted="runs.workers",
        Simulation="simulations.simulation",
        Solution="experiments.solutions",
        Study="experiments.studies",
        Sweep="experiments.sweeps",
        Tournament="experiments.tournaments",
        Unsolvable="experiments.solutions",
        ambiguities="readings.run",
        balance="experiments.balances",
        compare="experiments.comparison",
        errata="faqs.revisions.errata",
        faq="faqs.gathering",
        simulate="simulations.simulation",
        solve="experiments.solutions",
        study="experiments.studies",
        sweep="experiments.sweeps",
        tournament="experiments.tournaments",
    )
