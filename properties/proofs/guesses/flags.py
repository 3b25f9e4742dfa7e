"""Limits that hold while a flag stands."""

from collections.abc import Iterator

import numpy as np

from engines.symbolic.smt.terms import Term, Value
from properties.proofs.guesses.generator import InvariantGenerator
from properties.proofs.guesses.tables import MOST_MODES
from properties.proofs.samples import Rows
from rulespec import ir

_FEWEST_SAMPLES = 12


def flagged_limits(generator: InvariantGenerator, zone: ir.Storage, phase: int) -> list[Value]:
    """What a bound on a zone's size may need besides.

    The deck has 15 cards until the last round is called, and a row that was taken is empty.
    """
    quantities, found = generator.quantities, list[Value]()
    if not (isinstance(zone, ir.Zone) and generator.sampled.count(phase)):
        return found
    sizes = quantities.distinct(quantities.values(zone))[:MOST_MODES]
    for flag, (storage, at) in quantities.owners.items():
        if flag.is_truth and storage.length <= MOST_MODES:
            for value in quantities.beside(flag) if at else sizes:
                found += _limits(generator, phase, flag, value)
    return found


def _limits(generator: InvariantGenerator, phase: int, flag: Term, value: Term) -> Iterator[Value]:
    terms, (flags, values) = generator.terms, generator.sampled.matrix(phase, [flag, value])
    for stands in (0, 1):
        for sign in (1, -1):
            column = sign * values[flags == stands]
            if _ends_sharply(column) and column.max() < (sign * values).max():
                limit = terms.at_most(terms.product(sign, value), int(column.max()))
                yield terms.implies(terms.equal(flag, stands), limit)


def _ends_sharply(column: Rows) -> bool:
    """The tail of a distribution thins out, and a law cuts it off."""
    if not len(column):
        return False
    at_end, next_to_it = (np.count_nonzero(column == column.max() - n) for n in (0, 1))
    return bool(at_end >= max(_FEWEST_SAMPLES, next_to_it / 2))
