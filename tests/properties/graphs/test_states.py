"""The graph of states, as checks and `explore` read it."""

from collections import Counter
from fractions import Fraction
from random import Random

import pytest

from engines import work
from engines.reference import Reference
from engines.reference.engine import probability
from properties.checker import Checker
from properties.exploration import Unexplorable, explore
from properties.graphs import cycles
from properties.graphs.states import StateGraph
from properties.graphs.walkers import base, handover
from properties.hunts import breaches
from rulespec import ir, loads
from tests.support.conformance import example
from tests.support.generated_specs import generated_spec
from tests.support.seeds import seed_for
from tests.support.walks import DEALS

GRID = """
players 1
var a: 0..400 = 0
var b: 0..400 = 0
phase going by p1:
    action right:
        require a < 400
        a += 1
    action up:
        require b < 400
        b += 1
    action stop:
        require a + b == 800
        end
ranking p by a
"""
DICE = """
players 1
var die: 1..6 = 1
var sum: 0..30 = 0
phase going by p1:
    action throw:
        roll die
        sum += die
        if sum > 20:
            end
ranking p by sum
"""


def graph_of(game, steps, **options):
    return StateGraph(Reference(game), **options).grown(steps)


@pytest.fixture
def no_compiler(monkeypatch):
    def refuse(*_, **__):
        raise handover.Unavailable("there is no compiler")

    monkeypatch.setattr(handover, "walking_builds", refuse)


def test_a_tiny_walk_waits_for_no_compiler(monkeypatch):
    monkeypatch.setattr(handover, "walking_builds", None)
    graph = graph_of(example("kuhn_poker"), 10**6)
    assert (graph.is_complete, graph.is_native) == (True, False)


def test_without_a_compiler_the_graph_and_its_plays_are_the_same(request, eager):
    def walked():
        graph = graph_of(loads(GRID).game(), 1000)
        play = [step.after for step in graph.play_to(len(graph.states) - 1)]
        return graph.is_native, [*graph.states], graph.targets.tolist(), play

    native = walked()
    request.getfixturevalue("no_compiler")
    assert native[0] and walked() == (False, *native[1:])


def test_work_in_c_is_counted_and_no_cache_changes_it():
    def spent(steps):
        began = work.meter.work
        graph_of(loads(GRID).game(), steps)
        return work.meter.work - began

    assert spent(300_000) == spent(300_000) > spent(200_000)


def test_a_merged_edge_has_the_odds_of_every_order(no_compiler):
    graph = graph_of(loads(DEALS).game(), 10**4)
    orders = 0
    for number, state in enumerate(graph.states):
        found, expected = Counter(), Counter()
        for edge in graph.edges_from(number):
            found[edge.move, edge.target is not None and graph.states[edge.target]] += edge.odds
        for step in graph.engine.steps_from(state):
            expected[step.move, not step.fault and step.after] += probability(step)
            orders += 1
        assert found == expected
    assert graph.is_complete and 2 * len(graph.targets) < orders


def test_the_odds_of_each_option_add_up_to_one():
    graph, sums = graph_of(example("kuhn_poker"), 1000), Counter()
    for option, label in zip(graph.options, graph.labels, strict=True):
        sums[option] += graph.label(label).odds
    assert [*sums.values()] == [Fraction(1)] * graph.option_counts.sum()
    moves = [len(graph.engine.options(state)) for state in graph.states]
    assert graph.option_counts.tolist() == moves


def test_a_die_that_was_read_is_forgotten_but_plays_are_real():
    game = loads(DICE).game()
    graph = graph_of(game, 1000, forgets=True)
    assert len(graph.states) == 27 < len(graph_of(game, 1000).states)
    play = graph.play_to(26)
    assert [step.before for step in play[1:]] == [step.after for step in play[:-1]]
    assert play[-1].after != graph.states[26]
    watched = loads(DICE + "invariant fair: die <= sum + 1").game()
    assert len(graph_of(watched, 1000, forgets=True).states) > 27


def test_what_is_forgotten_changes_no_step_of_generated_specs(no_compiler):
    def steps(state):
        found = zip(engine.steps_from(state), range(30), strict=False)
        return [
            (s.move, s.outcomes, s.breaches, s.visits, s.ends_play or walker.kept(s.after))
            for s, _ in found
        ]

    changed = 0
    for number in range(25):
        engine = Reference(generated_spec(Random(seed_for(number)), small=True).game())
        walker = StateGraph(engine, forgets=True)._walker
        for state in StateGraph(engine).grown(150).states[::3]:
            if walker.kept(state) != state:
                changed += 1
                assert steps(walker.kept(state)) == steps(state)
    assert changed > 20


def checked(text, *checks):
    spec = loads(text)
    return Checker(spec, spec.game(), map(ir.Check.parse, checks), seed=0)


def test_a_walk_in_c_proves_and_refutes_and_excuses():
    lines = """
invariant near: a + b < 700
invariant square: a * b <= 160000
invariant left: a < 400 or b < 398
known invariant:left "The edge.":
    when a == 400
"""
    checker = checked(GRID + lines, "invariant:near", "invariant:square", "invariant:left")
    breaches.walk(checker, breaches.first_walk(checker))
    near, square, left = (checker.statuses[each] for each in checker.game.checks[:3])
    assert len(near.violation[1].finding.steps) == 701
    assert (square.proof.detail, checker.graph.is_native) == (
        "in all 160,802 reachable states",
        True,
    )
    assert left.excused and left.rest_proved and not left.proof


def test_a_far_loop_and_its_trap_are_found():
    text = GRID.replace("        end", "        b -= 1").replace("a + b == 800", "a + b > 798")
    graph = graph_of(loads(text).game(), 10**6)
    (trap,) = cycles.traps(graph)
    assert {graph.states[each][-2:] for each in trap} == {(400, 398), (400, 399), (400, 400)}
    play, loop = cycles.nearest_lasso(graph)
    assert (len(play), loop, play[-1].after) == (801, 2, play[-3].after)


def test_a_walk_stops_when_the_budget_is_spent():
    spec = loads(GRID.replace("400", "40000"))
    checker = Checker(spec, spec.game(), [ir.FAULTS], work.Budget(0.4), seed=0)
    breaches.walk(checker, 10**9)
    assert checker.graph.is_native and checker.allowance.spent < 0.6
    assert not checker.statuses[ir.FAULTS].is_settled


def test_a_walk_stops_short_of_the_memory_at_hand(monkeypatch):
    monkeypatch.setattr(base, "_BYTES_UNCHECKED", 0)
    monkeypatch.setattr(base, "memory_at_hand", lambda: 5 * 10**6)
    with pytest.raises(Unexplorable, match="fill the memory at hand") as caught:
        explore(loads(GRID))
    assert (caught.value.reason, caught.value.lacks_memory) == ("too_large", True)
