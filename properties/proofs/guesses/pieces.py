"""Guesses about which kinds of piece a zone can hold."""

from collections.abc import Iterator

from engines.symbolic.smt.terms import Value, bounds, support
from engines.symbolic.smt.traversal import Evaluator
from properties.proofs.guesses.generator import InvariantGenerator
from rulespec import ir

# A formula that reads more counts than this is not about one kind.
_MOST_COUNTS = 8
# So many samples must hold the kind when the flag is the other way.
_SHARE_AS_EVIDENCE = 0.01


def sorted_piles(generator: InvariantGenerator, failed: Value, model: Evaluator) -> Iterator[Value]:
    """If a zone is as full as its own kinds can make it: that it, and its like, hold no other."""
    terms, quantities = generator.terms, generator.quantities
    for size in terms.variables_in(support(failed)):
        zone, at = quantities.owners.get(size, (None, ()))
        own = generator.contents(zone, at) if isinstance(zone, ir.Zone) else None
        if isinstance(zone, ir.Zone) and own is not None and model(size) >= bounds(own)[1]:
            for each, other in zip(quantities.values(zone), zone.instances(), strict=True):
                if (held := generator.contents(zone, other)) is not None:
                    yield terms.equal(each, held)
            return


def flagged_kinds(
    generator: InvariantGenerator, phase: int, failed: Value, model: Evaluator
) -> Iterator[Value]:
    """That a zone has none of a kind while a flag stands, as before hearts are broken."""
    terms, quantities, sampled = generator.terms, generator.quantities, generator.sampled
    counts = terms.variables_in(support(failed) & quantities.counts_mask)
    flags = [s for s in quantities.scalars if s.op == "var" and s.is_truth]
    for flag in flags if len(counts) <= _MOST_COUNTS else ():
        if flag.support & support(failed) and sampled.extent(phase, flag).varies:
            stands = terms.equal(flag, int(model(flag)))
            for count in counts:
                if (sampled.column(phase, count) > 0).mean() >= _SHARE_AS_EVIDENCE:
                    yield terms.implies(stands, terms.at_most(count, 0))
