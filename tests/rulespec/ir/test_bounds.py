"""The other engines size their integers, and drop checks, by each expression's bounds."""

import random
from itertools import product

import pytest

from engines.expressions import Expressions
from engines.steps import Fault
from rulespec import catalogue, ir, load
from rulespec.ir.analysis import may_fault
from rulespec.ir.bounds import bounds_of
from tests.support.generated_specs import generated_spec
from tests.support.seeds import seed_for
from tests.support.snippets import play_at_random


@pytest.mark.parametrize("op", ir.OPERATORS)
def test_bounds_hold_every_result(op):
    intervals = [(low, high) for low in range(-4, 5) for high in range(low, 5)]
    for left, right in product(intervals, repeat=2):
        low, high = bounds_of(op, left, right)
        for a, b in product(range(left[0], left[1] + 1), range(right[0], right[1] + 1)):
            if {"//": b, "%": b, "bit": min(a, b) >= 0}.get(op, True):
                assert low <= ir.OPERATORS[op](a, b) <= high, (left, right)


@pytest.fixture
def evaluated(monkeypatch):
    """Holds each evaluation to its bounds, and gathers the kinds of expression that were met."""
    unchecked, met = Expressions.value, set()

    def value(self, expr):
        evaluate = unchecked(self, expr)

        def checked(cells, frame):
            try:
                found = evaluate(cells, frame)
            except Fault:
                assert may_fault(expr)
                raise
            assert expr.low <= found <= expr.high
            met.add(type(expr))
            return found

        return checked

    monkeypatch.setattr(Expressions, "value", value)
    return met


def test_generated_plays_stay_within_bounds(evaluated):
    for seed in map(seed_for, range(40)):
        play_at_random(generated_spec(random.Random(seed)).game(), random.Random(seed), 30)
    assert evaluated == {*ir.Bounded.__subclasses__()} - {ir.Clamped, ir.UncheckedPiece, ir.Scan}


@pytest.mark.parametrize("name", catalogue.shipped())
def test_shipped_plays_stay_within_bounds(evaluated, name):
    play_at_random(load(name).game(), random.Random(0), 150)
    assert ir.Fold in evaluated
