"""Comparing the native engine with the reference engine."""

from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from engines.agents.uniform import RandomAgent
from engines.agents.weighted import WeightedAgent
from engines.simulation.reference_runner import ReferenceRunner, states_of
from engines.simulation.simulator import Batch, Setup, Simulator
from rulespec import load
from tests.support.generated_specs import generated_spec

EXAMPLES = Path(__file__).parents[2] / "examples"
STRICT_COMPILER = "cc -Wall -Wextra -Werror"


def joined(batches):
    """Each array of some batches, end to end."""
    batches = list(batches)
    names = [name for name, value in vars(batches[0]).items() if isinstance(value, np.ndarray)]
    return {name: np.concatenate([getattr(each, name) for each in batches]) for name in names}


def assert_same(found, expected):
    for name, column in expected.items():
        np.testing.assert_array_equal(found[name], column, err_msg=name)


def assert_engines_agree(game, setup, numbers, **options):
    """They report the same, and reach the same states one by one. Gives what they report."""
    native, plain = Simulator(game, setup, **options), ReferenceRunner(game, setup)
    assert (native.engine, native.notices) == ("native", []), native.notices
    expected, states = Batch(game, setup, numbers), []
    for row, number in enumerate(numbers):
        steps = plain.steps(number)
        plain.record(steps, expected, row)
        states += states_of(steps)
    assert_same(joined(native.batches(numbers)), joined([expected]))
    assert native.states(numbers).tolist() == list(map(list, states))
    return joined([expected])


def random_setup(game, **options):
    return Setup(agents=(RandomAgent(),) * game.players, **options)


def full_setup(game, **options):
    """Everything is noted, and the seats in turn keep strategies, or are weighted or uniform."""
    kinds = [RandomAgent(), WeightedAgent(), *(RandomAgent(each.name) for each in game.strategies)]
    agents = tuple(kinds[-1 - seat % len(kinds)] for seat in range(game.players))
    return Setup(agents=agents, audit=True, watch=True, leads=True, **options)


def searchable(game):
    """With no unseen action, which `search` would refuse."""
    seen = (tuple(replace(a, unseen=False) for a in phase.actions) for phase in game.phases)
    return replace(game, phases=tuple(map(lambda p, a: replace(p, actions=a), game.phases, seen)))


def generated_game(seed):
    return generated_spec(Random(seed)).game()


def example(name):
    return load(EXAMPLES / f"{name}.rules").game()
