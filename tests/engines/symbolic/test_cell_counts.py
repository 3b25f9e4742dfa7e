"""A count that is restated around a write keeps its value."""

import random

import pytest

from engines.symbolic.smt import counts
from engines.symbolic.smt.counts import counted
from engines.symbolic.smt.terms import Terms
from engines.symbolic.smt.traversal import Evaluator


@pytest.mark.parametrize("fewest_read", [5, 6])
def test_a_count_of_several_values_in_written_cells_is_the_plain_sum(fewest_read, monkeypatch):
    monkeypatch.setattr(counts, "_FEWEST_READ", fewest_read)
    terms, rng = Terms(), random.Random(0)
    cells = [terms.variable("cell", -1, 2) for _ in range(5)]
    for _ in range(2):
        index, new = terms.variable("index", 0, 4), terms.variable("new", -1, 2)
        cells = [terms.choose(terms.equal(index, n), new, old) for n, old in enumerate(cells)]
    weighted = [(n, terms.equal(cell, value)) for cell in cells for n, value in ((1, -1), (-2, 0))]
    restated, plain = counted(terms, weighted), terms.linear(weighted)
    assert restated is not plain
    for _ in range(300):
        value = Evaluator(lambda variable: rng.randint(variable.low, variable.high))
        assert value(restated) == value(plain)
