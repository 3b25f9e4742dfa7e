"""Guessing, from a few plays, that a game is far too large to walk."""

from collections.abc import Iterator
from itertools import groupby
from math import factorial, prod
from random import Random

import numpy as np

from engines.play.loop import random_play
from engines.reference import Reference
from engines.steps import Route, Step
from properties.graphs.arrays import Integers
from properties.graphs.walkers.handfuls import merged_routes
from rulespec import ir

# `branching` is right on average, so it is rarely too high by this factor.
_GUESS_MARGIN = 1000
_MOVES = 200


def branching(step: Step) -> int:
    """A guess at how many outcomes the step has, from the choices along this one."""
    return prod(
        sum(map(bool, odds.weights)) if odds.weights else odds.total for odds, _ in step.outcomes
    )


def edges_of(step: Step, game: ir.Game) -> int:
    """As `branching`, where the orders of the pieces that are drawn together are one edge."""
    names = {(source.name, target.name) for source, target in merged_routes(game)}
    orders = 1
    for (about, _), draws in groupby(step.chance_events, lambda each: (each.about, each.span)):
        if isinstance(about, Route) and (about.source.name, about.target.name) in names:
            orders *= factorial(len([*draws]))
    return branching(step) // orders


def has_far_more_outcomes(step: Step, than: int) -> bool:
    return branching(step) > than * _GUESS_MARGIN


def some_steps(engine: Reference, *, plays: int) -> Iterator[Step]:
    """Those of random plays. In most real games, the deal alone has too many outcomes to walk."""
    random = Random(0)
    for _ in range(plays):
        yield from random_play(engine, random.randrange, max_moves=_MOVES)


def bits_in(states: Integers) -> float:
    """What it takes to tell these rows apart, if each cell varies freely among its values."""
    ordered = np.sort(states, axis=0)
    return float(np.log2(1 + (ordered[1:] != ordered[:-1]).sum(axis=0)).sum())
