"""Guesses about a loop that is cut: of what one pass needs, there is enough for all the rest."""

from collections.abc import Iterator

from engines.symbolic.engine import Symbolic
from engines.symbolic.smt.terms import Value, support
from engines.symbolic.smt.traversal import under
from properties.kernel.safety.passes import counters

_MOST_TESTS = 40


def reserves(symbolic: Symbolic, phase: int) -> Iterator[Value]:
    """Each test on which a pass may fault, moved by the number of passes to come, either way."""
    terms, cells = symbolic.terms, symbolic.cells
    (step,) = symbolic.transitions(phase)
    tests = [t for t in under(risk.when for risk in step.risks) if t.op == "<="]
    tests = [each for each in tests if not each.support & ~cells.mask]
    for at, last in counters(symbolic.game):
        left = terms.subtract(cells.unknowns[last.base], cells.unknowns[at.base])
        if any(support(left) & ~support(exit_.when) == 0 for exit_ in step.exits.values()):
            yield terms.at_most(-1, left)
            for test in [each for each in tests if not each.support & support(left)][:_MOST_TESTS]:
                side, limit = test.args[0], test.data
                yield terms.less(terms.add(limit, left), side)
                yield terms.at_most(terms.add(side, left), limit)
