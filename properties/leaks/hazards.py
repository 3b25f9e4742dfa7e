"""The quick try at a hazard, which needs no invariant and no samples."""

from engines.symbolic.smt.terms import support
from engines.symbolic.smt.traversal import touching
from properties.kernel.induction import Induction
from properties.kernel.obligations import Goal, Obligation


def is_impossible(induction: Induction, hazard: Obligation) -> bool:
    """Whether no state and step at all meet it. If so, it is shown. May raise `TooMuchWork`."""
    if induction.lemma(hazard):
        return True
    query = induction.queries.query(hazard.bad, topic="lockstep")
    if query.check(patience=1).status != "impossible":
        outside = ~support(hazard.bad, *hazard.premises)
        structure = () if hazard.origin is None else induction.symbolic.cells.structure
        inside = (each for each in structure if not support(each) & outside)
        query.add(touching([*hazard.premises, *inside], hazard.bad))
        if query.check(patience=1).status != "impossible":
            return False
    return not induction.admit(Goal([hazard]), {})
