"""The walk through a game's states: its speed, its memory, and `explore` on a large game."""

from collections.abc import Iterator

from bench.measuring import ROOT, Row, figures, rounded

_RATE, _BYTES, _STATES = 1_000_000, 100, 5_000_000
# Three counters, of which a move raises one. It has just over five million states.
_COUNTERS = """
game "Counters"
players 2
var count[1..3]: 0..170 = 0
var turn: Player = p1
phase counting by turn:
    action lift(which: 1..3):
        require count[which] < 170
        count[which] += 1
        turn = next(turn)
        if count[1] == 170 and count[2] == 170:
            end
ranking p by (count[1] if p == p1 else count[3])
"""
_LOAD = """
import time, rulespec
spec = rulespec.loads(sys.argv[1])
"""
_WALK = """
from engines.reference import Reference
from properties.graphs.states import StateGraph
from properties.graphs.walkers.packing import Packing
game = spec.game()
graph = StateGraph(Reference(game))
legs = graph.legs(most_states=int(sys.argv[2]))
next(_ for _ in legs if graph.is_native)
began, before = time.process_time(), peak()
for _ in legs:
    pass
states = len(graph.states)
own = 8 * Packing(game, game.initial).words
print(states, time.process_time() - began, (peak() - before) / states - own, own)
"""
_EXPLORE = """
from properties import explore
began = time.process_time()
print(explore(spec).states, time.process_time() - began, peak() / 2**20)
"""


def walk() -> Iterator[Row]:
    connect_four = (ROOT / "examples" / "connect_four.rules").read_text(encoding="utf-8")
    for title, text in (("three counters", _COUNTERS), ("Connect Four", connect_four)):
        states, seconds, extra, own = figures(_LOAD + _WALK, text, str(_STATES))
        rate, wanted = states / seconds, f"{_RATE:,} states/s"
        yield Row(f"Walking {title}", f"{rounded(rate)} states/s", wanted, rate >= _RATE)
        found = f"{extra:.0f} bytes a state, beyond its own {own:.0f}"
        yield Row(f"Peak memory in walking {title}", found, f"{_BYTES} bytes", extra <= _BYTES)
    states, seconds, peak = figures(_LOAD + _EXPLORE, _COUNTERS)
    found = f"{states:,.0f} states in {seconds:.0f} s and {peak:,.0f} MB"
    yield Row("`explore` on three counters", found, f"{_STATES:,} states", states >= _STATES)
