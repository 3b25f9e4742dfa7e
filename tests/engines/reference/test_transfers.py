"""A transfer does what it would to plain lists, whether or not its two zones are one."""

from itertools import product

import pytest

from engines.places import places
from engines.reference import Reference
from engines.symbolic.engine import Symbolic
from tests.engines.symbolic.test_agreement import assert_agreement
from tests.support.conformance import assert_engines_agree, random_setup
from tests.support.snippets import game_of, source

TABLE = """
pieces Card:
    4 ace
    4 king
zone deck: bag of Card, public, full
zone rack[Player]: SHAPE Card, hidden
var size_wanted: 0..3 = 0
var n: 0..3 = 0
var other: Player = p1
phase dealing:
    roll size_wanted
    draw size_wanted from deck to rack[p1]
    move king from deck to rack[p2]
    roll n
    roll other
    goto moving
phase moving:
    LINE
    end
"""
ACE, KING, ROOM = 0, 1, 3


def topmost(pile, *kinds):
    left = [*enumerate(pile)]
    for kind in kinds:
        left.remove(found := [each for each in left if each[1] == kind][-1])
        yield found[0]


def run(pile, first, last):
    return [range(len(pile))[n] if n >= 0 else [][0] for n in range(first - 1, last)]


# The positions that leave, in order. One that is not there raises `IndexError`.
LEAVING = {
    "move n of ace from A to B": lambda pile, n: topmost(pile, *[ACE] * n),
    "move [ace, ace, king] from A to B": lambda pile, n: topmost(pile, ACE, ACE, KING),
    "move [ace, king, king] from A to B": lambda pile, n: topmost(pile, ACE, KING, KING),
    "move all from A to B": lambda pile, n: range(len(pile)),
}
ROWS_ONLY = {
    "move n of ace from A to B face up": LEAVING["move n of ace from A to B"],
    "move A[n] to B": lambda pile, n: run(pile, n, n),
    "move A[1..n] to B": lambda pile, n: run(pile, 1, n),
    "move the top n from A to B": lambda pile, n: run(pile, len(pile) - n + 1, len(pile)),
}
SWAP = "swap A with B"
EVERY = [("row of 3", line) for line in (*LEAVING, *ROWS_ONLY, SWAP)]
EVERY += [("bag of", line) for line in (*LEAVING, SWAP)]


def expected(line, racks, n, other, is_row):
    """None for a fault."""
    if line == SWAP:
        return racks[::-1] if other else racks
    try:
        leaving = [*(LEAVING | ROWS_ONLY)[line](racks[0], n)]
    except IndexError:
        return None
    after = [[kind for at, kind in enumerate(racks[0]) if at not in leaving], [*racks[1]]]
    after[other] += [racks[0][at] for at in leaving]
    if is_row:
        return after if len(after[other]) <= ROOM else None
    return [*map(sorted, after)]


def racks_in(game, state):
    racks = [each for each in places(game) if each.zone.name == "rack"]
    if racks[0].zone.capacity:
        return [[*each.pieces(state)] for each in racks]
    return [[k for k, n in enumerate(each.counts(state)) for _ in range(n)] for each in racks]


def game_with(shape, line):
    line = line.replace("A", "rack[p1]").replace("B", "rack[other]")
    return game_of(source(TABLE.replace("SHAPE", shape).replace("LINE", line)))


@pytest.mark.parametrize(("shape", "line"), EVERY)
def test_the_reference_and_symbolic_engines(shape, line):
    game = game_with(shape, line)
    engine, symbolic, tried = Reference(game), Symbolic(game, tells=True), set()
    cells = {each.name: each.base for each in game.variables}
    for state in {step.after for step in engine.steps_from(game.initial)}:
        step, n, other = engine.step(state, None, None), state[cells["n"]], state[cells["other"]]
        wanted = expected(line, racks_in(game, state), n, other, shape != "bag of")
        assert (None if step.fault else racks_in(game, step.after)) == wanted
        assert_agreement(symbolic, [], step)
        tried.add((n, other))
    assert tried == set(product(range(4), range(2)))


@pytest.mark.slow
@pytest.mark.parametrize(("shape", "line"), [*EVERY, ("bag of", "draw n from A to B")])
def test_the_native_engine(shape, line):
    game = game_with(shape, line)
    assert_engines_agree(game, random_setup(game), range(400), games=1)
