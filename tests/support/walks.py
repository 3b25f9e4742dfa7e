"""Comparing the native walk with that on the reference engine."""

from math import inf

import numpy as np

from engines.reference import Reference
from properties.graphs.walkers.native import NativeWalker, compiled_questions, walking_builds
from properties.graphs.walkers.reference import ReferenceWalker

DEALS = """
players 1
pieces Card:
    3 ace
    1 two
    2 three
    1 four
zone deck: bag of Card, hidden, full
zone hand: bag of Card, public
var die: 1..2 = 1
phase drawing by p1:
    action take(count: 0..4):
        require size(hand) < 4
        draw count from deck to hand
        roll die
        draw die from deck to hand
    action stop:
        end
ranking p by hand[ace]
"""


def contents(walker, *, traces):
    labels = walker.labels[: walker.edges].tolist()
    return {
        "counts": (walker.states, walker.expanded, walker.edges, walker.steps, walker.stop),
        "states": [*map(walker.state, range(walker.states))],
        "starts": walker.starts[: walker.expanded + 1].tolist(),
        "actors": walker.actors[: walker.expanded].tolist(),
        "arrivals": walker.arrivals[: walker.states].tolist(),
        "targets": walker.targets[: walker.edges].tolist(),
        "labels": ([*map(walker.label, labels)], traces or labels),
        "marks": walker.marks[: walker.mark_count].tolist(),
        "sites": walker.sites.tolist(),
        "last cell": walker.column(len(walker.root) - 1).tolist(),
    }


def assert_walks_agree(game, steps, *, traces=False, forgets=False):
    """At each of some limits on steps and on states. Gives the native walker, if play can begin."""
    engine = Reference(game, audit=not traces)
    if (start := engine.start()).fault:
        return None
    slow = ReferenceWalker(engine, start.after, traces=traces, forgets=forgets)
    builds = walking_builds(engine, traces=traces)
    fast = NativeWalker(engine, start.after, builds, traces=traces, forgets=forgets)
    for more, most_states in ((1, inf), (6, inf), (steps, 40), (steps, inf)):
        for each in (slow, fast):
            if not each.stop:
                each.advance(more, most_states)
        assert contents(fast, traces=traces) == contents(slow, traces=traces)
    if traces:
        # Steps that share a label in C have the same events, unless they fault.
        pairs = zip(fast.labels[: fast.edges], slow.labels, slow.targets, strict=False)
        pairs = {(ours, theirs) for ours, theirs, target in pairs if target >= 0}
        assert len(pairs) == len(dict(pairs))
    numbers = np.arange(min(slow.states, 100), dtype=np.int32)
    for question in compiled_questions(game):
        arguments = [each.low for each in question.parameters]
        found, expected = (each.values(question, numbers, arguments) for each in (fast, slow))
        np.testing.assert_array_equal(found, expected)
    return fast
