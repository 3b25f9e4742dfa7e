"""Comparing the native engine with the reference engine."""

import numpy as np

from engines.batches import Simulator


def joined(batches):
    """Each array of some batches, end to end."""
    batches = list(batches)
    names = [name for name, value in vars(batches[0]).items() if isinstance(value, np.ndarray)]
    return {name: np.concatenate([getattr(each, name) for each in batches]) for name in names}


def assert_same(found, expected):
    for name, column in expected.items():
        np.testing.assert_array_equal(found[name], column, err_msg=name)


def assert_engines_agree(game, setup, numbers, **options):
    """They reach the same states, one by one, and report the same. Gives what they report."""
    native, reference = (
        Simulator(game, setup, **options),
        Simulator(game, setup, engine="reference"),
    )
    assert (native.engine, native.notices) == ("native", []), native.notices
    np.testing.assert_array_equal(native.states(numbers), reference.states(numbers))
    expected = joined(reference.batches(numbers))
    assert_same(joined(native.batches(numbers)), expected)
    return expected
